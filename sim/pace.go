package sim

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/limits"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// pace says when the records of a step with a rate are due.
type pace struct {
	rate        float64
	poisson     bool
	start       time.Duration
	elapsed     float64 // since start, in mean gaps
	before, due time.Duration
}

// advance goes on to the next record. Only Poisson arrivals use the gap that was drawn for it.
func (p *pace) advance(gap float64) {
	if !p.poisson {
		gap = 1
	}
	p.elapsed += gap
	p.before, p.due = p.due, timing.Add(p.start, p.span(p.elapsed))
}

func (p *pace) span(gaps float64) time.Duration {
	const ticksPerSecond = float64(time.Second / clock.Tick)
	return time.Duration(round(min(gaps*ticksPerSecond/p.rate, float64(2*limits.Duration/clock.Tick)))) * clock.Tick
}

// dueBefore counts the records, from the next one on, that are due before end. It draws from a copy
// of the thread's random stream, so asking changes nothing.
func (p *pace) dueBefore(end time.Duration, random *rand.PCG) int64 {
	if p.rate == 0 || p.due >= end {
		return 0
	}
	// A time of due is rounded to a tick.
	gaps := float64((end-p.start-clock.Tick/2).Seconds()*p.rate) - p.elapsed
	if p.poisson && gaps > 0 {
		return 1 + drawPoisson(rand.New(new(*random)), gaps)
	}
	return max(1, int64(math.Ceil(gaps)))
}

// drawPoisson counts the arrivals in so many mean gaps. Of many, the count is as good as normal.
func drawPoisson(random *rand.Rand, gaps float64) (arrivals int64) {
	const many = 1000
	if gaps > many {
		return int64(math.Round(gaps + float64(random.NormFloat64()*math.Sqrt(gaps))))
	}
	for gaps -= random.ExpFloat64(); gaps > 0; gaps -= random.ExpFloat64() {
		arrivals++
	}
	return arrivals
}

// change goes on at another rate, and forgets any backlog.
func (p *pace) change(rate float64, now time.Duration) {
	p.rate, p.elapsed = rate, 0
	p.start = max(now, timing.Add(p.before, p.span(1)))
	p.due = p.start
}
