package dns

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/topology"
)

const defaultWeight = 100

// location is what the clients of one place are answered.
type location struct {
	place
	members []member
}

// member is a group that the bootstrap name may lead to.
type member struct {
	gate
	area
	host        string // The name that leads to its load balancer.
	weight      int32
	healthCheck string
	isDefault   bool
}

func (r *Records) addBootstrap(cluster *v1alpha1.KafkaCluster, gates []gate, claims map[string][]gate, offline bool) field.ErrorList {
	if !ptr.Deref(cluster.Spec.EnvoyConfig.DedicatedEnvoyPerBrokerGroup, true) && r.strategy != v1alpha1.StrategyEven {
		return field.ErrorList{field.Invalid(strategyPath, r.strategy,
			"a shared fleet has one load balancer to choose from: use Even, or set dedicatedEnvoyPerBrokerGroup")}
	}
	for _, name := range slices.Sorted(maps.Keys(claims)) {
		if name == r.hostname || strings.HasSuffix(name, ".pool."+r.hostname) || strings.HasSuffix(name, ".lb."+r.hostname) {
			return field.ErrorList{field.Invalid(hostnamePath, r.hostname, fmt.Sprintf(
				"%s is a name of %s, and a CNAME or a shared record cannot stand beside its own: choose another hostname", name, claims[name][0]))}
		}
	}
	members, errs := r.members(gates)
	if len(errs) > 0 {
		return errs
	}
	if errs := r.checkAddresses(members); len(errs) > 0 {
		return errs
	}
	if !offline {
		members = slices.DeleteFunc(members, func(m member) bool { return len(m.Addresses) == 0 && (m.awaited() || m.host == "") })
	}
	for i, m := range members {
		if m.host == "" {
			members[i].host = groupLabel(m.group.Name) + ".lb." + r.hostname
			if len(m.Addresses) > 0 && r.provider != v1alpha1.ProviderExternalDNS {
				r.plain[members[i].host] = m.Addresses
			}
		}
	}
	if !offline {
		members = r.answering(members)
	}
	if len(members) == 0 {
		r.missing[r.hostname] = "no group has an address yet"
		return nil
	}
	r.locate(members)
	return nil
}

func groupLabel(group string) string {
	if label := names.DNSLabel(group); len(label) <= maxLabel {
		return label
	}
	return names.Hash(group)
}

func (r *Records) members(gates []gate) (members []member, errs field.ErrorList) {
	for _, g := range gates {
		settings := cmp.Or(g.group.Settings, &v1alpha1.BrokerConfigGroup{})
		m := member{gate: g, weight: defaultWeight, healthCheck: settings.HealthCheckID}
		if r.strategy != v1alpha1.StrategyEven {
			m.weight = ptr.Deref(settings.Weight, defaultWeight)
		}
		if r.strategy == v1alpha1.StrategyGeo && !g.group.Retiring {
			var geoErrs field.ErrorList
			m.area, geoErrs = r.parseGeo(topology.GroupsPath.Key(g.group.Name).Child("geo"), settings.Geo)
			errs = append(errs, geoErrs...)
		}
		// A name that is published to another fleet for the time being does not lead here.
		for _, name := range g.Hostnames {
			if targets, ours := r.plain[name]; m.host == "" && !names.IsIP(name) && (!ours || slices.Equal(targets, g.Addresses)) {
				m.host = name
			}
		}
		members = append(members, m)
	}
	if len(errs) == 0 && len(members) > 0 && !r.markDefault(members) {
		errs = append(errs, field.Invalid(defaultPath, field.OmitValueType{},
			"no group with brokers has this location: use the geo of one that has"))
	}
	return members, errs
}

// markDefault marks the groups at the default location itself or, if there are none, those inside it.
func (r *Records) markDefault(members []member) bool {
	for _, matches := range []func(member, place) bool{
		func(m member, p place) bool { return slices.Contains(m.places(), p) },
		func(m member, p place) bool { return m.within(p) },
	} {
		for i, m := range members {
			members[i].isDefault = r.strategy != v1alpha1.StrategyGeo ||
				slices.ContainsFunc(r.fallback.places(), func(p place) bool { return matches(m, p) })
		}
		if slices.ContainsFunc(members, func(m member) bool { return m.isDefault }) {
			return true
		}
	}
	return false
}

// checkAddresses sees that plain records can say the answer, whichever groups are alive.
func (r *Records) checkAddresses(members []member) field.ErrorList {
	targets := sets.New[string]()
	for _, m := range members {
		if !m.awaited() && !m.group.Retiring {
			targets.Insert(m.targets()...)
		}
	}
	if r.provider != v1alpha1.ProviderExternalDNS || !slices.ContainsFunc(sets.List(targets), isName) {
		return nil
	}
	if len(targets) > 1 {
		return field.ErrorList{field.Invalid(hostnamePath, r.hostname,
			"the provider ExternalDNS joins only IP addresses, and a load balancer has a hostname, which a CNAME cannot "+
				"share with other records: leave hostname out and list the group names in bootstrap.servers, or use Route53 or PowerDNS")}
	} else if r.hostname == r.zone {
		return field.ErrorList{field.Invalid(hostnamePath, r.hostname, apexMend+"bootstrap."+r.zone)}
	}
	return nil
}

func isName(target string) bool { return !names.IsIP(target) }

// targets returns the load balancer's addresses or, where users publish those themselves, the group's name.
func (m member) targets() []string {
	if len(m.Addresses) == 0 && !m.awaited() && m.host != "" {
		return []string{m.host}
	}
	return m.Addresses
}

// answering returns the groups that are alive. If none is, the name must still resolve.
func (r *Records) answering(members []member) []member {
	last := sets.New[string]()
	for _, l := range r.policy.Status.Locations {
		for _, share := range l.Shares {
			last.Insert(share.Target)
		}
	}
	alive := firstOf(members,
		func(m member) bool { return m.group.ReadyReplicas > 0 && !m.group.Retiring },
		func(m member) bool { return m.group.ReadyReplicas > 0 })
	if r.NothingAlive = len(alive) == 0; !r.NothingAlive {
		return alive
	}
	return firstOf(members,
		func(m member) bool { return last.Has(m.group.Name) },
		func(m member) bool { return !m.group.Retiring },
		func(member) bool { return true })
}

// firstOf returns the members that pass the first test which any of them passes.
func firstOf(members []member, tests ...func(member) bool) []member {
	for _, test := range tests {
		if passed := slices.DeleteFunc(slices.Clone(members), func(m member) bool { return !test(m) }); len(passed) > 0 {
			return passed
		}
	}
	return nil
}

// locate leaves out a place that has no usable group, so that its clients fall to the next wider one.
func (r *Records) locate(members []member) {
	byPlace := map[place][]member{}
	for _, m := range members {
		for _, p := range m.places() {
			if m.weight > 0 {
				byPlace[p] = append(byPlace[p], m)
			}
		}
	}
	fallback := firstOf(members,
		func(m member) bool { return m.weight > 0 && m.isDefault },
		func(m member) bool { return m.weight > 0 })
	if len(fallback) == 0 {
		for _, m := range members {
			m.weight = defaultWeight
			fallback = append(fallback, m)
		}
	}
	byPlace[place{}] = fallback
	r.standby = firstOf(members, func(m member) bool { return m.weight > 0 })
	for _, p := range slices.SortedFunc(maps.Keys(byPlace), comparePlaces) {
		r.locations = append(r.locations, location{p, byPlace[p]})
	}
}
