package controller

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/apply"
	"github.com/zonegate/zonegate/internal/delivery"
	"github.com/zonegate/zonegate/internal/ingress"
	"github.com/zonegate/zonegate/internal/names"
	"github.com/zonegate/zonegate/internal/plan"
	"github.com/zonegate/zonegate/internal/source"
	"github.com/zonegate/zonegate/internal/topology"
	"github.com/zonegate/zonegate/internal/watch"
)

type clusterReconciler struct {
	clients
	waker
	options  plan.Options
	zones    zones
	events   events.EventRecorder
	watches  *watch.Registry
	delivery *delivery.Tracker
}

func newClusterReconciler(c clients, mgr manager.Manager, options plan.Options, zones zones) *clusterReconciler {
	r := &clusterReconciler{clients: c, options: options, zones: zones, events: mgr.GetEventRecorder(names.Product)}
	r.watches = &watch.Registry{Core: c.core, Metadata: c.metadata, Wake: r.wake}
	r.delivery = &delivery.Tracker{Client: c.Client, Wake: r.wake}
	return r
}

func (r *clusterReconciler) stop() {
	r.watches.Stop()
	r.delivery.Stop()
}

// pass is one reconcile of one cluster.
type pass struct {
	*clusterReconciler
	soonest
	cluster *v1alpha1.KafkaCluster
	stored  *v1alpha1.KafkaClusterStatus // As the API server has it.
	lease   *watch.Lease

	owned      []client.Object
	source     source.Source
	brokerPods watch.PodIndex
	ingress    *ingress.Ingress // Set once it has been applied.
	changed    bool
}

func (r *clusterReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	p := &pass{clusterReconciler: r, cluster: &v1alpha1.KafkaCluster{}, lease: r.watches.Lease(request.NamespacedName)}
	err := r.Get(ctx, request.NamespacedName, p.cluster)
	if apierrors.IsNotFound(err) || err == nil && p.cluster.DeletionTimestamp != nil {
		p.lease.End() // The garbage collector removes the objects.
		r.delivery.Sync(ctx, request.NamespacedName, nil)
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	p.stored = p.cluster.Status.DeepCopy()
	if err := p.run(ctx); apierrors.IsConflict(err) {
		return reconcile.Result{RequeueAfter: 50 * time.Millisecond}, nil // The cache is behind.
	} else if err != nil {
		return reconcile.Result{}, err
	}
	p.lease.End()
	return p.Result, nil
}

// run reports on what runs even when it may change nothing, because DNS follows that report.
func (p *pass) run(ctx context.Context) error {
	if err := p.listOwned(ctx); err != nil {
		return err
	}
	var failure error = &apply.Refusal{Reason: v1alpha1.ReasonSuspended, Message: "spec.suspend is set: remove it to apply changes again"}
	if !p.cluster.Spec.Suspend {
		failure = p.converge(ctx)
	}
	if apierrors.IsConflict(failure) {
		return failure
	}
	refusal, refused := errors.AsType[*apply.Refusal](failure)
	if refused && refusal.Reason != v1alpha1.ReasonInvalidSpec && refusal.Reason != v1alpha1.ReasonSuspended {
		p.after(pollInterval)
	}
	if err := p.report(ctx, failure); err != nil {
		return err
	}
	if err := p.storeStatus(ctx); err != nil || refused {
		return err
	}
	return failure
}

func (p *pass) converge(ctx context.Context) error {
	wanted, err := p.compose(ctx)
	if err != nil {
		return errors.Join(err, p.applyPlaceholders(ctx))
	}
	objects := wanted.Objects
	if p.source != nil {
		placeholders := p.source.Placeholders(p.cluster, wanted.Plan)
		p.pollForeign(placeholders)
		objects = append(placeholders, objects...)
	}
	changes, err := p.applier.Prepare(ctx, apply.Owner(p.cluster, "KafkaCluster"), objects, p.owned)
	if err != nil {
		return errors.Join(err, p.applyPlaceholders(ctx))
	}
	// The record goes first, and fails on a stale copy: whatever is then cut short, no retained address is forgotten.
	p.cluster.Status = *wanted.Status
	if p.changed = !changes.Empty(); p.changed && !equality.Semantic.DeepEqual(p.stored, &p.cluster.Status) {
		if p.stored.ObservedGeneration != p.cluster.Generation {
			p.setHealth(progress(v1alpha1.ReasonApplying, "applying the spec"))
		}
		if err := p.storeStatus(ctx); err != nil {
			return err
		}
	}
	if err := changes.Commit(ctx); err != nil {
		return err
	}
	if expiry := wanted.NextExpiry(); !expiry.IsZero() {
		p.after(time.Until(expiry))
	}
	p.ingress = wanted
	return nil
}

func (p *pass) compose(ctx context.Context) (*ingress.Ingress, error) {
	if err := p.readSource(ctx); err != nil {
		return nil, &apply.Refusal{Reason: v1alpha1.ReasonSourceUnavailable, Message: err.Error()}
	}
	t, errs := topology.Build(&p.cluster.Spec, p.source)
	if len(errs) == 0 {
		in, err := p.planInput(ctx, t)
		if err != nil {
			return nil, err
		}
		var wanted *ingress.Ingress
		if wanted, errs = ingress.Compose(in); len(errs) == 0 {
			return wanted, nil
		}
	}
	return nil, &apply.Refusal{Reason: v1alpha1.ReasonInvalidSpec, Message: errs.ToAggregate().Error()}
}

// applyPlaceholders keeps the other operator going while our own spec cannot be applied.
func (p *pass) applyPlaceholders(ctx context.Context) error {
	if p.source == nil {
		return nil
	}
	placeholders := p.source.Placeholders(p.cluster, nil)
	p.pollForeign(placeholders)
	changes, err := p.applier.Prepare(ctx, apply.Owner(p.cluster, "KafkaCluster"), placeholders, nil)
	if err != nil {
		return err
	}
	return changes.Commit(ctx)
}

// pollForeign looks again for as long as a Service of someone else's stands in for a placeholder.
func (p *pass) pollForeign(placeholders []client.Object) {
	services := p.services()
	for _, placeholder := range placeholders {
		if services[placeholder.GetName()] == nil {
			p.after(pollInterval)
		}
	}
}

func (p *pass) storeStatus(ctx context.Context) error {
	if equality.Semantic.DeepEqual(p.stored, &p.cluster.Status) {
		return nil
	}
	if err := p.Status().Update(ctx, p.cluster); err != nil {
		return err
	}
	announce(p.events, p.cluster, p.stored.Conditions, p.cluster.Status.Conditions)
	p.stored = p.cluster.Status.DeepCopy()
	return nil
}
