package plan

import (
	"math"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
)

// Record writes the plan into a status, from which the next plan reads it. What is observed of a fleet's pods is
// carried over. The Services give the node ports that Kubernetes allocated.
func (p *Plan) Record(status *v1alpha1.KafkaClusterStatus, services map[string]*corev1.Service) {
	before := status.Groups
	status.Groups, status.Brokers, status.DNS, status.Warnings = nil, nil, nil, p.Warnings
	for _, fleet := range p.Fleets {
		group := v1alpha1.GroupStatus{Name: fleet.Name}
		if prior := find(before, func(g *v1alpha1.GroupStatus) bool { return g.Name == fleet.Name }); prior != nil {
			group = *prior
		}
		group.Retiring, group.Settings, group.Listeners = fleet.Retiring, fleet.snapshot.DeepCopy(), nil
		for _, gate := range fleet.Gates {
			group.Listeners = append(group.Listeners, gate.status(services[gate.Service]))
		}
		status.Groups = append(status.Groups, group)
	}
	for _, broker := range p.Brokers {
		status.Brokers = append(status.Brokers, broker.BrokerStatus)
	}
	for _, l := range p.Listeners {
		if l.Policy.Name == "" {
			continue
		}
		entry := v1alpha1.ListenerDNS{Listener: l.Name, Policy: l.Policy.Name}
		if len(l.Policy.Hostnames) > 0 {
			entry.Bootstrap = names.HostPort(l.Policy.Hostnames[0], l.Port)
		}
		status.DNS = append(status.DNS, entry)
	}
}

func (g *Gate) status(service *corev1.Service) v1alpha1.GroupListenerStatus {
	status := v1alpha1.GroupListenerStatus{
		Name:        g.Name,
		Service:     g.Service,
		ServiceType: g.Settings.ServiceType,
		Hostnames:   g.Hostnames,
		Addresses:   g.Addresses,
		Port:        g.Port,
	}
	if status.ServiceType != v1alpha1.ServiceTypeLoadBalancer {
		allocated := map[int32]int32{}
		if service != nil {
			for _, port := range service.Spec.Ports {
				allocated[port.Port] = port.NodePort
			}
		}
		for _, port := range g.Ports {
			if port.NodePort == 0 && status.ServiceType == v1alpha1.ServiceTypeNodePort {
				port.NodePort = allocated[port.Port]
			}
			status.Ports = append(status.Ports, port.PortMapping)
		}
	}
	if len(g.spec.BootstrapUpstreams) > 0 {
		total := float64(g.Bootstrap.TotalWeight())
		for _, pool := range g.Bootstrap.Pools {
			status.BootstrapShares = append(status.BootstrapShares, Share(pool.Group, float64(pool.Weight)/total))
		}
		for _, service := range g.Bootstrap.Services {
			status.BootstrapShares = append(status.BootstrapShares, Share(service.String(), float64(service.Weight)/total))
		}
	}
	return status
}

// Share writes a fraction as status shows it.
func Share(target string, fraction float64) v1alpha1.Share {
	return v1alpha1.Share{Target: target, Percent: strconv.FormatFloat(math.Round(fraction*1e4)/100, 'f', -1, 64)}
}
