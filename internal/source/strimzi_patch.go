package source

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/plan"
)

// Strimzi refuses these on a listener of type cluster-ip.
var (
	exposingListener = []string{
		"class", "externalTrafficPolicy", "loadBalancerSourceRanges", "finalizers", "createBootstrapService",
		"preferredNodePortAddressType", "hostTemplate", "allocateLoadBalancerNodePorts", "parentRefs",
	}
	exposingService = []string{"host", "nodePort", "loadBalancerIP", "externalIPs"}
)

func (s *strimzi) Patch(p *plan.Plan) (*Patch, error) {
	brokers, err := patchable(p, s.Layout())
	if err != nil {
		return nil, err
	}
	listeners := get[[]object](s.whole.child("spec", "kafka"), "listeners")
	for _, l := range p.Listeners {
		at := slices.IndexFunc(s.Spec.Kafka.Listeners, func(theirs strimziListener) bool { return theirs.Name == l.Name })
		listener := listeners[at]
		configuration := s.advertise(listener.child("configuration").drop(exposingListener...), l, brokers)
		bootstrap := configuration.child("bootstrap").drop(exposingService...)
		if hostnames := bootstrapNames(p, l); len(hostnames) > 0 && s.Spec.Kafka.Listeners[at].TLS {
			bootstrap = set(bootstrap, "alternativeNames", sets.List(hostnames.Insert(get[[]string](bootstrap, "alternativeNames")...)))
		}
		if configuration.drop("bootstrap"); len(bootstrap) > 0 {
			set(configuration, "bootstrap", bootstrap)
		}
		set(listener, "type", "cluster-ip")
		set(listener, "configuration", configuration)
		admitEnvoy(listener, p.Name)
	}
	return &Patch{
		Resource: "kafkas.kafka.strimzi.io/" + s.Metadata.Name,
		Merge:    mergePatch(set(nil, "kafka", set(nil, "listeners", listeners))),
		Advice:   "Strimzi rolls them by itself.",
	}, nil
}

// advertise uses templates where they can say it, so that a broker added later needs no patch.
func (s *strimzi) advertise(configuration object, l *plan.Listener, brokers []*plan.Broker) object {
	entries := map[int32]object{}
	for _, entry := range get[[]object](configuration, "brokers") {
		entries[get[int32](entry, "broker")] = entry.drop(exposingService...).drop("advertisedHost", "advertisedPort")
	}
	if configuration.drop("brokers", "advertisedHostTemplate", "advertisedPortTemplate") == nil {
		configuration = object{}
	}

	templates := sets.New[string]()
	for _, broker := range brokers {
		if !broker.OwnName {
			templates.Insert(broker.Templates[l.Name])
		}
	}
	if len(templates) == 1 {
		set(configuration, "advertisedHostTemplate", strings.ReplaceAll(sets.List(templates)[0], names.ID, strimziNodeID))
	}
	portTemplate := s.APIVersion == strimziGroup+"/v1"
	if portTemplate && l.SNI {
		set(configuration, "advertisedPortTemplate", strconv.Itoa(int(l.Port)))
	} else if portTemplate {
		set(configuration, "advertisedPortTemplate", fmt.Sprintf("%d + %s", l.StartingPort, strimziNodeID))
	}
	for _, broker := range brokers {
		address := broker.Addresses[slices.IndexFunc(broker.Addresses, func(a v1alpha1.BrokerAddress) bool { return a.Listener == l.Name })]
		if len(templates) != 1 || broker.OwnName {
			entries[broker.ID] = set(entries[broker.ID], "advertisedHost", address.Host)
		}
		if !portTemplate {
			entries[broker.ID] = set(entries[broker.ID], "advertisedPort", address.Port)
		}
	}
	var list []object
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		if entry := set(entries[id], "broker", id); len(entry) > 1 {
			list = append(list, entry)
		}
	}
	if len(list) > 0 {
		set(configuration, "brokers", list)
	}
	return configuration
}

// bootstrapNames returns the names that every broker's certificate must hold.
func bootstrapNames(p *plan.Plan, l *plan.Listener) sets.Set[string] {
	hostnames := sets.New(l.SharedNames...)
	for _, gate := range p.Gates() {
		if gate.Listener == l {
			hostnames.Insert(gate.Hostnames...)
		}
	}
	return hostnames
}

// admitEnvoy adds the fleets to a listener that admits only some peers.
func admitEnvoy(listener object, cluster string) {
	selector := names.Selector(cluster, v1alpha1.ComponentEnvoy, "")
	peers := get[[]object](listener, "networkPolicyPeers")
	if len(peers) > 0 && !slices.ContainsFunc(peers, func(peer object) bool {
		return maps.Equal(get[metav1.LabelSelector](peer, "podSelector").MatchLabels, selector)
	}) {
		set(listener, "networkPolicyPeers", append(peers, set(nil, "podSelector", metav1.LabelSelector{MatchLabels: selector})))
	}
}
