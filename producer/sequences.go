package producer

import (
	"fmt"
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// producerID is a producer id with its epoch.
type producerID struct {
	id    int64
	epoch int16
}

func (p producerID) String() string { return fmt.Sprintf("(producerId=%d, epoch=%d)", p.id, p.epoch) }

var noProducerID = producerID{-1, -1}

// sequences is an idempotent producer's bookkeeping for one partition.
type sequences struct {
	owner              producerID // under which the partition is numbered; it may lag behind the producer's
	next               int32
	nextToAck          int32 // follows the last acknowledged sequence
	lastOffset         int64
	inFlightBySequence batchList // numbered and without an outcome, in sequence

	// After a batch expired that may have been written, nobody knows which sequence the broker expects.
	unresolved      bool
	afterUnresolved int32 // the sequence that follows that batch
	toRewrite       bool  // its sequences start again with the next epoch

	membership membership
}

func noSequences() sequences {
	return sequences{owner: noProducerID, lastOffset: -1, inFlightBySequence: batchList{kind: sequenceList}}
}

// sequenceBefore compares sequences that may have wrapped.
func sequenceBefore(a, b int32) bool { return a != b && (b-a)&math.MaxInt32 < 1<<30 }

func (b *batch) precedes(other *batch) bool {
	return b.hasSequence() && sequenceBefore(b.sequence, other.sequence)
}

// reasonToStopDrain says why idempotence keeps a head batch from being drained, or is zero.
func (t *transactionManager) reasonToStopDrain(b *batch) event.Reason {
	pt := b.partition
	switch {
	case !t.idempotent:
		return 0
	case t.state == fatalError:
		return event.HeldFatal
	case t.transactional && pt.membership != added:
		return event.HeldNotInTransaction
	case t.producer == noProducerID:
		return event.HeldProducerID
	case b.hasSequence():
		if pt.inFlightBySequence.size > 0 && pt.inFlightBySequence.first != b {
			return event.HeldRetryOrder
		}
	case pt.inFlightBySequence.size > 0 && pt.owner != t.producer:
		return event.HeldOldEpoch
	case pt.unresolved:
		return event.HeldUnresolved
	}
	return 0
}

// setSequence numbers a batch at its first drain.
func (t *transactionManager) setSequence(b *batch) {
	pt := b.partition
	if pt.owner != t.producer {
		t.startSequencesAtBeginning(pt)
	}
	b.setProducerState(pt.owner, pt.next)
	pt.next = wire.AddSequence(pt.next, int32(b.count))
	pt.inFlightBySequence.insertBefore(b, nil)
}

// startSequencesAtBeginning starts a partition at sequence 0 under the current epoch. If the broker
// already has one of its batches, it cannot tell that from the new numbers, and writes it again.
func (t *transactionManager) startSequencesAtBeginning(pt *partition) {
	pt.owner, pt.next, pt.nextToAck = t.producer, 0, 0
	for b := range pt.inFlightBySequence.all {
		t.resetSequence(b, pt.next)
		pt.next += int32(b.count)
	}
}

func (t *transactionManager) resetSequence(b *batch, sequence int32) {
	b.setProducerState(b.partition.owner, sequence)
	b.sequenceReset = true
	t.emit(b.event(event.BatchRenumbered))
}

func (t *transactionManager) removeInFlightBatch(b *batch) {
	if inFlight := &b.partition.inFlightBySequence; inFlight.has(b) {
		inFlight.remove(b)
	}
}

// handleCompletedBatch also counts the late answer for a batch that has expired meanwhile.
func (t *transactionManager) handleCompletedBatch(b *batch, baseOffset int64) {
	if !b.hasSequence() {
		return
	}
	s := &b.partition.sequences
	t.written = t.written || b.producer == t.producer
	t.removeInFlightBatch(b)
	if after := wire.AddSequence(b.lastSequence(), 1); b.producer == s.owner && sequenceBefore(s.nextToAck, after) {
		s.nextToAck = after
	}
	if baseOffset >= 0 {
		s.lastOffset = max(s.lastOffset, baseOffset+int64(b.count-1))
	}
}

func (t *transactionManager) replaceInFlightBatch(big *batch, parts []*batch) {
	if inFlight := &big.partition.inFlightBySequence; inFlight.has(big) {
		for _, part := range parts {
			inFlight.insertBefore(part, big)
		}
		inFlight.remove(big)
	}
}

func isSequenceError(code wire.ErrorCode) bool {
	return code == wire.OutOfOrderSequenceNumber || code == wire.UnknownProducerID
}

// hasOldProducerID reports whether a client that cannot bump its epoch has given up the batch's producer id.
func (t *transactionManager) hasOldProducerID(b *batch) bool {
	return !t.release.bumpsEpoch && b.hasSequence() && b.producer != t.producer
}

// canRetry decides whether an error allows another attempt, and orders the epoch bump that it may need.
func (t *transactionManager) canRetry(b *batch, r *partitionResponse) bool {
	pt, code := b.partition, b.lastCode
	switch {
	case t.hasOldProducerID(b):
		return false
	case !t.idempotent || !isSequenceError(code):
		return t.release.retriable(code)
	}
	bumps := !t.transactional && t.release.bumpsEpoch
	if code == wire.UnknownProducerID {
		switch retained := pt.lastOffset >= r.LogStartOffset; {
		case r.LogStartOffset < 0 || b.sequenceReset: // a plain retry will do
		case bumps:
			t.requestEpochBump(pt, event.BumpBrokerLostState)
		case retained:
			return false
		default:
			t.startSequencesAtBeginning(pt)
		}
		return true
	}
	if !pt.unresolved && (b.sequenceReset || b.sequence != pt.nextToAck) {
		return true // an earlier batch is to blame
	}
	switch {
	case !bumps:
		return false
	case !pt.unresolved:
		t.requestEpochBump(pt, event.BumpBrokerLostState)
	case b.sequence == pt.afterUnresolved:
		t.requestEpochBump(pt, event.BumpSequenceGap)
	}
	return true
}

// handleFailedBatch deals with the gap that a failed batch leaves.
func (t *transactionManager) handleFailedBatch(b *batch, err *Error, adjustSequences bool) {
	if !b.outcome.notYetNoted {
		_ = t.maybeTransitionToErrorState(err, onSendersThread) // Java only logs it
	}
	pt := b.partition
	outOfOrder := err.is(wire.OutOfOrderSequenceNumber) || err.is(wire.UnknownProducerID)
	switch {
	case t.state == fatalError || !b.hasSequence() || t.hasOldProducerID(b):
	case !t.transactional && (outOfOrder || (adjustSequences && t.release.bumpsEpoch)):
		t.requestEpochBump(pt, event.BumpSequenceGap)
	case t.transactional && t.mustKeepSequence(b) && !t.canGetNewEpoch():
		t.transitionToFatalError(ErrKafka.withMessage(unacknowledged + "It isn't safe to continue.").causedBy(err))
	case err.is(wire.UnknownProducerID) && t.release.bumpsEpoch:
		pt.owner = noProducerID // so its sequences start again
	case adjustSequences && !t.mustKeepSequence(b):
		// The later batches take over its sequence numbers.
		count := int32(b.count)
		pt.next = wire.AddSequence(pt.next, -count)
		for later := range pt.inFlightBySequence.all {
			if b.precedes(later) {
				t.resetSequence(later, wire.AddSequence(later.sequence, -count))
			}
		}
	}
}

// mustKeepSequence reports whether a failed batch may be in the log, which Java does not ask.
// The broker would take the next batch with its sequence for a copy, and acknowledge it unwritten.
func (t *transactionManager) mustKeepSequence(b *batch) bool {
	mayBeWritten := b.attempts > 0 || b.inFlight || b.lastCode == wire.UnknownServerError || b.lastCode.Retriable()
	return !t.release.usesSequenceTwice && mayBeWritten
}

const unacknowledged = "The client hasn't received acknowledgment for some previously sent messages and can no longer retry them. "

func (t *transactionManager) markSequenceUnresolved(b *batch) {
	pt, after := b.partition, wire.AddSequence(b.lastSequence(), 1)
	if !pt.unresolved {
		pt.unresolved, pt.afterUnresolved = true, after
		t.unresolved = append(t.unresolved, pt)
	} else if sequenceBefore(pt.afterUnresolved, after) {
		pt.afterUnresolved = after
	}
}

// maybeResolveSequences settles each unresolved partition once its numbered batches have all finished.
func (t *transactionManager) maybeResolveSequences() {
	t.unresolved = slices.DeleteFunc(t.unresolved, func(pt *partition) bool {
		givesUpAtOnce := t.transactional && !t.release.bumpsEpoch
		if pt.unresolved && pt.inFlightBySequence.size > 0 && !givesUpAtOnce {
			return false
		}
		switch {
		case !pt.unresolved || (pt.next == pt.nextToAck && !givesUpAtOnce):
		case !t.transactional:
			t.requestEpochBump(pt, event.BumpSequenceGap)
		case t.canGetNewEpoch():
			t.requireNewEpoch()
			_ = t.transitionToAbortableError(ErrKafka.withMessage(unacknowledged+"It is safe to abort the transaction and continue."), onSendersThread)
		case t.state != fatalError:
			t.transitionToFatalError(ErrKafka.withMessage(unacknowledged + "It isn't safe to continue."))
		}
		pt.unresolved = false
		return true
	})
}

// requestEpochBump has the next runOnce raise the epoch and renumber the partition.
func (t *transactionManager) requestEpochBump(pt *partition, why event.Reason) {
	t.bumpCause = why
	if !pt.toRewrite {
		pt.toRewrite = true
		t.toRewrite = append(t.toRewrite, pt)
	}
}

// bumpIdempotentEpochAndResetIDIfNeeded keeps a producer without transactions supplied with an id.
func (t *transactionManager) bumpIdempotentEpochAndResetIDIfNeeded() {
	if t.transactional {
		return
	}
	t.bumpIdempotentEpoch()
	if t.producer == noProducerID && t.state != initializing {
		t.enter(initializing, nil)
		t.enqueue(initProducerID)
	}
}

// bumpIdempotentEpoch needs no request, unless the epochs have run out or the client predates
// KIP-360: then it gives up the producer id.
func (t *transactionManager) bumpIdempotentEpoch() {
	if t.bumpCause != 0 {
		t.producer.epoch++
		if t.producer.id < 0 || t.producer.epoch < 0 || !t.release.bumpsEpoch {
			t.producer = noProducerID
		}
		t.emit(event.Event{Kind: event.EpochBumped, ProducerID: t.producer.id, ProducerEpoch: t.producer.epoch, Reason: t.bumpCause})
		t.bumpCause = 0
	}
	if t.producer == noProducerID {
		return
	}
	for _, pt := range t.toRewrite {
		if t.release.bumpsEpoch {
			t.startSequencesAtBeginning(pt)
		}
		pt.toRewrite, pt.unresolved = false, false
	}
	t.toRewrite = t.toRewrite[:0]
}
