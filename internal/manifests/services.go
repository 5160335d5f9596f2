package manifests

import (
	"cmp"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/plan"
)

const labelBroker = "zonegate.io/broker"

func service(meta metav1.ObjectMeta, spec corev1.ServiceSpec) *corev1.Service {
	return &corev1.Service{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}, ObjectMeta: meta, Spec: spec}
}

func servicePort(name string, port, target int32) corev1.ServicePort {
	return corev1.ServicePort{Name: name, Protocol: corev1.ProtocolTCP, Port: port, TargetPort: intstr.FromInt32(target)}
}

func gateService(p *plan.Plan, gate *plan.Gate) *corev1.Service {
	s := gate.Settings
	spec := corev1.ServiceSpec{
		Type:                     corev1.ServiceType(s.ServiceType),
		Selector:                 fleetSelector(p, gate.Fleet),
		LoadBalancerIP:           s.LoadBalancerIP,
		LoadBalancerSourceRanges: s.LoadBalancerSourceRanges,
		IPFamilies:               s.IPFamilies,
	}
	if s.ServiceType != v1alpha1.ServiceTypeClusterIP {
		spec.ExternalTrafficPolicy = cmp.Or(s.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyLocal)
	}
	if s.LoadBalancerClass != "" {
		spec.LoadBalancerClass = &s.LoadBalancerClass
	}
	if s.IPFamilyPolicy != "" {
		spec.IPFamilyPolicy = &s.IPFamilyPolicy
	}
	for _, port := range gate.Ports {
		entry := servicePort(portName(gate, port), port.Port, port.TargetPort)
		entry.NodePort = port.NodePort
		spec.Ports = append(spec.Ports, entry)
	}
	m := meta(p, gate.Service, v1alpha1.ComponentLoadBalancer, gate.Fleet)
	m.Labels[v1alpha1.LabelListener] = gate.Name
	m.Annotations = s.ServiceAnnotations
	return service(m, spec)
}

// portName matters, because Kubernetes carries a node port over to the port of the same name. Bootstrap keeps its
// node port when its number changes, and a waiting port gives up the one that it had.
func portName(gate *plan.Gate, port plan.Port) string {
	switch {
	case port.Waiting:
		return fmt.Sprintf("waiting-%d", port.Port)
	case port.Port == gate.Port || port.Name == plan.PortReadiness:
		return port.Name
	}
	return fmt.Sprintf("tcp-%d", port.Port)
}

// brokerService has an address that outlives the broker's pods. It does not wait for readiness, because a broker
// that is not ready may still lead partitions.
func brokerService(p *plan.Plan, broker *plan.Broker) *corev1.Service {
	spec := corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Selector: broker.PodSelector, PublishNotReadyAddresses: true}
	for _, l := range p.Listeners {
		spec.Ports = append(spec.Ports, servicePort(fmt.Sprintf("tcp-%d", l.ContainerPort), l.ContainerPort, l.ContainerPort))
	}
	m := meta(p, broker.Service, v1alpha1.ComponentBroker, broker.Group)
	m.Labels[labelBroker] = strconv.Itoa(int(broker.ID))
	return service(m, spec)
}

// Placeholder returns a Service that leads nowhere, for another operator that only needs to find it.
func Placeholder(cluster *v1alpha1.KafkaCluster, name, listener, portName string, port int32) *corev1.Service {
	m := meta(&plan.Plan{Name: cluster.Name, Namespace: cluster.Namespace}, name, v1alpha1.ComponentPlaceholder, "")
	m.Labels[v1alpha1.LabelListener] = listener
	return service(m, corev1.ServiceSpec{
		Type:      corev1.ServiceTypeClusterIP,
		ClusterIP: corev1.ClusterIPNone,
		Ports:     []corev1.ServicePort{servicePort(portName, port, port)},
	})
}
