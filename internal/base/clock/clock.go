// Package clock is virtual time: a queue of timers ordered by time and then by insertion, and the
// random streams of a run.
package clock

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// Tick is the smallest step of time. All times are whole ticks.
const Tick = time.Microsecond

// Where the order of the timers of an instant starts.
const (
	ordinary = 1 << 40 // behind all that [Clock.SetFirst] can rank
	last     = 1 << 62
)

// Timer calls Fire when its time comes. It can be set again and again, and must not be copied
// while it is set.
type Timer struct {
	Fire func()
	due
	next, previous *Timer // in the line, which needs only next, or in the wheel
	slot           int    // its place in the heap plus one, or inLine or inWheel; zero while it is not set
}

const (
	inLine  = -1
	inWheel = -2
)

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
// that they need not pass the timeouts that fill it. A run with many timers gets a wheel beside the heap.
type Clock struct {
	now      time.Duration
	horizon  time.Duration // how far Skip may go
	skips    int           // since the last step
	inserted uint64
	line     *Timer // its first; nil only if no timer is set
	lineSize int
	lineEnd  due // the timers in the line fire before this, and the others do not
	heap     heap
	wheel    *wheel
}

const (
	maxLine     = 16  // keeps the line short enough to search
	worthAWheel = 256 // timers in the heap
)

// Now is the current time.
func (c *Clock) Now() time.Duration { return c.now }

// Time points to the current time, for those who read it too often to call through an interface.
func (c *Clock) Time() *time.Duration { return &c.now }

// Next is when the first timer fires, or [timing.Never].
func (c *Clock) Next() time.Duration {
	if c.line != nil {
		return c.line.at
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

// SetLast is like Set, but t fires after all ordinary timers of its instant.
func (c *Clock) SetLast(t *Timer, at time.Duration) {
	c.inserted++
	c.put(t, at, last+c.inserted)
}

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
		if c.line == nil {
			c.refill()
		}
	case t.slot == inWheel:
		c.wheel.remove(t)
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
	if c.line == nil {
		c.lineEnd = due{at: timing.Never}
	}
	if !d.before(c.lineEnd) {
		c.putBehind(t)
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

// putBehind takes a timer that is not for the line.
func (c *Clock) putBehind(t *Timer) {
	if c.wheel == nil && len(c.heap) >= worthAWheel {
		c.wheel = new(wheel)
	}
	if c.wheel != nil && t.at-c.now < (wheelTicks-1)*Tick {
		c.wheel.add(t)
	} else {
		c.heap.push(t)
	}
}

// shortenLine takes the later half out of the line.
func (c *Clock) shortenLine() {
	link := &c.line
	for range maxLine / 2 {
		link = &(*link).next
	}
	c.lineSize, c.lineEnd = maxLine/2, (*link).due
	for *link != nil {
		t := *link
		*link, t.next = t.next, nil
		c.putBehind(t)
	}
}

// Step moves to the first timer, which must exist, and fires it.
func (c *Clock) Step() {
	t := c.line
	c.line, t.next, t.slot = t.next, nil, 0
	c.lineSize--
	c.now, c.skips = t.at, 0
	if c.line == nil {
		c.refill()
	}
	t.Fire()
}

// refill moves the first timers into the empty line. It takes several, so that the line soon reaches up to the timeouts.
func (c *Clock) refill() {
	link, t := &c.line, c.firstBehind()
	for ; t != nil && c.lineSize < maxLine/2; t = c.firstBehind() {
		c.Stop(t)
		*link, t.slot = t, inLine
		link = &t.next
		c.lineSize++
	}
	c.lineEnd = due{at: timing.Never}
	if t != nil {
		c.lineEnd = t.due
	}
}

// firstBehind is the first timer that is not in the line, or nil.
func (c *Clock) firstBehind() (t *Timer) {
	if c.wheel != nil && c.wheel.size > 0 {
		t = c.wheel.first(c.now)
	}
	if len(c.heap) > 0 && (t == nil || c.heap[0].before(t.due)) {
		return c.heap[0].timer
	}
	return t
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
