package integration

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/pkg/cli"
	"github.com/zonegate/zonegate/tests/fixture"
)

const (
	movedIn       = v1alpha1.ConditionMovedIn
	hostnameKey   = "external-dns.alpha.kubernetes.io/hostname"
	namedServices = `{advertisedHostTemplate: "b{nodeId}.kafka.test", perBrokerAnnotationsTemplate: {` + hostnameKey + `: "b{nodeId}.kafka.test"},
		bootstrap: {alternativeNames: [start.kafka.test], annotations: {` + hostnameKey + `: start.kafka.test}}}`
	routes = `{hostTemplate: "b{nodeId}.kafka.test", bootstrap: {host: start.kafka.test}}`
)

// The e2e suite moves real clients from a listener with load balancers. These are the steps from the other kinds.
func TestMove(t *testing.T) {
	const byName = "HandOverOneName HandOverNames RemoveOldIngress"
	s := newSuite(t)
	for _, c := range []struct{ name, listener, steps, bootstrap, broker, kind string }{
		{"ingress", `{type: ingress, tls: true, configuration: ` + routes + `}`, byName, "start.kafka.test:443", "b1.kafka.test:443", "cluster-ip"},
		{"route", `{type: route, tls: true, configuration: ` + routes + `}`, byName, "start.kafka.test:443", "b1.kafka.test:443", "cluster-ip"},
		{"nodeport", fixture.Merge(`configuration: `+namedServices, `{type: nodeport, configuration: {bootstrap: {nodePort: 30999},
			brokers: [{broker: 0, nodePort: 31000}, {broker: 1, nodePort: 31001}, {broker: 2, nodePort: 31002}]}}`),
			byName, "start.kafka.test:30999", "b1.kafka.test:31001", "cluster-ip"},
		{"peers", `{tls: true, networkPolicyPeers: [{ipBlock: {cidr: 10.0.0.0/8}}], configuration: ` + namedServices + `}`,
			"AdmitEnvoy " + byName, "start.kafka.test:9094", "b1.kafka.test:9094", "cluster-ip"},
		{"plain text", `{configuration: ` + namedServices + `}`, "ReaddressBrokers HandOverNames RemoveOldIngress",
			"start.kafka.test:9094", "broker1.kafka.test:19001", "cluster-ip"},
		{"the cloud's names", `{tls: true}`, "ReaddressBrokers RemoveOldIngress", "bootstrap.kafka.test:9094", "b1.kafka.test:9094", "internal"},
	} {
		s.run(c.name, func(s *scenario) {
			kafka := s.attachLive(c.listener)
			before := s.current(kafka).Object["spec"]
			var waysBack []string
			for reason := range strings.FieldsSeq(c.steps) {
				s.awaitStep(reason)
				patch, advice := s.zonegate("patch", "orders", "--next-step", "--force")
				s.Expect(advice).To(And(HavePrefix("Step "+reason), ContainSubstring("\nCheck: ")))
				s.Expect(strings.Contains(advice, "service/orders-kafka-external-bootstrap")).To(Equal(c.kind == "internal" && reason == "RemoveOldIngress"))
				waysBack = append(waysBack, regexp.MustCompile(`Go back with: .* -p '(.*)'`).FindStringSubmatch(advice)[1])
				s.edit(kafka, patch)
			}
			s.await(movedIn, "absent")
			s.await(advertised, "True")
			address := s.broker(1).Addresses[0]
			s.Expect([]string{s.cluster().Status.DNS[0].Bootstrap, fmt.Sprint(address.Host, ":", address.Port)}).To(Equal([]string{c.bootstrap, c.broker}))
			moved, _ := yaml.Marshal(s.current(kafka).Object["spec"])
			s.Expect(string(moved)).To(ContainSubstring("type: " + c.kind))
			s.Expect(strings.Contains(string(moved), "- lb.example.net")).To(Equal(c.kind == "internal"), "the certificates keep the cloud's name")
			again, _ := s.zonegate("patch", "orders")
			s.Expect(again).To(ContainSubstring("type: " + c.kind))

			for _, patch := range slices.Backward(waysBack) {
				s.edit(kafka, patch)
			}
			s.Expect(s.current(kafka).Object["spec"]).To(Equal(before))
			s.awaitStep(strings.Fields(c.steps)[0])
		})
	}
	s.run("releases no name that would stop resolving", releasesNoNameEarly)
}

