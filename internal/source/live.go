package source

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
)

// Options returns the query as the API server takes it.
func (q Query) Options() metav1.ListOptions {
	options := metav1.ListOptions{LabelSelector: q.Labels.String()}
	if q.Name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", q.Name).String()
	}
	return options
}

// List runs a query in the first of its versions that the API server has, and says which that is. It asks each time
// and keeps no discovery, so CRDs may come, go and change versions.
func List(ctx context.Context, c dynamic.Interface, namespace string, q Query) ([]unstructured.Unstructured, schema.GroupVersionResource, error) {
	for _, version := range q.Versions {
		resource := schema.GroupVersionResource{Group: q.Group, Version: version, Resource: q.Resource}
		list, err := c.Resource(resource).Namespace(namespace).List(ctx, q.Options())
		if err == nil {
			return list.Items, resource, nil
		} else if !apierrors.IsNotFound(err) {
			return nil, resource, err
		}
	}
	return nil, schema.GroupVersionResource{}, ErrNotInstalled
}
