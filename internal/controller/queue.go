package controller

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// pollInterval is for what cannot be watched: a CRD that is not there yet, an object that is not ours.
	pollInterval = 3 * time.Second
	// maxBackoff is short, because a route that waits is an outage.
	maxBackoff = 15 * time.Second
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// waker is a controller's source through which background work asks for a reconcile.
type waker struct{ queue atomic.Pointer[queue] }

func (w *waker) Start(_ context.Context, q queue) error {
	w.queue.Store(&q)
	return nil
}

func (w *waker) wake(name types.NamespacedName) {
	if q := w.queue.Load(); q != nil {
		(*q).Add(reconcile.Request{NamespacedName: name})
	}
}

func controllerOptions() controller.Options {
	return controller.Options{RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](20*time.Millisecond, maxBackoff)}
}

// soonest collects the times at which to reconcile again.
type soonest struct{ reconcile.Result }

func (s *soonest) after(d time.Duration) {
	if d = max(d, time.Millisecond); s.RequeueAfter == 0 || d < s.RequeueAfter {
		s.RequeueAfter = d
	}
}
