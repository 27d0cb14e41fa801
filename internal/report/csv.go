package report

import (
	"io"
	"strconv"

	"github.com/kafkasim/kafkasim/sim"
)

// Figure is a number in a result, under the name that expectations use for it.
type Figure struct {
	Name string
	Of   func(*sim.Result) float64
}

// Figures lists the numbers that every result has.
var Figures = []Figure{
	{"duration_ms", func(r *sim.Result) float64 { return r.DurationMs }},
	{"sent", func(r *sim.Result) float64 { return float64(r.Sent) }},
	{"acked", func(r *sim.Result) float64 { return float64(r.Acked) }},
	{"failed", func(r *sim.Result) float64 { return float64(r.Failed) }},
	{"unanswered", func(r *sim.Result) float64 { return float64(r.Unanswered) }},
	{"lost", func(r *sim.Result) float64 { return float64(r.Lost) }},
	{"duplicated", func(r *sim.Result) float64 { return float64(r.Duplicated) }},
	{"reordered", func(r *sim.Result) float64 { return float64(r.Reordered) }},
	{"failed_but_written", func(r *sim.Result) float64 { return float64(r.FailedButWritten) }},
	{"visible", func(r *sim.Result) float64 { return float64(r.Visible) }},
	{"latency_ms.min", func(r *sim.Result) float64 { return r.LatencyMs.Min }},
	{"latency_ms.mean", func(r *sim.Result) float64 { return r.LatencyMs.Mean }},
	{"latency_ms.p50", func(r *sim.Result) float64 { return r.LatencyMs.P50 }},
	{"latency_ms.p99", func(r *sim.Result) float64 { return r.LatencyMs.P99 }},
	{"latency_ms.p999", func(r *sim.Result) float64 { return r.LatencyMs.P999 }},
	{"latency_ms.max", func(r *sim.Result) float64 { return r.LatencyMs.Max }},
	{"max_block_ms", func(r *sim.Result) float64 { return r.MaxBlockMs }},
	{"batches", func(r *sim.Result) float64 { return float64(r.Batches) }},
	{"records_per_batch", func(r *sim.Result) float64 { return r.RecordsPerBatch }},
	{"batch_bytes", func(r *sim.Result) float64 { return r.BatchBytes }},
	{"retried", func(r *sim.Result) float64 { return float64(r.Retried) }},
	{"max_in_flight", func(r *sim.Result) float64 { return float64(r.MaxInFlight) }},
}

// CSV writes a row for each run.
func CSV(w io.Writer, runs []*Run) error {
	table := Table{Header: []string{"scenario", "seed", "digest", "passed"}}
	for _, figure := range Figures {
		table.Header = append(table.Header, figure.Name)
	}
	for _, run := range runs {
		r := run.Result
		row := Cells(r.Scenario, strconv.FormatInt(r.Seed, 10), r.Digest, strconv.FormatBool(r.Passed))
		for _, figure := range Figures {
			row = append(row, Cell{Text: strconv.FormatFloat(figure.Of(r), 'f', -1, 64)})
		}
		table.Rows = append(table.Rows, row)
	}
	return table.CSV(w)
}
