package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/manifests"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/plan"
)

// Koperator's own names.
const (
	globalConfig   = "globalConfig" // The ingress config of a listener that lists none.
	allBrokersPort = "tcp-all-broker"
	anyCastPort    = 29092
)

// serviceName is that of the Service from which Koperator reads an ingress config's bootstrap port.
func (k *koperator) serviceName(listener, config string) string {
	name := fmt.Sprintf("envoy-loadbalancer-%s-%s-%s", listener, config, k.Metadata.Name)
	if config == globalConfig {
		name = fmt.Sprintf("envoy-loadbalancer-%s-%s", listener, k.Metadata.Name)
	}
	return strings.ReplaceAll(name, "_", "-")
}

func validServiceName(name string) bool { return len(validation.IsDNS1035Label(name)) == 0 }

// ingressConfigs names the ingress config of each broker: its group, unless the broker has a name of its own.
func (k *koperator) ingressConfigs(p *plan.Plan) map[int32]string {
	configs := map[int32]string{}
	for _, broker := range p.Brokers {
		name := broker.SpecGroup
		if name == "" {
			continue
		} else if broker.OwnName {
			name = fmt.Sprintf("broker-%d", broker.ID)
		}
		if slices.ContainsFunc(p.Listeners, func(l *plan.Listener) bool { return !validServiceName(k.serviceName(l.Name, name)) }) {
			name = names.Hash(name)[:6]
		}
		configs[broker.ID] = name
	}
	return configs
}

// Placeholders covers the ingress configs that the source has and those that Patch would give it, because Koperator
// backs off for minutes once it has missed one.
func (k *koperator) Placeholders(cluster *v1alpha1.KafkaCluster, p *plan.Plan) (services []client.Object) {
	planned := sets.New[string]()
	if p != nil {
		planned.Insert(slices.Collect(maps.Values(k.ingressConfigs(p)))...)
	}
	for _, ours := range cluster.Spec.ListenersConfig.ExternalListeners {
		for _, theirs := range k.Spec.ListenersConfig.External {
			if theirs.Name != ours.Name {
				continue
			}
			present := sets.New(globalConfig)
			if theirs.Config != nil {
				present = sets.KeySet(theirs.Config.Ingress)
			}
			configs := planned.Union(present)
			if theirs.AccessMethod != "ClusterIP" {
				configs = planned.Difference(present) // Koperator makes the Services of these itself.
			}
			port := ptr.Deref(cmp.Or(ours.AnyCastPort, theirs.AnyCastPort), anyCastPort)
			for _, config := range sets.List(configs) {
				if name := k.serviceName(ours.Name, config); validServiceName(name) {
					services = append(services, manifests.Placeholder(cluster, name, ours.Name, allBrokersPort, port))
				}
			}
		}
	}
	return services
}

func (k *koperator) Patch(p *plan.Plan) (*Patch, error) {
	if cmp.Or(k.Spec.IngressController, "envoy") != "envoy" {
		return nil, errors.New("spec.ingressController of the source must be envoy, which with these settings runs no Envoy")
	}
	brokers, err := patchable(p, k.Layout())
	if err != nil {
		return nil, err
	}
	configs := k.ingressConfigs(p)
	listeners := get[[]object](k.whole.child("spec", "listenersConfig"), "externalListeners")
	for _, l := range p.Listeners {
		at := slices.IndexFunc(k.Spec.ListenersConfig.External, func(theirs koperatorListener) bool { return theirs.Name == l.Name })
		if err := k.patchListener(listeners[at], l, brokers, configs); err != nil {
			return nil, err
		}
	}
	spec := set(nil, "listenersConfig", set(nil, "externalListeners", listeners))
	k.patchMappings(spec, p, configs)
	return &Patch{
		Resource: "kafkaclusters.kafka.banzaicloud.io/" + k.Metadata.Name,
		Merge:    mergePatch(spec),
		Advice:   "Koperator does not restart them for this: change a brokerAnnotations entry of each of their groups, which rolls it.",
	}, nil
}

