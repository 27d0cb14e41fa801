package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
)

// Call is one application thread's place in the producer: a call that would block in Java returns
// false, and [RawProducer.Resume] takes it up where it stopped. A thread reuses its Call.
type Call struct {
	// Wake asks for Resume soon. It must not call back into the producer.
	Wake func()
	// FromSender says that the call is made inside a callback, on the sender thread.
	FromSender bool

	holdsLock bool // its driver runs the application's code itself, once it has let go of its lock

	name    string
	stage   stage
	started time.Duration
	err     error

	wait     producerview.Wait
	deadline time.Duration
	set      *callSet // in which it waits

	send  sendState
	flush flushState
	txn   *txnResult
}

// Java's names of the calls.
const (
	callSend          = "send"
	callPartitionsFor = "partitionsFor"
	callGet           = "get"
	callFlush         = "flush"
	callClose         = "close"
	callInit          = "initTransactions"
	callBegin         = "beginTransaction"
	callSendOffsets   = "sendOffsetsToTransaction"
	callCommit        = "commitTransaction"
	callAbort         = "abortTransaction"
)

// stage is the next thing that a call does.
type stage uint8

const (
	returned stage = iota

	// These run the application's code and touch no producer state, so they need no lock.
	intercepting
	serializing
	reportingFailure

	// The other stages of a send.
	startingSend
	awaitingMetadata
	awaitingSerializer
	choosingPartition
	appending
	awaitingMemory

	// The other calls.
	awaitingResult
	flushing
	awaitingTransaction
	closing
)

// Err is what the call threw. It is nil for a send whose failure went to its callback.
func (c *Call) Err() error { return c.err }

// Refusal is the error of a send that failed before its record was queued, and did not throw it. Java's future
// holds it, and the callback has had it.
func (c *Call) Refusal() error {
	if c.send.failure == nil || c.send.thrown {
		return nil
	}
	return c.send.failure
}

// Deadline is when a blocked call must be resumed even if nothing woke it.
func (c *Call) Deadline() time.Duration { return c.deadline }

func (c *Call) inApplicationCode() bool {
	return intercepting <= c.stage && c.stage <= reportingFailure
}

// Resume goes on with a call and reports whether it has returned. A needless Resume does no harm.
func (p *RawProducer) Resume(now time.Duration, c *Call) (done bool) {
	for {
		p.advance(now, c)
		if !c.inApplicationCode() || c.holdsLock {
			return c.stage == returned
		}
		p.runApplicationCode(now, c)
	}
}

// advance runs a call until it returns, blocks or reaches the application's code.
func (p *RawProducer) advance(now time.Duration, c *Call) {
	p.now = now
	for {
		before := c.stage
		switch c.stage {
		case returned, intercepting, serializing, reportingFailure:
		case awaitingResult:
			p.awaitResult(c)
		case flushing:
			p.returnWhen(c, c.flush.pending == 0)
		case awaitingTransaction:
			p.awaitTransaction(c)
		case closing:
			p.awaitClose(c)
		default:
			p.resumeSend(c)
		}
		if c.stage == before || c.stage == returned || c.stage == awaitingMemory {
			return
		}
	}
}

// runApplicationCode runs the stage at which advance stopped.
func (p *RawProducer) runApplicationCode(now time.Duration, c *Call) {
	switch c.stage {
	case intercepting:
		p.intercept(now, c)
	case serializing:
		p.serialize(c)
	case reportingFailure:
		p.reportFailure(now, c)
	}
}

// begin starts any call but send.
func (p *RawProducer) begin(now time.Duration, c *Call, name string, s stage) {
	p.now = now
	c.name, c.stage, c.started, c.err = name, s, now, nil
	p.emit(event.Event{Kind: event.CallStarted, Text: name})
}

// finish ends any call but send.
func (p *RawProducer) finish(c *Call, err *Error) {
	c.stage, c.wait = returned, producerview.Wait{}
	if err != nil {
		c.err = err
	}
	p.metrics.callTime(c.name, p.now-c.started)
	p.emit(event.Event{Kind: event.CallReturned, Text: c.name, Wait: p.now - c.started, Err: c.err})
}

func (p *RawProducer) returnWhen(c *Call, done bool) {
	if done {
		p.finish(c, nil)
	}
}
