package sim

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/recording"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// Samples draws records of a send step, for the recorder to send on real Kafka: so many, or as many
// as hold about the given bytes.
func (s *Step) Samples(count, bytes int, random *rand.PCG) (samples []recording.Sample) {
	var c composer
	c.beginStep(s, random, true, 1)
	c.draws.setPoisson(false)
	for ; len(samples) < count && bytes > 0; bytes -= len(c.record.Value) {
		c.compose(new(decimalZero))
		value := c.record.Value
		samples = append(samples, recording.Sample{Key: slices.Clone(c.record.Key), Size: len(value), Fill: append([]byte{}, value[min(len("0 "), len(value)):]...)})
	}
	return samples
}

// Audit reports on a run of the scenario that the recorder has played on real Kafka.
func Audit(s Scenario, run *recording.Run) (*Result, error) {
	w, err := New(s, Options{})
	if err != nil {
		return nil, err
	}
	numbers := w.enterJournals(run)
	logs := make([]audit.Log, len(run.Logs))
	for i, log := range run.Logs {
		logs[i] = renumbered(log, numbers)
	}
	w.ending.phase, w.auditor.final = simdata.Ended, w.book.Report(logs, true)

	r := w.Result()
	r.Digest, r.Violations, r.HitLimit, r.Skipped = "", nil, run.HitLimit, run.Skipped
	for _, log := range run.Logs {
		name := event.PartitionName(log.Topic, log.Partition)
		r.Partitions[name] = PartitionResult{Acked: r.Partitions[name].Acked, InLog: r.Partitions[name].InLog, Leader: log.Leader}
	}
	for i, a := range w.apps {
		own := r.Producers[a.spec.Name]
		own.Metrics = run.Apps[i].Metrics
		own.addTraffic(run.Apps[i : i+1])
		r.Producers[a.spec.Name] = own
	}
	r.addTraffic(run.Apps)
	r.Passed = !r.HitLimit
	for i, e := range w.expect {
		r.Expectations[i] = e.judge(r)
		r.Passed = r.Passed && r.Expectations[i].Passed
	}
	return r, nil
}

// enterJournals fills the book in the order of time, and returns the book's number for each record.
func (w *World) enterJournals(run *recording.Run) map[int64]int64 {
	type entry struct {
		recording.Entry
		app int
	}
	var all []entry
	for i, app := range run.Apps {
		a := w.apps[i]
		a.closed, a.endedAt, a.maxBlock, a.unsent = true, app.EndedAt, app.MaxBlock, []Shortfall{{Records: app.Unsent}}
		for _, e := range app.Journal {
			all = append(all, entry{e, i})
		}
	}
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(a.At, b.At) })
	numbers := map[int64]int64{}
	for _, e := range all {
		number, known := numbers[e.Record]
		call, exception := audit.Call{Number: number, Attempt: e.Attempt}, audit.Exception{Name: e.Exception, Message: e.Message}
		switch {
		case e.Kind == recording.Sent && known:
			w.book.Resend(number, e.At)
		case e.Kind == recording.Sent:
			numbers[e.Record] = w.book.Send(e.app, e.Due, e.At).Number
		case e.Kind == recording.Acked:
			w.book.Ack(call, e.At, e.Topic, e.Partition)
		case e.Kind == recording.Failed:
			w.book.Fail(call, e.At, audit.Failed, exception)
		case e.Kind == recording.Refused:
			w.book.Fail(call, e.At, audit.Refused, exception)
		case e.Exception != "":
			w.book.CallFailed(e.app, e.At, exception)
		case e.Call == "beginTransaction":
			w.book.Begin(e.app)
		case e.Call == "commitTransaction":
			w.book.Commit(e.app)
		}
	}
	return numbers
}

// renumbered gives a log the book's numbers. A transaction that is still open counts as aborted,
// as it would be after its timeout.
func renumbered(log recording.Log, numbers map[int64]int64) audit.Log {
	batches := slices.Clone(log.Batches)
	for i := range batches {
		b := &batches[i]
		b.Numbers = slices.Clone(b.Numbers)
		for j, recorded := range b.Numbers {
			number, known := numbers[recorded]
			if !known {
				number = -1
			}
			b.Numbers[j] = number
		}
	}
	return audit.Log{Topic: log.Topic, Partition: log.Partition, Stable: math.MaxInt64, Open: audit.Listed(batches)}
}

func (t *Totals) addTraffic(apps []recording.App) {
	var records, bytes int64
	for _, app := range apps {
		addCounts(t.Requests, app.Traffic.Requests)
		t.WireBytes += app.Traffic.Bytes
		t.Batches += app.Traffic.Batches
		records += app.Traffic.BatchRecords
		bytes += app.Traffic.BatchBytes
		t.Retried += int64(app.Metrics["record-retry-total"])
		t.MaxInFlight = max(t.MaxInFlight, app.Traffic.MaxInFlight)
	}
	t.setBatchMeans(records, bytes)
}
