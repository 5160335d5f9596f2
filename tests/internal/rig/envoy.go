package rig

import (
	"fmt"
	"net/http"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/zonegate/zonegate/pkg/names"
	"github.com/zonegate/zonegate/pkg/plan"
	"github.com/zonegate/zonegate/pkg/render/envoy"
	"github.com/zonegate/zonegate/pkg/render/kube"
)

// Envoy is one pod of a fleet: a real Envoy on a loopback address of its own, with its real command line.
type Envoy struct {
	*Process
	envoy.Layout
	t      testing.TB
	health int32
}

// StartEnvoy waits until Envoy has taken the whole configuration. Every listener that terminates TLS gets the identity.
func StartEnvoy(t testing.TB, fleet *plan.Fleet, identity Identity, options ...func(*envoy.Layout)) *Envoy {
	t.Helper()
	e := LaunchEnvoy(t, fleet, identity, options...)
	e.await(e.Render(fleet).Version)
	return e
}

// LaunchEnvoy does not wait, and is for a configuration that Envoy is to refuse in part.
func LaunchEnvoy(t testing.TB, fleet *plan.Fleet, identity Identity, options ...func(*envoy.Layout)) *Envoy {
	t.Helper()
	ip := Loopback()
	e := &Envoy{t: t, health: *fleet.Envoy.HealthCheckPort}
	e.Layout = envoy.Layout{ConfigDir: t.TempDir(), TLSRoot: t.TempDir(), Address: ip, AdminAddress: ip}
	e.FilterDir, e.ModuleDir = e.ConfigDir, Root("pkg/filter/module/built")
	for _, option := range options {
		option(&e.Layout)
	}
	Mount(t, e.ConfigDir, e.Render(fleet).Files)
	e.MountCertificate(fleet, identity)
	e.Process = Start(t, exec.Command(Tool(t, "envoy"), kube.EnvoyArgs(fleet.Envoy, e.Layout)...))
	return e
}

// Render returns the fleet's configuration for this Envoy.
func (e *Envoy) Render(fleet *plan.Fleet) envoy.Config {
	e.t.Helper()
	config, err := envoy.Render("orders", fleet, e.Layout, envoy.Omissions{})
	if err != nil {
		e.t.Fatal(err)
	}
	return config
}

// MountCertificate writes the volumes of each listener that terminates TLS.
func (e *Envoy) MountCertificate(fleet *plan.Fleet, identity Identity) {
	contents := map[string][]byte{corev1.TLSCertKey: identity.Cert, corev1.TLSPrivateKeyKey: identity.Key, envoy.AuthorityKey: identity.Trusts}
	for _, fleetListener := range fleet.Listeners {
		for _, secret := range envoy.Secrets(fleetListener.Listener) {
			files := map[string]string{envoy.SecretFile: e.Render(fleet).Files[secret.ConfigKey()]}
			for _, key := range secret.Keys {
				files[key] = string(contents[key])
			}
			Mount(e.t, e.TLSDir(secret.Name), files)
		}
	}
}

// MountFromPod delivers files that were rendered for a pod. A pod listens on every address, and this Envoy must keep to its own.
func (e *Envoy) MountFromPod(files map[string]string) {
	replacer := strings.NewReplacer(envoy.InPod.ConfigDir, e.ConfigDir,
		strconv.Quote(envoy.InPod.Address), strconv.Quote(e.Address), `"ipv4_compat":true`, `"ipv4_compat":false`)
	moved := map[string]string{}
	for name, text := range files {
		moved[name] = replacer.Replace(text)
	}
	Mount(e.t, e.ConfigDir, moved)
}

// Update delivers a new configuration, and waits until Envoy has taken it.
func (e *Envoy) Update(fleet *plan.Fleet) {
	e.t.Helper()
	config := e.Render(fleet)
	Mount(e.t, e.ConfigDir, config.Files)
	e.await(config.Version)
}

func (e *Envoy) await(version envoy.Version) {
	e.t.Helper()
	Await(e.t, "Envoy to take its configuration", func() bool {
		stats := e.Stats()
		if log := e.Log(); strings.Contains(log, "rejected") || strings.Contains(log, "[critical]") {
			e.t.Fatal("Envoy refuses its configuration: " + log)
		}
		status, _ := e.Get(envoy.PathReady)
		return status == http.StatusOK && stats["listener_manager.lds.version_text"] == version.Listeners &&
			stats["cluster_manager.cds.version_text"] == version.Clusters &&
			stats["listener_manager.total_listeners_warming"] == "0" && stats["cluster_manager.warming_clusters"] == "0"
	})
}

// At returns the address of a port.
func (e *Envoy) At(port int32) string { return names.HostPort(e.Address, port) }

// Get asks the health port.
func (e *Envoy) Get(path string) (int, string) {
	return HTTP(http.MethodGet, "http://"+e.At(e.health)+path, "")
}

// Stats returns Envoy's counters, gauges and texts.
func (e *Envoy) Stats() map[string]string {
	_, body := e.Get(envoy.PathStats)
	stats := map[string]string{}
	for line := range strings.Lines(body) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		stats[name] = strings.Trim(value, `"`)
	}
	return stats
}

// Count adds up the stats whose names end in the text.
func (e *Envoy) Count(ending string) (total int) {
	for name, value := range e.Stats() {
		if n, err := strconv.Atoi(value); err == nil && strings.HasSuffix(name, ending) {
			total += n
		}
	}
	return total
}

// AwaitCount waits for a stat.
func (e *Envoy) AwaitCount(ending string, wanted int) {
	e.t.Helper()
	Await(e.t, fmt.Sprint(ending, " to be ", wanted), func() bool { return e.Count(ending) == wanted })
}
