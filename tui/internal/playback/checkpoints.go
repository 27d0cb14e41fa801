package playback

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/checkpoint"
)

// Bounds on what checkpoints cost.
const (
	leastSpacing      = 20 * time.Millisecond // of playing, between two
	playingPerSaving  = 10
	mostCheckpoints   = 16
	checkpointsMemory = 96 << 20
)

// checkpoints are instants from which a rewind can play on. They lie close together near the present
// and further apart before it, so a rewind costs about as much as the way that it goes back.
// What is shown never depends on them.
type checkpoints struct {
	saved       []saved
	played, due time.Duration // wall time spent on playing: so far, and when the next one is taken
	spacing     time.Duration
}

type saved struct {
	*checkpoint.Checkpoint
	at, played time.Duration
}

// saveIfDue follows some playing, which took so much wall time.
func (p *Player) saveIfDue(took time.Duration) {
	c := &p.checkpoints
	c.played += took
	if c.played < max(c.due, leastSpacing) || p.Ended() {
		return
	}
	began := time.Now()
	p.save()
	// One slow saving, as during a garbage collection, must not leave a long gap.
	c.spacing = max(leastSpacing, min(playingPerSaving*time.Since(began), c.spacing*5/4))
	c.due = c.played + c.spacing
}

func (p *Player) save() {
	if j := p.job; j != nil { // a rewind must not bring it back
		j.unwatch()
		defer p.watchJob(j)
	}
	roots := []any{p.world, &p.entered}
	for _, w := range p.watchers {
		roots = append(roots, w)
	}
	// After a refusal a rewind only takes longer.
	if taken, err := checkpoint.Take(checkpointsMemory/2, roots...); err == nil {
		c := &p.checkpoints
		c.saved = append(c.saved, saved{taken, p.Now(), c.played})
		for c.tooMany() {
			c.dropOne()
		}
	}
}

func (c *checkpoints) tooMany() bool {
	bytes := 0
	for _, s := range c.saved {
		bytes += s.Bytes
	}
	return len(c.saved) > mostCheckpoints || bytes > checkpointsMemory
}

// dropOne leaves the gap that is smallest for its distance from the present. The latest stays.
func (c *checkpoints) dropOne() {
	gap := func(i int) float64 {
		var before time.Duration
		if i > 0 {
			before = c.saved[i-1].played
		}
		return float64(c.saved[i+1].played-before) / float64(c.played-before+1)
	}
	least := 0
	for i := range len(c.saved) - 1 {
		if gap(i) < gap(least) {
			least = i
		}
	}
	c.saved = slices.Delete(c.saved, least, least+1)
}

// restore goes back to the last checkpoint before a time, and reports whether there is one. The later
// ones are dropped, as they leave out what had stopped changing by then.
func (c *checkpoints) restore(before time.Duration) bool {
	c.saved = slices.DeleteFunc(c.saved, func(s saved) bool { return s.at >= before })
	if len(c.saved) == 0 {
		return false
	}
	last := c.saved[len(c.saved)-1]
	last.Restore()
	c.played, c.due = last.played, last.played+leastSpacing
	return true
}
