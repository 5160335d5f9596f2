package delivery

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/zonegate/zonegate/internal/envoy"
	"github.com/zonegate/zonegate/internal/manifests"
	"github.com/zonegate/zonegate/internal/names"
)

// statsClient uses no proxy, follows no redirect and keeps no connection.
var statsClient = &http.Client{
	Timeout:       2 * time.Second,
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// look asks an Envoy for its versions. Envoy reports a version only once it has taken all of it.
func look(ctx context.Context, target Target) State {
	stats := readStats(ctx, target)
	if stats == nil {
		return Unreachable
	}
	state := Loaded
	for prefix, wanted := range map[string]string{
		"listener_manager.lds.": target.Version.Listeners,
		"cluster_manager.cds.":  target.Version.Clusters,
	} {
		if rejected := stats[prefix+"update_rejected"]; stats[prefix+"version_text"] == wanted {
			continue
		} else if rejected != "" && rejected != "0" {
			return Rejected
		}
		state = Pending
	}
	return state
}

func readStats(ctx context.Context, target Target) map[string]string {
	var address string
	for _, container := range target.Pod.Spec.Containers {
		for _, port := range container.Ports {
			if port.Name == manifests.HealthPortName {
				address = names.HostPort(target.Pod.Status.PodIP, port.ContainerPort)
			}
		}
	}
	if address == "" || target.Pod.Status.PodIP == "" {
		return nil
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+envoy.PathStats+"?filter=(lds|cds)", nil)
	if err != nil {
		return nil
	}
	response, err := statsClient.Do(request)
	if err != nil {
		return nil
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil
	}
	stats := map[string]string{}
	for lines := bufio.NewScanner(io.LimitReader(response.Body, 1<<16)); lines.Scan(); {
		name, value, _ := strings.Cut(lines.Text(), ": ")
		stats[name] = strings.Trim(value, `"`)
	}
	return stats
}
