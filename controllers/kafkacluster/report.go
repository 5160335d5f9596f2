package kafkacluster

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/controllers/internal/reconciling"
	"github.com/zonegate/zonegate/pkg/observe"
	"github.com/zonegate/zonegate/pkg/plan"
	"github.com/zonegate/zonegate/pkg/render/envoy"
	"github.com/zonegate/zonegate/pkg/source"
	"github.com/zonegate/zonegate/pkg/status"
)

var applying = status.Waiting(v1alpha1.ReasonApplying, "applying the spec")

// report writes the conditions into the cluster's status.
func (c *reconciliation) report(health status.Health) {
	c.setHealth(health)
	reachability := status.Reachability{
		Envoys: status.ServingEnvoys(c.observed.Envoys), Checks: c.samples, BrokerPods: c.observed.Pods,
		ClusterDomain: cmp.Or(c.options.ClusterDomain, plan.DefaultClusterDomain),
	}
	c.setCondition(v1alpha1.ConditionBrokersReachable, reachability.Finding(&c.cluster.Status))
	if move := c.outcome.Move; move != nil {
		move.Report(c.cluster)
	}
	switch applied := c.outcome.Applied; {
	case c.cluster.Spec.Source == nil:
		meta.RemoveStatusCondition(&c.cluster.Status.Conditions, v1alpha1.ConditionAdvertised)
	case applied == nil || len(c.cluster.Status.Brokers) == 0:
		c.setCondition(v1alpha1.ConditionAdvertised, status.AdvertisedUnknown(health))
	default:
		certificates := source.Certificates(c.observed.Source, applied.Addressing)
		c.setCondition(v1alpha1.ConditionAdvertised, status.Advertised(c.cluster, c.observed.Configured, certificates...))
	}
}

func (c *reconciliation) setHealth(health status.Health) {
	c.cluster.Status.ObservedGeneration = c.cluster.Generation
	health.Set(&c.cluster.Status.Conditions, c.cluster.Generation)
}

func (c *reconciliation) setCondition(conditionType string, finding status.Finding) {
	finding.Set(&c.cluster.Status.Conditions, conditionType, c.cluster.Generation)
}

func (c *reconciliation) fleetHealth(ctx context.Context) status.Health {
	rollingOut := status.RollingOut(c.outcome.State, c.observed.Deployments)
	health := status.Fleets{RollingOut: rollingOut, Deliveries: c.deliveries, MissingSecrets: c.missingSecrets(ctx)}.Health(c.outcome.State.Fleets)
	wasReady := meta.IsStatusConditionTrue(c.stored.Conditions, v1alpha1.ConditionReady) &&
		c.stored.ObservedGeneration == c.cluster.Generation
	// A new generation must not be called ready on the evidence of objects that were read before it was applied,
	// nor before brokers have been given the addresses that now serve.
	if health.Condition == v1alpha1.ConditionReady && c.outcome.MoreToApply && !wasReady {
		c.requeue.After(0)
		return applying
	}
	return health
}

// missingSecrets reads the events of one pod in each fleet that waits for a Secret. Events are not watched, so it polls.
func (c *reconciliation) missingSecrets(ctx context.Context) (messages []string) {
	for _, l := range c.outcome.State.LoadBalancers() {
		pods := c.observed.Envoys[l.Fleet.Name]
		for _, secret := range envoy.Secrets(l.Listener) {
			at := slices.IndexFunc(pods, func(pod observe.EnvoyPod) bool { return status.WaitsForSecret(pod.Pod, secret.Source) })
			if at < 0 {
				continue
			}
			c.requeue.After(reconciling.PollInterval)
			selector := fields.Set{"involvedObject.uid": string(pods[at].UID), "reason": "FailedMount"}
			list, err := c.Core.CoreV1().Events(c.cluster.Namespace).List(ctx, metav1.ListOptions{FieldSelector: selector.String()})
			if err != nil {
				continue // The fleet still shows as not ready, and the next poll tries again.
			}
			if message := status.MissingSecret(list.Items, l.Name, secret); message != "" && !slices.Contains(messages, message) {
				messages = append(messages, message)
			}
		}
	}
	return messages
}
