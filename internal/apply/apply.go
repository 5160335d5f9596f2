package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
)

const (
	fieldManager = names.Product
	// parallel is the number of one owner's requests in flight.
	parallel = 16
)

// Refusal is an error that trying again at once will not mend.
type Refusal struct {
	Reason  string // That of the Stalled condition.
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Applier writes through Client, and reads through Live before it does, because caches lag.
type Applier struct {
	Client client.Client
	Live   client.Reader
}

// Changes are the writes that make the objects as they are wanted.
type Changes struct {
	Applier
	writes []*write
	stale  []client.Object
}

// Prepare finds the changes, and sees that all can be made before any is. The cached objects must have their kinds
// set; those among them that the owner controls and does not want are to be deleted.
func (a Applier) Prepare(ctx context.Context, owner metav1.OwnerReference, wanted, cached []client.Object) (*Changes, error) {
	have := make(map[key]client.Object, len(cached))
	for _, object := range cached {
		if controlledBy(object, owner) {
			have[keyOf(object)] = object
		}
	}
	changes := &Changes{Applier: a}
	for _, object := range wanted {
		w, err := newWrite(object, owner)
		if err != nil {
			return nil, err
		}
		if current := have[w.key]; current == nil || !w.satisfiedBy(current) {
			changes.writes = append(changes.writes, w)
		}
		delete(have, w.key)
	}
	for _, object := range have {
		if object.GetDeletionTimestamp() == nil {
			changes.stale = append(changes.stale, object)
		}
	}
	if err := each(changes.writes, func(w *write) error { return a.check(ctx, w, owner) }); err != nil {
		return nil, err
	}
	changes.writes = slices.DeleteFunc(changes.writes, func(w *write) bool { return w.needless })
	return changes, nil
}

func (a Applier) check(ctx context.Context, w *write, owner metav1.OwnerReference) error {
	live := w.empty()
	if err := a.Live.Get(ctx, client.ObjectKeyFromObject(w.object), live); err == nil {
		w.live = live
	} else if !apierrors.IsNotFound(err) {
		return fmt.Errorf("read %s: %w", w.key, err)
	}
	switch {
	case w.live == nil:
	case !controlledBy(live, owner) && w.component() == v1alpha1.ComponentPlaceholder:
		w.needless = true // Any Service of that name serves.
	case !controlledBy(live, owner) && !w.orphaned(live):
		return &Refusal{v1alpha1.ReasonNameTaken, fmt.Sprintf(
			"%s exists and does not belong to this %s: delete it, or give the %[2]s another name", w.key, owner.Kind)}
	default:
		w.needless = live.GetDeletionTimestamp() != nil || w.satisfiedBy(live)
	}
	// The rest holds little that users choose, and is many or large.
	if w.needless || w.key.kind == "ConfigMap" || w.component() == v1alpha1.ComponentBroker || w.live != nil && w.hasForeignFields() {
		return nil
	}
	return a.send(ctx, w, client.DryRunAll)
}

// Empty reports whether the objects are as they are wanted.
func (c *Changes) Empty() bool { return len(c.writes)+len(c.stale) == 0 }

// Commit makes the changes, in an order in which no route leads to something that is not there.
func (c *Changes) Commit(ctx context.Context) error {
	for step := range stepCount {
		writes := slices.DeleteFunc(slices.Clone(c.writes), func(w *write) bool { return w.step() != step })
		if err := each(writes, func(w *write) error { return c.write(ctx, w) }); err != nil {
			return err
		}
	}
	return each(c.stale, func(object client.Object) error {
		err := c.Client.Delete(ctx, object, client.Preconditions{UID: new(object.GetUID())},
			client.PropagationPolicy(metav1.DeletePropagationBackground))
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("delete %s: %w", keyOf(object), err)
		}
		return nil
	})
}

func (a Applier) write(ctx context.Context, w *write) error {
	if w.live != nil {
		if err := errors.Join(a.adoptForeignFields(ctx, w), a.handOverReplicas(ctx, w)); err != nil {
			return fmt.Errorf("prepare %s: %w", w.key, err)
		}
	}
	return a.send(ctx, w)
}

func (a Applier) send(ctx context.Context, w *write, options ...client.PatchOption) error {
	err := a.Client.Patch(ctx, w.empty(), w.patch(), append(options, client.FieldOwner(fieldManager), client.ForceOwnership)...)
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		return &Refusal{v1alpha1.ReasonObjectRefused, fmt.Sprintf("the API server refuses %s; change the setting that it names: %v", w.key, err)}
	} else if err != nil {
		return fmt.Errorf("apply %s: %w", w.key, err)
	}
	return nil
}

// each returns the error of the first item that has one, so that the same fault always reads the same.
func each[T any](items []T, do func(T) error) error {
	var group errgroup.Group
	group.SetLimit(parallel)
	errs := make([]error, len(items))
	for i, item := range items {
		group.Go(func() error {
			errs[i] = do(item)
			return errs[i]
		})
	}
	if group.Wait() == nil {
		return nil
	}
	return errs[slices.IndexFunc(errs, func(err error) bool { return err != nil })]
}

// Owner returns the reference that an owner's objects carry. It does not block the owner's deletion, which would
// need the right to its finalizers.
func Owner(owner metav1.Object, kind string) metav1.OwnerReference {
	return metav1.OwnerReference{
		APIVersion: v1alpha1.GroupVersion.String(), Kind: kind, Name: owner.GetName(), UID: owner.GetUID(), Controller: new(true),
	}
}

func controlledBy(object metav1.Object, owner metav1.OwnerReference) bool {
	controller := metav1.GetControllerOfNoCopy(object)
	return controller != nil && controller.UID == owner.UID
}
