package producer

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// outcomeOf names what a call threw.
func outcomeOf(err error) string {
	if err == nil {
		return "returns"
	}
	return ExceptionName(err)
}

// nextSequence aborts, and gives the epoch and the sequence with which the next transaction starts.
func (r *rig) nextSequence() string {
	r.mustDo(r.p.AbortTransaction, r.p.BeginTransaction)
	r.send(1)
	header := r.take().header()
	return fmt.Sprintf("%d:%d", header.ProducerEpoch, header.BaseSequence)
}

// Each known fault shows in its Java release, and the library's profile of the same release is free of it.
func TestKnownFaults(t *testing.T) {
	const transactional, quick = "transactional.id=tx ", "request.timeout.ms=1000 delivery.timeout.ms=1000 "
	open := func(r *rig) {
		r.mustDo(r.p.InitTransactions, r.p.BeginTransaction)
		r.send(1)
	}
	for _, c := range []struct {
		name          string
		version       Version
		settings      string
		play          func(*rig) string
		java, library string
	}{
		{"a sequence is used twice", V39, transactional, func(r *rig) string {
			open(r)
			r.p.CommitTransaction(r.now, &r.call)
			r.answer(wire.UnknownServerError)
			_ = r.finish(false)
			return r.nextSequence()
		}, "0:0", "1:0"},
		{"a late failure rewinds the sequence", V23, quick + "enable.idempotence=true", func(r *rig) string {
			r.send(1)
			r.run(time.Second)
			r.answer(wire.NotEnoughReplicas)
			r.send(1)
			return fmt.Sprint(r.take().header().BaseSequence)
		}, "0", "1"},
		{"it stays in INITIALIZING", V39, transactional + quick, func(r *rig) string {
			open(r)
			r.answer(wire.NotEnoughReplicas)
			r.run(200 * time.Millisecond)
			r.p.AbortTransaction(r.now, &r.call)
			r.run(900 * time.Millisecond)
			r.answer(wire.NotEnoughReplicas)
			_ = r.finish(false)
			return outcomeOf(r.do(r.p.BeginTransaction))
		}, "IllegalStateException", "returns"},
		{"it stays in ABORTING_TRANSACTION", V39, transactional, func(r *rig) string {
			open(r)
			r.answer(wire.NoError)
			r.refusals[kmsg.EndTxn] = []wire.ErrorCode{wire.UnknownProducerID}
			return outcomeOf(r.do(r.p.AbortTransaction)) + " " + outcomeOf(r.do(r.p.AbortTransaction))
		}, "UnknownProducerIdException IllegalStateException", "UnknownProducerIdException returns"},
		{"a send that fails outside a transaction spoils the next one", V39, transactional + "max.request.size=500 max.block.ms=500", func(r *rig) string {
			r.mustDo(r.p.InitTransactions)
			sent := r.sendRecord(Record{Topic: "t", Value: make([]byte, 600)})
			r.mustDo(r.p.BeginTransaction)
			return outcomeOf(sent) + " " + outcomeOf(r.do(r.p.CommitTransaction))
		}, "IllegalStateException TimeoutException", "returns returns"},
		{"close leaves the transaction open", V39, transactional + "max.block.ms=500", func(r *rig) string {
			open(r)
			_ = r.do(r.p.CommitTransaction)
			r.answer(wire.InvalidRecord)
			_ = r.finish(r.p.Close(r.now, &r.call, timing.Never))
			for _, req := range r.requests {
				if req.Key() == int16(kmsg.EndTxn) {
					return "aborted"
				}
			}
			return "open"
		}, "open", "aborted"},
		{"close leaves initTransactions waiting", V39, transactional, func(r *rig) string {
			r.refusals[kmsg.InitProducerID] = slices.Repeat([]wire.ErrorCode{wire.ConcurrentTransactions}, 100)
			other := Call{Wake: func() {}}
			r.p.InitTransactions(r.now, &other)
			_ = r.finish(r.p.Close(r.now, &r.call, timing.Never))
			return fmt.Sprint(r.p.Resume(r.now, &other))
		}, "false", "true"},
		{"no batch lingers after a commit has flushed", V23, transactional + "linger.ms=1000", func(r *rig) string {
			open(r)
			r.p.CommitTransaction(r.now, &r.call)
			r.run(time.Millisecond)
			r.answer(wire.NoError)
			_ = r.finish(false)
			r.mustDo(r.p.BeginTransaction)
			r.send(1)
			return fmt.Sprint(len(r.held), " sent")
		}, "1 sent", "0 sent"},
		{"a commit sleeps through its batch's expiry", V39, transactional + "request.timeout.ms=1000 delivery.timeout.ms=1200", func(r *rig) string {
			open(r)
			r.run(500 * time.Millisecond)
			r.answer(wire.NotEnoughReplicas)
			_ = r.do(r.p.CommitTransaction)
			return fmt.Sprint(r.now == r.seen(event.BatchFailed)[0].At+time.Microsecond)
		}, "false", "true"},
		{"a close sleeps after it has aborted an empty transaction", V39, transactional + quick, func(r *rig) string {
			r.mustDo(r.p.InitTransactions, r.p.BeginTransaction)
			r.run(time.Second)
			called := r.now
			_ = r.finish(r.p.Close(r.now, &r.call, timing.Never))
			return (r.now - called).Round(time.Second).String()
		}, "1s", "0s"},
		{"it stays on the leader epoch of a deleted topic", V39, "", func(r *rig) string {
			r.send(1)
			r.answer(wire.NotLeaderOrFollower, func(a *partitionResponse) { a.CurrentLeader.LeaderID, a.CurrentLeader.LeaderEpoch = 2, 9 })
			r.answer(wire.NotLeaderOrFollower)
			r.run(time.Second)
			return fmt.Sprint("leader ", r.p.View(r.now).Partitions[0].Leader)
		}, "leader 2", "leader 1"},
		{"it ignores a topic that is created again", V23, "metadata.max.age.ms=1000", func(r *rig) string {
			r.epoch = 3
			r.run(1100 * time.Millisecond)
			r.leaders["t"], r.epoch, r.topicID = []int32{2}, 0, 2
			r.run(1100 * time.Millisecond)
			return fmt.Sprint("leader ", r.p.View(r.now).Partitions[0].Leader)
		}, "leader 1", "leader 2"},
		{"flush returns at a split", V39, "linger.ms=1000", func(r *rig) string {
			r.send(1, 1)
			r.p.Flush(r.now, &r.call)
			r.run(time.Millisecond)
			r.answer(wire.MessageTooLarge)
			return fmt.Sprint(r.p.Resume(r.now, &r.call))
		}, "true", "false"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := c.play(warmRigOf(t, c.version, c.settings)); got != c.java {
				t.Errorf("Java %s: got %q, want %q", c.version, got, c.java)
			}
			if got := c.play(warmRigOf(t, c.version, c.settings, asLibrary)); got != c.library {
				t.Errorf("the library: got %q, want %q", got, c.library)
			}
		})
	}
}

