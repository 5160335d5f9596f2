package kafkacluster

import (
	"cmp"
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/controllers/internal/reconciling"
	"github.com/zonegate/zonegate/pkg/kube/watch"
	"github.com/zonegate/zonegate/pkg/observe"
	"github.com/zonegate/zonegate/pkg/pipeline"
	"github.com/zonegate/zonegate/pkg/plan"
	"github.com/zonegate/zonegate/pkg/status"
)

// Reconciler keeps the objects and the status of every KafkaCluster as they should be.
type Reconciler struct {
	reconciling.Clients
	options plan.Options
	now     func() time.Time
	trigger reconciling.Trigger
	watches *watch.Registry
	pollers
}

// New returns a reconciler that does nothing until it is registered.
func New(clients reconciling.Clients, options plan.Options) *Reconciler {
	r := &Reconciler{Clients: clients, options: options, now: time.Now}
	r.watches = &watch.Registry{Core: clients.Core, Metadata: clients.Metadata, Wake: r.trigger.Enqueue}
	r.pollers = newPollers(r.trigger.Enqueue)
	return r
}

// Stop ends the work that runs in the background.
func (r *Reconciler) Stop() {
	r.watches.Stop()
	for _, poller := range r.all() {
		poller.Stop()
	}
}

// reconciliation is one reconcile of one cluster. It is the pipeline's Runtime.
type reconciliation struct {
	*Reconciler
	requeue reconciling.Requeue
	cluster *v1alpha1.KafkaCluster
	// stored is the status as the API server has it.
	stored   *v1alpha1.KafkaClusterStatus
	observed *observe.Observation
	outcome  pipeline.Outcome
	// These are what the Envoy pods have told.
	deliveries []status.Delivery
	samples    map[types.UID]status.Checks
}

// Reconcile brings one cluster up to date.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	subscription := r.watches.Subscribe(request.NamespacedName)
	c := &reconciliation{Reconciler: r, cluster: &v1alpha1.KafkaCluster{}}
	err := r.Client.Get(ctx, request.NamespacedName, c.cluster)
	switch {
	case apierrors.IsNotFound(err) || err == nil && c.cluster.DeletionTimestamp != nil:
		for _, poller := range r.all() {
			poller.Forget(request.NamespacedName) // The garbage collector removes the objects.
		}
		err = nil
	case err == nil:
		reader := r.Live
		reader.Watcher = subscription
		err = c.run(ctx, reader, c)
	}
	if err == nil {
		subscription.End()
	}
	return c.requeue.Result(err)
}

// run reports on what runs even when it may change nothing, because DNS follows that report.
func (c *reconciliation) run(ctx context.Context, reader observe.Reader, runtime pipeline.Runtime) (err error) {
	c.stored = c.cluster.Status.DeepCopy()
	if c.observed, err = observe.Cluster(ctx, reader, c.cluster, c.now()); err != nil {
		c.setHealth(status.Waiting(v1alpha1.ReasonApplyFailed, "cannot read what runs, and will try again: "+err.Error()))
		return cmp.Or(c.storeStatus(ctx), err)
	}
	in := pipeline.InputOf(c.observed, c.options)
	if in.NodesReadable = c.ReadNodes; c.cluster.Spec.Suspend {
		in.Obstacle = errors.New("the cluster is suspended")
	}
	c.outcome = pipeline.Step(ctx, in, runtime)
	if !c.outcome.Wake.IsZero() {
		c.requeue.After(c.outcome.Wake.Sub(c.observed.Now))
	}
	health, retryErr := c.health(ctx)
	if apierrors.IsConflict(retryErr) {
		return retryErr
	}
	c.report(health)
	return cmp.Or(c.storeStatus(ctx), retryErr)
}

// health also returns an error if the user need not act, and the next attempt should back off.
func (c *reconciliation) health(ctx context.Context) (status.Health, error) {
	switch {
	case c.cluster.Spec.Suspend:
		return status.Suspended(), nil
	case c.observed.SourceError != nil:
		return c.waitOrStall(status.OfSourceError(c.observed.SourceError), c.observed.SourceError)
	case c.outcome.Refusal != nil:
		// An edit of the spec or of the source brings the next reconcile, so there is nothing to poll.
		return status.Stalled(v1alpha1.ReasonInvalidSpec, c.outcome.Refusal.Error()), c.applyPlaceholdersAlone(ctx)
	case c.outcome.ApplyError != nil:
		return c.waitOrStall(status.OfApplyError(c.outcome.ApplyError), c.outcome.ApplyError)
	}
	return c.fleetHealth(ctx), nil
}

// waitOrStall polls while the cluster is stalled, because what the user has to fix is not watched.
func (c *reconciliation) waitOrStall(health status.Health, err error) (status.Health, error) {
	if health.IsStalled() {
		c.requeue.After(reconciling.PollInterval)
		return health, nil
	}
	return health, err
}

func (c *reconciliation) storeStatus(ctx context.Context) error {
	if equality.Semantic.DeepEqual(c.stored, &c.cluster.Status) {
		return nil
	}
	if err := c.Client.Status().Update(ctx, c.cluster); err != nil {
		return err
	}
	c.RecordEvents(c.cluster, c.stored.Conditions, c.cluster.Status.Conditions)
	c.stored = c.cluster.Status.DeepCopy()
	return nil
}
