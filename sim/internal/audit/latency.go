package audit

import (
	"cmp"
	"slices"
)

// Summaries has the latencies of all acked records, and those of each application.
type Summaries struct {
	All  Latencies
	Apps []Latencies
}

// samples has one sample for each application and, if there are several, one for all.
type samples struct {
	apps []sample
	all  *sample
}

func (b *Book) newSamples() *samples {
	s := &samples{apps: make([]sample, len(b.apps))}
	var acked int64
	for i := range s.apps {
		s.apps[i] = newSample(b.apps[i].Acked)
		acked += b.apps[i].Acked
	}
	if len(s.apps) != 1 {
		s.all = new(newSample(acked))
	}
	return s
}

// add leaves what an application's sample only counts to [samples.summaries].
func (s *samples) add(app int, latency int64) {
	own := &s.apps[app]
	if uint64(latency) < uint64(len(own.counts)) {
		own.counts[latency]++
		return
	}
	own.addMany(latency, 1)
	if s.all != nil {
		s.all.add(latency, 1)
	}
}

// counts lets a loop add a short latency with one increment, as add does. It is empty for several applications.
func (s *samples) counts() []uint32 {
	if s == nil || s.all != nil {
		return nil
	}
	return s.apps[0].counts
}

func (s *samples) summaries() Summaries {
	apps := make([]Latencies, len(s.apps))
	for i := range s.apps {
		apps[i] = s.apps[i].summary()
		if s.all == nil {
			return Summaries{apps[0], apps}
		}
		for latency, times := range s.apps[i].counts {
			if times > 0 {
				s.all.add(int64(latency), times)
			}
		}
	}
	return Summaries{s.all.summary(), apps}
}

// Slowest lists the numbers of at most limit acked records, the highest latency first.
func (b *Book) Slowest(limit int) (numbers []int64) {
	type slow struct{ number, latency int64 }
	var slowest []slow
	floor := int64(-1)
	trim := func() {
		slices.SortStableFunc(slowest, func(x, y slow) int { return cmp.Compare(y.latency, x.latency) })
		slowest = slowest[:min(limit, len(slowest))]
	}
	for s := range b.spans {
		for number := s.first; number < s.end; number++ {
			latency := b.backlog(s.columns, number) + b.latency(s.columns, number)
			if limit < 1 || s.record(number).outcome() != Acked || latency <= floor {
				continue
			}
			slowest = append(slowest, slow{number, latency})
			if len(slowest)/2 > limit {
				trim()
				floor = slowest[limit-1].latency
			}
		}
	}
	trim()
	for _, s := range slowest {
		numbers = append(numbers, s.number)
	}
	return numbers
}
