package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/fifo"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// accumulator is Java's RecordAccumulator: a queue of batches for each partition. It holds a batch
// from its first record until its callbacks have run.
type accumulator struct {
	*common
	selector     *selector
	pool         *bufferPool
	transactions *transactionManager
	closed       bool
	process      *Process
	partitioning *partitioning
	builtIn      builtInPartitioner
	compressing  func(from, to int)

	incomplete incompleteBatches
	finished   fifo.Queue[*batch] // whose callbacks are due
	queued     int                // batches in all queues
	lastID     int64

	nodesWithBatches []*node  // and some that no longer have any
	leaderless       []*topic // with batches that have no leader, and some that no longer are
	drainIndex       int      // where a release has one for all nodes

	flushes        callSet
	flushNeverEnds bool
	awaiting       callSet // for their record's result

	backingOff backingOff
	spare      spareBatches
}

// batchQueue is the accumulator's part of a partition.
type batchQueue struct {
	queue    batchList
	muted    bool // with one request in flight for each connection, while a batch is in flight
	inFlight int32
	readyEntry
}

// append puts a record into its partition's last batch, or into a new one once there is memory.
func (a *accumulator) append(c *Call) *Error {
	s := &c.send
	if a.closed {
		return errClosedDuringSend()
	}
	if !a.release.checksTransactionAfterAppend {
		if err := a.transactions.beforeAppend(a.partitionFor(s)); err != nil {
			return err
		}
	}
	for {
		pt := a.partitionFor(s)
		last := pt.queue.last
		switch {
		case last != nil && last.hasRoomFor(&s.body, s.timestamp) && (!a.cfg.IncrementalMemory || a.pool.extend(last, &s.body)):
			if s.allocation.held > 0 { // another thread has opened this batch meanwhile
				a.pool.returnUnused(&s.allocation)
			}
			return a.appendTo(last, c)
		case last != nil && !last.closedForAppends:
			a.closeForAppends(last) // which may let the built-in partitioner switch
		case s.abortOnNewBatch: // so that the partitioner can choose again
			s.abortOnNewBatch = false
			if err := a.partitioning.onNewBatch(s); err != nil {
				return err
			}
			return a.append(c)
		case s.allocation.held == 0:
			if err := a.pool.allocate(c); err != nil || c.stage == awaitingMemory {
				return err
			}
		default:
			return a.appendTo(a.openBatch(pt, s), c)
		}
	}
}

func (a *accumulator) partitionFor(s *sendState) *partition {
	t := s.topic
	if !s.useBuiltIn {
		return t.partition(s.partition)
	}
	if pt := t.sticky.current; pt == nil || t.sticky.isOver(a.cfg.BatchSize, pt.queue.last) {
		a.builtIn.switchPartition(t)
	}
	s.partition = t.sticky.current.index
	return t.sticky.current
}

func (a *accumulator) openBatch(pt *partition, s *sendState) *batch {
	if last := pt.queue.last; last != nil && last.packed == nil && a.process.queued >= packFrom {
		a.spare.records = last.pack(&a.spare.steps)
	}
	b := a.newBatch(pt, max(a.cfg.BatchSize, s.body.UpperBound()))
	b.allocated, s.allocation.held = s.allocation.held, 0
	a.incomplete.insertBefore(b, nil)
	a.enqueue(b, nil)
	if a.bus.Wants(event.BatchOpened) {
		e := b.event(event.BatchOpened)
		e.Bytes, e.BufferUsed = int(b.allocated), a.pool.used()
		a.emit(e)
	}
	return b
}

func (a *accumulator) newBatch(pt *partition, limit int) *batch {
	a.lastID++
	b := a.spare.take(pt.queue.last)
	b.id, b.origin, b.partition, b.created, b.limit = a.lastID, a.lastID, pt, a.now, limit
	b.codec, b.transactional = a.cfg.Compression, a.transactions.transactional
	b.producer, b.sequence, b.leaderEpoch = noProducerID, -1, -1
	if b.codec != wire.None {
		b.ratio = *a.process.ratio(pt.topic, b.codec)
	}
	return b
}

// appendTo is the last stage of a send. It wakes the sender if there may be work for it.
func (a *accumulator) appendTo(b *batch, c *Call) *Error {
	s, before := &c.send, b.size
	c.stage, s.batch, s.batchID = returned, b, b.id
	b.add(&s.body, s.timestamp, s.id, c.started, s.callback)
	if b.codec != wire.None {
		a.stream(b, compressorBlock[b.codec])
	}
	if a.bus.Wants(event.RecordAppended) {
		a.emitAppended(b, s.id, s.placement)
	}
	if b.full() {
		a.becameFull(b)
	}
	if s.useBuiltIn {
		s.topic.sticky.bytes += b.size - before
		if s.topic.sticky.isOver(a.cfg.BatchSize, b) {
			a.builtIn.switchPartition(s.topic)
		}
	}
	if t := a.transactions; t.transactional || t.err != nil {
		if err := t.maybeAddPartition(b.partition); err != nil {
			a.selector.leaveForNextPoll(a.now) // Java throws before it wakes the sender
			return err
		}
	}
	if b.count == 1 || (b.full() || b.partition.queue.size > 1) && !a.selector.sleepsOn(a.now) {
		a.selector.wakeup()
	}
	return nil
}

