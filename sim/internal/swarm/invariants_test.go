package swarm

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/tools/lab"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// The guarantees, each named by its breach.
const (
	panicked     lab.Symptom = "panic"
	endless      lab.Symptom = "no end"
	violation    lab.Symptom = "audit violation" // such as replicas that differ below the high watermark
	miscounted   lab.Symptom = "counts that do not add up"
	noOutcome    lab.Symptom = "no outcome"
	twoOutcomes  lab.Symptom = "two outcomes"
	leaked       lab.Symptom = "memory leak"
	overInFlight lab.Symptom = "too many in flight"
	lost         lab.Symptom = "lost"
	duplicated   lab.Symptom = "duplicated"
	reordered    lab.Symptom = "reordered"
	torn         lab.Symptom = "torn transaction"
)

// Real Kafka's own exceptions to the last three. They are counted, and do not fail the test.
const (
	excusePrefix                  = "excused: "
	refusedFirstBatch lab.Symptom = excusePrefix + "a refused first batch"
	renumberedBatch   lab.Symptom = excusePrefix + "a batch renumbered by an epoch bump"
	lateRequest       lab.Symptom = excusePrefix + "a request handled late"
	droppedMarker     lab.Symptom = excusePrefix + "a dropped marker"
	lostEntry         lab.Symptom = excusePrefix + "an answer from a lost entry"
)

// reusedSequence is an exception to "nothing acknowledged is lost". After an error ends a batch for
// good, a Java client may give its sequence to the next batch (TransactionManager.adjustSequencesDueToFailedBatch).
// If the log does hold that sequence, from an earlier attempt or from a batch that passed a refused
// first one, the broker acknowledges a "retry". In a transaction the abort that follows makes that
// harmless, unless the batch fails during a commit or an abort of transactions v1. The library has no excuse.
const reusedSequence lab.Symptom = excusePrefix + "a sequence used twice"

// sharedEpoch is a fenced Java client that is given its successor's epoch, so that their sequences and transactions mix.
const sharedEpoch lab.Symptom = excusePrefix + "a shared epoch"

// oldLeaderEpoch is a Java client that keeps a deleted topic's leader epoch, and so ignores the new topic's leaders.
const oldLeaderEpoch lab.Symptom = excusePrefix + "an old leader epoch"

// refusedAbort is a Java client whose close waits for ever for an abort that the coordinator has refused.
const refusedAbort lab.Symptom = excusePrefix + "a refused abort"

// noRebootstrap is a 3.9 client that always has some old address to try, and so never goes back to its bootstrap servers.
const noRebootstrap lab.Symptom = excusePrefix + "no rebootstrap"

func isExcuse(s lab.Symptom) bool { return strings.HasPrefix(string(s), excusePrefix) }

// mostSteps catches a run that spins while its clock barely moves.
const mostSteps = 20_000_000

// verdict holds the first piece of evidence for each symptom of a run.
type verdict map[lab.Symptom]string

func (v verdict) note(s lab.Symptom, format string, args ...any) {
	if v[s] == "" {
		v[s] = fmt.Sprintf(format, args...)
	}
}

// profile says whose producers a search plays.
type profile struct{ library bool }

func (p profile) judge(_ context.Context, s sim.Scenario) ([]lab.Symptom, error) {
	v, err := p.examine(s)
	return slices.Sorted(maps.Keys(v)), err
}

func (p profile) examine(s sim.Scenario) (v verdict, err error) {
	v = verdict{}
	defer func() {
		if cause := recover(); cause != nil {
			v.note(panicked, "%v\n%s", cause, debug.Stack())
		}
	}()
	w, err := sim.New(s, sim.Options{WithoutKnownFaults: p.library})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Name, err)
	}
	wit := watch(w, s, p)
	for steps := 0; w.Step(); steps++ {
		if steps == mostSteps {
			v.note(endless, "still busy at %v", w.Now())
			return v, nil
		}
	}
	result := w.Result()
	if result.HitLimit {
		if !partitionsAreGone(s, result) {
			v.note(p.whyEndless(s, wit), "%q", result.Waiting)
		}
		return v, nil
	}
	if len(result.Violations) > 0 || result.Unknown > 0 {
		v.note(violation, "%q, %d unknown records", result.Violations, result.Unknown)
	}
	v.checkCounts("the run", &result.Totals)
	for name, p := range result.Producers {
		v.checkCounts(name, &p.Totals)
	}
	for _, view := range w.Snapshot().Apps {
		v.checkProducer(wit, view)
	}
	powerCuts := 0
	for _, f := range w.Faults() {
		if f.Action.LoseUnflushed > 0 {
			powerCuts++
		}
	}
	if !wit.unclean && (powerCuts == 0 || powerCuts == 1 && survivesPowerCut(w.Cluster().View(), s, wit)) {
		v.checkRecords(wit, w)
	}
	return v, nil
}

