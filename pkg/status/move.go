package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/pkg/model"
	"github.com/zonegate/zonegate/pkg/names"
	"github.com/zonegate/zonegate/pkg/topology"
)

// maxClaimed keeps the status of a large cluster small.
const maxClaimed = 200

// Move is how far the clients have come from the source's own ingress.
//
// Of two resources that ask external-dns for one name, the one that has the record keeps it. When that one lets go,
// external-dns updates the record in place. So a name never stops resolving if our record is there first.
type Move struct {
	// first is the step of the first listener for which the source has an ingress. It is nil if there is none.
	// preparing is the first step of any listener that moves no client.
	first, preparing *topology.MoveStep
	// Claimed are the names that we serve, and that the source still claims.
	Claimed []string
}

// MoveOf finds the next step from what the source says now, so that it is right after any way back too.
func MoveOf(status *v1alpha1.KafkaClusterStatus, ingress map[string]topology.Ingress, policies map[string]model.Policy) (m Move) {
	for _, l := range status.Listeners {
		if ingress[l.Name].Own != nil && !l.Retiring {
			move := newListenerMove(status, l, ingress[l.Name], policies[l.Name])
			step := move.next()
			m.first, m.Claimed = cmp.Or(m.first, step), append(m.Claimed, claimedNames(move.claims)...)
			if !movesClients(step) {
				m.preparing = cmp.Or(m.preparing, step)
			}
		}
	}
	m.Claimed = m.Claimed[:min(len(m.Claimed), maxClaimed)]
	return m
}

func movesClients(step *topology.MoveStep) bool {
	return !slices.Contains([]string{v1alpha1.ReasonCorrectSpec, v1alpha1.ReasonAwaitNewPath, v1alpha1.ReasonAdmitEnvoy}, step.Reason)
}

// Next returns the step to take, or nil if none is left. hold is set if the step must wait, and says why.
func (m Move) Next(conditions []metav1.Condition) (step *topology.MoveStep, hold string) {
	switch {
	case m.first == nil || meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionBrokersReachable):
		return m.first, ""
	case m.preparing != nil: // The condition covers all listeners, so it may not become True before this one has admitted Envoy.
		return m.preparing, ""
	}
	return m.first, "on listener " + m.first.Listener + ", the step " + m.first.Reason + " waits until Envoy is known to reach every broker: " +
		"see the condition BrokersReachable"
}

// Report sets or removes the condition MovedIn. It depends on BrokersReachable, so that must be set first.
func (m Move) Report(cluster *v1alpha1.KafkaCluster) {
	step, hold := m.Next(cluster.Status.Conditions)
	if step == nil {
		meta.RemoveStatusCondition(&cluster.Status.Conditions, v1alpha1.ConditionMovedIn)
		return
	}
	finding := Finding{metav1.ConditionFalse, step.Reason, step.Summary}
	if hold != "" {
		finding.Reason, finding.Message = v1alpha1.ReasonAwaitNewPath, hold
	} else if step.Reason != v1alpha1.ReasonAwaitNewPath && step.Reason != v1alpha1.ReasonCorrectSpec {
		finding.Message += ": apply what `zonegate patch " + cluster.Name + " --next-step` prints"
	}
	finding.Set(&cluster.Status.Conditions, v1alpha1.ConditionMovedIn, cluster.Generation)
}

type listenerMove struct {
	v1alpha1.ListenerStatus
	topology.Ingress
	policy  model.Policy
	planned map[int32]v1alpha1.BrokerAddress
	// claims are those that have yet to be released. The old name of a broker that gets a new one is not among them.
	claims []topology.Claim
}

func newListenerMove(
	status *v1alpha1.KafkaClusterStatus, l v1alpha1.ListenerStatus, ingress topology.Ingress, policy model.Policy,
) *listenerMove {
	m := &listenerMove{ListenerStatus: l, Ingress: ingress, policy: policy, planned: map[int32]v1alpha1.BrokerAddress{}}
	for _, broker := range status.Brokers {
		for _, address := range broker.Addresses {
			if _, known := ingress.Brokers[broker.ID]; known && address.Listener == l.Name {
				m.planned[broker.ID] = address
			}
		}
	}
	m.claims = slices.DeleteFunc(slices.Clone(m.Own.Claims), func(c topology.Claim) bool { return c.Released || !m.moves(c) })
	return m
}

func (m *listenerMove) moves(c topology.Claim) bool {
	return c.Broker == nil || m.planned[*c.Broker].Host == c.Name
}

