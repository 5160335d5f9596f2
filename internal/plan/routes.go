package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/zonegate/zonegate/internal/names"
)

func (b *builder) addRoutes() {
	for _, broker := range b.plan.Brokers {
		for _, address := range broker.Addresses {
			if gate := b.gate(address.Fleet, address.Listener); gate != nil {
				gate.Routes = append(gate.Routes, Route{BrokerAddress: address, Broker: broker})
			}
		}
		for _, old := range broker.Superseded {
			gate := b.gate(old.Fleet, old.Listener)
			gate.Routes = append(gate.Routes, Route{BrokerAddress: old.BrokerAddress, Broker: broker, Superseded: true})
		}
	}
	for _, gate := range b.plan.Gates() {
		b.addServerNames(gate)
	}
}

// addServerNames sets the names that select bootstrap, and sees that each name selects one thing.
func (b *builder) addServerNames(gate *Gate) {
	if gate.SNI {
		gate.ServerNames = slices.DeleteFunc(slices.Concat(gate.Hostnames, gate.SharedNames, gate.Addresses), names.IsIP)
		slices.Sort(gate.ServerNames)
		gate.ServerNames = slices.Compact(gate.ServerNames)
		if len(gate.ServerNames) == 0 && !b.fleets[gate.Fleet].Retiring {
			b.warn(gate.path, "no name selects bootstrap under SNI: set hostnameOverride or bootstrapHostnames")
		}
	}
	owners := map[string]Route{}
	for _, route := range gate.Routes {
		if !route.SNI {
			continue
		}
		path := gate.path.Child("brokerHostnameTemplate")
		if spec := route.Broker.spec; spec != nil && spec.Hostname != "" {
			path = spec.Path.Child("brokerConfig", "hostnameOverride")
		}
		if other, taken := owners[route.Host]; taken && other.Broker != route.Broker {
			b.fail(field.Invalid(path, route.Host, fmt.Sprintf(
				"would select both %s and %s: give each broker a name of its own, with %%id", other, route)))
		} else if slices.Contains(gate.ServerNames, route.Host) {
			b.fail(field.Invalid(path, route.Host, fmt.Sprintf(
				"would select both bootstrap and %s: give the broker a name of its own", route)))
		}
		owners[route.Host] = route
	}
}

// String names the route in errors.
func (r Route) String() string {
	switch {
	case r.Superseded:
		return fmt.Sprintf("broker %d (its old address, until its pod is replaced)", r.Broker.ID)
	case r.Broker.Draining:
		return fmt.Sprintf("broker %d (draining, until its pod is gone)", r.Broker.ID)
	}
	return fmt.Sprintf("broker %d", r.Broker.ID)
}
