package sim

import (
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// auditor compares the book with the logs as they are now. It changes nothing in the run.
type auditor struct {
	world *World
	final *audit.Findings // once the run has ended

	// What the last count has found, and how much auditing the calls since then have earned.
	lost, duplicated int64
	marks            audit.Marks `checkpoint:"shallow"`
	credit           int64
	running          audit.Running
}

// compare leaves out the digest and the latencies until the run has ended.
func (a *auditor) compare() *audit.Findings {
	if a.world.Done() {
		return a.report()
	}
	return a.with(a.world.book.Compare)
}

func (a *auditor) report() *audit.Findings {
	if a.final != nil {
		return a.final
	}
	f := a.with(a.world.book.Report)
	if a.world.Done() {
		a.final = f
	}
	return f
}

func (a *auditor) with(compare func(logs []audit.Log, settled bool) *audit.Findings) *audit.Findings {
	w := a.world
	if w.options.Remote != nil {
		return withoutAudit(compare(nil, false))
	}
	var logs []audit.Log
	for log := range w.cluster.Logs() {
		stable := log.LastStable
		if stable < 0 {
			stable = log.HighWatermark
		}
		logs = append(logs, audit.Log{
			Topic: log.Topic, Partition: log.Partition, Stable: stable, StableHistory: log.StableHistory, Open: log.Reader,
			ForgetsBefore: w.Now() - w.ending.brokerConfig.ProducerExpiration,
		})
	}
	return compare(logs, w.Done() && w.ending.reason != event.LimitReached)
}

// A call of recountIfDue may audit so many records on average. A batch and a log cost as much as several.
const (
	auditedPerCall = 30_000
	batchCost      = 8
	logCost        = 100
)

func (a *auditor) recountIfDue() {
	a.credit += auditedPerCall
	var f *audit.Findings
	switch cost := a.cost(); {
	case a.world.Done():
		f = a.report()
	case cost > 0 && a.credit >= cost:
		f = a.with(func(logs []audit.Log, _ bool) *audit.Findings { return a.running.Compare(a.world.book, logs) })
	default:
		return
	}
	a.lost, a.duplicated, a.marks, a.credit = 0, 0, audit.Marks{}, 0
	for _, found := range f.Apps {
		a.lost += found.Lost
		a.duplicated += found.Duplicated
		if found.Lost+found.Duplicated+found.Reordered > 0 { // else they would take memory for nothing
			a.marks = f.Marks
		}
	}
	a.lost = max(0, a.lost-f.Unknown)
}

// cost is about how long a count takes, or 0 while it could find nothing: without a fault or
// a second attempt, nothing is lost or duplicated before the end.
func (a *auditor) cost() int64 {
	w := a.world
	cost, troubled := w.book.Len(), len(w.timeline.fired) > 0
	for _, app := range w.apps {
		if app.producer != nil {
			stats := app.producer.Stats()
			cost += batchCost * stats.Batches
			troubled = troubled || stats.Retried > 0 || w.book.Counts(app.index).Resent > 0
		}
	}
	for _, counts := range w.book.AckedByPartition() {
		cost += logCost * int64(len(counts))
	}
	if !troubled || cost == 0 {
		return 0
	}
	records, batches := a.running.Saved()
	return max(1, cost-max(0, records+batchCost*batches))
}