func claimedNames(claims []topology.Claim) (hosts []string) {
	for _, claim := range claims {
		hosts = append(hosts, claim.Name)
	}
	return hosts
}

func (m *listenerMove) next() *topology.MoveStep {
	step := func(reason, summary string, claims ...topology.Claim) *topology.MoveStep {
		return &topology.MoveStep{Reason: reason, Listener: m.Name, Summary: "on listener " + m.Name + ", " + summary, Claims: claims}
	}
	hasBegun := slices.ContainsFunc(m.Own.Claims, func(c topology.Claim) bool { return c.Released && m.moves(c) })
	conflict, wait, readdressed := m.conflict(), m.wait(), m.readdressed()
	switch {
	case conflict != "":
		return step(v1alpha1.ReasonCorrectSpec, conflict)
	case wait != "":
		return step(v1alpha1.ReasonAwaitNewPath, wait)
	case m.Own.ShutsOutEnvoy:
		return step(v1alpha1.ReasonAdmitEnvoy, "the brokers' networkPolicyPeers must admit the Envoy pods")
	case len(readdressed) > 0:
		return step(v1alpha1.ReasonReaddressBrokers, "one rolling restart gives "+names.Brokers(readdressed, maxListed)+" new addresses")
	case len(m.claims) > 1 && !hasBegun:
		return step(v1alpha1.ReasonHandOverOneName, "the source hands over one name first, "+m.claims[0].Name, m.claims[0])
	case len(m.claims) > 0:
		return step(v1alpha1.ReasonHandOverNames, "the source hands over "+names.Some(claimedNames(m.claims), maxListed), m.claims...)
	}
	summary := "the source's own ingress goes, once `zonegate check` passes from every network and DNS caches have expired"
	if !m.Own.HasClaims() {
		summary += "; first lead any record that you keep by hand to the new load balancers, one broker before the others"
	}
	if m.Own.KeptService != "" {
		summary += "; the load balancer of Service " + m.Own.KeptService + " stays, because clients start from its own address"
	}
	return step(v1alpha1.ReasonRemoveOldIngress, summary)
}

// conflict finds a name whose clients would come to a port that does not lead where it did.
func (m *listenerMove) conflict() string {
	owners := map[string]int32{}
	for id, broker := range m.Brokers {
		owners[names.Fold(broker.Host)] = id
	}
	for _, id := range slices.Sorted(maps.Keys(m.planned)) {
		planned, now := m.planned[id], m.Brokers[id]
		if _, isTaken := owners[planned.Host]; isTaken && planned.Host != "" && (names.Fold(now.Host) != planned.Host || now.Port != planned.Port) {
			return fmt.Sprintf("broker %d is to advertise %s, and clients use that name for another port or broker today: "+
				"keep the brokers' addresses, or give them new names with brokerHostnameTemplate", id, names.HostPort(planned.Host, planned.Port))
		}
	}
	if m.AnyCastPort != m.BootstrapPort && slices.ContainsFunc(m.claims, func(c topology.Claim) bool { return c.Broker == nil }) {
		return fmt.Sprintf("clients start from port %d: set anyCastPort to it", m.BootstrapPort)
	}
	return ""
}

// wait says why no client can come yet. A name that is released before our record is there would stop resolving.
func (m *listenerMove) wait() string {
	published := sets.New[string]()
	for _, endpoint := range m.policy.Published {
		if published.Insert(endpoint.Names...); endpoint.Bootstrap && len(m.policy.Hostnames) > 0 {
			published.Insert(m.policy.Hostnames[0])
		}
	}
	missing := slices.DeleteFunc(claimedNames(m.claims), published.Has)
	switch {
	case slices.ContainsFunc(slices.Collect(maps.Values(m.planned)), func(a v1alpha1.BrokerAddress) bool { return a.Pending || a.Host == "" }):
		return "the fleets do not serve yet: wait for Ready"
	case len(missing) > 0:
		return "no DNSPolicy publishes " + names.Some(missing, maxListed) + " yet: see that one does"
	case m.policy.Unread:
		return "external-dns has yet to read the records of DNSPolicy " + m.policy.Name
	}
	return ""
}

// readdressed returns the brokers that advertise another address than the planned one.
func (m *listenerMove) readdressed() (ids []int32) {
	for _, id := range slices.Sorted(maps.Keys(m.planned)) {
		if now := m.Brokers[id]; names.Fold(now.Host) != m.planned[id].Host || now.Port != m.planned[id].Port {
			ids = append(ids, id)
		}
	}
	return ids
}
