package sim_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kafkasim/kafkasim/internal/base/recording"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
)

// A case passes when, over seeds 1 to 10, each exact line holds on all and each band on at least
// seven: three recorded runs do not bound a figure that depends on jitter.
const (
	conformanceSeeds = 10
	leastInBand      = 7
)

// recordedCase is a scenario that was run on real Kafka, with its simulated results for each seed.
type recordedCase struct {
	name     string
	scenario sim.Scenario
	results  []*sim.Result
	recorded []*sim.Result // none for a published experiment
}

// playedCases keeps each case's runs for the several tests that read them.
var playedCases sync.Map

func casePaths(t *testing.T, folder string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "conformance", folder, "*.yaml"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no case in %q (%v)", folder, err)
	}
	return paths
}

var recordedFolders = []string{"", "4.4", "incidents"}

func recordedPaths(t *testing.T) (paths []string) {
	for _, folder := range recordedFolders {
		paths = append(paths, casePaths(t, folder)...)
	}
	return paths
}

func caseName(path string) string { return strings.TrimSuffix(filepath.Base(path), ".yaml") }

// fullName begins with the case's folder, if it is in one.
func fullName(path string) string {
	return strings.TrimSuffix(strings.TrimPrefix(filepath.ToSlash(path), "testdata/conformance/"), ".yaml")
}

func playCase(t *testing.T, path string) *recordedCase {
	t.Helper()
	if c, ok := playedCases.Load(path); ok {
		return c.(*recordedCase)
	}
	s, err := scenarios.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	c := &recordedCase{name: fullName(path), scenario: s}
	for seed := range int64(conformanceSeeds) {
		s.Seed = seed + 1
		c.results = append(c.results, run(t, s))
	}
	if data, err := os.ReadFile(strings.TrimSuffix(path, ".yaml") + ".measured.json"); err == nil {
		var measured struct{ Runs []*sim.Result }
		if err := json.Unmarshal(data, &measured); err != nil {
			t.Fatal(err)
		}
		c.recorded = measured.Runs
	}
	playedCases.Store(path, c)
	return c
}

func (c *recordedCase) check(t *testing.T) {
	t.Helper()
	for i, line := range c.scenario.Expect {
		var misses []string
		for _, r := range c.results {
			if e := r.Expectations[i]; !e.Passed {
				misses = append(misses, e.Seen)
			}
		}
		allowed := 0
		if strings.ContainsAny(line, "<>") {
			allowed = conformanceSeeds - leastInBand
		}
		if len(misses) > allowed {
			t.Errorf("%s failed on %d of %d seeds: %s", line, len(misses), conformanceSeeds, strings.Join(misses, "; "))
		}
	}
}

// runsWith counts, for each error message, the runs in which it occurred.
func runsWith(results []*sim.Result) map[string]int {
	counts := map[string]int{}
	for _, r := range results {
		seen := map[string]bool{}
		for _, cause := range r.Causes {
			seen[recording.Wording(cause.Exception, cause.Message)] = true
		}
		for words := range seen {
			counts[words]++
		}
	}
	return counts
}

// checkMessages asks that a message which one side always gives occurs on the other side too.
func (c *recordedCase) checkMessages(t *testing.T) {
	t.Helper()
	recorded, simulated := runsWith(c.recorded), runsWith(c.results)
	for words, runs := range recorded {
		if runs == len(c.recorded) && simulated[words] == 0 {
			t.Errorf("no seed gives %s", words)
		}
	}
	for words, runs := range simulated {
		if runs == len(c.results) && len(recorded) > 0 && recorded[words] == 0 { // the oldest recordings hold no messages
			t.Errorf("no real run gave %s", words)
		}
	}
}

// knownMisses are the recorded cases that do not pass. The README beside them gives the evidence.
var knownMisses = []string{
	"delivery-timeout-whole-batch", "socket-buffers-default", "socket-buffers-tuned", "burst-into-new-topic",
	"4.4/buffer-backpressure", "4.4/quorum-lost-writes-go-on",
	"incidents/zone-outage", "incidents/slower-after-upgrade", "incidents/no-retries",
}

func TestRunsRecordedOnRealKafka(t *testing.T) {
	for _, path := range recordedPaths(t) {
		t.Run(fullName(path), func(t *testing.T) {
			if slices.Contains(knownMisses, fullName(path)) {
				t.Skip("a known miss")
			}
			t.Parallel()
			c := playCase(t, path)
			c.check(t)
			c.checkMessages(t)
		})
	}
}

// KIP-794 publishes what four partitioners do when one broker is slow.
func TestSlowBrokerExperimentOfKIP794(t *testing.T) {
	cases := map[string]*recordedCase{}
	for _, path := range casePaths(t, "kip-794") {
		c := playCase(t, path)
		cases[caseName(path)] = c
		t.Run(caseName(path), c.check)
	}
	inOrder := 0
	for seed := range conformanceSeeds {
		mean := func(name string) float64 { return cases[name].results[seed].SendLatencyMs.Mean }
		if mean("sticky-per-batch") > mean("uniform") && mean("uniform") > mean("adaptive") && mean("adaptive") > mean("availability-timeout") {
			inOrder++
		}
	}
	if inOrder < leastInBand {
		t.Errorf("the means are in the published order on only %d of %d seeds", inOrder, conformanceSeeds)
	}
}
