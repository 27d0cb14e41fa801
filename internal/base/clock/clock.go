// Package clock is virtual time: a queue of timers ordered by time and then by insertion, and the
// random streams of a run.
package clock

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// Tick is the smallest step of time. All times are whole ticks.
const Tick = time.Microsecond

// ordinary is where the order of timers starts, behind all that [Clock.SetFirst] can rank.
const ordinary = 1 << 40

// Timer calls Fire when its time comes. It can be set again and again, and must not be copied
// while it is set.
type Timer struct {
	Fire func()
	due
	next *Timer // in the line
	slot int    // its place in the heap plus one, or inLine; zero while it is not set
}

const inLine = -1

// IsSet reports whether the timer is waiting to fire.
func (t *Timer) IsSet() bool { return t.slot != 0 }

// due is a timer's place in the order of firing.
type due struct {
	at    time.Duration
	order uint64
}

func (d due) before(o due) bool { return d.at < o.at || (d.at == o.at && d.order < o.order) }

// Clock holds the time and the timers of one run. The zero value stands at time 0.
//
// Most timers are due within a round trip. The first few wait in a sorted line in front of the heap, so
// that they need not pass the timeouts that fill it.
type Clock struct {
	now      time.Duration
	horizon  time.Duration // how far Skip may go
	skips    int           // since the last step
	inserted uint64
	line     *Timer // its first; all in the line fire before those in the heap
	lineSize int
	heap     heap
}

// maxLine keeps the line short enough to search.
const maxLine = 16

// Now is the current time.
func (c *Clock) Now() time.Duration { return c.now }

// Time points to the current time, for those who read it too often to call through an interface.
func (c *Clock) Time() *time.Duration { return &c.now }

// Next is when the first timer fires, or [timing.Never].
func (c *Clock) Next() time.Duration {
	if c.line != nil {
		return c.line.at
	}
	if len(c.heap) > 0 {
		return c.heap[0].at
	}
	return timing.Never
}

// When is the time for which t is set, or [timing.Never].
func (c *Clock) When(t *Timer) time.Duration {
	if t.slot == 0 {
		return timing.Never
	}
	return t.at
}

// Set makes t fire at the given time, or now if that is past, after the timers already set for
// that instant. Setting it to [timing.Never] stops it.
func (c *Clock) Set(t *Timer, at time.Duration) {
	c.inserted++
	c.put(t, at, ordinary+c.inserted)
}

// SetFirst is like Set, but t fires before all ordinary timers of its instant, and before those
// set here with a higher rank.
func (c *Clock) SetFirst(t *Timer, at time.Duration, rank int64) { c.put(t, at, uint64(rank)) }

// SetBy makes sure that t fires at the given time or earlier.
func (c *Clock) SetBy(t *Timer, at time.Duration) {
	if at < c.When(t) {
		c.Set(t, at)
	}
}

// Stop keeps t from firing.
func (c *Clock) Stop(t *Timer) {
	switch {
	case t.slot == inLine:
		link := &c.line
		for *link != t {
			link = &(*link).next
		}
		*link, t.next, t.slot = t.next, nil, 0
		c.lineSize--
	case t.slot != 0:
		c.heap.remove(t)
	}
}

func (c *Clock) put(t *Timer, at time.Duration, order uint64) {
	if t.slot != 0 {
		c.Stop(t)
	}
	if at == timing.Never {
		return
	}
	d := due{max(at, c.now), order}
	t.due = d
	if len(c.heap) > 0 && c.heap[0].before(d) {
		c.heap.push(t)
		return
	}
	link := &c.line
	for *link != nil && (*link).before(d) {
		link = &(*link).next
	}
	t.next, *link, t.slot = *link, t, inLine
	c.lineSize++
	if c.lineSize > maxLine {
		c.shortenLine()
	}
}

// shortenLine moves the later half of the line to the heap.
func (c *Clock) shortenLine() {
	link := &c.line
	for range maxLine / 2 {
		link = &(*link).next
	}
	for *link != nil {
		t := *link
		*link, t.next = t.next, nil
		c.heap.push(t)
	}
	c.lineSize = maxLine / 2
}

// Step moves to the first timer, which must exist, and fires it.
func (c *Clock) Step() {
	if c.line == nil {
		c.refill()
	}
	t := c.line
	c.line, t.next, t.slot = t.next, nil, 0
	c.lineSize--
	c.now, c.skips = t.at, 0
	t.Fire()
}

// refill moves the first timers from the heap to the empty line. It takes several, so that the line
// soon reaches up to the timeouts.
func (c *Clock) refill() {
	for link := &c.line; c.lineSize < maxLine/2 && len(c.heap) > 0; c.lineSize++ {
		t := c.heap[0].timer
		c.heap.remove(t)
		*link, t.slot = t, inLine
		link = &t.next
	}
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
