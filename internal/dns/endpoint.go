package dns

import (
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
)

// EndpointKind is that of external-dns's resource.
var EndpointKind = schema.GroupVersionKind{Group: "externaldns.k8s.io", Version: "v1alpha1", Kind: "DNSEndpoint"}

type dnsEndpoint struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Endpoints []endpoint `json:"endpoints"`
	} `json:"spec"`
}

type endpoint struct {
	Name       string     `json:"dnsName"`
	Type       string     `json:"recordType"`
	Targets    []string   `json:"targets"`
	TTL        int32      `json:"recordTTL"`
	Identifier string     `json:"setIdentifier,omitempty"`
	Properties []property `json:"providerSpecific,omitempty"`
}

type property struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Object returns what hands the records to the provider.
func (r *Records) Object() (client.Object, field.ErrorList) {
	meta := metav1.ObjectMeta{
		Name:      names.Records(r.policy.Name),
		Namespace: r.policy.Namespace,
		Labels:    names.Labels(r.policy.Spec.TargetRef.Name, v1alpha1.ComponentDNS, ""),
	}
	if r.provider == v1alpha1.ProviderPowerDNS {
		return r.zoneConfigMap(meta)
	}
	object := &dnsEndpoint{ObjectMeta: meta}
	object.SetGroupVersionKind(EndpointKind)
	object.Spec.Endpoints = r.endpoints()
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil, field.ErrorList{field.InternalError(specPath, err)}
	}
	return &unstructured.Unstructured{Object: content}, nil
}

func (r *Records) endpoints() []endpoint {
	endpoints, records := []endpoint{}, r.plainRecords()
	if r.provider == v1alpha1.ProviderRoute53 {
		endpoints = append(endpoints, r.route53Tree()...)
	} else if len(r.locations) > 0 {
		var targets []string
		for _, m := range r.locations[0].members {
			targets = append(targets, m.targets()...)
		}
		if slices.ContainsFunc(targets, isName) {
			targets = targets[:1] // Several are left only while old fleets retire.
		}
		records = append(recordsOf(r.hostname, targets), records...)
	}
	for _, record := range records {
		endpoints = append(endpoints, endpoint{Name: record.name, Type: record.kind, Targets: record.targets, TTL: r.ttl})
	}
	return endpoints
}

// route53Tree has the same two levels under every strategy, because a name cannot change its routing policy.
func (r *Records) route53Tree() (endpoints []endpoint) {
	add := func(name, target, identifier, healthCheck string, properties ...property) {
		if healthCheck != "" {
			properties = append(properties, property{"aws/health-check-id", healthCheck})
		}
		endpoints = append(endpoints, endpoint{
			Name: name, Type: "CNAME", Targets: []string{target}, TTL: r.ttl, Properties: properties,
			Identifier: identifier + "-" + names.Hash(r.hostname, name, identifier), // Unique in the zone.
		})
	}
	for _, l := range r.locations {
		pool := l.String() + ".pool." + r.hostname
		// Route 53 answers from a pool even if all of it is unhealthy; only a check on the location leads past it.
		var healthCheck string
		if len(l.members) == 1 && l.place != (place{}) {
			healthCheck = l.members[0].healthCheck
		}
		add(r.hostname, pool, l.String(), healthCheck, l.geolocation()...)
		for _, m := range l.members {
			add(pool, m.host, m.group.Name, m.healthCheck, property{"aws/weight", strconv.Itoa(int(m.weight))})
		}
	}
	return endpoints
}

func (p place) geolocation() []property {
	const prefix = "aws/geolocation-"
	switch {
	case p.subdivision != "":
		return []property{{prefix + "country-code", p.country}, {prefix + "subdivision-code", p.subdivision}}
	case p.country != "":
		return []property{{prefix + "country-code", p.country}}
	case p.continent != "":
		return []property{{prefix + "continent-code", p.continent}}
	}
	return []property{{prefix + "country-code", "*"}}
}
