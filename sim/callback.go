package sim

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// stepCallback is the callback of a send step that has steps for it. It may come after the step has ended.
type stepCallback struct {
	app  *application
	step *Step
}

func (c *stepCallback) onCompletion(m producer.RecordMetadata, err error) {
	c.app.answered(audit.Call{Number: m.ID}, &m, err)
	c.app.runCallbackSteps(c.step, err)
}

// chooseCallback leaves it nil if it would only note the outcome. Those outcomes are noted a batch at a time.
func (s *sending) chooseCallback() {
	s.callback = nil
	if s.step.Callback != nil || s.step.OnError != nil {
		s.callback = (&stepCallback{s.thread.app, s.step}).onCompletion
	}
}

func (a *application) answered(call audit.Call, m *producer.RecordMetadata, err error) {
	w := a.world
	switch {
	case err == nil:
		w.book.Ack(call, w.Now(), m.Topic, m.Partition)
	case a.caller == nil:
		w.book.Fail(call, w.Now(), audit.Failed, exceptionOf(err))
	default:
		a.caller.refused(call, err)
	}
}

// refused is the callback of a record that has failed inside send().
func (t *thread) refused(call audit.Call, err error) {
	a := t.app
	t.busy += a.spec.CallbackTime.Draw(&a.random)
	a.world.book.Fail(call, t.now(), audit.Refused, exceptionOf(err))
}

// runCallbackSteps plays a callback's steps as a thread of their own. The thread that runs the
// callback waits for that one: the sender, or the caller of a send() that failed at once.
func (a *application) runCallbackSteps(step *Step, err error) {
	steps := step.Callback
	if err != nil {
		steps = slices.Concat(steps, step.OnError)
	}
	if len(steps) == 0 {
		return
	}
	t := a.spawn("callback", steps, a.caller)
	t.obliged = true
	if a.caller == nil {
		a.inCallback, t.call.FromSender = t, true
	} else {
		a.caller.children++
		t.call.FromSender = a.caller.call.FromSender
	}
}

// runCallbacks reports false if it has to wait for one that takes time.
func (a *application) runCallbacks() bool {
	c, d := &a.world.clock, &a.spec.CallbackTime
	takesNoTime, atOnce := d.IsZero(), 1
	if takesNoTime {
		atOnce = math.MaxInt
	}
	for a.noteOutcomes(atOnce) || a.completion.Next(c.Now()) {
		switch {
		case a.inCallback != nil:
			return false
		case takesNoTime:
			continue
		}
		if end := c.Now() + d.Draw(&a.random); !c.Skip(end) {
			c.Set(&a.sender, end)
			return false
		}
	}
	a.completion = nil
	return true
}

// noteOutcomes takes the next records that have no callback of their own, and reports whether there were any.
func (a *application) noteOutcomes(most int) bool {
	w := a.world
	numbers, topic, partition, err := a.completion.NextWithoutCallback(w.Now(), most)
	switch {
	case len(numbers) == 0:
		return false
	case err != nil:
		w.book.Fail(audit.Call{Number: numbers[0]}, w.Now(), audit.Failed, exceptionOf(err))
	default:
		w.book.AckAll(a.index, numbers, w.Now(), topic, partition)
	}
	return true
}

// callbackReturned lets the sender go on after the steps of a callback.
func (a *application) callbackReturned() {
	a.inCallback = nil
	a.world.clock.Set(&a.sender, a.world.Now()+a.spec.CallbackTime.Draw(&a.random))
}

func (a *application) callFailed(err error) {
	a.world.book.CallFailed(a.index, a.world.Now(), exceptionOf(err))
}

// exceptionOf adds the cause to the message, since Java wraps many different errors in one KafkaException.
func exceptionOf(err error) audit.Exception {
	e, ok := errors.AsType[*producer.Error](err)
	switch {
	case !ok:
		return audit.Exception{Name: producer.ExceptionName(err), Message: err.Error()}
	case e.Cause != nil:
		return audit.Exception{Name: e.Exception, Message: fmt.Sprintf("%s (caused by %v)", e.Message, e.Cause)}
	}
	return audit.Exception{Name: e.Exception, Message: e.Message}
}
