package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// KafkaClusterStatus reports what runs. It is also the operator's only memory: draining brokers and superseded
// addresses are kept here.
type KafkaClusterStatus struct {
	// The generation that the conditions describe.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Ready, Reconciling, Stalled, ZoneAligned and, with a source, Advertised.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Settings that are legal but probably not meant.
	// +listType=atomic
	Warnings []string `json:"warnings,omitempty"`
	// One entry for each fleet.
	// +listType=atomic
	Groups []GroupStatus `json:"groups,omitempty"`
	// One entry for each routed broker.
	// +listType=atomic
	Brokers []BrokerStatus `json:"brokers,omitempty"`
	// The DNSPolicy of each listener that has one.
	// +listType=atomic
	DNS []ListenerDNS `json:"dns,omitempty"`
}

// GroupStatus describes one fleet.
type GroupStatus struct {
	// The group's name, or `shared`.
	Name string `json:"name"`
	// The fleet remains only for draining brokers and superseded addresses.
	Retiring bool `json:"retiring,omitempty"`
	// The zones that the Envoy pods run in.
	// +listType=atomic
	Zones []string `json:"zones,omitempty"`
	// Whether the Envoy pods and the brokers all run in one zone.
	ZoneAligned metav1.ConditionStatus `json:"zoneAligned,omitempty"`
	// Envoy pods wanted.
	Replicas int32 `json:"replicas"`
	// Envoy pods ready.
	ReadyReplicas int32 `json:"readyReplicas"`
	// The fleet's Service on each listener.
	// +listType=atomic
	Listeners []GroupListenerStatus `json:"listeners,omitempty"`
	// The group's settings as last applied, which keep the fleet going after the group has left the spec.
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:validation:Type=object
	// +kubebuilder:pruning:PreserveUnknownFields
	Settings *BrokerConfigGroup `json:"settings,omitempty"`
}

// GroupListenerStatus describes one fleet on one listener.
type GroupListenerStatus struct {
	// The listener's name.
	Name string `json:"name"`
	// The Service's name, unless the type is None.
	Service string `json:"service,omitempty"`
	// The Service's type.
	ServiceType ServiceType `json:"serviceType"`
	// The group's `hostnameOverride`, expanded. A shared fleet has those of all groups.
	// +listType=atomic
	Hostnames []string `json:"hostnames,omitempty"`
	// The load balancer's addresses.
	// +listType=atomic
	Addresses []string `json:"addresses,omitempty"`
	// The bootstrap port.
	Port int32 `json:"port"`
	// The map to program into an existing load balancer. Empty for a LoadBalancer Service.
	// +listType=atomic
	Ports []PortMapping `json:"ports,omitempty"`
	// What `bootstrapUpstreams` comes to.
	// +listType=atomic
	BootstrapShares []Share `json:"bootstrapShares,omitempty"`
}

// PortMapping leads one port of a load balancer to a fleet.
type PortMapping struct {
	// `bootstrap`, `readiness` or `broker-<id>`.
	Name string `json:"name"`
	// The port that clients dial.
	Port int32 `json:"port"`
	// The Envoy pods' port.
	TargetPort int32 `json:"targetPort"`
	// The nodes' port.
	NodePort int32 `json:"nodePort,omitempty"`
}

// Share is one target's part of a split.
type Share struct {
	// A group, or a Service as `namespace/name:port`.
	Target string `json:"target"`
	// The part in percent, to two decimals at most.
	Percent string `json:"percent"`
}

// BrokerStatus describes one routed broker.
type BrokerStatus struct {
	// The broker's id.
	ID int32 `json:"id"`
	// The broker's group; under `splitByZone`, that of its zone.
	Group string `json:"group"`
	// The zone that the broker was last seen in.
	Zone string `json:"zone,omitempty"`
	// The broker has left the spec, and is routed until its pod is gone.
	Draining bool `json:"draining,omitempty"`
	// The broker's pod started before its address changed.
	AwaitingRestart bool `json:"awaitingRestart,omitempty"`
	// The labels by which the broker's pod is found.
	PodSelector map[string]string `json:"podSelector,omitempty"`
	// What the broker is to advertise, on each listener.
	// +listType=atomic
	Addresses []BrokerAddress `json:"addresses,omitempty"`
	// Earlier addresses that still work.
	// +listType=atomic
	Superseded []SupersededAddress `json:"superseded,omitempty"`
}

// BrokerAddress is one way to a broker.
type BrokerAddress struct {
	// The listener's name.
	Listener string `json:"listener"`
	// The fleet that routes it. Empty until a broker of a split group is first scheduled.
	Fleet string `json:"fleet,omitempty"`
	// Empty until the load balancer has an address, if no hostname is set.
	Host string `json:"host,omitempty"`
	// The port.
	Port int32 `json:"port"`
	// The port is shared, and the host selects the broker.
	SNI bool `json:"sni,omitempty"`
	// The pinned node port.
	NodePort int32 `json:"nodePort,omitempty"`
}

// SupersededAddress is an address that a broker had, and why it is kept.
type SupersededAddress struct {
	BrokerAddress `json:",inline"`

	// The pods that may advertise it. It goes when they have gone. Empty while a new pod would still be given it.
	// +listType=atomic
	Pods []types.UID `json:"pods,omitempty"`
	// The broker moved to another zone under the same name, so the address is kept for cached DNS answers.
	Moved bool `json:"moved,omitempty"`
	// When those answers have expired.
	Until *metav1.Time `json:"until,omitempty"`
}

// ListenerDNS names the DNSPolicy of a listener.
type ListenerDNS struct {
	// The listener's name.
	Listener string `json:"listener"`
	// The policy's name.
	Policy string `json:"policy"`
	// The `host:port` for `bootstrap.servers`, if the policy has a hostname.
	Bootstrap string `json:"bootstrap,omitempty"`
}
