package library

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/producer"
)

// startMock runs librdkafka's mock cluster, which lives as long as the kcat that hosts it.
func startMock(t *testing.T) []string {
	if _, err := exec.LookPath("kcat"); err != nil && os.Getenv("CI") == "" {
		t.Skip("kcat is not installed")
	}
	host := exec.CommandContext(t.Context(), "kcat", "-b", "mock", "-X", "test.mock.num.brokers=3", "-C", "-t", "idle")
	stderr, err := host.StderrPipe()
	must(t, err)
	must(t, host.Start())
	t.Cleanup(func() { _ = host.Wait() })
	announcement := regexp.MustCompile(`replaced with (\S+)`)
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if m := announcement.FindStringSubmatch(lines.Text()); m != nil {
			go func() { _, _ = io.Copy(io.Discard, stderr) }()
			return strings.Split(m[1], ",")
		}
	}
	t.Fatal("kcat did not start a mock cluster")
	return nil
}

func TestKcatReadsEveryCodecFromTheMock(t *testing.T) {
	servers := startMock(t)
	for _, codec := range codecs {
		t.Run(codec, func(t *testing.T) {
			want := writeVariety(t, connect(t, servers, map[string]string{"compression.type": codec, "linger.ms": "50"}), codec)
			out, err := exec.CommandContext(deadline(t), "kcat", "-b", servers[0], "-C", "-t", codec, "-e", "-J",
				"-X", "check.crcs=true", "-X", "fetch.wait.max.ms=10").Output()
			must(t, err)
			expectSame(t, want, parseKcat(t, string(out)))
		})
	}
}

func parseKcat(t *testing.T, out string) map[place]stored {
	nullable := func(s *string) []byte {
		if s == nil {
			return nil
		}
		return []byte(*s)
	}
	records := map[place]stored{}
	for line := range strings.Lines(out) {
		var r struct {
			Partition, Offset, TS int64
			Key, Payload          *string
			Headers               []*string // names and values in turn
		}
		must(t, json.Unmarshal([]byte(line), &r))
		s := stored{Key: nullable(r.Key), Value: nullable(r.Payload), Timestamp: r.TS}
		for i := 0; i+1 < len(r.Headers); i += 2 {
			s.Headers = append(s.Headers, producer.Header{Key: *r.Headers[i], Value: nullable(r.Headers[i+1])})
		}
		records[place{r.Partition, r.Offset}] = s
	}
	return records
}
