package producer

import (
	"math"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// sensor is a series of values as Java's metrics see it: totals for ever, and averages, maxima and
// rates over the last metrics.num.samples windows.
type sensor struct {
	end     time.Duration // of the current sample
	current sample
	earlier []sample // oldest first
	retired sample   // all before the current one, for the totals
}

type sample struct {
	start, last time.Duration
	count       int64
	sum, max    float64
}

func (s *sensor) record(m *metrics, now time.Duration, value float64) {
	c := &s.current
	if now >= s.end {
		s.roll(m, now, value)
	}
	c.last = now
	c.count++
	c.sum += value
	if value > c.max {
		c.max = value
	}
}

func (s *sensor) roll(m *metrics, now time.Duration, first float64) {
	if s.current.count > 0 {
		s.retired.count += s.current.count
		s.retired.sum += s.current.sum
		s.earlier = append(s.earlier, s.current)
		if len(s.earlier) > m.samples {
			s.earlier = slices.Delete(s.earlier, 0, 1)
		}
	}
	s.current, s.end = sample{start: now, max: first}, timing.Add(now, m.window)
}

func (s *sensor) total() float64 { return s.retired.sum + s.current.sum }

func (s *sensor) events() int64 { return s.retired.count + s.current.count }

// reading is a sensor's recent samples as one.
type reading struct {
	sample
	span time.Duration
}

func (s *sensor) read(m *metrics, now time.Duration) reading {
	r := reading{sample: sample{start: now, max: math.Inf(-1)}}
	for _, x := range append(slices.Clip(s.earlier), s.current) {
		if x.count > 0 && now-x.last < m.horizon {
			r.start, r.count, r.sum, r.max = min(r.start, x.start), r.count+x.count, r.sum+x.sum, max(r.max, x.max)
		}
	}
	// Java works out a young rate over whole windows, so that it does not start out wildly high.
	r.span = max(now-r.start, time.Millisecond)
	if m.window > 0 && m.horizon != timing.Never {
		if whole, least := r.span/m.window, time.Duration(m.samples-1); whole < least {
			r.span += (least - whole) * m.window
		}
	}
	return r
}

func (r reading) average() float64 { return r.sum / float64(r.count) }

func (r reading) maximum() float64 {
	if r.count == 0 {
		return math.NaN()
	}
	return r.max
}

func (r reading) rate() float64 { return r.sum / r.span.Seconds() }

func (r reading) eventRate() float64 { return float64(r.count) / r.span.Seconds() }
