// Package delivery hastens a ConfigMap to its pods, and finds out whether each Envoy has taken it.
//
// The kubelet refreshes a mounted ConfigMap about once a minute, and at once when its pod changes. So the operator
// writes an annotation on the pod. Without the operator the routes still arrive, only later.
package delivery
