//go:build e2e

package e2e

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/zonegate/zonegate/tests/internal/bed"
)

// startHAProxy programs HAProxy from the port map in status, except that it leads some ports where others should go.
func startHAProxy(misled map[string]string) (stop func()) {
	groups, backends := b.Cluster().Status.Groups, map[string]string{}
	var config strings.Builder
	config.WriteString("global\n maxconn 1000\ndefaults\n mode tcp\n timeout connect 2s\n timeout client 1m\n timeout server 1m\n")
	for _, group := range groups {
		nodePorts := map[string]int32{}
		for _, port := range group.Listeners[0].Ports {
			nodePorts[port.Name] = port.NodePort
		}
		for name, nodePort := range nodePorts {
			backend := group.Name + "-" + name
			backends[name] = backend
			fmt.Fprintf(&config, "backend %s\n option httpchk GET /ready\n", backend)
			fmt.Fprintf(&config, " server node %s:%d check port %d\n", bed.NodeIP(b.Node(group.Zones[0])), nodePort, nodePorts["readiness"])
		}
	}
	for _, group := range groups {
		for _, port := range group.Listeners[0].Ports {
			if own := group.Name + "-" + port.Name; port.Name != "readiness" {
				fmt.Fprintf(&config, "frontend %s-in\n bind %s:%d\n default_backend %s\n",
					own, group.Listeners[0].Addresses[0], port.Port, cmp.Or(backends[misled[port.Name]], own))
			}
		}
	}
	file := filepath.Join(GinkgoT().TempDir(), "haproxy.cfg")
	Expect(os.WriteFile(file, []byte(config.String()), 0o600)).To(Succeed())
	cmd := exec.Command("haproxy", "-db", "-f", file)
	cmd.Stdout, cmd.Stderr = GinkgoWriter, GinkgoWriter
	Expect(cmd.Start()).To(Succeed())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	DeferCleanup(stop)
	return stop
}