// attachLive applies a Kafka with this listener and what `init` prints for it, and lets the fleets serve.
func (s *scenario) attachLive(listener string) (kafka string) {
	s.installOtherCRDs()
	inZone := func(zone string) string {
		return `{"roles":["broker"],"template":{"pod":{"affinity":{"nodeAffinity":{"requiredDuringSchedulingIgnoredDuringExecution":{"nodeSelectorTerms":` +
			`[{"matchExpressions":[{"key":"topology.kubernetes.io/zone","operator":"In","values":["` + zone + `"]}]}]}}}}}}`
	}
	const pool = `{"roles":["broker"]}`
	source := strings.Replace(strings.Replace(fixture.Strimzi(listener, "", ""), pool, inZone("a"), 1), pool, inZone("b"), 1)
	source = strings.TrimPrefix(source, "---\n")
	s.apply(source)
	kafka, _, _ = strings.Cut(source, "\n---\n")
	s.merge(s.current(kafka), `status: {operatorLastSuccessfulVersion: 1.2.0, listeners: [{name: external, addresses: [{host: lb.example.net}]}]}`)
	proposal, _ := s.zonegate("init", "orders", "--domain", "kafka.test")
	s.apply(proposal)
	s.settle()
	s.await(movedIn, "False AwaitNewPath")
	s.serve("a", "b")
	return kafka
}

// awaitStep plays external-dns, which reads the records. No Envoy runs here, so each step that moves clients is held.
func (s *scenario) awaitStep(reason string) {
	s.t.Helper()
	want := "False AwaitNewPath: on listener external, the step " + reason + " waits"
	if reason == v1alpha1.ReasonAdmitEnvoy {
		want = "False " + reason
	}
	s.Eventually(func() string {
		endpoint := s.endpoint()
		endpoint.Object["status"] = map[string]any{"observedGeneration": endpoint.GetGeneration()}
		_ = s.Status().Update(s.t.Context(), endpoint) // After a conflict, the next round tries again.
		s.operator.AwaitIdle(s.t)
		return describe(s.cluster().Status.Conditions, movedIn)
	}).Should(HavePrefix(want))
}

func releasesNoNameEarly(s *scenario) {
	s.attachLive(`{tls: true, configuration: ` + namedServices + `}`)
	expectRefusal := func(text string, flags ...string) {
		s.t.Helper()
		var errs strings.Builder
		args := append([]string{"zonegate", "--kubeconfig", s.server.Kubeconfig, "-n", s.namespace, "patch", "orders"}, flags...)
		s.Expect(cli.Run(s.t.Context(), args, nil, io.Discard, &errs)).To(Equal(1))
		s.Expect(errs.String()).To(ContainSubstring(text))
	}
	s.await(movedIn, "False AwaitNewPath: ...external-dns has yet to read")
	s.awaitStep("HandOverOneName")
	s.awaitPolicy("orders", pickedUp, "Unknown NamesClaimed")
	s.await(advertised, "False SourceIngressRemains")
	s.Expect(s.cluster().Status.ClaimedNames).To(Equal([]string{"b0.kafka.test", "b1.kafka.test", "b2.kafka.test", "start.kafka.test"}))
	expectRefusal("still claims b0.kafka.test")
	expectRefusal("see the condition BrokersReachable", "--next-step")

	s.remove(s.policy("orders"))
	s.await(movedIn, "False AwaitNewPath: ...no DNSPolicy publishes b0.kafka.test")
	expectRefusal("no DNSPolicy publishes", "--next-step")
	expectRefusal("no DNSPolicy publishes", "--next-step", "--force")
	s.change(`listenersConfig: {externalListeners: [{name: external, access: Private, externalStartingPort: 19000, anyCastPort: 9094,
		brokerHostnameTemplate: b%id.kafka.test}]}`)
	s.await(movedIn, "False CorrectSpec: ...clients use that name for another port")
}
