package source

import (
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/plan"
	"github.com/zonegate/zonegate/internal/topology"
)

// Source is a Kafka cluster that another operator runs.
type Source interface {
	topology.Source
	// Told returns what that operator tells the brokers to advertise.
	Told() plan.Advertised
	// Placeholders returns the Services that that operator waits for. The plan is nil while there is none.
	Placeholders(cluster *v1alpha1.KafkaCluster, p *plan.Plan) []client.Object
	// Patch returns the change that makes the brokers advertise the plan's addresses.
	Patch(p *plan.Plan) (*Patch, error)
}

// Patch is a change to a source's resource.
type Patch struct {
	Resource string          // As kubectl names it.
	Merge    json.RawMessage // A JSON merge patch.
	Advice   string          // How the brokers come to restart.
}

// Query selects the resources of one kind, in the cluster's namespace.
type Query struct {
	Group, Kind, Resource string
	Versions              []string // The preferred one first.
	Name                  string
	Labels                labels.Set
}

// Matches reports whether the query selects the object.
func (q Query) Matches(object *unstructured.Unstructured) bool {
	return object.GroupVersionKind().GroupKind() == schema.GroupKind{Group: q.Group, Kind: q.Kind} &&
		(q.Name == "" || q.Name == object.GetName()) && q.Labels.AsSelector().Matches(labels.Set(object.GetLabels()))
}

// Lister finds resources, in an API server or in files.
type Lister func(Query) ([]unstructured.Unstructured, error)

// ErrNotInstalled is what a Lister returns for a kind that has no CRD.
var ErrNotInstalled = errors.New("its CRD is not installed")

// Read returns the source that a spec names, or nil if it names none.
func Read(ref *v1alpha1.Source, list Lister) (Source, error) {
	switch {
	case ref == nil:
		return nil, nil
	case ref.Kind == v1alpha1.SourceKoperator:
		return readKoperator(ref.Name, list)
	}
	return readStrimzi(ref.Name, list)
}

// readOne decodes the one resource that a query names, and also returns it whole.
func readOne[T any](list Lister, q Query, into *T) (object, error) {
	found, err := list(q)
	switch {
	case err != nil:
	case len(found) == 0:
		err = errors.New("it is not in this namespace: create it, or correct spec.source.name")
	case found[0].GetDeletionTimestamp() != nil:
		err = errors.New("it is being deleted: create it again, or delete this ingress too")
	default:
		var whole object
		if err = errors.Join(decode(&found[0], into), decode(&found[0], &whole)); err == nil {
			return whole, nil
		}
	}
	return nil, fmt.Errorf("spec.source: cannot read %s.%s %s: %w", q.Kind, q.Group, q.Name, err)
}

func decode[T any](from *unstructured.Unstructured, into *T) error {
	data, err := from.MarshalJSON()
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// Difference is an address on which a source and a plan disagree.
type Difference struct {
	Broker       int32
	Listener     string
	Told, Wanted string
}

func (d Difference) String() string {
	told, wanted := d.Told, d.Wanted
	if told == "" {
		told = "no address of ours"
	}
	if wanted == "" {
		wanted = "the address that its load balancer gets"
	}
	return fmt.Sprintf("broker %d advertises %s on %s, and should advertise %s", d.Broker, told, d.Listener, wanted)
}

// Differences compares what brokers are told with their planned addresses.
func Differences(told plan.Advertised, brokers []v1alpha1.BrokerStatus) (differences []Difference) {
	for _, broker := range brokers {
		for _, address := range broker.Addresses {
			d := Difference{Broker: broker.ID, Listener: address.Listener, Told: told[broker.ID][address.Listener]}
			if address.Host != "" {
				d.Wanted = names.HostPort(address.Host, address.Port)
			}
			if !broker.Draining && (d.Wanted == "" || d.Told != d.Wanted) {
				differences = append(differences, d)
			}
		}
	}
	return differences
}

// patchable returns the planned brokers that the source has in its spec, once they all have their hosts.
func patchable(p *plan.Plan, layout topology.Layout) ([]*plan.Broker, error) {
	known := map[int32]bool{}
	for _, broker := range layout.Brokers {
		known[broker.ID] = !broker.Leaving
	}
	var brokers []*plan.Broker
	for _, broker := range p.Brokers {
		if !known[broker.ID] {
			continue
		}
		for _, address := range broker.Addresses {
			if address.Host == "" {
				return nil, fmt.Errorf("broker %d has no host on listener %s: set hostnameOverride, "+
					"or run this against the cluster once the load balancer has an address", broker.ID, address.Listener)
			}
		}
		brokers = append(brokers, broker)
	}
	if len(brokers) == 0 {
		return nil, errors.New("the source has no brokers to patch")
	}
	return brokers, nil
}
