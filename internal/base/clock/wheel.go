package clock

import (
	"math/bits"
	"time"
)

// wheel has two lists of timers for each of the next ticks: the ordinary ones, and those that fire last.
// With thousands of timers it takes no longer to set or fire one than with few, which is not true of a heap.
type wheel struct {
	size  int
	used  [spokes / 64]uint64 // a bit for each list that is not empty
	lists [spokes]*Timer      // the first timer of a ring, in order of firing
}

// wheelTicks covers a round trip and the usual linger.ms.
const wheelTicks = 1 << 13

const spokes = 2 * wheelTicks

func spoke(d due) uint { return uint((uint64(d.at)/uint64(Tick)*2 + d.order/last) % spokes) }

// add takes a timer that is due less than wheelTicks from now.
func (w *wheel) add(t *Timer) {
	i := spoke(t.due)
	first := w.lists[i]
	t.slot = inWheel
	w.size++
	if first == nil {
		w.lists[i], t.next, t.previous = t, t, t
		w.used[i/64] |= 1 << (i % 64)
		return
	}
	before := first.previous
	if t.before(before.due) { // it has come back from the line, or was set to fire first
		if t.before(first.due) {
			w.lists[i] = t
		} else {
			for before = first; before.next.before(t.due); {
				before = before.next
			}
		}
	}
	t.previous, t.next = before, before.next
	before.next, t.next.previous = t, t
}

func (w *wheel) remove(t *Timer) {
	switch i := spoke(t.due); {
	case t.next == t:
		w.lists[i] = nil
		w.used[i/64] &^= 1 << (i % 64)
	case w.lists[i] == t:
		w.lists[i] = t.next
	}
	t.previous.next, t.next.previous = t.next, t.previous
	t.next, t.previous, t.slot = nil, nil, 0
	w.size--
}

// first returns the timer that is due first. There must be one.
func (w *wheel) first(now time.Duration) *Timer {
	for i := spoke(due{at: now}); ; i = ((i | 63) + 1) % spokes {
		if word := w.used[i/64] >> (i % 64); word != 0 {
			return w.lists[i+uint(bits.TrailingZeros64(word))]
		}
	}
}
