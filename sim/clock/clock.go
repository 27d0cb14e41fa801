// Package clock is virtual time: a queue of timers ordered by time and then by insertion, and the
// random streams of a run.
package clock

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/timing"
)

// Tick is the smallest step of time. All times are whole ticks.
const Tick = time.Microsecond

// ordinary is where the order of timers starts, behind all that [Clock.SetFirst] can rank.
const ordinary = 1 << 40

// Timer calls Fire when its time comes. It can be set again and again, and must not be copied
// while it is set.
type Timer struct {
	Fire func()
	slot int // its place in the heap plus one; zero while it is not set
}

// IsSet reports whether the timer is waiting to fire.
func (t *Timer) IsSet() bool { return t.slot != 0 }

type entry struct {
	at    time.Duration
	order uint64
	timer *Timer
}

func (e *entry) before(o *entry) bool {
	return e.at < o.at || (e.at == o.at && e.order < o.order)
}

// Clock holds the time and the timers of one run. The zero value stands at time 0.
//
// Its heap is written out here, as container/heap's interface calls would be a large part of a run.
type Clock struct {
	now      time.Duration
	horizon  time.Duration // how far Skip may go
	skips    int           // since the last step
	inserted uint64
	heap     []entry

	// vacant says that the top of the heap has fired but is still in place. Most timers set another
	// that is due soon, which then takes that place and has little way to sink.
	vacant bool
}

// Now is the current time.
func (c *Clock) Now() time.Duration { return c.now }

// Next is when the first timer fires, or [timing.Never].
func (c *Clock) Next() time.Duration {
	if c.vacant {
		c.closeUp()
	}
	if len(c.heap) == 0 {
		return timing.Never
	}
	return c.heap[0].at
}

// When is the time for which t is set, or [timing.Never].
func (c *Clock) When(t *Timer) time.Duration {
	if t.slot == 0 {
		return timing.Never
	}
	return c.heap[t.slot-1].at
}

// Set makes t fire at the given time, or now if that is past, after the timers already set for
// that instant. Setting it to [timing.Never] stops it.
func (c *Clock) Set(t *Timer, at time.Duration) {
	c.inserted++
	c.put(t, at, ordinary+c.inserted)
}

// SetFirst is like Set, but t fires before all ordinary timers of its instant, and before those
// set here with a higher rank.
func (c *Clock) SetFirst(t *Timer, at time.Duration, rank int) { c.put(t, at, uint64(rank)) }

// SetBy makes sure that t fires at the given time or earlier.
func (c *Clock) SetBy(t *Timer, at time.Duration) {
	if at < c.When(t) {
		c.Set(t, at)
	}
}

// Stop keeps t from firing.
func (c *Clock) Stop(t *Timer) {
	if t.slot == 0 {
		return
	}
	if c.vacant {
		c.closeUp()
	}
	i := t.slot - 1
	t.slot = 0
	c.remove(i)
}

func (c *Clock) closeUp() {
	c.vacant = false
	c.remove(0)
}

func (c *Clock) remove(i int) {
	last := len(c.heap) - 1
	moved := c.heap[last]
	c.heap[last].timer = nil
	c.heap = c.heap[:last]
	if i < last {
		c.place(i, moved)
	}
}

func (c *Clock) put(t *Timer, at time.Duration, order uint64) {
	switch {
	case at == timing.Never:
		c.Stop(t)
		return
	case t.slot == 0 && c.vacant:
		t.slot, c.vacant = 1, false
	case t.slot == 0:
		c.heap = append(c.heap, entry{})
		t.slot = len(c.heap)
	case c.vacant:
		c.closeUp()
	}
	c.place(t.slot-1, entry{max(at, c.now), order, t})
}

// place puts e into the hole at i, and moves the hole up or down to where e belongs.
func (c *Clock) place(i int, e entry) {
	h := c.heap
	for i > 0 {
		parent := (i - 1) / 2
		if !e.before(&h[parent]) {
			break
		}
		h[i] = h[parent]
		h[i].timer.slot = i + 1
		i = parent
	}
	for {
		child := 2*i + 1
		if child >= len(h) {
			break
		}
		if child+1 < len(h) && h[child+1].before(&h[child]) {
			child++
		}
		if !h[child].before(&e) {
			break
		}
		h[i] = h[child]
		h[i].timer.slot = i + 1
		i = child
	}
	h[i] = e
	e.timer.slot = i + 1
}

// Step moves to the first timer, which must exist, and fires it.
func (c *Clock) Step() {
	c.now, c.skips = c.Next(), 0
	first := c.heap[0].timer
	first.slot, c.vacant = 0, true
	first.Fire()
}

// SetHorizon says how far [Clock.Skip] may move the time.
func (c *Clock) SetHorizon(t time.Duration) { c.horizon = t }

// Horizon is how far [Clock.Skip] may move the time.
func (c *Clock) Horizon() time.Duration { return c.horizon }

// Skip moves the time on to at, if a timer set for then would be the next to fire and the horizon
// allows it. The caller then goes on as that timer would have, so a run is the same either way.
func (c *Clock) Skip(at time.Duration) bool {
	if at > c.horizon || at >= c.Next() || c.skips == maxSkips {
		return false
	}
	c.now = at
	c.skips++
	return true
}

// Skips is how often the last step moved the time on.
func (c *Clock) Skips() int { return c.skips }

// maxSkips keeps a step short, so that whoever steps the clock can stop soon.
const maxSkips = 1024

// Idle moves the time to the horizon. No timer may be due before it.
func (c *Clock) Idle() {
	if c.horizon != timing.Never {
		c.now = max(c.now, c.horizon)
	}
}
