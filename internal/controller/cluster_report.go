package controller

import (
	"context"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/delivery"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/source"
)

// report fills in what is observed, and the conditions.
func (p *pass) report(ctx context.Context, failure error) error {
	envoys, err := p.envoyPods(ctx)
	if err == nil && p.brokerPods == nil {
		err = p.watchBrokers(ctx, nil)
	}
	if err != nil {
		return err
	}
	deployments, rolling := byName[*appsv1.Deployment](p.owned), map[string]bool{}
	for i := range p.cluster.Status.Groups {
		group := &p.cluster.Status.Groups[i]
		group.ReadyReplicas, rolling[group.Name] = 0, true
		if d := deployments[names.Fleet(p.cluster.Name, group.Name)]; d != nil {
			group.Replicas, group.ReadyReplicas = ptr.Deref(d.Spec.Replicas, 1), d.Status.ReadyReplicas
			rolling[group.Name] = d.Status.ObservedGeneration < d.Generation || d.Status.UpdatedReplicas < d.Status.Replicas
		}
	}
	if failure != nil {
		p.setHealth(healthOf(failure))
	} else {
		p.setHealth(p.fleetHealth(ctx, envoys, rolling))
	}
	p.reportZones(ctx, envoys)
	p.reportAdvertised()
	return nil
}

func (p *pass) setHealth(h health) {
	p.cluster.Status.ObservedGeneration = p.cluster.Generation
	h.set(&p.cluster.Status.Conditions, p.cluster.Generation)
}

func (p *pass) setCondition(kind string, status metav1.ConditionStatus, reason, message string) {
	setCondition(&p.cluster.Status.Conditions, p.cluster.Generation, kind, status, reason, message)
}

// envoyPods returns the pods that have not ended, by fleet.
func (p *pass) envoyPods(ctx context.Context) (map[string][]*corev1.Pod, error) {
	var list corev1.PodList
	err := p.labelled(ctx, &list)
	slices.SortFunc(list.Items, func(x, y corev1.Pod) int { return strings.Compare(x.Name, y.Name) })
	pods := map[string][]*corev1.Pod{}
	for i, pod := range list.Items {
		if pod.Labels[v1alpha1.LabelComponent] == v1alpha1.ComponentEnvoy && pod.Status.Phase != corev1.PodFailed && pod.Status.Phase != corev1.PodSucceeded {
			group := pod.Labels[v1alpha1.LabelGroup]
			pods[group] = append(pods[group], &list.Items[i])
		}
	}
	return pods, err
}

// fleetHealth names the worst of what keeps an applied plan from serving.
func (p *pass) fleetHealth(ctx context.Context, envoys map[string][]*corev1.Pod, rolling map[string]bool) health {
	rejected, pending := p.deliver(ctx, envoys, rolling)
	var unready, awaited []string
	for _, group := range p.cluster.Status.Groups {
		if group.ReadyReplicas < max(group.Replicas, 1) {
			unready = append(unready, fmt.Sprintf("group %s has %d of %d Envoy pods ready", group.Name, group.ReadyReplicas, group.Replicas))
		} else if rolling[group.Name] {
			unready = append(unready, "group "+group.Name+" is rolling out")
		}
		for _, l := range group.Listeners {
			if l.ServiceType == v1alpha1.ServiceTypeLoadBalancer && len(l.Addresses) == 0 {
				awaited = append(awaited, "Service "+l.Service+" has no address yet")
			}
		}
	}
	switch missing := p.missingSecrets(ctx, envoys); {
	case len(missing) > 0:
		return stall(v1alpha1.ReasonSecretMissing, firstFew(missing))
	case len(rejected) > 0:
		return stall(v1alpha1.ReasonConfigRejected, "Envoy rejected its configuration and keeps the one before; its log says why: "+firstFew(rejected))
	case len(p.cluster.Status.Groups) == 0:
		return progress(v1alpha1.ReasonNoFleet, "no group has brokers, or none of a split group's brokers is on a node yet")
	case len(unready) > 0:
		return progress(v1alpha1.ReasonFleetNotReady, firstFew(unready))
	case len(awaited) > 0:
		return progress(v1alpha1.ReasonAwaitingLoadBalancer, firstFew(awaited))
	case len(pending) > 0:
		return progress(v1alpha1.ReasonConfigPending, "the routes are on their way to "+firstFew(pending))
	case p.changed && p.stillApplying():
		p.after(0)
		return progress(v1alpha1.ReasonApplying, "applying the spec")
	}
	return health{v1alpha1.ConditionReady, v1alpha1.ReasonServing, "every fleet is serving its routes"}
}

