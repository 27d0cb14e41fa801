package sim

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// Result is the report. Before the run has ended it is provisional, and has not passed.
func (w *World) Result() *Result {
	f := w.auditor.report()
	fromDue, fromSend, visible := &f.FromDue, &f.FromSend, &f.VisibleAfter
	r := &Result{
		Scenario:    w.scenario.Name,
		Seed:        w.scenario.Seed,
		Digest:      fmt.Sprintf("%016x", f.Digest),
		Partitions:  make(map[string]PartitionResult, len(f.Logs)),
		Producers:   make(map[string]ProducerResult, len(w.apps)),
		HitLimit:    w.ending.reason == event.LimitReached,
		Waiting:     w.ending.waiting,
		Skipped:     slices.Clone(w.timeline.skipped),
		Unknown:     f.Unknown,
		ProducerIDs: f.ProducerIDs,
		Causes:      []Cause{},
	}
	for _, c := range w.book.Causes() {
		r.Causes = append(r.Causes, Cause{c.Name, c.Message, timing.InMillis(c.First), c.Records, c.Calls})
	}
	acked := w.book.AckedByPartition()
	for i, log := range f.Logs {
		p := PartitionResult{InLog: f.InLog[i], Leader: w.cluster.Leader(log.Topic, log.Partition)}
		if counts := acked[log.Topic]; int(log.Partition) < len(counts) {
			p.Acked = counts[log.Partition]
		}
		r.Partitions[event.PartitionName(log.Topic, log.Partition)] = p
	}

	whole := newTally()
	for i, a := range w.apps {
		own := newTally()
		own.add(a, f)
		whole.add(a, f)
		r.Producers[a.spec.Name] = ProducerResult{Totals: own.finish(fromDue.Apps[i], fromSend.Apps[i], visible.Apps[i], f.Unknown), Metrics: a.metrics()}
		r.DurationMs = max(r.DurationMs, timing.InMillis(a.lastMoment()))
	}
	r.Totals = whole.finish(fromDue.All, fromSend.All, visible.All, f.Unknown)
	r.Visible += f.Foreign
	r.CrossZoneBytes, r.Notes = w.crossZoneBytes(), w.notes()
	r.Violations = w.violations(f)
	if w.options.Remote != nil {
		w.describeRemote(r)
	}

	r.Expectations = make([]Expectation, len(w.expect))
	r.Passed = w.Done() && !r.HitLimit
	for i, e := range w.expect {
		r.Expectations[i] = e.judge(r)
		r.Passed = r.Passed && (r.Expectations[i].Passed || r.Expectations[i].Unknown)
	}
	return r
}

// lastMoment is when the producer closed or died, or else now.
func (a *application) lastMoment() time.Duration {
	if a.closed || a.state == simdata.AppDead {
		return a.endedAt
	}
	return a.world.Now()
}

// metrics are the producer's own, without those for each topic and node. As on a real client, those
// that are averaged over a window cover only the end of a long run.
func (a *application) metrics() map[string]float64 {
	if a.producer == nil {
		return map[string]float64{}
	}
	all := a.producer.Metrics(a.lastMoment())
	metrics := make(map[string]float64, len(all))
	for _, m := range all {
		if m.Topic == "" && m.Node == "" && m.Text == "" && !math.IsNaN(m.Value) && !math.IsInf(m.Value, 0) {
			metrics[m.Name] = m.Value
		}
	}
	return metrics
}

// tally adds up the figures of applications.
type tally struct {
	Totals
	batchRecords, batchBytes int64
}

func newTally() *tally {
	return &tally{Totals: Totals{Errors: map[string]int64{}, CallErrors: map[string]int64{}, Requests: map[string]int64{}}}
}

func (t *tally) add(a *application, f *audit.Findings) {
	told, found := a.world.book.Counts(a.index), &f.Apps[a.index]
	var unsent int64
	for _, s := range a.shortfalls() {
		unsent += s.Records
	}
	t.Offered += told.Sent - told.Resent + unsent
	t.Unsent += unsent
	t.Sent += told.Sent
	t.AnsweredTwice += told.AnsweredTwice
	t.Resent += told.Resent
	t.Acked += told.Acked
	t.Failed += told.Failed
	addCounts(t.Errors, told.Errors)
	addCounts(t.CallErrors, told.CallErrors)
	if first := timing.InMillis(told.FirstError); told.Failed > 0 && (t.FirstErrorMs == nil || first < *t.FirstErrorMs) {
		t.FirstErrorMs = &first
	}
	t.MaxBlockMs = max(t.MaxBlockMs, timing.InMillis(a.maxBlock))

	t.Unanswered += found.Unanswered
	t.Lost += found.Lost
	t.Duplicated += found.Duplicated
	t.Reordered += found.Reordered
	t.FailedButWritten += found.FailedButWritten
	t.Visible += found.Visible
	t.TornTransactions += found.TornTransactions

	var stats producerview.Stats
	if a.producer != nil {
		stats = a.producer.Stats()
	}
	addCounts(t.Requests, stats.Requests)
	t.WireBytes += stats.Bytes
	t.Batches += stats.Batches
	t.batchRecords += stats.BatchRecords
	t.batchBytes += stats.BatchBytes
	t.Retried += stats.Retried
	t.MaxInFlight = max(t.MaxInFlight, stats.MaxInFlight)
}

func addCounts(sum, counts map[string]int64) {
	for name, n := range counts {
		sum[name] += n
	}
}

func (t *tally) finish(fromDue, fromSend, visible audit.Latencies, unknown int64) Totals {
	t.Lost = max(0, t.Lost-unknown) // a record that seems lost may be one that could not be read
	t.LatencyMs, t.SendLatencyMs, t.VisibleAfterMs = inMillis(fromDue), inMillis(fromSend), inMillis(visible)
	t.setBatchMeans(t.batchRecords, t.batchBytes)
	return t.Totals
}

func (t *Totals) setBatchMeans(records, bytes int64) {
	if t.Batches > 0 {
		mean := func(sum int64) float64 { return math.Round(float64(sum)*1000/float64(t.Batches)) / 1000 }
		t.RecordsPerBatch, t.BatchBytes = mean(records), mean(bytes)
	}
}

func inMillis(l audit.Latencies) Latencies {
	return Latencies{
		timing.InMillis(l.Min), timing.InMillis(l.Mean), timing.InMillis(l.P50),
		timing.InMillis(l.P99), timing.InMillis(l.P999), timing.InMillis(l.Max),
	}
}