// whyEndless excuses a Java client that hangs on a topic which was created again, on old addresses, or on a
// coordinator that has forgotten it, if the same run ends once the client's known faults are left out.
func (p profile) whyEndless(s sim.Scenario, wit *witness) lab.Symptom {
	stranded := slices.ContainsFunc(s.Timeline, func(a sim.Action) bool { return a.Do == sim.ChangeAddress }) &&
		slices.ContainsFunc(s.Producers, func(p sim.Producer) bool { return configOf(p).Version == producer.V39 })
	if p.library || len(wit.deleted) == 0 && !wit.forgotten && !stranded {
		return endless
	}
	switch v, err := (profile{library: true}).examine(s); {
	case err != nil || v[endless] != "":
		return endless
	case wit.forgotten:
		return refusedAbort
	case len(wit.deleted) == 0:
		return noRebootstrap
	}
	return oldLeaderEpoch
}

// partitionsAreGone is true if the controller refused to bring a deleted topic back to its size, as it
// does while all brokers are fenced. A transaction waits for such partitions for ever.
func partitionsAreGone(s sim.Scenario, result *sim.Result) bool {
	return slices.ContainsFunc(s.Timeline, func(a sim.Action) bool {
		_, exists := result.Partitions[event.PartitionName(a.Topic, int32(a.Partitions-1))]
		return a.Do == sim.AddPartitions && !exists
	})
}

// survivesPowerCut is the promise of KIP-966: with min.insync.replicas of 2, one broker may lose data.
func survivesPowerCut(view brokerdata.View, s sim.Scenario, wit *witness) bool {
	for _, t := range view.Topics {
		if slices.ContainsFunc(t.Partitions, func(p brokerdata.PartitionView) bool { return p.MinISR < 2 }) {
			return false
		}
	}
	changesMinimum := func(a sim.Action) bool { return a.Do == sim.AlterTopic || a.Do == sim.Reassign }
	return s.Kafka == brokerconfig.Newest && !wit.lastResort && !slices.ContainsFunc(s.Timeline, changesMinimum)
}

// checkCounts sets the audit's count of unanswered records against what the applications were told.
func (v verdict) checkCounts(who string, t *sim.Totals) {
	if t.Acked+t.Failed+t.Unanswered != t.Sent || t.Offered-t.Unsent+t.Resent != t.Sent || t.Unsent < 0 ||
		t.LatencyMs.Max < t.SendLatencyMs.Max || t.VisibleAfterMs.Min < 0 {
		v.note(miscounted, "%s has %+v", who, *t)
	}
}

// checkProducer holds under any settings and any faults.
func (v verdict) checkProducer(wit *witness, view sim.AppView) {
	a := wit.apps[view.Name]
	if a.mostInFlight > a.config.MaxInFlight {
		v.note(overInFlight, "%s had %d requests on one connection", view.Name, a.mostInFlight)
	}
	closed := view.State == simdata.AppClosed
	if closed && view.Producer.Memory.Available != view.Producer.Memory.Total {
		v.note(leaked, "%s ends with %+v", view.Name, view.Producer.Memory)
	}
	for number, r := range wit.records {
		switch {
		case r.app != a:
		case r.outcomes > r.sends+r.ghosts:
			v.note(twoOutcomes, "record %d has %d outcomes for %d sends", number, r.outcomes, r.sends)
		case r.outcomes < r.sends && closed:
			v.note(noOutcome, "record %d has %d outcomes for %d sends", number, r.outcomes, r.sends)
		}
	}
}

// written is a record, with its places in the final logs.
type written struct {
	*record
	number int
	copies []sim.Copy
}

