package pipeline

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/pkg/dns"
	"github.com/zonegate/zonegate/pkg/lifecycle"
	"github.com/zonegate/zonegate/pkg/model"
	"github.com/zonegate/zonegate/pkg/observe"
	"github.com/zonegate/zonegate/pkg/plan"
	"github.com/zonegate/zonegate/pkg/render/kube"
	"github.com/zonegate/zonegate/pkg/state"
	"github.com/zonegate/zonegate/pkg/status"
	"github.com/zonegate/zonegate/pkg/topology"
)

// maxStatus leaves room for the spec within the 1.5 MiB that etcd stores of one resource.
const maxStatus = 1200 << 10

// Input is all that one step of a cluster depends on.
type Input struct {
	plan.Options
	topology.Observed
	Policies      map[string]model.Policy // By listener.
	Envoys        map[string][]observe.EnvoyPod
	NodesReadable bool
	// Obstacle says why nothing is to be applied. If it is nil, Observed has a topology.
	Obstacle error
}

// InputOf returns the input for an observed cluster. Its obstacle is the observation's SourceError, or an InvalidError.
func InputOf(o *observe.Observation, options plan.Options) Input {
	in := Input{Options: options, Observed: o.Observed, Envoys: o.Envoys, Obstacle: o.SourceError}
	if len(o.SpecErrors) > 0 {
		in.Obstacle = &InvalidError{o.SpecErrors}
	}
	in.Policies = policiesByListener(dns.Arbitrate(o.Policies, DNSTargets(o.Clusters)), targetOf(o.Cluster, o.AdvertisedMap))
	return in
}

// Runtime is where a plan comes to run: Kubernetes, or a model of it.
type Runtime interface {
	// Apply reports whether it changed an object that traffic passes. If it fails after a write, it has first given the
	// cluster the desired status, so that no address is forgotten.
	Apply(context.Context, *Desired) (wrote bool, err error)
	// Inspect asks the Envoy pods, and notes their connections in the state. applied is nil if nothing was.
	Inspect(ctx context.Context, applied *Desired, state *model.State) lifecycle.Envoys
}

// Outcome is what one step has done.
type Outcome struct {
	// Applied is nil if there is a Refusal, or an ApplyError.
	Applied             *Desired
	Refusal, ApplyError error
	State               *model.State
	// Move is nil if the source cannot be read. What was known of it then stays in the status.
	Move *status.Move
	// MoreToApply is true if the objects were changed after they were observed, or if brokers can now get new addresses.
	MoreToApply bool
	// Wake is when to take the next step if nothing happens, or the zero time.
	Wake time.Time
}

// Step takes a cluster one step further, and leaves the result in its status:
//
//	want -> step -> route -> render -> apply -> step
//
// The second step of the lifecycle notes what has come to serve. It is also taken when nothing can be applied,
// because DNS follows the status.
func Step(ctx context.Context, in Input, runtime Runtime) (out Outcome) {
	var desired *Desired
	if out.Refusal = in.Obstacle; out.Refusal == nil {
		desired, out.Refusal = in.desire()
	}
	if desired != nil {
		if out.MoreToApply, out.ApplyError = runtime.Apply(ctx, desired); out.ApplyError == nil {
			in.Cluster.Status, out.Applied = *desired.Status, desired
		}
	}
	stored := in.load()
	facts := lifecycle.Facts{Observed: in.Observed, Policies: in.Policies, Applied: out.Applied != nil && !out.MoreToApply}
	facts.Envoys = runtime.Inspect(ctx, out.Applied, stored)
	out.State, out.Wake = lifecycle.Step(stored, nil, facts, &model.Problems{})
	if out.Applied != nil {
		out.Wake = Earliest(out.Wake, desired.wake)
		out.MoreToApply = out.MoreToApply || slices.ContainsFunc(out.State.Brokers, func(b *model.Broker) bool {
			return len(b.Superseded) > 0 && !slices.Equal(b.Addresses, desired.Broker(b.ID).Addresses)
		})
	}
	status.ReportStandbys(out.State, &in.Cluster.Status.Conditions, in.Cluster.Generation)
	status.Zones(out.State, in.Envoys, in.NodesReadable).Set(&in.Cluster.Status.Conditions, v1alpha1.ConditionZoneAligned, in.Cluster.Generation)
	state.Store(out.State, &in.Cluster.Status)
	if in.Topology != nil {
		move := in.Move()
		out.Move, in.Cluster.Status.ClaimedNames = &move, move.Claimed
	}
	return out
}

