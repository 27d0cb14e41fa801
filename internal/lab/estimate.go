package lab

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kafkasim/kafkasim/sim"
)

// Throughput names the measure of acknowledged records a second.
const Throughput = "acked_per_s"

// LatencyPrefix begins the names of the measures of latency, such as "latency_ms.p99".
const LatencyPrefix = "latency_ms."

// AckedPerSecond is a run's throughput.
func AckedPerSecond(r *sim.Result) float64 {
	if r.DurationMs == 0 {
		return 0
	}
	return float64(r.Acked) / r.DurationMs * 1000
}

// measures begins with the throughput, which is zero in a run that has no latency.
var measures = []struct {
	name string
	of   func(*sim.Result) float64
}{
	{Throughput, AckedPerSecond},
}

// Measures names the figures that a sweep keeps of each run.
func Measures() []string {
	names := make([]string, len(measures))
	for i, m := range measures {
		names[i] = m.name
	}
	return names
}

// Estimate is a mean over seeds.
type Estimate struct {
	Mean float64 `json:"mean"`
	// Margin is half the width of the mean's 95% confidence interval, by Student's t. One run gives none.
	Margin *float64 `json:"ci95"`
}

func estimates(samples []Sample) map[string]Estimate {
	all := map[string]Estimate{}
	for i, m := range measures {
		var values []float64
		for _, s := range samples {
			if s.Values[0] > 0 || !strings.HasPrefix(m.name, LatencyPrefix) {
				values = append(values, s.Values[i])
			}
		}
		if len(values) > 0 {
			all[m.name] = estimate(values)
		}
	}
	return all
}

func estimate(values []float64) Estimate {
	n := float64(len(values))
	if n == 1 {
		return Estimate{Mean: values[0]}
	}
	// Sums of equal values are not always exact, which would show as a spread.
	if slices.Min(values) == slices.Max(values) {
		return Estimate{values[0], new(0.0)}
	}
	mean, deviation := stat.MeanStdDev(values, nil)
	t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
	return Estimate{mean, new(t * stat.StdErr(deviation, n))}
}

// markUnbeaten finds the Pareto front: going up in latency, each row on it has more throughput than
// all before.
func markUnbeaten(rows []Row, latency string) {
	type place struct {
		row                 *Row
		latency, throughput float64
	}
	var places []place
	for i, row := range rows {
		if e, ok := row.Measures[latency]; ok {
			places = append(places, place{&rows[i], e.Mean, row.Measures[Throughput].Mean})
		}
	}
	slices.SortFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(a.latency, b.latency), cmp.Compare(b.throughput, a.throughput))
	})
	best := place{throughput: math.Inf(-1)}
	for _, p := range places {
		if p.throughput > best.throughput || p.throughput == best.throughput && p.latency == best.latency {
			best, p.row.Unbeaten = p, true
		}
	}
}