// copiesOf reads the final logs once, where asking for each record's fate would read them each time.
func copiesOf(w *sim.World, records int) [][]sim.Copy {
	copies := make([][]sim.Copy, records)
	for log := range w.Cluster().Logs() {
		for batch, visible := range (audit.Log{Stable: log.LastStable, Open: log.Reader}).Read() {
			for i, n := range batch.Numbers {
				copies[n] = append(copies[n], sim.Copy{Topic: log.Topic, Partition: log.Partition, Offset: batch.Offset + int64(i), Visible: visible})
			}
		}
	}
	return copies
}

func (r written) in(batches map[int64]bool) bool {
	return slices.ContainsFunc(r.batches, func(b int64) bool { return batches[b] })
}

func (r written) committed() bool {
	return r.transaction > 0 && r.app.transactions[r.transaction-1] == committed
}

func (r written) visible() bool {
	return slices.ContainsFunc(r.copies, func(c sim.Copy) bool { return c.Visible })
}

// checkRecords holds for producers with acks=all, given clean elections and no harmful power cut.
func (v verdict) checkRecords(wit *witness, w *sim.World) {
	type group struct {
		app         *app
		partition   string
		transaction int
	}
	partitions, transactions := map[group][]written{}, map[group][]written{}
	for number, copies := range copiesOf(w, len(wit.records)) {
		r := written{&wit.records[number], number, copies}
		if r.app == nil || r.app.config.Acks != -1 || wit.deleted[r.topic] {
			continue
		}
		if r.acked && len(r.copies) == 0 {
			symptom := lost
			if r.in(r.app.mistaken) && (!r.app.v2 || !r.committed()) {
				symptom = reusedSequence
			}
			if r.app.sharesEpoch {
				symptom = sharedEpoch
			}
			v.note(symptom, "record %d of %s was acknowledged", number, r.partition)
		}
		// To Kafka, a second send() of the same data is another record.
		if r.sends > 1 {
			continue
		}
		if r.app.config.EnableIdempotence && len(r.copies) > 1 {
			v.note(cmp.Or(excuse(r), duplicated), "record %d is at %v", number, r.copies)
		}
		if !r.acked || r.ghosts > 0 || len(r.copies) == 0 {
			continue
		}
		if r.app.config.EnableIdempotence || r.app.config.MaxInFlight == 1 {
			key := group{app: r.app, partition: r.partition}
			partitions[key] = append(partitions[key], r)
		}
		if r.transaction > 0 {
			key := group{app: r.app, transaction: r.transaction}
			transactions[key] = append(transactions[key], r)
		}
	}
	for _, records := range partitions {
		v.checkOrder(records)
	}
	for key, records := range transactions {
		v.checkTransaction(wit, records, key.app.transactions[key.transaction-1])
	}
}

// checkOrder goes by the order of appends, which is the only order that two threads' records have.
func (v verdict) checkOrder(records []written) {
	slices.SortFunc(records, func(a, b written) int { return cmp.Compare(a.copies[0].Offset, b.copies[0].Offset) })
	newest := records[0]
	for _, r := range records[1:] {
		if r.order > newest.order {
			newest = r
		} else {
			v.note(cmp.Or(excuse(r), excuse(newest), reordered), "record %d lies behind %d in %s", r.number, newest.number, r.partition)
		}
	}
}

func (v verdict) checkTransaction(wit *witness, records []written, told ending) {
	first := records[0]
	want := told == committed || told == unknown && first.visible()
	for _, r := range records {
		if r.visible() == want {
			continue
		}
		symptom := torn
		if wit.lostEntry && want {
			symptom = lostEntry
		}
		if r.app.lateEndTxn[r.transaction] {
			symptom = lateRequest
		}
		if wit.hanging[r.partition] || told == unknown && wit.hanging[first.partition] {
			symptom = droppedMarker
		}
		if r.app.sharesEpoch {
			symptom = sharedEpoch
		}
		v.note(symptom, "in transaction %d (ending %d, from record %d), record %d has visible=%t",
			r.transaction, told, first.number, r.number, !want)
	}
}

// excuse names the exception that the events show for this very record, if any.
func excuse(r written) lab.Symptom {
	switch {
	case r.order < r.app.overtaken[r.partition]:
		return refusedFirstBatch
	case r.in(r.app.renumbered):
		return renumberedBatch
	case r.in(r.app.late):
		return lateRequest
	}
	return ""
}
