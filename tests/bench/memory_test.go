//go:build bench

package bench

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/zonegate/zonegate/tests/internal/rig"
	"github.com/zonegate/zonegate/tests/internal/traffic"
)

// queued returns the MiB in the kernel's queues of a process's TCP sockets.
func queued(pid int) (total float64) {
	own := map[string]bool{}
	for _, fd := range must(filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))) {
		target, _ := os.Readlink(fd)
		own[target] = true
	}
	for line := range strings.Lines(string(must(os.ReadFile("/proc/net/tcp")))) {
		if fields := strings.Fields(line); own["socket:["+fields[9]+"]"] {
			for queue := range strings.SplitSeq(fields[4], ":") {
				total += float64(must(strconv.ParseInt(queue, 16, 64))) / mebibyte
			}
		}
	}
	return total
}

// stall has 200 consumers fetch at full speed, so that the kernel sizes their buffers, and then stop reading. It
// returns the proxy's resident memory and queues, in MiB, once they have stopped growing.
func stall(t *testing.T, p path, topic string) float64 {
	request, partition := kmsg.NewPtrFetchRequest(), kmsg.NewFetchRequestTopicPartition()
	request.Version, request.MaxBytes, partition.PartitionMaxBytes = 11, 32*mebibyte, 32*mebibyte
	request.Topics = []kmsg.FetchRequestTopic{{Topic: topic, Partitions: []kmsg.FetchRequestTopicPartition{partition}}}
	held := must(traffic.Dialer(traffic.Direct).Hold(200, p.port))
	defer held.Close()
	for _, conn := range held {
		check(conn.SetDeadline(time.Time{}))
		must(conn.Write(kmsg.NewRequestFormatter().AppendRequest(nil, request, 1)))
		must(io.CopyN(io.Discard, conn, 4*mebibyte))
	}
	var total float64
	for before := -2.0; math.Abs(total-before) > 1; time.Sleep(time.Second) {
		before, total = total, memory(p.pid, "VmRSS")+queued(p.pid)
	}
	t.Logf("%s with 200 stalled consumers: %.0f MiB resident, %.0f MiB in sockets", p.name, memory(p.pid, "VmRSS"), queued(p.pid))
	return total
}

func TestMemory(t *testing.T) {
	broker := startBroker(t)
	withTopic(t, broker, func(topic string) {
		produce(direct(broker).client(false), topic, 64*mebibyte, 100<<10)
		var ratios samples
		for range 3 {
			ratios = append(ratios, stall(t, zonegate(t, rig.Loopback(), broker, variant{}), topic)/stall(t, plainEnvoy(t, rig.Loopback(), broker), topic))
		}
		t.Logf("memory of Zonegate / plain Envoy: %s", ratios)
	})
	p := zonegate(t, rig.Loopback(), broker, variant{})
	held := must(traffic.Dialer(traffic.Direct).Hold(8000, p.port))
	defer held.Close()
	t.Logf("Zonegate with 8,000 idle connections: %.0f MiB resident", memory(p.pid, "VmRSS"))
}
