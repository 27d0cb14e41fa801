package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// flushState counts down the batches that existed when a flush began.
type flushState struct {
	newest  int64 // the id of the last of them
	pending int
}

// Flush is Java's flush: every batch becomes ready, and the call returns when those that exist
// now have finished, well or not.
func (p *RawProducer) Flush(now time.Duration, c *Call) (done bool) {
	p.begin(now, c, callFlush, flushing)
	if c.FromSender && p.release.refusesFlushInCallback {
		p.finish(c, ErrKafka.withMessage("KafkaProducer.flush() invocation inside a callback is not permitted because it may lead to deadlock."))
		return true
	}
	p.accumulator.beginFlush(c)
	p.selector.wakeup()
	return p.Resume(now, c)
}

func (a *accumulator) beginFlush(c *Call) {
	c.flush = flushState{newest: a.lastID, pending: int(a.incomplete.size)}
	if c.flush.pending > 0 {
		a.block(c, event.WaitFlush, timing.Never)
		a.flushes.add(c)
	}
}

// flushWaitsFor reports whether a batch is one of those that a flush counts.
func (a *accumulator) flushWaitsFor(c *Call, b *batch) bool {
	return b.id <= c.flush.newest || (b.origin <= c.flush.newest && !a.release.flushIgnoresSplits)
}

// Close is Java's close: it refuses new records and lets the sender finish. When the timeout is
// over, whatever is left fails. The longest duration waits without limit. A callback cannot wait for
// its own thread, so its close fails what is left and returns.
func (p *RawProducer) Close(now time.Duration, c *Call, timeout time.Duration) (done bool) {
	p.begin(now, c, callClose, closing)
	switch {
	case c.FromSender:
		p.sender.initiateClose()
		p.sender.forceClose()
		p.finish(c, nil)
	case !p.Stopped():
		p.sender.initiateClose()
		p.sender.closers.add(c)
		p.block(c, event.WaitClose, timeout)
	}
	return p.Resume(now, c)
}

func (p *RawProducer) awaitClose(c *Call) {
	switch {
	case p.Stopped():
		p.finish(c, nil)
	case p.now >= c.deadline:
		c.deadline = timing.Never
		p.sender.forceClose()
	}
}
