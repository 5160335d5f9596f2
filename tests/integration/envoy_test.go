package integration

import (
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/zonegate/zonegate/tests/fixture"
	"github.com/zonegate/zonegate/tests/internal/rig"
	"github.com/zonegate/zonegate/tests/internal/traffic"
)

// outside has brokers that Envoy finds without a cluster's DNS.
func outside(ids ...int) string {
	var brokers []string
	for _, id := range ids {
		brokers = append(brokers, fmt.Sprintf(`{id: %d, brokerConfigGroup: a, brokerConfig: {address: 127.0.0.%[1]d}}`, id))
	}
	return "brokers: [" + strings.Join(brokers, ",") + "]"
}

// runEnvoy starts a real Envoy, and a pod object that stands for it.
func (s *scenario) runEnvoy(w *fixture.World) *rig.Envoy {
	e := rig.StartEnvoy(s.t, w.Fleet("a"), rig.Identity{})
	pod := s.pod("envoy", "a", "a", nil)
	pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, PodIP: e.Address}
	s.must(s.Status().Update(s.t.Context(), pod))
	return e
}

func delivers(s *scenario) {
	s.create(outside(1))
	s.serve("a")
	e := s.runEnvoy(fixture.New(s.t, outside(1)))
	touched := func() string { return get[corev1.Pod](s, "envoy").Annotations["zonegate.io/config"] }
	mount := func() { e.MountFromPod(s.data("orders-envoy-a")) }
	s.await(ready, "False ConfigPending: the routes are on their way to pod envoy")
	mount()
	s.await(ready, "True")

	before := touched()
	s.change(outside(1, 2))
	s.Eventually(touched).ShouldNot(HavePrefix(before[:10]))
	s.await(ready, "False ConfigPending")
	mount()
	s.await(ready, "True")
	s.Eventually(rig.Listening).WithArguments(e.At(19002)).Should(BeTrue())
	s.Expect(rig.Listening(rig.Loopback()+":19002")).To(BeFalse(), "this Envoy must not answer on the addresses of other tests")
	s.expectRestartToWriteNothing()

	s.change(outside(1, 2, 3))
	files := s.data("orders-envoy-a")
	files["lds.json"] = strings.ReplaceAll(files["lds.json"], `"port_value":19003`, `"port_value":99999`)
	e.MountFromPod(files)
	s.await(stalled, "True ConfigRejected: ...pod envoy")
	mount()
	s.await(ready, "True")
}

