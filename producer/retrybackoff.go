package producer

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// backingOff lists the batches that wait for a retry, where that wait has a jitter.
type backingOff struct {
	retries  []retry
	nextLook time.Duration // before it, no draw could let a batch go
}

// retry names a batch's attempt, since the batch may have gone on or been reused.
type retry struct {
	batch    *batch
	id       int64
	attempts int32
	soonest  time.Duration
}

func (a *accumulator) noteBackoff(b *batch) {
	if a.cfg.RetryBackoffMax <= a.cfg.RetryBackoff {
		return
	}
	soonest := a.after(doubled(a.cfg.RetryBackoff, a.cfg.RetryBackoffMax, int(b.attempts)-1) / 5 * 4)
	if len(a.backingOff.retries) == 0 || soonest < a.backingOff.nextLook {
		a.backingOff.nextLook = soonest
	}
	a.backingOff.retries = append(a.backingOff.retries, retry{b, b.id, b.attempts, soonest})
}

// redrawBackoffs draws each backoff anew, as Java does at every look. A busy sender looks often,
// so its retries leave near the low end of the jitter.
func (a *accumulator) redrawBackoffs() {
	o := &a.backingOff
	if a.now < o.nextLook {
		return
	}
	next := timing.Never
	o.retries = slices.DeleteFunc(o.retries, func(r retry) bool {
		b := r.batch
		if b.id != r.id || b.attempts != r.attempts || !b.queued {
			return true
		}
		next = min(next, r.soonest)
		if a.now < r.soonest {
			return false
		}
		b.backoffUntil = a.drawBackoffEnd(b)
		a.reindex(b.partition)
		return b.backoffUntil <= a.now
	})
	o.nextLook = max(next, a.after(time.Millisecond))
}

// drawBackoffEnd draws until two draws agree on whether the backoff is over. Java's ready and drain
// each draw for themselves, and where they disagree the sender looks again at once.
func (a *accumulator) drawBackoffEnd(b *batch) time.Duration {
	draw := func() time.Duration { return timing.Add(b.requeued, a.retryBackoff(int(b.attempts)-1)) }
	for {
		if first, second := draw(), draw(); (first <= a.now) == (second <= a.now) {
			return first
		}
	}
}
