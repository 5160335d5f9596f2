package controller

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/zonegate/zonegate/api/v1alpha1"
)

// spread is where one fleet and its brokers run.
type spread struct {
	group           string
	envoys, brokers sets.Set[string]
	unknown         string // Why the zone of some pod cannot be told.
}

// finding is one fleet's part of the ZoneAligned condition.
type finding struct {
	status          metav1.ConditionStatus
	reason, message string
}

func (p *pass) reportZones(ctx context.Context, envoys map[string][]*corev1.Pod) {
	status := &p.cluster.Status
	spreads := map[string]*spread{}
	note := func(s *spread, zones sets.Set[string], pod *corev1.Pod) {
		if zone := p.zones.of(ctx, pod); zone != "" {
			zones.Insert(zone)
		} else if pod.Spec.NodeName != "" {
			s.unknown = "node " + pod.Spec.NodeName + " has no label " + corev1.LabelTopologyZone
		}
	}
	for _, group := range status.Groups {
		s := &spread{group: group.Name, envoys: sets.New[string](), brokers: sets.New[string]()}
		for _, pod := range envoys[group.Name] {
			if pod.DeletionTimestamp == nil {
				note(s, s.envoys, pod)
			}
		}
		spreads[group.Name] = s
	}
	for _, broker := range status.Brokers {
		if len(broker.Addresses) == 0 || spreads[broker.Addresses[0].Fleet] == nil {
			continue
		}
		s := spreads[broker.Addresses[0].Fleet]
		if len(broker.PodSelector) == 0 {
			s.unknown = fmt.Sprintf("broker %d is outside Kubernetes", broker.ID)
		} else if broker.Zone == "" { // One that has been seen, and is only restarting, changes nothing.
			s.unknown = fmt.Sprintf("broker %d has no pod on a node", broker.ID)
		}
		for _, pod := range p.brokerPods(broker.PodSelector) {
			note(s, s.brokers, pod)
		}
	}

	findings := map[metav1.ConditionStatus][]finding{}
	for i := range status.Groups {
		group := &status.Groups[i]
		s := spreads[group.Name]
		f := s.judge(p.zones.nodes != nil)
		group.Zones, group.ZoneAligned = sets.List(s.envoys), f.status
		if !group.Retiring || s.brokers.Len() > 0 {
			findings[f.status] = append(findings[f.status], f)
		}
	}
	f := worst(findings)
	p.setCondition(v1alpha1.ConditionZoneAligned, f.status, f.reason, f.message)
}

func worst(findings map[metav1.ConditionStatus][]finding) finding {
	for _, status := range []metav1.ConditionStatus{metav1.ConditionFalse, metav1.ConditionUnknown} {
		var messages []string
		for _, f := range findings[status] {
			messages = append(messages, f.message)
		}
		if len(messages) > 0 {
			return finding{status, findings[status][0].reason, firstFew(messages)}
		}
	}
	if len(findings) == 0 {
		return finding{metav1.ConditionUnknown, v1alpha1.ReasonZoneUnknown, "no fleet runs"}
	}
	return finding{metav1.ConditionTrue, v1alpha1.ReasonAligned, "every fleet runs in the zone of its brokers"}
}

func (s *spread) judge(nodesReadable bool) finding {
	envoys, brokers := strings.Join(sets.List(s.envoys), ", "), strings.Join(sets.List(s.brokers), ", ")
	apart := s.brokers.Len() > 1 || s.brokers.Len() == 1 && !s.brokers.IsSuperset(s.envoys)
	switch {
	case apart && s.group == v1alpha1.SharedGroup:
		return finding{metav1.ConditionFalse, v1alpha1.ReasonSharedFleet, fmt.Sprintf(
			"the shared fleet runs in [%s] and its brokers in [%s]: set dedicatedEnvoyPerBrokerGroup", envoys, brokers)}
	case s.brokers.Len() > 1:
		return finding{metav1.ConditionFalse, v1alpha1.ReasonGroupSpansZones, fmt.Sprintf(
			"group %s spans the zones [%s]: set splitByZone on it, or keep its brokers in one zone", s.group, brokers)}
	case apart:
		return finding{metav1.ConditionFalse, v1alpha1.ReasonFleetElsewhere, fmt.Sprintf(
			"group %s has Envoy in [%s] and its brokers in [%s]: give the group a nodeSelector for %s: %[3]s, or move the brokers",
			s.group, envoys, brokers, corev1.LabelTopologyZone)}
	case s.unknown == "" && s.envoys.Len() > 0 && s.brokers.Len() > 0:
		return finding{status: metav1.ConditionTrue}
	case !nodesReadable:
		return finding{metav1.ConditionUnknown, v1alpha1.ReasonNodesUnreadable,
			"group " + s.group + ": the operator may not read nodes: set rbac.readNodes in its chart"}
	case s.unknown == "":
		s.unknown = "its Envoy pods or its brokers are not on nodes"
	}
	return finding{metav1.ConditionUnknown, v1alpha1.ReasonZoneUnknown, "group " + s.group + ": " + s.unknown}
}