func (k *koperator) patchListener(listener object, l *plan.Listener, brokers []*plan.Broker, configs map[int32]string) error {
	type contour struct {
		Template  string `json:"brokerFQDNTemplate"`
		TLSSecret string `json:"tlsSecretName"`
	}
	type ingressConfig struct {
		Hostname string   `json:"hostnameOverride"`
		Envoy    struct{} `json:"envoyConfig"` // Koperator ignores an entry that lacks it.
		Contour  contour  `json:"contourIngressConfig"`
	}
	entries := map[string]ingressConfig{}
	for _, broker := range brokers {
		name, template := configs[broker.ID], broker.Templates[l.Name]
		if service := k.serviceName(l.Name, name); !validServiceName(service) {
			return fmt.Errorf("the Service that Koperator would wait for, %s, cannot have that name: shorten the listener's", service)
		}
		if strings.Count(template, names.ID) > 1 {
			return fmt.Errorf("%s has %%id twice, and Koperator expands it once: change brokerHostnameTemplate", template)
		}
		if strings.Contains(template, ":") {
			template = "[" + template + "]" // Koperator adds the port as text.
		}
		if _, done := entries[name]; !done {
			entries[name] = ingressConfig{Hostname: names.ExpandID(template, broker.ID), Contour: contour{Template: template}}
		}
	}
	set(listener, "accessMethod", "ClusterIP")
	set(listener, "externalStartingPort", l.StartingPort)
	if l.Port != anyCastPort || listener["anyCastPort"] != nil {
		set(listener, "anyCastPort", l.Port)
	}
	set(listener, "config", set(set(nil, "defaultIngressConfig", configs[brokers[0].ID]), "ingressConfig", entries))
	return nil
}

// patchMappings maps a group as a whole where all its brokers agree, so that a broker added later needs no patch,
// and otherwise each of its brokers: Koperator appends the two, and a broker with both flaps between their names.
func (k *koperator) patchMappings(spec object, p *plan.Plan, configs map[int32]string) {
	wanted, byGroup := map[int32][]string{}, map[string][][]string{}
	for _, broker := range k.Spec.Brokers {
		if config, ok := configs[broker.ID]; ok && k.servesClients(broker) {
			wanted[broker.ID] = sets.List(k.otherMappings(broker, p).Insert(config))
			byGroup[broker.Group] = append(byGroup[broker.Group], wanted[broker.ID])
		}
	}
	groups, whole := object{}, map[string]bool{}
	for name, mappings := range byGroup {
		if _, exists := k.Spec.Groups[name]; !exists {
			continue
		}
		var mapping []string // Written as null, which removes the field.
		if whole[name] = len(slices.CompactFunc(mappings, slices.Equal)) == 1; whole[name] {
			mapping = mappings[0]
		}
		if mapping != nil || k.Spec.Groups[name].Mapping != nil {
			set(groups, name, set(nil, "brokerIngressMapping", mapping))
		}
	}
	if len(groups) > 0 {
		set(spec, "brokerConfigGroups", groups)
	}

	brokers := get[[]object](k.whole.child("spec"), "brokers")
	changed := false
	for i, broker := range k.Spec.Brokers {
		switch mapping := wanted[broker.ID]; {
		case mapping != nil && !whole[broker.Group]:
			set(brokers[i], "brokerConfig", set(brokers[i].child("brokerConfig"), "brokerIngressMapping", mapping))
			changed = true
		case mapping != nil && broker.Config.Mapping != nil:
			set(brokers[i], "brokerConfig", brokers[i].child("brokerConfig").drop("brokerIngressMapping"))
			changed = true
		}
	}
	if changed {
		set(spec, "brokers", brokers)
	}
}

// otherMappings keeps a broker on the listeners that are not ours. One mapping serves all listeners, and a broker
// that has any no longer gets their defaults.
func (k *koperator) otherMappings(broker koperatorBroker, p *plan.Plan) sets.Set[string] {
	have, keep := slices.Concat(broker.Config.Mapping, k.Spec.Groups[broker.Group].Mapping), sets.New[string]()
	for _, l := range k.Spec.ListenersConfig.External {
		switch {
		case slices.ContainsFunc(p.Listeners, func(ours *plan.Listener) bool { return ours.Name == l.Name }):
		case l.Config == nil:
			keep.Insert(globalConfig)
		case len(have) == 0 && l.Config.Default != "":
			keep.Insert(l.Config.Default)
		case len(have) == 0:
			keep = keep.Union(sets.KeySet(l.Config.Ingress))
		default:
			keep = keep.Union(sets.KeySet(l.Config.Ingress).Intersection(sets.New(have...)))
		}
	}
	return keep
}
