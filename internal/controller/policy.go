package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/apply"
	"github.com/zonegate/zonegate/internal/dns"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/watch"
)

type policyReconciler struct {
	clients
	waker
	events  events.EventRecorder
	watches *watch.Registry
}

func newPolicyReconciler(c clients, mgr manager.Manager) *policyReconciler {
	r := &policyReconciler{clients: c, events: mgr.GetEventRecorder(names.Product)}
	r.watches = &watch.Registry{Metadata: c.metadata, Wake: r.wake}
	return r
}

func (r *policyReconciler) register(mgr manager.Manager) error {
	return builder.ControllerManagedBy(mgr).For(&v1alpha1.DNSPolicy{}).WithOptions(controllerOptions()).
		WatchesRawSource(&r.waker).
		Owns(&corev1.ConfigMap{}).
		Watches(&v1alpha1.KafkaCluster{}, r.policies(func(cluster client.Object, p *v1alpha1.DNSPolicy) bool {
			return p.Namespace == cluster.GetNamespace() && targets(p, cluster.GetName())
		})).
		Watches(&v1alpha1.DNSPolicy{}, r.policies(func(object client.Object, p *v1alpha1.DNSPolicy) bool {
			other, _ := object.(*v1alpha1.DNSPolicy)
			return rivals(other, p)
		})).
		Complete(r)
}

// rivals reports whether one policy could be in the other's way.
func rivals(x, y *v1alpha1.DNSPolicy) bool {
	hostnames := func(p *v1alpha1.DNSPolicy) []string { return []string{names.Fold(p.Spec.Hostname), p.Status.Hostname} }
	return x.Namespace == y.Namespace ||
		slices.ContainsFunc(hostnames(x), func(name string) bool { return name != "" && slices.Contains(hostnames(y), name) })
}

func (r *policyReconciler) policies(concerns func(client.Object, *v1alpha1.DNSPolicy) bool) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, changed client.Object) (requests []reconcile.Request) {
		var list v1alpha1.DNSPolicyList
		if err := r.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
			log.FromContext(ctx).Error(err, "Cannot list policies")
		}
		for i := range list.Items {
			if concerns(changed, &list.Items[i]) {
				requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&list.Items[i])})
			}
		}
		return requests
	})
}

// publication is one reconcile of one policy.
type publication struct {
	*policyReconciler
	soonest
	policy *v1alpha1.DNSPolicy
	lease  *watch.Lease
}

func (r *policyReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	lease := r.watches.Lease(request.NamespacedName)
	defer lease.End()
	verdicts, err := r.arbitrate(ctx)
	at := slices.IndexFunc(verdicts, func(v dns.Verdict) bool { return client.ObjectKeyFromObject(v.Policy) == request.NamespacedName })
	if err != nil || at < 0 || verdicts[at].Policy.DeletionTimestamp != nil {
		return reconcile.Result{}, err
	}
	verdict := verdicts[at]
	p := &publication{policyReconciler: r, policy: verdict.Policy.DeepCopy(), lease: lease}
	h, failure := p.publish(ctx, &verdict)
	if failure != nil {
		h = healthOf(failure)
	}
	if _, refused := errors.AsType[*apply.Refusal](failure); refused {
		failure = nil
		p.after(pollInterval)
	}

	status, before := &p.policy.Status, &verdict.Policy.Status
	status.ObservedGeneration = p.policy.Generation
	setCondition(&status.Conditions, p.policy.Generation, v1alpha1.ConditionAccepted, statusOf(verdict.Accepted()), verdict.Reason, verdict.Message)
	h.set(&status.Conditions, p.policy.Generation)
	if !equality.Semantic.DeepEqual(status, before) {
		if err := r.Status().Update(ctx, p.policy); apierrors.IsConflict(err) {
			return reconcile.Result{RequeueAfter: 50 * time.Millisecond}, nil
		} else if err != nil {
			return reconcile.Result{}, client.IgnoreNotFound(err)
		}
		announce(r.events, p.policy, before.Conditions, status.Conditions)
	}
	if failure != nil {
		return reconcile.Result{}, failure
	}
	return p.Result, nil
}

// publish may find the policy invalid for its target, and then says so in the verdict.
func (p *publication) publish(ctx context.Context, verdict *dns.Verdict) (health, error) {
	if !verdict.Accepted() {
		if !verdict.KeepsRecords && p.policy.Status.Target != nil {
			if err := p.write(ctx, nil); err != nil {
				return health{}, err
			}
			p.policy.Status = v1alpha1.DNSPolicyStatus{Conditions: p.policy.Status.Conditions}
		}
		return stall(verdict.Reason, verdict.Message), nil
	}
	records, errs := dns.Build(p.policy, verdict.Target, false)
	var object client.Object
	if len(errs) == 0 {
		object, errs = records.Object()
	}
	if len(errs) > 0 {
		verdict.Reason, verdict.Message = v1alpha1.ReasonInvalid, errs.ToAggregate().Error()
		return stall(verdict.Reason, verdict.Message), nil
	}
	// A target without a record yet, as after a restore, must not empty what is published.
	if records.NothingAlive && !records.Answers() && len(p.policy.Status.Locations) > 0 || len(verdict.Target.Status.Groups) == 0 {
		return progress(v1alpha1.ReasonNoHealthyGroup, "no group has an address, so the records stay as they are"), nil
	}
	if err := p.write(ctx, object); err != nil {
		return health{}, err
	}
	records.Record(&p.policy.Status)
	if records.NothingAlive {
		return progress(v1alpha1.ReasonNoHealthyGroup, "no group has both an address and a ready Envoy, so the last answers stay"), nil
	}
	return health{v1alpha1.ConditionReady, v1alpha1.ReasonPublished, "the records are in " +
		object.GetObjectKind().GroupVersionKind().Kind + " " + object.GetName()}, nil
}

func (p *publication) owner() metav1.OwnerReference { return apply.Owner(p.policy, "DNSPolicy") }
