package status_test

import (
	"fmt"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/pkg/status"
	"github.com/zonegate/zonegate/pkg/topology"
)

func TestNoClientMovesBeforeEnvoyReachesTheBrokers(t *testing.T) {
	const held = "AwaitNewPath: on listener first, the step RemoveOldIngress waits until Envoy is known to reach every broker"
	for _, c := range []struct {
		name           string
		reachable      metav1.ConditionStatus
		secondShutsOut bool
		want           string
	}{
		{"the brokers are reached", metav1.ConditionTrue, false, "RemoveOldIngress: on listener first"},
		{"a broker is not reached", metav1.ConditionFalse, false, held},
		{"nothing is known", metav1.ConditionUnknown, false, held},
		{"a later listener shuts Envoy out", metav1.ConditionFalse, true, "AdmitEnvoy: on listener second"},
	} {
		t.Run(c.name, func(t *testing.T) {
			cluster := &v1alpha1.KafkaCluster{Status: v1alpha1.KafkaClusterStatus{
				Listeners:  []v1alpha1.ListenerStatus{{Name: "first"}, {Name: "second"}},
				Conditions: []metav1.Condition{{Type: v1alpha1.ConditionBrokersReachable, Status: c.reachable}},
			}}
			ingress := map[string]topology.Ingress{
				"first": {Own: &topology.OwnIngress{}}, "second": {Own: &topology.OwnIngress{ShutsOutEnvoy: c.secondShutsOut}},
			}
			status.MoveOf(&cluster.Status, ingress, nil).Report(cluster)
			finding := meta.FindStatusCondition(cluster.Status.Conditions, v1alpha1.ConditionMovedIn)
			NewWithT(t).Expect(fmt.Sprint(finding.Reason, ": ", finding.Message)).To(HavePrefix(c.want))
		})
	}
}
