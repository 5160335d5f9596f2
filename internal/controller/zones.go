package controller

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// zones tells the zone that a pod runs in.
type zones struct {
	nodes client.Reader // Nil if the operator may not read them.
}

func newZones(ctx context.Context, c clients) (zones, error) {
	_, err := c.metadata.Resource(corev1.SchemeGroupVersion.WithResource("nodes")).List(ctx, metav1.ListOptions{Limit: 1})
	if apierrors.IsForbidden(err) {
		log.FromContext(ctx).Info("Nodes cannot be read, so zones are known only from the labels of pods")
		return zones{}, nil
	} else if err != nil {
		return zones{}, fmt.Errorf("list nodes: %w", err)
	}
	return zones{nodes: c}, nil
}

// of returns "" if the zone is not known. Kubernetes 1.35 and later copy it to the pod.
func (z zones) of(ctx context.Context, pod *corev1.Pod) string {
	if pod.Spec.NodeName == "" {
		return ""
	}
	node := nodeKind()
	if z.nodes != nil {
		_ = z.nodes.Get(ctx, client.ObjectKey{Name: pod.Spec.NodeName}, node) // A node that is gone has no zone.
	}
	return cmp.Or(node.Labels[corev1.LabelTopologyZone], pod.Labels[corev1.LabelTopologyZone])
}

func nodeKind() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}}
}

func trimNode(item any) (any, error) {
	if node, ok := item.(*metav1.PartialObjectMetadata); ok {
		node.Annotations, node.ManagedFields = nil, nil
		node.Labels = map[string]string{corev1.LabelTopologyZone: node.Labels[corev1.LabelTopologyZone]}
	}
	return item, nil
}