// stillApplying keeps a new generation from being called ready on the evidence of objects cached before it.
func (p *pass) stillApplying() bool {
	ready := meta.FindStatusCondition(p.stored.Conditions, v1alpha1.ConditionReady)
	return ready == nil || ready.Status != metav1.ConditionTrue || p.stored.ObservedGeneration != p.cluster.Generation
}

// deliver also serves pods that are stopping, since they carry traffic until they have. It does not wait for them.
func (p *pass) deliver(ctx context.Context, envoys map[string][]*corev1.Pod, rolling map[string]bool) (rejected, pending []string) {
	var targets []delivery.Target
	for _, fleet := range p.ingress.Fleets {
		for _, pod := range envoys[fleet.Name] {
			if pod.Status.Phase == corev1.PodRunning {
				targets = append(targets, delivery.Target{Pod: pod, Version: p.ingress.Versions[fleet.Name]})
			}
		}
	}
	for i, state := range p.delivery.Sync(ctx, client.ObjectKeyFromObject(p.cluster), targets) {
		pod := targets[i].Pod
		switch {
		case pod.DeletionTimestamp != nil:
		case state == delivery.Rejected && !rolling[pod.Labels[v1alpha1.LabelGroup]]:
			rejected = append(rejected, "pod "+pod.Name)
		case state == delivery.Pending:
			pending = append(pending, "pod "+pod.Name)
		}
	}
	return rejected, pending
}

// missingSecrets goes by the kubelet's events, because the operator has no right to Secrets.
func (p *pass) missingSecrets(ctx context.Context, envoys map[string][]*corev1.Pod) (missing []string) {
	for _, gate := range p.ingress.Gates() {
		at := slices.IndexFunc(envoys[gate.Fleet], func(pod *corev1.Pod) bool {
			return pod.Status.Phase == corev1.PodPending && pod.DeletionTimestamp == nil && mounts(pod, gate.TLSSecret)
		})
		if at < 0 {
			continue
		}
		p.after(pollInterval)
		selector := fields.Set{"involvedObject.uid": string(envoys[gate.Fleet][at].UID), "reason": "FailedMount"}
		list, err := p.core.CoreV1().Events(p.cluster.Namespace).List(ctx, metav1.ListOptions{FieldSelector: selector.String()})
		message := fmt.Sprintf("tlsSecretName of listener %s: Secret %s is missing, or lacks tls.crt or tls.key: create it in this namespace",
			gate.Name, gate.TLSSecret)
		if err == nil && !slices.Contains(missing, message) && slices.ContainsFunc(list.Items, func(e corev1.Event) bool {
			return strings.Contains(e.Message, fmt.Sprintf("secret %q not found", gate.TLSSecret)) || strings.Contains(e.Message, "non-existent secret key")
		}) {
			missing = append(missing, message)
		}
	}
	return missing
}

func mounts(pod *corev1.Pod, secret string) bool {
	return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
		return v.Projected != nil && slices.ContainsFunc(v.Projected.Sources, func(s corev1.VolumeProjection) bool {
			return s.Secret != nil && s.Secret.Name == secret
		})
	})
}

func (p *pass) reportAdvertised() {
	switch {
	case p.cluster.Spec.Source == nil:
		meta.RemoveStatusCondition(&p.cluster.Status.Conditions, v1alpha1.ConditionAdvertised)
	case p.ingress == nil || len(p.cluster.Status.Brokers) == 0:
		ready := meta.FindStatusCondition(p.cluster.Status.Conditions, v1alpha1.ConditionReady)
		p.setCondition(v1alpha1.ConditionAdvertised, metav1.ConditionUnknown, ready.Reason, "there is no current plan to compare the source with")
	default:
		if differences := source.Differences(p.source.Told(), p.cluster.Status.Brokers); len(differences) > 0 {
			p.setCondition(v1alpha1.ConditionAdvertised, metav1.ConditionFalse, v1alpha1.ReasonSourceDiffers,
				fmt.Sprintf("%s: apply what `zonegate patch %s` prints", firstFew(differences), p.cluster.Name))
		} else {
			p.setCondition(v1alpha1.ConditionAdvertised, metav1.ConditionTrue, v1alpha1.ReasonSourceAgrees, "the source tells every broker its planned address")
		}
	}
}
