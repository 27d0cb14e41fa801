package sim

import (
	"cmp"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/producer"
)

// thread is an application thread: it works through its steps until something makes it wait.
// Its methods that return a bool report whether it can go on at once.
type thread struct {
	timer   clock.Timer
	app     *application
	clock   *clock.Clock
	sending *sending
	inCall  bool
	obliged bool // the timeline started it, so it does its step whatever the others are told

	state simdata.ThreadState
	since time.Duration
	busy  time.Duration // what its call takes beyond callTime: a large value, or a callback
	last  int64         // the number of the record that it sent last, or -1
	call  producer.Call

	name     string
	index    int // in app.threads
	random   rand.PCG
	parent   *thread
	children int
	stack    []block
	step     *Step
	spare    *sending // its last one, for the next send step
}

// block is a list of steps that a thread is inside.
type block struct {
	steps   []Step
	next    int
	repeats int // still to come
}

func (a *application) spawn(name string, steps []Step, parent *thread) *thread {
	w := a.world
	t := &thread{
		app: a, clock: &w.clock, name: name, index: len(a.threads), parent: parent,
		random: clock.Stream(w.scenario.Seed, "thread", a.spec.Name, strconv.Itoa(a.started)),
		stack:  []block{{steps: steps}},
		last:   -1,
		since:  w.Now(),
	}
	t.timer.Fire, t.call.Wake = t.run, t.wake
	a.started++
	a.threads = append(a.threads, t)
	w.clock.Set(&t.timer, w.Now())
	return t
}

func (t *thread) now() time.Duration { return t.clock.Now() }

func (t *thread) enter(state simdata.ThreadState) {
	if t.state != state {
		t.state, t.since = state, t.now()
	}
}

// wake is the producer ending a wait.
func (t *thread) wake() {
	if t.inCall && t.state != simdata.ThreadDone {
		t.clock.SetBy(&t.timer, t.now()+wakeTime)
	}
}

// interrupt makes a thread that is between calls look again at what it has to do.
func (t *thread) interrupt() {
	if !t.inCall && (t.state == simdata.ThreadSleeping || t.state == simdata.ThreadAwaiting) {
		t.clock.SetBy(&t.timer, t.now()+clock.Tick)
	}
}

func (t *thread) run() {
	if t.inCall {
		t.app.caller = t
		if !t.called(t.app.producer.Resume(t.now(), &t.call)) {
			return
		}
	}
	for {
		if t.app.quitting && !t.obliged {
			t.endSending()
			t.stack = nil
		}
		if t.sending != nil {
			if !t.sending.proceed() {
				return
			}
		} else if !t.nextStep() {
			return
		}
	}
}

// endSending ends the send step, if the thread is in one.
func (t *thread) endSending() {
	if s := t.sending; s != nil {
		t.app.unsent = s.addShortfall(t.app.unsent)
		t.sending = nil
	}
}

// waitUntil lets time go by until at.
func (t *thread) waitUntil(at time.Duration, state simdata.ThreadState) bool {
	t.enter(state)
	if t.clock.Skip(at) {
		return true
	}
	t.clock.Set(&t.timer, at)
	return false
}

// called follows a call to the producer, which has returned if done.
func (t *thread) called(done bool) bool {
	a := t.app
	a.caller, t.inCall = nil, !done
	switch s := t.sending; {
	case !done:
		t.block()
		return false
	case s == nil:
		t.returned()
	case s.awaiting:
		s.awaited()
	default:
		if err := t.call.Refusal(); err != nil && s.callback == nil && s.current == nil {
			t.refused(s.call, err)
		}
		a.maxBlock = max(a.maxBlock, t.now()-s.calledAt+callTime+t.busy)
		if t.call.Err() != nil {
			s.threw()
		} else if s.step.Sync {
			s.awaiting = true
			return t.called(a.producer.Await(t.now(), &t.call, s.step.timeout()))
		}
	}
	if t.children > 0 { // the steps of a callback that ran inside send()
		t.enter(simdata.ThreadJoining)
		return false
	}
	t.busy, a.busyUntil = 0, t.now()+callTime+t.busy
	return t.waitUntil(a.busyUntil, simdata.ThreadRunning)
}

func (t *thread) block() {
	state := simdata.ThreadBlocked
	if t.sending != nil && t.sending.awaiting {
		state = simdata.ThreadAwaiting
	}
	t.enter(state)
	t.clock.Set(&t.timer, max(t.call.Deadline(), t.now()+clock.Tick))
}

