package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/pkg/names"
	"github.com/zonegate/zonegate/pkg/observe"
	"github.com/zonegate/zonegate/pkg/plan"
	"github.com/zonegate/zonegate/pkg/source"
	"github.com/zonegate/zonegate/pkg/topology"
)

const rackFlag = "rack-awareness"

func patchCommand(kubeconfig *kubeFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "patch (NAME | -f FILE...)",
		Short: "Print the change that makes a source's brokers advertise our addresses",
		Example: "  zonegate patch orders -n kafka > patch.yaml\n" +
			"  kubectl patch -n kafka kafkas.kafka.strimzi.io/orders --type merge --patch-file patch.yaml",
		ValidArgsFunction: kubeconfig.completeClusters,
	}
	input, which, output := offlineFlags(cmd, kubeconfig), newSourceFlags(cmd), formatFlag(cmd, "yaml", "json")
	input.forPatch = true
	cmd.Flags().Bool(rackFlag, false, "set the brokers' racks and replica selector even if only that restarts them; =false never does")
	force := cmd.Flags().Bool("force", false, "print the patch although its addresses do not serve yet")
	byStep := cmd.Flags().Bool(stepFlag, false, "print only the next step of the move from the source's own ingress, with its check")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var clusters []planned
		if len(input.paths) > 0 && *byStep {
			err = errors.New("--" + stepFlag + " needs to know what serves: give the name of a KafkaCluster in place of -f")
		} else if len(input.paths) > 0 {
			clusters, _, err = input.evaluate(cmd, args)
		} else if len(args) == 1 {
			clusters, err = planLive(cmd.Context(), kubeconfig, args[0], which.kind, *force)
		} else {
			err = errors.New("give the name of one KafkaCluster, or files with -f")
		}
		if err != nil {
			return err
		}
		clusters = slices.DeleteFunc(clusters, func(c planned) bool {
			return c.observed.Source == nil || which.kind != "" && c.observed.Cluster.Spec.Source.Kind != which.kind
		})
		if len(clusters) != 1 {
			return fmt.Errorf("spec.source: give one KafkaCluster that has it, not %d, or choose one with --source; brokers "+
				"without a source read the ConfigMap of advertised addresses", len(clusters))
		}
		observed := clusters[0].observed
		if err := cmp.Or(source.Explore(observed.Source), which.setVersion(observed.Source, observed.Cluster.Spec.Source.Kind)); err != nil {
			return err
		}
		if len(input.paths) == 0 && !*byStep && !*force {
			if err := refuseWhileClaimed(clusters[0]); err != nil {
				return err
			}
		}
		return printPatch(cmd, clusters[0], output, *byStep, *force)
	}
	return cmd
}

// planLive plans from the cluster's status, which holds the addresses of its load balancers.
func planLive(ctx context.Context, kubeconfig *kubeFlags, name string, kind v1alpha1.SourceKind, force bool) ([]planned, error) {
	l, err := kubeconfig.connect()
	if err != nil {
		return nil, err
	}
	if kind != "" { // The name may then be that of the source.
		clusters, _ := l.KafkaClusters(ctx, "") // Without the list, it is that of the KafkaCluster.
		if at := slices.IndexFunc(clusters, func(c v1alpha1.KafkaCluster) bool {
			return c.Spec.Source != nil && c.Spec.Source.Kind == kind && (c.Spec.Source.Name == name || c.Name == name+"-"+names.Fold(kind))
		}); at >= 0 {
			name = clusters[at].Name
		}
	}
	cluster, err := l.OnlyCluster(ctx, name)
	if err != nil {
		return nil, err
	}
	options := plan.Options{CrossNamespaceUpstream: true} // The operator's own setting changes no address.
	p, err := planCluster(ctx, observe.WithoutWorkloads{Reader: l}, cluster, options)
	if err == nil && !force && p.observed.Source != nil {
		if obstacle := notServing(p); obstacle != "" {
			err = fmt.Errorf("brokers would advertise addresses that do not serve yet, because %s: wait for that with "+
				"`kubectl wait zgk/%s --for=condition=Ready` or `zonegate status`, or pass --force", obstacle, name)
		}
	}
	return []planned{p}, err
}

// notServing says why the addresses of a cluster's present spec may not work, or returns "".
func notServing(p planned) string {
	ready := meta.FindStatusCondition(p.Status.Conditions, v1alpha1.ConditionReady)
	if ready == nil || ready.ObservedGeneration != p.observed.Cluster.Generation {
		return "the operator has not seen the present spec"
	} else if ready.Status != metav1.ConditionTrue {
		return "the KafkaCluster is not Ready (" + ready.Message + ")"
	}
	for _, broker := range p.Brokers {
		for _, a := range broker.Addresses {
			if !broker.Draining && broker.Advertised[a.Listener] != names.HostPort(a.Host, a.Port) {
				return "DNS has yet to follow " + a.Host
			}
		}
	}
	return ""
}

func printPatch(cmd *cobra.Command, c planned, output *format, byStep, force bool) (err error) {
	cluster := c.observed.Cluster
	patcher, canPatch := c.observed.Source.(source.Patcher)
	if !canPatch {
		return fmt.Errorf("spec.source.kind: there is no patch for %s: give its brokers the addresses that zonegate status shows",
			cluster.Spec.Source.Kind)
	}
	var patch *source.Patch
	var step *topology.MoveStep
	if byStep {
		patch, step, err = patchOfNextStep(c, force)
	} else {
		patch, err = patcher.Patch(c.Addressing())
	}
	if err == nil && mayRestart(step) {
		err = addRacks(cmd, c, patcher, patch)
	}
	if err != nil {
		return err
	}
	explainPatch(cmd, c, patch, step)
	return printManifest(cmd.OutOrStdout(), output, "", patch.Merge)
}

// addRacks does so unasked where that costs no restart. With localFetch, brokers that have racks need the selector too.
func addRacks(cmd *cobra.Command, c planned, patcher source.Patcher, patch *source.Patch) error {
	racks, _ := cmd.Flags().GetBool(rackFlag)
	isNeeded := !patcher.HasRacks() || slices.ContainsFunc(c.Status.Listeners, func(l v1alpha1.ListenerStatus) bool { return l.LocalFetch })
	byDefault, before := !cmd.Flags().Changed(rackFlag) && isNeeded && spansZones(c) && restartsAll(c, patch), patch.Merge
	if byDefault && patch.AwaitsCertificate {
		patch.Notes = append(patch.Notes, "The patch sets no racks, because they would restart the brokers before the new certificate "+
			"is there. Once it is, run this again with --rack-awareness: that patch restarts them.")
	} else if racks || byDefault {
		if err := patcher.AddRackAwareness(patch); err != nil {
			return err
		}
	}
	if byDefault && !bytes.Equal(before, patch.Merge) {
		patch.Notes = append(patch.Notes, "The brokers can be in several zones and restart anyway, so the patch also gives each the "+
			"rack of its zone. --rack-awareness=false leaves that out.")
	}
	return nil
}

// spansZones reports whether a group is split by zone, or the brokers are known to be in several zones.
func spansZones(c planned) bool {
	zones := sets.New[string]()
	for _, group := range c.observed.Topology.Groups {
		if group.SplitByZone {
			return true
		}
	}
	layout := c.observed.Source.Layout()
	for _, broker := range slices.Concat(layout.Brokers, layout.Unnumbered) {
		zones.Insert(broker.Placement.Zones()...)
	}
	for _, broker := range c.Status.Brokers {
		zones.Insert(broker.Zone)
	}
	return zones.Delete("").Len() > 1
}
