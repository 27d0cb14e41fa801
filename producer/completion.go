package producer

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// outcome is how a batch ended.
type outcome struct {
	baseOffset   int64 // -1 if the broker gave none
	appendTime   int64 // -1 unless the topic stamps records itself
	err          *Error
	recordErrors map[int32]*Error // of the records that the broker blames, if it names any
	notYetNoted  bool             // the transaction learns of the failure only after the callbacks
}

func (o *outcome) errorOf(record int) *Error {
	if o.recordErrors == nil {
		return o.err
	}
	if err := o.recordErrors[int32(record)]; err != nil {
		return err
	}
	// The slip in the wording is Java's.
	return ErrKafka.withMessage("Failed to append record because it was part of a batch which had one more more invalid records")
}

// Completion runs the callbacks of one finished batch. It touches no producer state, so a driver
// runs it outside its lock. It is valid until the next [RawProducer.RunSender].
type Completion struct {
	common       *common
	interceptors []Interceptor

	batch             *batch
	records, unpacked []pendingRecord
	next              int
	metadata          RecordMetadata  // of the latest record
	kind              event.Kind      // that reports it
	latencies         []time.Duration // so far, if anybody watches
	ids               []int64

	// The batch's bytes are read only as far as somebody wants a record's metadata.
	reader wire.RecordReader
	record wire.Record
	read   int
}

// begin fills in what the batch's records have in common.
func (c *Completion) begin(b *batch) {
	c.batch, c.records, c.next, c.latencies = b, b.pending(&c.unpacked), 0, c.latencies[:0]
	c.reader, c.read = wire.NewRecordReader(b.plain[wire.BatchHeaderSize:]), 0
	md := &c.metadata
	md.Topic, md.Partition, md.Offset = b.partition.topic.name, b.partition.index, -1
	c.kind = event.CallbackSucceeded
	if b.outcome.err != nil {
		c.kind, md.Timestamp, md.KeySize, md.ValueSize = event.CallbackFailed, -1, -1, -1
	}
}

// Next tells the watchers, the interceptors and the callback of the next record, in that order.
// It returns false if no record was left.
func (c *Completion) Next(now time.Duration) bool {
	i := c.next
	if uint(i) >= uint(len(c.records)) {
		return false
	}
	c.next++
	r, md, out := &c.records[i], &c.metadata, &c.batch.outcome
	md.ID, md.SentAt = r.id, r.sentAt
	var err error
	if out.err != nil {
		err = out.errorOf(i)
	} else {
		for ; c.read <= i; c.read++ {
			c.reader.Next(&c.record)
		}
		md.Timestamp = c.batch.firstTimestamp + c.record.TimestampDelta
		md.KeySize, md.ValueSize = wire.NullableSize(c.record.Key), wire.NullableSize(c.record.Value)
		if out.baseOffset >= 0 {
			md.Offset = out.baseOffset + int64(i)
		}
		if out.appendTime >= 0 {
			md.Timestamp = out.appendTime
		}
	}
	if c.othersListen() {
		c.tellOthers(now, err)
	}
	if callback := c.batch.callbacks.of(i); callback != nil {
		callback(c.metadata, err)
	}
	return true
}

// NextWithoutCallback is Next for the records in a row that have no callback, but for at most so many, and for only
// one that has failed. It gives the driver what their futures would: the ids, the place and the error.
// The ids are none if the next record has a callback, and valid until the next call.
func (c *Completion) NextWithoutCallback(now time.Duration, most int) (ids []int64, topic string, partition int32, err error) {
	b, records := c.batch, c.records[c.next:]
	if len(records) == 0 {
		return nil, "", 0, nil
	}
	if b.outcome.err != nil {
		most, err = 1, b.outcome.errorOf(c.next)
	}
	records = records[:b.callbacks.countNil(c.next, min(most, len(records)))]
	ids = slices.Grow(c.ids[:0], len(records))[:len(records)]
	for i := range records {
		ids[i] = records[i].id
	}
	end := c.next + len(ids)
	for c.next < end && c.othersListen() {
		c.Next(now)
	}
	c.ids, c.next = ids, end
	return ids, c.metadata.Topic, c.metadata.Partition, err
}

func (c *Completion) othersListen() bool {
	return c.common.bus.Wants(c.kind) || c.common.bus.Wants(event.BatchReleased) || len(c.interceptors) > 0
}

// tellOthers tells the watchers and the interceptors of the latest record.
func (c *Completion) tellOthers(now time.Duration, err error) {
	md := &c.metadata
	if err == nil && c.common.bus.Wants(event.BatchReleased) {
		c.latencies = append(c.latencies, now-md.SentAt)
	}
	if c.common.bus.Wants(c.kind) {
		c.common.emitAt(now, event.Event{
			Kind: c.kind, Record: md.ID, Topic: md.Topic, Partition: md.Partition, Batch: c.batch.id, Offset: md.Offset,
			Wait: now - md.SentAt, Timestamp: md.Timestamp, Err: err,
		})
	}
	c.common.onAcknowledgement(now, c.interceptors, md, err)
}

// endCompletion deallocates the batch whose callbacks have just run. It reports whether a thread
// that waited for the batch gets to run before the sender goes on.
func (s *sender) endCompletion() (overtaken bool) {
	c, a := &s.completion, s.accumulator
	if b := c.batch; b != nil {
		waiters := len(a.flushes) + len(a.awaiting)
		if b.outcome.notYetNoted {
			s.failureToNote = b.outcome.err
		}
		c.batch = nil
		a.deallocate(b, c.latencies)
		// The woken thread and the sender now race for the transaction manager, and each wins about half the time.
		if s.failureToNote != nil && len(a.flushes)+len(a.awaiting) < waiters && s.jitter.IntN(2) == 0 {
			return true
		}
	}
	if s.failureToNote != nil {
		_ = s.transactions.maybeTransitionToErrorState(s.failureToNote, onSendersThread) // Java only logs it
		s.failureToNote = nil
	}
	return false
}
