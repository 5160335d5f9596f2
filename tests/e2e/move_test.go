//go:build e2e

package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/sasl/scram"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/zonegate/zonegate/api/v1alpha1"
	"github.com/zonegate/zonegate/tests/internal/bed"
	"github.com/zonegate/zonegate/tests/internal/rig"
	"github.com/zonegate/zonegate/tests/internal/traffic"
)

var _ = Describe("A move from Strimzi's load balancers", Ordered, func() {
	onBed("move", "replicas=1,envoyDefaults.replicas=1,envoyDefaults.drainTimeout=2s,envoyDefaults.resourceRequirements.requests.cpu=10m")
	hosts := []string{"b0.kafka.test", "b1.kafka.test", "b2.kafka.test", "bootstrap.kafka.test"}
	var (
		resolver   bed.Resolver
		via        traffic.Client
		stream     *traffic.Stream
		java       *traffic.JavaStream
		checkFlags []string
		waysBack   []string
		unresolved atomic.Int32
	)

	// moved returns the names that lead to Zonegate's load balancers.
	moved := func() (names []string) {
		ours := strings.Fields(b.Kubectl("get", "services", "-l", v1alpha1.LabelCluster, "-o", "jsonpath={..ingress[*].ip}"))
		for _, host := range hosts {
			if _, ip, _ := resolver.Lookup(host); slices.Contains(ours, ip) {
				names = append(names, host)
			}
		}
		return names
	}
	// expectServed also starts a new client, and waits for those that have run since the start.
	expectServed := func(throughZonegate ...string) {
		GinkgoHelper()
		Eventually(moved).Should(ConsistOf(throughZonegate))
		Expect(via.RoundTrip(topic, 60, 100)).To(Succeed())
		now := time.Now()
		for partition := range int32(6) {
			Eventually(stream.LastAck).WithArguments(partition).Should(BeTemporally(">", now))
			Eventually(java.LastAck).WithArguments(partition).Should(BeTemporally(">", now))
		}
		Expect(unresolved.Load()).To(BeZero(), "a name has stopped resolving")
	}
	takeStep := func(reason string) {
		GinkgoHelper()
		b.Await(v1alpha1.ConditionMovedIn, "False "+reason)
		var advice strings.Builder
		cmd := exec.Command("zonegate", "patch", bed.Name, "-n", b.Namespace, "--next-step", "--rack-awareness=false")
		cmd.Stderr = &advice
		patch, err := cmd.Output()
		Expect(err).NotTo(HaveOccurred(), advice.String())
		GinkgoWriter.Print(advice.String())
		waysBack = append(waysBack, regexp.MustCompile(`Go back with: (.*)`).FindStringSubmatch(advice.String())[1])
		b.Kubectl("patch", strimziResource, "--type=merge", "-p", string(patch))
		awaitStrimzi()
	}
	expectCheckToPass := func() {
		GinkgoHelper()
		command := append([]string{"zonegate", "check", bed.Name, "-n", b.Namespace}, checkFlags...)
		for _, host := range hosts { // The system's resolver does not ask this DNS server.
			_, ip, err := resolver.Lookup(host)
			command = append(command, "--resolve", host+"="+must(ip, err))
		}
		Eventually(func(g Gomega) {
			out, err := bed.Try("", command...)
			g.Expect(err).NotTo(HaveOccurred(), out)
		}).Should(Succeed())
	}

	BeforeAll(func() {
		t := GinkgoTB()
		b.CutDeletedLoadBalancers()
		authority, roots := startStrimzi(), x509.NewCertPool()
		resolver = b.StartExternalDNS(t)
		roots.AppendCertsFromPEM(authority)
		file := rig.File(t, "ca.crt", authority)
		checkFlags = []string{"--tls-ca", file, "--sasl-mechanism", "SCRAM-SHA-512", "--sasl-username", "app", "--sasl-password-file", rig.File(t, "password", "secret")}
		via = traffic.Client{
			Bootstrap: []string{"bootstrap.kafka.test:9094"}, Dial: traffic.Dialer(resolver.Dial).WithTLS(&tls.Config{RootCAs: roots}),
			Options: []kgo.Opt{kgo.SASL(scram.Auth{User: "app", Pass: "secret"}.AsSha512Mechanism())},
			JavaSettings: fmt.Sprintf("security.protocol=SASL_SSL\nssl.truststore.type=PEM\nssl.truststore.location=%s\nsasl.mechanism=SCRAM-SHA-512\n"+
				"sasl.jaas.config=org.apache.kafka.common.security.scram.ScramLoginModule required username=app password=secret;\n", file),
		}
		for _, host := range hosts {
			Eventually(func() error { _, _, err := resolver.Lookup(host); return err }).Should(Succeed())
		}
		Expect(via.CreateTopic(topic, 3)).To(Succeed())
		Expect(via.CreateTopic("java", 3)).To(Succeed())

		watching, stop := context.WithCancel(ctx)
		DeferCleanup(stop)
		go wait.UntilWithContext(watching, func(context.Context) {
			for _, host := range hosts {
				if _, _, err := resolver.Lookup(host); err != nil && !strings.Contains(err.Error(), "timeout") {
					unresolved.Add(1)
				}
			}
		}, 50*time.Millisecond)
		dir := t.TempDir()
		DeferCleanup(resolver.MirrorTo(dir+"/hosts", hosts...))
		// The JVM caches for 2 s in place of 30, so that the steps need not wait for it.
		java = must(via.JavaStream("java", dir, "java", "-XX:TieredStopAtLevel=1", "-Djdk.net.hosts.file="+dir+"/hosts", "-Dsun.net.inetaddr.ttl=2",
			"-cp", rig.Cached(t, "kafka-libs")+"/*"))
		DeferCleanup(java.Abandon)
		stream = must(via.Stream(topic))
		DeferCleanup(stream.Abandon)
	})

	It("serves both paths, and names what Strimzi still claims", func() {
		b.Apply(zonegate("init", "--domain", "kafka.test"))
		b.AwaitReady()
		b.Await(v1alpha1.ConditionMovedIn, "False HandOverOneName")
		Expect(b.Condition(v1alpha1.ConditionBrokersReachable)).To(HavePrefix("True"))
		Expect(b.Cluster().Status.ClaimedNames).To(Equal(hosts))
		b.Await(v1alpha1.ConditionAdvertised, "False SourceIngressRemains")
		Eventually(zonegate).WithArguments("status").Should(And(ContainSubstring("NamesClaimed"), ContainSubstring("still claims b2.kafka.test")))
		refusal, _ := bed.Try("", "zonegate", "patch", bed.Name, "-n", b.Namespace)
		Expect(refusal).To(ContainSubstring("would delete it while clients use it"))
		expectServed()
	})

	It("moves one broker's name, and then the others", func() {
		takeStep(v1alpha1.ReasonHandOverOneName)
		expectServed(hosts[0])
		takeStep(v1alpha1.ReasonHandOverNames)
		expectServed(hosts...)
		expectCheckToPass()
	})

	It("removes the old load balancers last", func() {
		takeStep(v1alpha1.ReasonRemoveOldIngress)
		b.Await(v1alpha1.ConditionAdvertised, "True")
		Expect(b.Kubectl("get", "services", "-l", "!"+v1alpha1.LabelCluster)).NotTo(ContainSubstring("LoadBalancer"))
		expectServed(hosts...)
		expectCheckToPass()
	})

	It("goes back, and has lost no record", func() {
		for _, command := range slices.Backward(waysBack) {
			bed.Run("", "bash", "-ec", command)
			awaitStrimzi()
			expectServed(hosts...)
		}
		b.Kubectl("delete", "dnspolicy", bed.Name)
		expectServed()
		b.Kubectl("delete", "zgk", bed.Name, "--cascade=foreground")
		expectServed()
		records, failures, err := java.Verify()
		Expect(failures, err).To(BeEmpty())
		summary := must(stream.Verify())
		report("Java: %d records; franz-go: %d, of which the slowest took %s; none lost", records, summary.Records, summary.Slowest)
	})
})
