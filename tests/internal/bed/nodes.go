package bed

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/zonegate/zonegate/api/v1alpha1"
)

// Node returns the worker of a zone.
func (b *Bed) Node(zone string) *corev1.Node {
	var nodes corev1.NodeList
	Expect(b.List(context.Background(), &nodes, client.MatchingLabels{corev1.LabelTopologyZone: zone})).To(Succeed())
	Expect(nodes.Items).To(HaveLen(1))
	return &nodes.Items[0]
}

// NodeIP returns the address of a node's node ports.
func NodeIP(node *corev1.Node) string {
	for _, address := range node.Status.Addresses {
		if address.Type == corev1.NodeInternalIP {
			return address.Address
		}
	}
	return ""
}

// Engine runs a command of the container engine that runs the nodes.
func Engine(args ...string) string {
	return Run("", append([]string{os.Getenv("ZONEGATE_ENGINE")}, args...)...)
}

// OnNode runs a shell command in a node.
func OnNode(node *corev1.Node, script string) string {
	return Engine("exec", node.Name, "bash", "-ec", script)
}

// Ask gets a path from an Envoy pod's health port.
func (b *Bed) Ask(pod corev1.Pod, path string) string {
	return b.Kubectl("get", "--raw", "/api/v1/namespaces/"+pod.Namespace+"/pods/"+pod.Name+":8080/proxy"+path)
}

// Bytes is the traffic on the external port of one zone's brokers.
type Bytes struct{ Local, Crossing int64 }

// CountBytes counts, with each node's packet filter, what its brokers exchange with Envoy while work runs. A packet
// that passes the node's interface has crossed a zone. Packets of 64 bytes or less are left out: they carry no Kafka
// data, and Envoy's health checks of other zones' brokers consist of nothing else.
func (b *Bed) CountBytes(work func()) map[string]Bytes {
	const rule = "iptables -t mangle -A zones -p tcp -m length --length 65: "
	// Until a fleet has seen a new broker pass its check, it rightly sends bootstrap connections to another zone.
	for _, pod := range b.Pods(client.MatchingLabels{v1alpha1.LabelComponent: v1alpha1.ComponentEnvoy}) {
		Eventually(func() []string {
			return slices.Compact(regexp.MustCompile(`\d+`).FindAllString(b.Ask(pod, "/stats?filter=bootstrap_external.membership"), -1))
		}).Should(HaveLen(1), "all of the brokers must be healthy")
	}
	for _, zone := range Zones {
		OnNode(b.Node(zone), "iptables -t mangle -N zones && iptables -t mangle -A FORWARD -j zones; iptables -t mangle -F zones\n"+
			rule+"--dport 9094 ! -i eth0 ! -o eth0\n"+rule+"--sport 9094 ! -i eth0 ! -o eth0\n"+
			rule+"--dport 9094 -i eth0\n"+rule+"--sport 9094 -o eth0")
	}
	work()
	counted := map[string]Bytes{}
	for _, zone := range Zones {
		var rules []int64
		for _, line := range strings.Split(strings.TrimSpace(OnNode(b.Node(zone), "iptables -t mangle -nvxL zones")), "\n")[2:] {
			bytes, err := strconv.ParseInt(strings.Fields(line)[1], 10, 64)
			Expect(err).NotTo(HaveOccurred())
			rules = append(rules, bytes)
		}
		Expect(rules).To(HaveLen(4))
		counted[zone] = Bytes{rules[0] + rules[1], rules[2] + rules[3]}
	}
	return counted
}

func (b Bytes) String() string {
	return fmt.Sprintf("%.1f MB within the zone, %d bytes across zones", float64(b.Local)/1e6, b.Crossing)
}
