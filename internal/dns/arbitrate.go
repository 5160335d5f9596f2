package dns

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/plan"
)

// Verdict says whether a policy may publish.
type Verdict struct {
	Policy          *v1alpha1.DNSPolicy
	Target          *v1alpha1.KafkaCluster // Nil if there is none.
	Reason, Message string
	// It may not, but what it published before is in nobody's way.
	KeepsRecords bool
}

// Accepted reports whether the policy may publish.
func (v Verdict) Accepted() bool { return v.Reason == v1alpha1.ReasonAccepted }

// claim is what only one policy may have.
type claim struct {
	holder             *v1alpha1.DNSPolicy
	cluster            types.NamespacedName
	listener, hostname string
}

func claimOf(p *v1alpha1.DNSPolicy, target *v1alpha1.TargetReference, hostname string) claim {
	return claim{p, types.NamespacedName{Namespace: p.Namespace, Name: target.Name}, target.SectionName, hostname}
}

// conflict says why the claim cannot be had beside those held, or returns "".
func (c claim) conflict(held []claim) string {
	for _, other := range held {
		winner := other.holder.Namespace + "/" + other.holder.Name
		if c.cluster == other.cluster && (c.listener == other.listener || c.listener == "" || other.listener == "") {
			return fmt.Sprintf("spec.targetRef: the older DNSPolicy %s has this target: delete one of the two", winner)
		}
		if c.hostname != "" && c.hostname == other.hostname {
			return fmt.Sprintf("spec.hostname: the older DNSPolicy %s has %s: choose another, or delete one of the two", winner, c.hostname)
		}
	}
	return ""
}

// Arbitrate gives each listener and each hostname to one policy: the oldest, and then the first by name.
func Arbitrate(policies []v1alpha1.DNSPolicy, all []v1alpha1.KafkaCluster) []Verdict {
	clusters := map[types.NamespacedName]*v1alpha1.KafkaCluster{}
	for i := range all {
		clusters[types.NamespacedName{Namespace: all[i].Namespace, Name: all[i].Name}] = &all[i]
	}
	verdicts := make([]Verdict, len(policies))
	for i := range policies {
		verdicts[i].Policy = &policies[i]
	}
	slices.SortFunc(verdicts, func(x, y Verdict) int {
		return cmp.Or(x.Policy.CreationTimestamp.Compare(y.Policy.CreationTimestamp.Time),
			cmp.Compare(x.Policy.Namespace, y.Policy.Namespace), cmp.Compare(x.Policy.Name, y.Policy.Name))
	})
	var held []claim
	for i := range verdicts {
		v, p := &verdicts[i], verdicts[i].Policy
		wanted := claimOf(p, &p.Spec.TargetRef, names.Fold(p.Spec.Hostname))
		v.Target = clusters[wanted.cluster]
		if v.Reason, v.Message = judge(wanted, v.Target, held); v.Accepted() {
			held = append(held, wanted)
		} else if p.Status.Target != nil {
			published := claimOf(p, p.Status.Target, p.Status.Hostname)
			if v.KeepsRecords = clusters[published.cluster] != nil && published.conflict(held) == ""; v.KeepsRecords {
				held = append(held, published)
			}
		}
	}
	return verdicts
}

func judge(c claim, cluster *v1alpha1.KafkaCluster, held []claim) (reason, message string) {
	if cluster == nil {
		return v1alpha1.ReasonTargetNotFound, fmt.Sprintf(
			"spec.targetRef.name: this namespace has no KafkaCluster %s: create it, or correct the name", c.cluster.Name)
	}
	if len(covered(cluster, c.listener)) == 0 {
		return v1alpha1.ReasonTargetNotFound, fmt.Sprintf(
			"spec.targetRef.sectionName: KafkaCluster %s has no listener %s: use one of %v", cluster.Name, c.listener, covered(cluster, ""))
	}
	if _, errs := parse(&c.holder.Spec); len(errs) > 0 {
		return v1alpha1.ReasonInvalid, errs.ToAggregate().Error()
	}
	if message := c.conflict(held); message != "" {
		return v1alpha1.ReasonConflicted, message
	}
	return v1alpha1.ReasonAccepted, ""
}

// covered returns the listeners that a section name stands for.
func covered(cluster *v1alpha1.KafkaCluster, section string) (listeners []string) {
	for _, l := range cluster.Spec.ListenersConfig.ExternalListeners {
		if section == "" || section == l.Name {
			listeners = append(listeners, l.Name)
		}
	}
	return listeners
}

// ForPlan returns the policy of each of a cluster's listeners.
func ForPlan(verdicts []Verdict, cluster *v1alpha1.KafkaCluster) map[string]plan.Policy {
	policies := map[string]plan.Policy{}
	for _, v := range verdicts {
		p := v.Policy
		target, hostnames := p.Status.Target, []string{p.Status.Hostname}
		if v.Accepted() {
			target, hostnames = &p.Spec.TargetRef, append(hostnames, names.Fold(p.Spec.Hostname))
		}
		if !v.Accepted() && !v.KeepsRecords || p.Namespace != cluster.Namespace || target.Name != cluster.Name {
			continue
		}
		hostnames = slices.Compact(slices.DeleteFunc(hostnames, func(name string) bool { return name == "" }))
		for _, listener := range covered(cluster, target.SectionName) {
			policies[listener] = plan.Policy{Name: p.Name, Hostnames: hostnames, TTL: time.Duration(p.Spec.TTL) * time.Second}
		}
	}
	return policies
}