// returned notes the outcome of any call but send().
func (t *thread) returned() {
	a := t.app
	if t.step.Do == StepClose && !a.closed && !t.call.FromSender {
		a.closed, a.endedAt = true, t.now()
	}
	switch {
	case t.call.Err() != nil:
		a.callFailed(t.call.Err())
	case t.step.Do == StepBegin:
		a.world.book.Begin(a.index)
	case t.step.Do == StepCommit:
		a.world.book.Commit(a.index)
	}
}

var finalClose = Step{Do: StepClose}

func (t *thread) nextStep() bool {
	for len(t.stack) > 0 {
		switch b := &t.stack[len(t.stack)-1]; {
		case b.next < len(b.steps) && t.app.senderOvertakes(&b.steps[b.next]):
			return t.waitUntil(t.now()+wakeTime, simdata.ThreadRunning)
		case b.next < len(b.steps):
			b.next++
			return t.begin(&b.steps[b.next-1])
		case b.repeats > 0:
			b.next = 0
			b.repeats--
		default:
			t.stack = t.stack[:len(t.stack)-1]
		}
	}
	a := t.app
	if t == a.main && !a.closed && !a.quitting && t.step != &finalClose {
		return t.begin(&finalClose)
	}
	t.enter(simdata.ThreadDone)
	if p := t.parent; p != nil {
		p.children--
		switch {
		case p.children > 0:
		case t.obliged: // a callback's steps, which are really on the parent's own thread
			a.world.clock.Set(&p.timer, t.now()+clock.Tick)
		case a.producer.SenderWoken() && a.races.Uint64()%4 == 0: // both are woken; real threads came first one time in four
			a.world.clock.Set(&p.timer, t.now()+wakeTime/2)
		default:
			a.world.clock.Set(&p.timer, t.now()+wakeTime)
		}
	}
	a.threadEnded(t)
	return false
}

func (t *thread) begin(step *Step) bool {
	a, now := t.app, t.now()
	t.step = step
	if a.world.bus.Wants(event.StepStarted) {
		a.world.emit(Event{Kind: event.StepStarted, Source: a.spec.Name, Thread: t.name, Text: step.String(), Entry: a.numberOf(step)})
	}
	t.enter(simdata.ThreadRunning)
	switch p := a.producer; step.Do {
	case StepSend:
		t.beginSending(step)
		return true
	case StepSleep:
		return t.waitUntil(timing.Add(now, step.For.Truncate(clock.Tick)), simdata.ThreadSleeping)
	case StepRepeat:
		if step.Times > 0 {
			t.stack = append(t.stack, block{steps: step.Steps, repeats: step.Times - 1})
		}
		return true
	case StepParallel:
		return t.fork(step.Threads)
	case StepExit:
		a.die(event.ProcessExited)
		return false
	case StepFlush:
		return t.called(p.Flush(now, &t.call))
	case StepPartitionsFor:
		return t.called(p.PartitionsFor(now, &t.call, step.Topic))
	case StepInitTransactions:
		return t.called(p.InitTransactions(now, &t.call))
	case StepBegin:
		return t.called(p.BeginTransaction(now, &t.call))
	case StepCommit:
		return t.called(p.CommitTransaction(now, &t.call))
	case StepAbort:
		return t.called(p.AbortTransaction(now, &t.call))
	default:
		return t.called(p.Close(now, &t.call, step.timeout()))
	}
}

func (s *Step) timeout() time.Duration {
	if s.Timeout == nil {
		return Never
	}
	return s.Timeout.Truncate(clock.Tick)
}

// numberOf counts the application's steps in the order of the file, from 1. It is 0 for any other step.
func (a *application) numberOf(step *Step) int32 {
	var number func(steps []Step)
	var count int32
	number = func(steps []Step) {
		for i := range steps {
			s := &steps[i]
			count++
			a.stepNumbers[s] = count
			number(s.Steps)
			for _, t := range s.Threads {
				number(t.Steps)
			}
			number(s.Callback)
			number(s.OnError)
		}
	}
	if a.stepNumbers == nil {
		a.stepNumbers = map[*Step]int32{}
		number(a.spec.Steps)
	}
	return a.stepNumbers[step]
}

func (t *thread) fork(threads []Thread) bool {
	for _, branch := range threads {
		for i := range max(1, branch.Copies) {
			t.children++
			name := branch.Name
			if name != "" && branch.Copies > 1 {
				name += "-" + strconv.Itoa(i+1)
			}
			t.app.spawn(cmp.Or(name, "thread-"+strconv.Itoa(t.children)), branch.Steps, t)
		}
	}
	t.enter(simdata.ThreadJoining)
	return t.children == 0
}
