package dns

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/internal/names"
)

const (
	// maxLabel leaves room for the "cname-" that external-dns's registry puts before a name.
	maxLabel = 63 - len("cname-")
	// maxHostname leaves room for the names below the bootstrap name.
	maxHostname = 253 - 63 - len(".pool.")
)

var (
	specPath     = field.NewPath("spec")
	hostnamePath = specPath.Child("hostname")
	strategyPath = specPath.Child("routing", "strategy")
	defaultPath  = specPath.Child("routing", "default")
)

// settings is a policy's spec, checked and in canonical spelling.
type settings struct {
	provider       v1alpha1.DNSProvider
	strategy       v1alpha1.Strategy
	hostname, zone string
	nameservers    []string
	fallback       area
	ttl            int32
}

// parse checks all that can be checked without the target.
func parse(spec *v1alpha1.DNSPolicySpec) (s settings, errs field.ErrorList) {
	hostname := func(path *field.Path, text v1alpha1.Host) string {
		name, err := names.Hostname(text)
		if err != nil {
			errs = append(errs, field.Invalid(path, text, err.Error()))
		}
		return name
	}
	s = settings{provider: spec.Provider, strategy: cmp.Or(spec.Routing.Strategy, v1alpha1.StrategyEven), ttl: spec.TTL}
	if spec.Hostname != "" {
		s.hostname = hostname(hostnamePath, spec.Hostname)
	}
	if spec.Zone != "" {
		s.zone = hostname(specPath.Child("zone"), spec.Zone)
	}
	for i, text := range spec.Nameservers {
		s.nameservers = append(s.nameservers, hostname(specPath.Child("nameservers").Index(i), text))
	}
	if s.strategy == v1alpha1.StrategyGeo {
		var geoErrs field.ErrorList
		s.fallback, geoErrs = s.parseGeo(defaultPath, spec.Routing.Default)
		errs = append(errs, geoErrs...)
	}
	if len(errs) > 0 {
		return s, errs
	}
	return s, s.validate()
}

func (s settings) validate() (errs field.ErrorList) {
	if s.provider == v1alpha1.ProviderExternalDNS && s.strategy != v1alpha1.StrategyEven {
		errs = append(errs, field.Invalid(strategyPath, s.strategy,
			"the provider ExternalDNS has no routing policies: use Even, or the provider Route53 or PowerDNS"))
	}
	switch {
	case s.hostname == "":
	case !s.inZone(s.hostname):
		errs = append(errs, field.Invalid(hostnamePath, s.hostname, "is outside spec.zone: use a name that ends in ."+s.zone))
	case s.hostname == s.zone && s.provider != v1alpha1.ProviderExternalDNS:
		errs = append(errs, field.Invalid(hostnamePath, s.hostname, apexMend+"bootstrap."+s.zone))
	case len(s.hostname) > maxHostname:
		errs = append(errs, field.Invalid(hostnamePath, s.hostname, fmt.Sprintf(
			"leaves no room for the names below it: use at most %d characters", maxHostname)))
	}
	return errs
}

const apexMend = "would be a CNAME beside the zone's own records: use a name below the zone, such as "

func (s settings) inZone(name string) bool {
	return s.zone == "" || name == s.zone || strings.HasSuffix(name, "."+s.zone)
}

func (s settings) parseGeo(path *field.Path, geo *v1alpha1.Geo) (area, field.ErrorList) {
	a, errs := parseGeo(path, geo)
	if len(a.subnets) > 0 && s.provider != v1alpha1.ProviderPowerDNS {
		errs = append(errs, field.Forbidden(path.Child("cidrs"), "only the provider PowerDNS routes by subnet: use it, or remove cidrs"))
	}
	return a, errs
}
