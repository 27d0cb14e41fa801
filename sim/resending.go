package sim

import (
	"cmp"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/fifo"
	"github.com/kafkasim/kafkasim/internal/base/limits"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// resending is the part of a send step that sends records again. Such a step lasts until each of
// its records is acked or given up.
type resending struct {
	_ [0]*attempt // so that a checkpoint knows the type
	// The records that wait for their next send(), by how often their pause has doubled. So each queue is in order of time.
	pausing  []fifo.Queue[*kept]
	resendAt time.Duration // of the first of them, or Never
	current  *kept
	open     int
}

// kept is a record that the application holds on to, so as to send it again.
type kept struct {
	record   producer.Record
	number   int64
	attempts int
	waiting  bool // for the outcome of its last attempt
	resendAt time.Duration
}

func (s *sending) keep(number int64) *kept {
	k := &kept{record: s.record, number: number}
	k.record.Key, k.record.Value = slices.Clone(s.record.Key), slices.Clone(s.record.Value)
	s.open++
	return k
}

func (s *sending) sendKept(k *kept, call audit.Call) bool {
	s.current, k.waiting = k, true
	k.attempts++
	return s.send(&k.record, call, (&attempt{s, s.step, k, call}).onCompletion)
}

// attempt is one send() of a kept record. Its callback may come after the step has ended.
type attempt struct {
	sending *sending
	step    *Step
	kept    *kept
	call    audit.Call
}

func (at *attempt) onCompletion(m producer.RecordMetadata, err error) {
	s := at.sending
	s.thread.app.answered(at.call, &m, err)
	if at.call.Attempt+1 == at.kept.attempts { // else the application has stopped waiting for this one
		s.resolve(at.kept, err != nil)
	}
	s.thread.app.runCallbackSteps(at.step, err)
}

// resolve ends the wait for a record's last attempt.
func (s *sending) resolve(k *kept, again bool) {
	if !k.waiting {
		return
	}
	k.waiting = false
	again = again && k.attempts <= s.step.Resend
	if again {
		s.pause(k)
	} else {
		s.open--
	}
	if t := s.thread; t.sending == s && t.app.caller != t && (again || s.open == 0) {
		t.interrupt()
	}
}

// pause holds a record back for the step's backoff, which doubles with each attempt.
func (s *sending) pause(k *kept) {
	pause, longest := s.step.Backoff, cmp.Or(s.step.MaxBackoff, limits.Duration)
	doubled := 0
	for ; doubled < k.attempts-1 && 0 < pause && pause < longest; doubled++ {
		pause *= 2
	}
	k.resendAt = timing.Add(s.world.Now(), min(pause, longest).Truncate(clock.Tick))
	for len(s.pausing) <= doubled {
		s.pausing = append(s.pausing, fifo.Queue[*kept]{})
	}
	s.pausing[doubled].Push(k)
	s.resendAt = min(s.resendAt, k.resendAt)
}

// resend sends the record whose pause ended first.
func (s *sending) resend(now time.Duration) bool {
	var k *kept
	next := Never
	for i := range s.pausing {
		queue := &s.pausing[i]
		if k == nil && queue.Len() > 0 && (*queue.At(0)).resendAt == s.resendAt {
			k = queue.Pop()
		}
		if queue.Len() > 0 {
			next = min(next, (*queue.At(0)).resendAt)
		}
	}
	s.resendAt = next
	w := s.world
	call := w.book.Resend(k.number, now)
	w.emit(Event{Kind: event.RecordResent, Source: s.thread.app.spec.Name, Record: k.number, Topic: k.record.Topic, Partition: -1, Attempt: k.attempts + 1})
	return s.sendKept(k, call)
}
