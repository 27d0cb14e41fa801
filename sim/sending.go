package sim

import (
	"cmp"
	"math"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// sending is a send step in progress.
type sending struct {
	_        [0]*stepCallback // so that a checkpoint knows the type
	thread   *thread
	world    *World
	step     *Step
	left     int64
	end      time.Duration
	calledAt time.Duration
	awaiting bool
	pace     pace
	dropped  []Shortfall // the backlogs that set_rate has ended
	call     audit.Call  // the latest

	callback producer.Callback
	resending
	composer
}

func (t *thread) beginSending(step *Step) {
	a, now := t.app, t.now()
	if t.spare == nil {
		t.spare = new(sending)
	}
	s := t.spare
	s.thread, s.world, s.step, s.left = t, a.world, step, cmp.Or(step.Count, math.MaxInt64)
	s.chooseCallback()
	s.awaiting, s.dropped, s.resending = false, nil, resending{resendAt: Never}
	s.end = timing.Add(now, cmp.Or(step.For.Truncate(clock.Tick), Never))
	s.pace = pace{rate: step.Rate, poisson: step.Arrivals == ArrivalsPoisson, start: now, due: now}
	if a.rate > 0 && !t.obliged {
		s.pace.rate = a.rate
	}
	compressed := a.config.Compression != wire.None
	if compressed {
		a.compressor.beginStep(a.config.Compression, a.config.CompressionLevel, step.Fill)
	}
	s.beginStep(step, &t.random, compressed || a.world.recompress, lookAhead(len(a.world.apps)*len(a.threads)))
	s.draws.setPoisson(s.pace.poisson && s.pace.rate > 0)
	t.sending = s
}

// proceed sends the next record once it is due, waits for something else, or ends the step.
func (s *sending) proceed() bool {
	w := s.world
	if due := s.pace.due; w.clock.Now() < due && due < s.resendAt && s.takesNewRecords(due) && !s.thread.waitUntil(due, simdata.ThreadSleeping) {
		return false
	}
	now := w.clock.Now()
	if now >= s.resendAt {
		return s.resend(now)
	}
	if !s.takesNewRecords(now) || now < s.pace.due {
		return s.wait(now)
	}
	s.left--
	gap, due := s.compose(&w.nextNumber), now
	w.nextNumber.increment()
	if offset := s.step.Timestamp; offset != 0 {
		s.record.Timestamp = w.options.Epoch.Add(now + offset)
	}
	if s.pace.rate > 0 {
		due = s.pace.due
		s.pace.advance(gap)
	}
	call := w.book.Send(s.thread.app.index, due, now)
	if s.step.Resend > 0 {
		return s.sendKept(s.keep(call.Number), call)
	}
	return s.send(&s.record, call, s.callback)
}

// takesNewRecords is false while a synchronous step pauses before it sends a record again.
func (s *sending) takesNewRecords(now time.Duration) bool {
	return s.left > 0 && now < s.end && (s.resendAt == Never || !s.step.Sync)
}

// wait lets time go by until there is a record to send, or ends the step.
func (s *sending) wait(now time.Duration) bool {
	t := s.thread
	switch {
	case s.takesNewRecords(now):
		return t.waitUntil(min(s.pace.due, s.end, s.resendAt), simdata.ThreadSleeping)
	case s.resendAt != Never:
		return t.waitUntil(s.resendAt, simdata.ThreadSleeping)
	case s.open > 0:
		t.enter(simdata.ThreadAwaiting)
		return false
	}
	t.endSending()
	return true
}

func (s *sending) send(r *producer.Record, call audit.Call, callback producer.Callback) bool {
	t := s.thread
	a, now := t.app, t.now()
	s.calledAt, s.call, t.last, a.caller = now, call, call.Number, t
	t.busy = time.Duration(uint(max(len(r.Value), 1)-1)/bytesPerTick) * clock.Tick
	t.enter(simdata.ThreadRunning)
	if a.carry(s.weight(r)) {
		s.world.weigh()
	}
	return t.called(a.producer.Send(now, &t.call, r, call.Number, callback))
}

func (s *sending) threw() {
	t := s.thread
	s.world.book.Fail(s.call, t.now(), audit.Refused, exceptionOf(t.call.Err()))
	if s.current != nil {
		s.resolve(s.current, false)
	}
}

// awaited follows a get(). If it timed out, the record is still in the producer.
func (s *sending) awaited() {
	t := s.thread
	s.awaiting = false
	if t.call.Err() == nil {
		return
	}
	t.enter(simdata.ThreadRunning)
	t.app.callFailed(t.call.Err())
	if s.current != nil {
		s.resolve(s.current, true)
	}
}
