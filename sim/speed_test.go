package sim_test

import (
	"fmt"
	"testing"

	"github.com/kafkasim/kafkasim/sim"
)

// loads are steps that send %d records to 12 partitions with three replicas.
var loads = []struct{ name, config, step string }{
	{"flat out", "linger.ms: 5", "{do: send, topic: t, count: %d}"},
	{"keyed", "linger.ms: 5", "{do: send, topic: t, count: %d, keys: {uniform: 100000}}"},
	{"paced", "", "{do: send, topic: t, count: %d, rate: 1000}"},
	{"a step for each", "linger.ms: 5", "{do: repeat, times: %d, steps: [{do: send, topic: t, count: 1}]}"},
}

func load(t testing.TB, config, step string, records int) sim.Scenario {
	return parse(t, fmt.Sprintf(`
topics: [{name: t, partitions: 12}]
producers: [{config: {%s}, steps: [%s]}]`, config, fmt.Sprintf(step, records)))
}

// Once a run's buffers have grown, more records allocate nothing but room in the ledgers.
func TestRecordsDoNotAllocate(t *testing.T) {
	const records = 30_000
	for _, l := range loads {
		allocations := func(n int) float64 {
			s := load(t, l.config, l.step, n)
			return testing.AllocsPerRun(1, func() { run(t, s) })
		}
		if each := (allocations(2*records) - allocations(records)) / records; each > 0.02 {
			t.Errorf("%s: %.3f allocations for each record", l.name, each)
		}
	}
}

func BenchmarkRecord(b *testing.B) {
	for _, l := range loads {
		b.Run(l.name, func(b *testing.B) {
			s := load(b, l.config, l.step, b.N)
			b.ReportAllocs()
			b.ResetTimer()
			run(b, s)
		})
	}
}

func BenchmarkSmallRun(b *testing.B) {
	s := load(b, "", loads[0].step, 1)
	b.ReportAllocs()
	for b.Loop() {
		run(b, s)
	}
}
