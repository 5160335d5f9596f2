package dns

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// ZoneKey is the key of the zone file in a policy's ConfigMap.
const ZoneKey = "zone"

// maxString is the length of one string of a LUA record.
const maxString = 255

// zoneConfigMap writes only names, addresses and codes that have been parsed, so none needs quoting. A group's
// name, which is freer, appears only as a DNS label.
func (r *Records) zoneConfigMap(meta metav1.ObjectMeta) (client.Object, field.ErrorList) {
	var zone strings.Builder
	line := func(name, kind, data string) { fmt.Fprintf(&zone, "%s. %d IN %s %s\n", name, r.ttl, kind, data) }
	// Every server loads this file itself and none transfers it, so the serial has no use.
	line(r.zone, "SOA", fmt.Sprintf("%s. hostmaster.%s. 1 3600 600 604800 %d", r.nameservers[0], r.zone, r.ttl))
	for _, server := range r.nameservers {
		line(r.zone, "NS", server+".")
	}
	if len(r.locations) > 0 {
		line(r.hostname, "LUA", "CNAME "+quote(r.script()))
	}
	for _, record := range r.plainRecords() {
		for _, target := range record.targets {
			if record.kind == "CNAME" {
				target += "."
			}
			line(record.name, record.kind, target)
		}
	}
	if zone.Len() > corev1.MaxSecretSize {
		return nil, field.ErrorList{field.Invalid(specPath.Child("targetRef"), field.OmitValueType{}, fmt.Sprintf(
			"its zone takes %d KiB, and a ConfigMap holds 1024: give each listener a policy", zone.Len()>>10))}
	}
	return &corev1.ConfigMap{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: meta,
		Data:       map[string]string{ZoneKey: zone.String()},
	}, nil
}

// script answers from the first of the client's locations in which PowerDNS itself finds a port open. A group is
// {weight, name, addresses}, and one without addresses counts as open. If all are closed, or not yet checked,
// ifportup returns them all.
func (r *Records) script() string {
	var groups, addresses, choices []string
	var everyone []member
	list := func(members []member) string {
		var indexes []string
		for _, m := range members {
			ips := slices.DeleteFunc(slices.Clone(m.Addresses), isName)
			group := fmt.Sprintf("{ %d, '%s.', { %s } }", m.weight, m.host, luaStrings(ips))
			if !slices.Contains(groups, group) {
				groups, addresses, everyone = append(groups, group), append(addresses, ips...), append(everyone, m)
			}
			indexes = append(indexes, fmt.Sprint(slices.Index(groups, group)+1))
		}
		return "pick({ " + strings.Join(indexes, ", ") + " })"
	}
	for _, l := range r.locations {
		choices = append(choices, l.condition()+list(l.members))
	}
	for _, m := range r.standby {
		list([]member{m})
	}
	choices = append(choices, list(everyone))

	check := ""
	if len(addresses) > 0 {
		check = fmt.Sprintf("for _, a in ipairs(ifportup(%d, { %s }, {selector='all', backupSelector='all'})) do open[a] = true end ",
			everyone[0].Port, luaStrings(addresses))
	}
	return "; local groups, open = { " + strings.Join(groups, ", ") + " }, {} " + check +
		"local function pick(list) local usable = {} for _, i in ipairs(list) do " +
		"local g = groups[i] local ok = #g[3] == 0 for _, a in ipairs(g[3]) do ok = ok or open[a] end " +
		"if ok then usable[#usable+1] = {g[1], g[2]} end end return #usable > 0 and pickwrandom(usable) end " +
		"return " + strings.Join(choices, " or ")
}

func (p place) condition() string {
	switch {
	case p.subnet.IsValid():
		return fmt.Sprintf("netmask({'%s'}) and ", p.subnet)
	case p.subdivision != "":
		return fmt.Sprintf("country('%s') and region('%s') and ", p.country, p.subdivision)
	case p.country != "":
		return fmt.Sprintf("country('%s') and ", p.country)
	case p.continent != "":
		return fmt.Sprintf("continent('%s') and ", p.continent)
	}
	return ""
}

func luaStrings(values []string) string {
	if len(values) == 0 {
		return ""
	}
	return "'" + strings.Join(values, "', '") + "'"
}

// quote splits a script into strings between its words, which holds however PowerDNS joins them.
func quote(script string) string {
	var parts []string
	for len(script) > maxString {
		cut := strings.LastIndex(script[:maxString], " ") + 1
		if cut == 0 {
			cut = maxString
		}
		parts, script = append(parts, script[:cut]), script[cut:]
	}
	return `"` + strings.Join(append(parts, script), `" "`) + `"`
}