func missingSecret(s *scenario) {
	s.create(fixture.Listeners(`{type: sasl_ssl, tlsSecretName: certificate, clientCASecretName: clients, brokerTLS: {caSecretName: brokers}}`))
	for i, c := range []struct{ volume, problem, want string }{
		{"tls-external", `secret "certificate" not found`, "tlsSecretName of listener external: Secret certificate"},
		{"tls-external-client-ca", `secret "clients" not found`, "clientCASecretName of listener external: Secret clients"},
		{"tls-external-broker-ca", "references non-existent secret key: ca.crt", "brokerTLS.caSecretName of listener external: Secret brokers...ca.crt"},
	} {
		pod := s.pod(fmt.Sprint("envoy-", i), "a", "a", nil)
		at := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return strings.HasPrefix(v.Name, c.volume) })
		s.apply(fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {name: %s}, reason: FailedMount, involvedObject: {kind: Pod, namespace: %s, name: %[1]s, uid: %[3]s},
			message: 'MountVolume.SetUp failed for volume %q : %s'}`, pod.Name, s.namespace, pod.UID, pod.Spec.Volumes[at].Name, c.problem))
		s.await(stalled, "True SecretMissing: "+c.want)
		s.remove(pod)
		s.await(stalled, "False")
	}
}

func metrics(s *scenario) {
	const counted = `clientSubnets: {a: [10.1.0.0/16]}`
	s.create(outside(1), `brokerConfigGroups: {a: {}}`, counted)
	s.change(fixture.Brokers("1:a"))
	s.brokerPod("first", "a", `id: "1"`)
	s.serve("a")
	s.apply(policy("orders", powerDNS))
	s.awaitPolicy("orders", ready, "True")
	e := s.runEnvoy(fixture.New(s.t, outside(1), counted))
	s.await(aligned, "True")
	s.markEnvoyReady()
	s.await(reachable, "False")
	s.Eventually(s.scrape).Should(MatchRegexp(`zonegate_cluster_brokers_reachable\{.*\} 0`))
	operator := s.scrape()
	_, envoy := e.Get("/stats/prometheus")
	envoy += s.metricsOfFilters(counted)
	s.Expect(operator).To(ContainSubstring(`zonegate_dns_share_ratio{cluster="orders",group="a",kafka_namespace="` + s.namespace + `",location="default",policy="orders"} 1`))

	// Only the zones of a known cloud have a price.
	const zone = "eu-west-1a"
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-" + zone, Labels: map[string]string{corev1.LabelTopologyZone: zone}}}
	s.must(s.server.Create(s.t.Context(), node))
	s.remove(get[corev1.Pod](s, "first"))
	s.remove(get[corev1.Pod](s, "envoy"))
	s.brokerPod("second", zone, `id: "1"`)
	s.pod("moved", "a", zone, nil)
	s.Eventually(s.scrape).Should(MatchRegexp(`zonegate_cluster_price_per_gb\{cloud="AWS".*\} 0.02`))
	operator += s.scrape()
	s.must(s.server.Delete(s.t.Context(), node))

	for _, file := range []string{"alerts.yaml", "dashboard.json"} {
		text, err := os.ReadFile(rig.Root("charts/zonegate/files", file))
		s.must(err)
		uses := regexp.MustCompile(`\b((?:zonegate|envoy)_\w+)(\{[^}]*\})?`).FindAllStringSubmatch(string(text), -1)
		s.Expect(len(uses)).To(BeNumerically(">", 5))
		for _, use := range uses {
			labels := regexp.MustCompile(`\w+`).FindAllString(regexp.MustCompile(`!?=~?\\?"[^"]*"`).ReplaceAllString(use[2], ""), -1)
			s.Expect(slices.Collect(strings.Lines(operator+envoy))).To(ContainElement(Satisfy(func(line string) bool {
				named := strings.HasPrefix(line, use[1]+"{") || strings.HasPrefix(line, use[1]+" ")
				return named && !slices.ContainsFunc(labels, func(label string) bool {
					return label != "namespace" && !regexp.MustCompile(`[{,]`+label+`="`).MatchString(line) // Prometheus adds that one.
				})
			})), use[0])
		}
	}
}

// metricsOfFilters returns those of an Envoy that ends TLS, has seen a client of an unknown zone, and has refused one.
func (s *scenario) metricsOfFilters(subnets string) (text string) {
	broker, err := net.Listen("tcp", rig.Loopback()+":9094")
	s.must(err)
	defer broker.Close()
	w := fixture.New(s.t, subnets, fixture.Brokers("1:a"), `envoyConfig: {maxConnectionsPerClient: 1}`, fixture.Listeners(`{localFetch: true, tlsSecretName: tls}`))
	w.Brokers[0].Upstream, _, _ = net.SplitHostPort(broker.Addr().String())
	authority := rig.NewAuthority()
	e := rig.StartEnvoy(s.t, w.Fleet("a"), authority.Issue("envoy", "a.kafka.test"))
	defer e.Stop()
	dial := traffic.Dialer(func(ctx context.Context, _ string) (net.Conn, error) { return traffic.Direct(ctx, e.At(19001)) }).WithTLS(authority.Client())
	first, err := dial(s.t.Context(), "a.kafka.test:19001")
	s.must(err)
	defer first.Close()
	s.Expect(io.WriteString(first, "request")).Error().NotTo(HaveOccurred())
	s.Expect(dial(s.t.Context(), "a.kafka.test:19001")).Error().To(HaveOccurred())
	s.Eventually(func() string { _, text = e.Get("/stats/prometheus"); return text }).Should(
		And(ContainSubstring("zonegate_local_fetch_total{"), ContainSubstring("connect_ms_bucket{")))
	return text
}

// startAndStop fails unless a real Envoy takes all of a fleet's configuration.
func (s *scenario) startAndStop(w *fixture.World, fleet string) {
	for i, broker := range w.Brokers {
		broker.Upstream = fmt.Sprint("127.0.1.", i+1)
	}
	for _, fleetListener := range w.FleetListeners() {
		for i := range fleetListener.Bootstrap.Services {
			fleetListener.Bootstrap.Services[i].Host = "127.0.2.1"
		}
	}
	rig.StartEnvoy(s.t, w.Fleet(fleet), rig.NewAuthority().Issue("envoy")).Stop()
}
