package producer

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// splitAndReenqueue repacks a batch that the broker found too large into batches of batch.size,
// which take its place. If batch.size itself is too large, that is the same batch again, for ever
// in the releases that do not halve it.
func (a *accumulator) splitAndReenqueue(big *batch) {
	if big.codec != wire.None {
		*a.process.ratio(big.partition.topic, big.codec) = max(1, big.ratio)
	}
	size := a.cfg.BatchSize
	if big.origin != big.id && a.release.halvesOnSecondSplit {
		size = max(big.largest, big.size/2)
	}
	parts := a.split(big, size)
	e := big.event(event.BatchSplit)
	e.Count = len(parts)
	a.emit(e)
	a.measure(&a.metrics.splits, 1)
	a.transactions.replaceInFlightBatch(big, parts)
	for _, part := range slices.Backward(parts) {
		part.closedForAppends = true
		a.reenqueue(part)
	}
	for _, part := range parts {
		a.moveWaiters(big, part)
	}
	big.done = true
	a.deallocate(big, nil)
}

// split copies a batch's records into parts, which take no memory from the pool.
func (a *accumulator) split(big *batch, size int) (parts []*batch) {
	var record wire.Record
	reader := wire.NewRecordReader(big.plain[wire.BatchHeaderSize:])
	for i, pending := range big.pending(new([]pendingRecord)) {
		reader.Next(&record)
		body := (&wire.RecordBody{Key: record.Key, Value: record.Value, Headers: record.Headers()}).Measure()
		timestamp := big.firstTimestamp + record.TimestampDelta
		if len(parts) == 0 || !parts[len(parts)-1].hasRoomFor(body, timestamp) {
			part := a.newBatch(big.partition, max(size, body.UpperBound()))
			part.origin, part.created = big.origin, big.created
			if big.hasSequence() {
				part.setProducerState(big.producer, wire.AddSequence(big.sequence, int32(i)))
			}
			a.incomplete.insertBefore(part, big)
			parts = append(parts, part)
		}
		parts[len(parts)-1].add(body, timestamp, pending.id, pending.sentAt, big.callbacks.of(i))
	}
	return parts
}

// moveWaiters makes the calls that wait for a split batch wait for one of its parts.
func (a *accumulator) moveWaiters(big, part *batch) {
	for _, c := range a.flushes {
		if a.flushWaitsFor(c, part) {
			c.flush.pending++
		}
	}
	for i := range part.records {
		id := part.records[i].id
		for _, c := range a.awaiting {
			if c.send.batch == big && c.send.id == id {
				c.send.batch, c.send.batchID = part, part.id
			}
		}
		if a.bus.Wants(event.RecordAppended) {
			a.emitAppended(part, id, event.PlacedBySplit)
		}
	}
}
