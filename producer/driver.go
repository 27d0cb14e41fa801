//go:build !js

package producer

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// This file plays Java's threads with goroutines, for Producer.

// caller is the state of one goroutine's call.
type caller struct {
	Call
	woken  chan struct{}
	record Record // a copy, so that the application's need not be on the heap
}

func newCaller() *caller {
	c := &caller{woken: make(chan struct{}, 1)}
	c.Wake, c.holdsLock = func() { signal(c.woken) }, true
	return c
}

// forget lets go of the application's memory, as the caller returns to the pool.
func (c *caller) forget() {
	c.record, c.send.body, c.send.callback = Record{}, wire.RecordBody{}, nil
}

func signal(ch chan struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}

// clock is read before the lock is taken, so its readings may reach the producer out of order.
func (p *Producer) clock() time.Duration { return time.Since(p.started) }

// step runs first and then the call, under the lock, as far as the call can go.
func (p *Producer) step(c *caller, first func(now time.Duration)) (now time.Duration) {
	now = p.clock()
	p.mu.Lock()
	defer p.mu.Unlock() // a partitioner may panic
	now = max(now, p.raw.now)
	first(now)
	p.raw.advance(now, &c.Call)
	return now
}

// drive goes on with a call until it returns. Between steps only this goroutine moves the call's stage.
func (p *Producer) drive(ctx context.Context, c *caller, now time.Duration) error {
	for c.stage != returned {
		switch {
		case c.stage == reportingFailure:
			c.send.thrown = true // Go returns what Java hands to the callback on the caller's thread
			p.raw.runApplicationCode(now, &c.Call)
		case c.inApplicationCode():
			p.raw.runApplicationCode(now, &c.Call)
			now = p.step(c, func(time.Duration) {})
		case p.await(ctx, c, now):
			now = p.step(c, func(time.Duration) {})
			p.explainTimeout(c)
		default:
			now = p.interrupt(ctx, c)
		}
	}
	return c.err
}

// await sleeps until the call should be resumed. It reports false if ctx ended first.
func (p *Producer) await(ctx context.Context, c *caller, now time.Duration) bool {
	var deadline <-chan time.Time
	if c.deadline != timing.Never {
		deadline = time.After(c.deadline - now)
	}
	select {
	case <-c.woken:
	case <-deadline:
	case <-ctx.Done():
		return false
	}
	return true
}

// interrupt ends a blocked call as its timeout would, but with ctx's error.
func (p *Producer) interrupt(ctx context.Context, c *caller) time.Duration {
	why := c.wait.Reason
	now := p.step(c, func(now time.Duration) {
		c.deadline = now
		if c.stage == flushing && c.flush.pending > 0 {
			p.raw.accumulator.flushes.remove(&c.Call)
			p.raw.now = now
			p.raw.finish(&c.Call, ErrTimeout)
		}
	})
	interrupted := &Error{Exception: "InterruptException", Message: fmt.Sprintf("%s gave up (%v): %v", c.name, why, ctx.Err()), Cause: ctx.Err()}
	if c.stage == reportingFailure && errors.Is(c.send.failure, ErrTimeout) {
		c.send.failure = p.withLastError(interrupted)
	} else if errors.Is(c.err, ErrTimeout) {
		c.err = p.withLastError(interrupted)
	}
	return now
}

// explainTimeout adds to a call's timeout what Java leaves to its log.
func (p *Producer) explainTimeout(c *caller) {
	if c.stage == reportingFailure && errors.Is(c.send.failure, ErrTimeout) {
		c.send.failure = p.withLastError(c.send.failure)
	} else if e, ok := errors.AsType[*Error](c.err); ok && errors.Is(e, ErrTimeout) {
		c.err = p.withLastError(e)
	}
}

// withLastError names the reason why no broker answers, such as a refused connection or a bad certificate.
func (p *Producer) withLastError(e *Error) *Error {
	p.mu.Lock()
	last := p.dialer.LastError()
	p.mu.Unlock()
	if last == nil {
		return e
	}
	return e.withMessage("%s (last connection error: %v)", e.Message, last).causedBy(errors.Join(e.Cause, last))
}

// call runs any call but send and close. They all wait for the sender, which cannot wait for itself.
func (p *Producer) call(ctx context.Context, start func(*RawProducer, time.Duration, *Call) bool) error {
	if p.onSender() {
		return ErrIllegalState.withMessage("A callback cannot flush or use transactions: it would wait for its own goroutine")
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	c := newCaller()
	return p.drive(ctx, c, p.step(c, func(now time.Duration) { start(p.raw, now, &c.Call) }))
}

// onSender reports whether the caller is a callback. That is worth a stack trace only while callbacks run.
func (p *Producer) onSender() bool {
	p.mu.Lock()
	inCallbacks := p.raw.sender.completion.batch != nil
	p.mu.Unlock()
	return inCallbacks && goroutineID() == p.senderID.Load()
}

func goroutineID() (id uint64) {
	var trace [40]byte
	_, _ = fmt.Sscanf(string(trace[:runtime.Stack(trace[:], false)]), "goroutine %d", &id)
	return id
}

func (p *Producer) runSender() {
	defer close(p.stopped)
	defer p.dialer.Wait()
	p.senderID.Store(goroutineID())
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		wall := time.Now()
		p.mu.Lock()
		now := max(wall.Sub(p.started), p.raw.now)
		p.followWallClock(wall)
		done, next := p.raw.RunSender(now)
		stopped := p.raw.Stopped()
		p.mu.Unlock()
		switch {
		case done != nil:
			for done.Next(now) {
				continue
			}
		case stopped:
			return
		case next > now:
			timer.Reset(next - now)
			select {
			case <-p.wake:
			case <-timer.C:
			}
		}
	}
}

// followWallClock keeps timestamps true when the system's clock is set, which the monotonic one does not show.
func (p *Producer) followWallClock(wall time.Time) {
	p.raw.setEpoch(wall.Round(0).Add(-wall.Sub(p.started)))
}
