package dns

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/plan"
	"github.com/zonegate/zonegate/internal/topology"
)

const maxUnpublished = 50

// Records is what a policy publishes, whatever its provider.
type Records struct {
	settings
	policy    *v1alpha1.DNSPolicy
	plain     map[string][]string // IP addresses, or one hostname, by name.
	locations []location          // The most specific first, and the default last.
	standby   []member            // Every group with weight, for a provider that checks health itself.
	missing   map[string]string   // Why a name is not published.

	// No group has both a ready Envoy and an address.
	NothingAlive bool
}

// gate is one group on one listener.
type gate struct {
	group *v1alpha1.GroupStatus
	*v1alpha1.GroupListenerStatus
}

func (g gate) String() string { return "group " + g.group.Name + " on listener " + g.Name }

// awaited reports whether a load balancer of its own is yet to get its address.
func (g gate) awaited() bool {
	return len(g.Addresses) == 0 && g.ServiceType == v1alpha1.ServiceTypeLoadBalancer
}

// Build returns a policy's records, from its target's status. Offline, every group counts as alive.
func Build(policy *v1alpha1.DNSPolicy, cluster *v1alpha1.KafkaCluster, offline bool) (*Records, field.ErrorList) {
	s, errs := parse(&policy.Spec)
	if len(errs) > 0 {
		return nil, errs
	}
	r := &Records{settings: s, policy: policy, plain: map[string][]string{}, missing: map[string]string{}}
	for _, server := range s.nameservers {
		if s.provider == v1alpha1.ProviderPowerDNS && s.inZone(server) {
			r.missing[server] = "the zone holds no address for this name server: use a name outside the zone"
		}
	}
	listeners := covered(cluster, policy.Spec.TargetRef.SectionName)
	if s.hostname != "" && len(listeners) > 1 {
		return nil, field.ErrorList{field.Required(specPath.Child("targetRef", "sectionName"), fmt.Sprintf(
			"a hostname leads to the load balancers of one listener: name one of %v", listeners))}
	}
	var gates []gate
	for i := range cluster.Status.Groups {
		group := &cluster.Status.Groups[i]
		for j := range group.Listeners {
			gates = append(gates, gate{group, &group.Listeners[j]})
		}
	}
	slices.SortFunc(gates, func(x, y gate) int { return cmp.Compare(x.String(), y.String()) })
	claims := claimNames(gates, cluster.Status.Brokers)
	if errs := r.addPlain(claims, listeners); len(errs) > 0 {
		return nil, errs
	}
	if s.hostname == "" {
		return r, nil
	}
	gates = slices.DeleteFunc(gates, func(g gate) bool { return !slices.Contains(listeners, g.Name) })
	if errs := r.addBootstrap(cluster, gates, claims, offline); len(errs) > 0 {
		return nil, errs
	}
	return r, nil
}

// claimNames returns the gates that each name is meant for. Current uses of a name go before superseded ones.
func claimNames(gates []gate, brokers []v1alpha1.BrokerStatus) map[string][]gate {
	byKey := map[[2]string]gate{}
	current, old := map[string][]gate{}, map[string][]gate{}
	add := func(name string, g gate, superseded bool) {
		claims := current
		if superseded {
			claims = old
		}
		if name != "" && g.group != nil && !names.IsIP(name) && !slices.Contains(g.Addresses, name) && !slices.Contains(claims[name], g) {
			claims[name] = append(claims[name], g)
		}
	}
	for _, g := range gates {
		byKey[[2]string{g.group.Name, g.Name}] = g
		for _, name := range g.Hostnames {
			add(name, g, g.group.Retiring)
		}
	}
	for _, broker := range brokers {
		for _, address := range broker.Addresses {
			add(address.Host, byKey[[2]string{address.Fleet, address.Listener}], broker.Draining)
		}
		for _, address := range broker.Superseded {
			add(address.Host, byKey[[2]string{address.Fleet, address.Listener}], true)
		}
	}
	for name, before := range old {
		before := slices.MinFunc(before, func(x, y gate) int { return cmp.Compare(x.String(), y.String()) })
		// A name moves to a new fleet when that can serve it.
		if now := current[name]; len(now) == 0 || len(now) == 1 && (now[0].awaited() || now[0].group.ReadyReplicas == 0) {
			current[name] = []gate{before}
		}
	}
	return current
}

