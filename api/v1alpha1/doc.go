// Package v1alpha1 holds the KafkaCluster and DNSPolicy kinds of the zonegate.io API group.
//
// +kubebuilder:object:generate=true
// +groupName=zonegate.io
package v1alpha1
