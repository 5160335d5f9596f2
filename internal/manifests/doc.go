// Package manifests renders a plan as Kubernetes objects.
package manifests