func (r *Records) addPlain(claims map[string][]gate, listeners []string) field.ErrorList {
	for _, name := range slices.Sorted(maps.Keys(claims)) {
		gates := claims[name]
		at := slices.IndexFunc(gates, func(g gate) bool { return slices.Contains(listeners, g.Name) })
		if at < 0 {
			continue
		}
		g := gates[at]
		if !r.inZone(name) {
			r.missing[name] = "it is outside the zone " + r.zone
			continue
		}
		path := topology.GroupsPath.Key(g.group.Name).Child("hostnameOverride")
		for _, other := range gates {
			if other != g && (other.awaited() || g.awaited() || !slices.Equal(other.Addresses, g.Addresses)) {
				return field.ErrorList{field.Invalid(path, name, fmt.Sprintf(
					"is planned for two load balancers, those of %s and of %s: put %%group and %%listener in the names", g, other))}
			}
		}
		switch {
		case g.awaited():
			r.missing[name] = "the load balancer of " + g.String() + " has no address yet"
		case len(g.Addresses) == 0:
			r.missing[name] = "the load balancer of " + g.String() + " is not known: set loadBalancerAddresses"
		case name == r.zone && !names.IsIP(g.Addresses[0]):
			return field.ErrorList{field.Invalid(path, name, apexMend+"%group."+r.zone)}
		default:
			r.plain[name] = g.Addresses
		}
	}
	return nil
}

// Record writes what is published into a policy's status.
func (r *Records) Record(status *v1alpha1.DNSPolicyStatus) {
	status.Target, status.Hostname = r.policy.Spec.TargetRef.DeepCopy(), r.hostname
	status.Locations, status.Unpublished = nil, nil
	for _, l := range r.locations {
		status.Locations = append(status.Locations, v1alpha1.LocationStatus{Name: l.String(), Shares: l.shares()})
	}
	missing := slices.Sorted(maps.Keys(r.missing))
	for _, name := range missing[:min(len(missing), maxUnpublished)] {
		status.Unpublished = append(status.Unpublished, v1alpha1.UnpublishedName{Name: name, Reason: r.missing[name]})
	}
}

// Answers reports whether the bootstrap name leads anywhere.
func (r *Records) Answers() bool { return len(r.locations) > 0 }

// Resolve returns the groups that a client is led to.
func (r *Records) Resolve(client Client) []v1alpha1.Share {
	for _, l := range r.locations {
		if l.holds(client) {
			return l.shares()
		}
	}
	return nil
}

func (l location) shares() (shares []v1alpha1.Share) {
	var total float64
	for _, m := range l.members {
		total += float64(m.weight)
	}
	for _, m := range l.members {
		shares = append(shares, plan.Share(m.group.Name, float64(m.weight)/total))
	}
	return shares
}

// record is one name's records of one type.
type record struct {
	name, kind string
	targets    []string
}

func (r *Records) plainRecords() (records []record) {
	for _, name := range slices.Sorted(maps.Keys(r.plain)) {
		records = append(records, recordsOf(name, r.plain[name])...)
	}
	return records
}

func recordsOf(name string, targets []string) (records []record) {
	byKind := map[string][]string{}
	for _, target := range slices.Compact(slices.Sorted(slices.Values(targets))) {
		kind := "A"
		if !names.IsIP(target) {
			kind = "CNAME"
		} else if strings.Contains(target, ":") {
			kind = "AAAA"
		}
		byKind[kind] = append(byKind[kind], target)
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		records = append(records, record{name, kind, byKind[kind]})
	}
	return records
}
