package sim

import (
	"slices"
	"time"
)

// Shortfall is records that came due between two times, and for which send() was never called.
type Shortfall struct {
	From, To time.Duration
	Records  int64
}

// Shortfalls says when the unsent records were due. Before the end of a run they include each backlog so far.
func (w *World) Shortfalls() (all []Shortfall) {
	for _, a := range w.apps {
		all = append(all, a.shortfalls()...)
	}
	return all
}

func (a *application) shortfalls() []Shortfall {
	all := slices.Clip(a.unsent)
	for _, t := range a.threads {
		if t.sending != nil {
			all = t.sending.addShortfall(all)
		}
	}
	return all
}

// backlog is the records that are due and wait for their send().
func (s *sending) backlog() Shortfall {
	end := min(s.world.Now(), s.end)
	return Shortfall{s.pace.due, end, s.pace.dueBefore(end, &s.thread.random)}
}

// addShortfall appends the step's unsent records so far. They are never more than its count has left.
func (s *sending) addShortfall(to []Shortfall) []Shortfall {
	left := s.left
	add := func(short Shortfall) {
		short.Records = min(short.Records, left)
		if short.Records > 0 {
			to, left = append(to, short), left-short.Records
		}
	}
	for _, short := range s.dropped {
		add(short)
	}
	add(s.backlog())
	return to
}

func (s *sending) setRate(rate float64) {
	if backlog := s.backlog(); backlog.Records > 0 {
		s.dropped = append(s.dropped, backlog)
	}
	s.pace.change(rate, s.world.Now())
	s.draws.setPoisson(s.pace.poisson && rate > 0)
}
