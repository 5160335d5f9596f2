package controller

import (
	"errors"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/events"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/apply"
	"github.com/zonegate/zonegate/internal/source"
)

// Limits of the API, and how many like things a message names.
const (
	maxMessage = 4096
	maxNote    = 1024
	maxListed  = 3
)

// health says which one of Ready, Reconciling and Stalled is true, and why.
type health struct{ condition, reason, message string }

func progress(reason, message string) health {
	return health{v1alpha1.ConditionReconciling, reason, message}
}

func stall(reason, message string) health { return health{v1alpha1.ConditionStalled, reason, message} }

func healthOf(failure error) health {
	refusal, refused := errors.AsType[*apply.Refusal](failure)
	switch {
	case !refused:
		return progress(v1alpha1.ReasonApplyFailed, failure.Error())
	case refusal.Reason == v1alpha1.ReasonSuspended:
		return health{reason: refusal.Reason, message: refusal.Message}
	}
	return stall(refusal.Reason, refusal.Message)
}

func (h health) set(conditions *[]metav1.Condition, generation int64) {
	for _, kind := range []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		message := h.message
		if kind != h.condition && kind != v1alpha1.ConditionReady {
			message = ""
		}
		setCondition(conditions, generation, kind, statusOf(kind == h.condition), h.reason, message)
	}
}

func statusOf(holds bool) metav1.ConditionStatus {
	if holds {
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}

func setCondition(conditions *[]metav1.Condition, generation int64, kind string, status metav1.ConditionStatus, reason, message string) {
	meta.SetStatusCondition(conditions, metav1.Condition{
		Type: kind, Status: status, Reason: reason, Message: clip(message, maxMessage), ObservedGeneration: generation,
	})
}

func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len("...")], "") + "..."
}

// firstFew joins the first items, and counts the rest.
func firstFew[T string | source.Difference](items []T) string {
	var parts []string
	for _, item := range items[:min(len(items), maxListed)] {
		parts = append(parts, fmt.Sprint(item))
	}
	if len(items) > maxListed {
		parts = append(parts, fmt.Sprintf("and %d more", len(items)-maxListed))
	}
	return strings.Join(parts, "; ")
}

// announce records an event for each condition that has a new reason.
func announce(recorder events.EventRecorder, object runtime.Object, before, after []metav1.Condition) {
	for _, c := range after {
		old := meta.FindStatusCondition(before, c.Type)
		if old != nil && old.Reason == c.Reason || c.Status == metav1.ConditionUnknown || c.Reason == v1alpha1.ReasonApplying ||
			c.Type == v1alpha1.ConditionReconciling || c.Type == v1alpha1.ConditionStalled || c.Type == v1alpha1.ConditionAccepted {
			continue
		}
		kind := corev1.EventTypeWarning
		if c.Status == metav1.ConditionTrue || c.Type == v1alpha1.ConditionReady && !meta.IsStatusConditionTrue(after, v1alpha1.ConditionStalled) {
			kind = corev1.EventTypeNormal
		}
		recorder.Eventf(object, nil, kind, c.Reason, "Reconcile", "%s", clip(c.Message, maxNote))
	}
}
