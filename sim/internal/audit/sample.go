package audit

import (
	"math"
	"slices"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"
)

// Latencies sums up a set of latencies. A percentile is the nearest rank: exact up to 16,384
// records, and right to three digits beyond.
type Latencies struct {
	Min, Mean, P50, P99, P999, Max time.Duration
}

const mostSorted = 1 << 14

// The latencies of a long run repeat, so the short ones are counted first, and go into the
// histogram once each.
const (
	countedFrom  = 1 << 15 // records
	countedBelow = 1 << 20 // microseconds, in the longest runs
)

// sample collects latencies in microseconds.
type sample struct {
	counts             []uint32
	count, least, most int64
	sum                float64
	values             []int64
	histogram          *hdrhistogram.Histogram
}

// newSample has room for count latencies.
func newSample(count int64) sample {
	s := sample{least: math.MaxInt64}
	if count > mostSorted {
		s.histogram = hdrhistogram.New(1, 2, 3)
	} else {
		s.values = make([]int64, 0, count)
	}
	if count >= countedFrom {
		s.counts = make([]uint32, min(count/2, countedBelow))
	}
	return s
}

func (s *sample) add(latency int64, times uint32) {
	if uint64(latency) < uint64(len(s.counts)) {
		s.counts[latency] += times
	} else {
		s.addMany(latency, int64(times))
	}
}

func (s *sample) addMany(latency, times int64) {
	s.least, s.most = min(s.least, latency), max(s.most, latency)
	s.sum += float64(latency * times)
	s.count += times
	if s.histogram == nil {
		s.values = append(s.values, latency)
		return
	}
	if latency > s.histogram.HighestTrackableValue() { // its memory depends on its range
		wider := hdrhistogram.New(1, 4*latency, 3)
		wider.Merge(s.histogram)
		s.histogram = wider
	}
	_ = s.histogram.RecordValues(latency, times) // it is in range
}

func (s *sample) summary() Latencies {
	for latency, times := range s.counts {
		if times > 0 {
			s.addMany(int64(latency), int64(times))
		}
	}
	if s.count == 0 {
		return Latencies{}
	}
	slices.Sort(s.values)
	percentile := func(perMille int64) time.Duration {
		if s.histogram != nil {
			return time.Duration(min(s.histogram.ValueAtPercentile(float64(perMille)/10), s.most)) * time.Microsecond
		}
		return time.Duration(s.values[(s.count*perMille+999)/1000-1]) * time.Microsecond
	}
	return Latencies{
		Min:  time.Duration(s.least) * time.Microsecond,
		Mean: time.Duration(math.Round(s.sum/float64(s.count))) * time.Microsecond,
		P50:  percentile(500), P99: percentile(990), P999: percentile(999),
		Max: time.Duration(s.most) * time.Microsecond,
	}
}
