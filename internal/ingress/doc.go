// Package ingress runs the pure steps from a spec to its objects, in the same way for the operator and offline.
package ingress