func (a *accumulator) emitAppended(b *batch, id int64, why event.Reason) {
	e := b.event(event.RecordAppended)
	e.Record, e.Reason = id, why
	a.emit(e)
}

func (a *accumulator) closeForAppends(b *batch) {
	wasFull := b.full()
	b.closedForAppends = true
	a.stream(b, 1)
	if !wasFull {
		a.becameFull(b)
	}
}

func (a *accumulator) becameFull(b *batch) {
	if a.bus.Wants(event.BatchFilled) {
		a.emit(b.event(event.BatchFilled))
	}
	if b.partition.queue.size == 1 {
		a.selector.endQuiet()
		a.reindex(b.partition)
	}
}

// reenqueue puts a batch back for another attempt: at the very front, or with idempotence in
// sequence order.
func (a *accumulator) reenqueue(b *batch) {
	queue := &b.partition.queue
	next := queue.first
	for b.hasSequence() && next != nil && next.precedes(b) {
		next = queue.after(next)
	}
	a.enqueue(b, next)
}

// enqueue puts a batch into its queue ahead of next, or at the end if next is nil.
func (a *accumulator) enqueue(b, next *batch) {
	b.partition.queue.insertBefore(b, next)
	b.queued = true
	a.queued++
	a.process.queued++
	a.queueChanged(b.partition)
}

func (a *accumulator) dequeue(b *batch) {
	b.partition.queue.remove(b)
	b.queued = false
	a.queued--
	a.process.queued--
	a.queueChanged(b.partition)
}

func (a *accumulator) queueChanged(pt *partition) {
	a.builtIn.queueChanged(pt)
	a.reindex(pt)
}

// expiry is when a batch reaches delivery.timeout.ms.
func (a *accumulator) expiry(b *batch) time.Duration {
	return timing.Add(b.created, a.cfg.DeliveryTimeout)
}

// complete gives a batch its outcome, and queues its callbacks.
func (a *accumulator) complete(b *batch, out outcome) {
	b.done, b.outcome = true, out
	a.finished.Push(b)
}

// abort completes a batch with an error, wherever it is.
func (a *accumulator) abort(b *batch, out outcome, why event.Reason) {
	if b.queued {
		a.dequeue(b)
	}
	a.transactions.removeInFlightBatch(b)
	if a.bus.Wants(event.BatchFailed) {
		e := b.event(event.BatchFailed)
		e.Reason, e.Err, e.Code = why, out.err, int16(b.lastCode)
		a.emit(e)
	}
	a.complete(b, out)
}

func (a *accumulator) abortBatches(err *Error, why event.Reason) {
	for b := range a.incomplete.withoutOutcome {
		a.abort(b, outcome{err: err}, why)
	}
}

// abortUndrainedBatches fails the batches of a transaction that were never sent, and reports whether there were any.
func (a *accumulator) abortUndrainedBatches(err *Error) (aborted bool) {
	for b := range a.incomplete.withoutOutcome {
		if !b.hasSequence() {
			a.abort(b, outcome{err: err}, event.FailedTransaction)
			aborted = true
		}
	}
	return aborted
}

// deallocate ends a batch whose callbacks have run: its memory returns, and the calls that wait for it go on.
func (a *accumulator) deallocate(b *batch, latencies []time.Duration) {
	a.incomplete.remove(b)
	b.deallocated = true
	freed := b.allocated
	if b.inFlight && a.release.keepsMemoryInFlight {
		freed = 0 // until leftFlight
	}
	b.allocated -= freed
	a.pool.deallocate(freed)
	if a.bus.Wants(event.BatchReleased) {
		e := b.event(event.BatchReleased)
		e.Bytes, e.BufferUsed, e.Latencies = int(freed), a.pool.used(), latencies
		a.emit(e)
	}
	if len(a.flushes)+len(a.awaiting) > 0 {
		a.wakeWaiters(b)
	}
	a.spare.put(b, a.cfg.BufferMemory)
}

func (a *accumulator) wakeWaiters(b *batch) {
	a.flushes.wakeIf(func(c *Call) bool {
		if a.flushWaitsFor(c, b) {
			c.flush.pending--
		}
		return c.flush.pending == 0
	})
	a.awaiting.wakeIf(func(c *Call) bool {
		if c.send.batch == b {
			c.send.batch, c.send.batchID = nil, 0
		}
		return c.send.batch == nil
	})
}

func (a *accumulator) close() {
	a.closed = true
	a.pool.close()
}
