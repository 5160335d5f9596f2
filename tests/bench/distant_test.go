//go:build bench && linux

package bench

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/zonegate/zonegate/tests/internal/rig"
)

// delayLine makes a network on which 10.99.1.N is 10.99.0.N, 25 ms away. It turns each packet round by swapping the
// third bytes of its two addresses, which leaves the checksums as they are.
func delayLine(t *testing.T) {
	fd := must(unix.Open("/dev/net/tun", unix.O_RDWR, 0))
	request := must(unix.NewIfreq("far"))
	request.SetUint16(unix.IFF_TUN | unix.IFF_NO_PI)
	check(unix.IoctlIfreq(fd, unix.TUNSETIFF, request))
	rig.Output(t, exec.Command("sh", "-ec", "ip link set lo up; ip link set far up mtu 32000 txqueuelen 10000; "+
		"ip address add 10.99.0.1/32 dev far; ip address add 10.99.0.2/32 dev far; ip route add 10.99.1.0/24 dev far"))
	type packet struct {
		data []byte
		due  time.Time
	}
	line := make(chan packet, 100_000)
	go func() {
		for buffer := make([]byte, 1<<16); ; {
			if n, err := unix.Read(fd, buffer); err == nil && buffer[0]>>4 == 4 {
				buffer[14], buffer[18] = buffer[18], buffer[14]
				line <- packet{append([]byte(nil), buffer[:n]...), time.Now().Add(25 * time.Millisecond)}
			}
		}
	}()
	go func() {
		for p := range line {
			time.Sleep(time.Until(p.due))
			_, _ = unix.Write(fd, p.data) // TCP sends again what is lost.
		}
	}()
}

// TestDistantClient runs itself again in a network namespace of its own.
func TestDistantClient(t *testing.T) {
	if os.Getenv("ZONEGATE_BENCH_INSIDE") == "" {
		cmd := exec.Command("unshare", "--map-root-user", "--net", os.Args[0], "-test.run", t.Name(), "-test.v")
		cmd.Env = append(os.Environ(), "ZONEGATE_BENCH_INSIDE=1")
		t.Log(rig.Output(t, cmd))
		return
	}
	delayLine(t)
	broker := startBroker(t)
	paths := []path{zonegate(t, "10.99.0.1", broker, variant{}), plainEnvoy(t, "10.99.0.2", broker)}
	const bytes, size = 64 * mebibyte, 100 << 10
	var in, out [2]samples
	for range 5 {
		for _, i := range rand.Perm(2) {
			withTopic(t, broker, func(topic string) {
				via := path{port: strings.Replace(paths[i].port, "10.99.0.", "10.99.1.", 1)}.client(false)
				in[i] = append(in[i], bytes/mebibyte/produce(via, topic, bytes, size).Seconds())
				out[i] = append(out[i], bytes/mebibyte/consume(via, topic, bytes, size).Seconds())
			})
		}
	}
	t.Logf("at 50 ms, Zonegate / plain Envoy: produce %s, consume %s; Zonegate MiB/s: %s, %s", in[0].over(in[1]), out[0].over(out[1]), in[0], out[0])
}