func TestAbortAfterFlushRacesWithTheSender(t *testing.T) {
	starts := func(version Version, options ...option) map[string]int {
		got := map[string]int{}
		for seed := range uint64(20) {
			r := openTransactionOf(t, version, "", append(options, withSeed(seed))...)
			r.call.Wake = func() { r.stop = true }
			r.p.Flush(r.now, &r.call)
			r.answer(wire.UnknownServerError)
			r.call.Wake, r.stop = func() {}, false
			_ = r.finish(r.p.Resume(r.now, &r.call))
			got[r.nextSequence()]++
		}
		return got
	}
	if got := starts(V39); got["0:0"] < 5 || got["1:0"] < 5 {
		t.Errorf("3.9 goes on with %v, want both epochs", got)
	}
	for name, got := range map[string]map[string]int{"2.8": starts(V28), "the library": starts(V39, asLibrary)} {
		if got["1:0"] != 20 {
			t.Errorf("%s goes on with %v, want a new epoch", name, got)
		}
	}
}

func TestLibraryStopsWhereNoNewEpochIsToBeHad(t *testing.T) {
	old := without(kmsg.InitProducerID, 2)
	r := openTransactionOf(t, V39, "", asLibrary, old)
	r.answer(wire.InvalidRecord)
	if got := r.nextSequence(); got != "0:0" {
		t.Errorf("after a batch that is in no log it goes on with %s", got)
	}
	r.wantCoordinatorRequests("EndTxn AddPartitionsToTxn")

	r = openTransactionOf(t, V39, "", asLibrary, old)
	r.answer(wire.UnknownServerError)
	if err := r.do(r.p.AbortTransaction); !errors.Is(err, &Error{Exception: "UnknownServerException"}) {
		t.Errorf("after a batch that may be in the log, the abort gave %v", err)
	}

	r = openTransactionOf(t, V39, "", asLibrary, old)
	r.answer(wire.NoError)
	r.refusals[kmsg.EndTxn] = []wire.ErrorCode{wire.UnknownProducerID}
	if _ = r.do(r.p.CommitTransaction); r.p.transactions.state != fatalError {
		t.Errorf("after the coordinator has lost the producer, the state is %s", r.p.transactions.state)
	}
}