// Move says how far the clients have come from the source's own ingress, by the cluster's present status.
func (in Input) Move() status.Move {
	return status.MoveOf(&in.Cluster.Status, in.Topology.Ingress, in.Policies)
}

func (in Input) load() *model.State {
	stored, _ := state.Load(in.Cluster, in.AdvertisedMap, in.Services) // The observation has warned of a damaged copy.
	return stored
}

// desire tries the brokers where their pods are, and then where they were.
func (in Input) desire() (*Desired, error) {
	var refusal error
	for _, located := range lifecycle.Locate(in.load(), in.Topology, in.Pods) {
		problems := &model.Problems{}
		if refusal != nil {
			problems.Warn(topology.GroupsPath, "some brokers do not get the fleet of the zone that their pod is in, "+
				"because this would then be refused: "+refusal.Error())
		}
		if desired := in.compose(located, problems); len(problems.Errors) == 0 {
			return desired, nil
		}
		refusal = cmp.Or[error](refusal, &InvalidError{problems.Errors})
	}
	return nil, refusal
}

func (in Input) compose(located *topology.Topology, problems *model.Problems) *Desired {
	surroundings := plan.Surroundings{
		Options: in.Options, Services: in.Services, NetworkPolicies: in.NetworkPolicies, NodeZones: in.NodeZones, Problems: problems,
	}
	current, d := in.load(), &Desired{Status: &v1alpha1.KafkaClusterStatus{}}
	wanted := plan.Want(model.New(in.Cluster), &in.Cluster.Spec, located, surroundings)
	problems.Run(
		func() { wanted.Admit(current) },
		func() {
			current, d.wake = lifecycle.Step(current, wanted.Wanted, lifecycle.Facts{Observed: in.Observed, Policies: in.Policies}, problems)
		},
		func() { d.Plan = plan.Route(current, surroundings) },
		func() {
			*d.Status = in.Cluster.Status
			d.Status.Conditions = slices.Clone(d.Status.Conditions)
			state.Store(current, d.Status)
			problems.Fail(checkSize(d.Status)...)
		},
		func() {
			var errs field.ErrorList
			kube.KeepFilterImages(d.Plan, in.Deployments)
			d.Set, errs = kube.Render(d.Plan)
			problems.Fail(errs...)
		},
		func() {
			plan.Lint(wanted, d.Plan)
			d.Warnings = problems.Warnings()
			d.Status.Warnings = slices.Concat(d.Warnings, d.SizeWarnings)
		},
	)
	return d
}

func checkSize(status *v1alpha1.KafkaClusterStatus) field.ErrorList {
	if data, _ := json.Marshal(status); len(data) > maxStatus { // A status is plain data, which always marshals.
		return field.ErrorList{field.Invalid(topology.ListenersPath, field.OmitValueType{}, fmt.Sprintf(
			"the brokers' addresses take %d KiB of status, which holds %d: give some listeners a KafkaCluster of their own",
			len(data)>>10, maxStatus>>10))}
	}
	return nil
}

// Earliest takes the zero time for never.
func Earliest(x, y time.Time) time.Time {
	if x.IsZero() || !y.IsZero() && y.Before(x) {
		return y
	}
	return x
}

// DryRun is a Runtime in which nothing runs.
type DryRun struct{}

// Apply reports a write, so that nothing counts as serving.
func (DryRun) Apply(context.Context, *Desired) (bool, error) { return true, nil }

// Inspect finds no pod, and so no connection.
func (DryRun) Inspect(_ context.Context, _ *Desired, state *model.State) lifecycle.Envoys {
	status.Traffic{}.Record(state)
	status.Traffic{}.RecordRemovedZones(state, nil)
	return lifecycle.Envoys{}
}
