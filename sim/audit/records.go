package audit

import (
	"math"
	"time"
)

// records holds what is kept for every record of a run, in little more than 8 bytes each.
// Times are in microseconds.
type records struct {
	chunks  []*chunk
	open    *chunk // the last of them
	base    int64  // of its last group
	count   int64
	longest int64 // of all latencies

	// The few times that do not fit their fields.
	lateSends, longLatencies map[int64]int64
}

const (
	chunkBits = 14
	chunkSize = 1 << chunkBits
	groupSize = 64 // records that count their times from one base

	lateSend    = math.MaxUint32
	longLatency = math.MaxUint32 >> 2
)

// chunk holds consecutive records, so that a growing book never copies them.
type chunk struct {
	first   int64
	records []record
	bases   []int64  // when each group's first record was first sent
	apps    []uint16 // may be short: the rest are application 0's
	errors  []uint8  // indexes into Book.errorNames; may be short too
}

type record struct {
	sent   uint32 // after its group's base
	result uint32 // the latency, above two bits of outcome
}

func (r record) outcome() Outcome { return Outcome(r.result & 3) }

// find returns a record's chunk and its place there.
func (rs *records) find(number int64) (*chunk, uint) {
	return rs.chunks[number>>chunkBits], uint(number & (chunkSize - 1))
}

func (c *chunk) app(i uint) int {
	if i < uint(len(c.apps)) {
		return int(c.apps[i])
	}
	return 0
}

// put sets an item of a slice that has been left short.
func put[T any](items *[]T, i uint, item T) {
	if missing := int(i) + 1 - len(*items); missing > 0 {
		*items = append(*items, make([]T, missing)...)
	}
	(*items)[i] = item
}

func (rs *records) add(app int, now time.Duration) {
	if rs.count%groupSize == 0 {
		rs.addGroup(now)
	}
	c, number := rs.open, rs.count
	rs.count++
	c.records = append(c.records, rs.pending(number, rs.base, now))
	if app != 0 {
		put(&c.apps, uint(number-c.first), uint16(app))
	}
}

func (rs *records) addGroup(now time.Duration) {
	switch {
	case rs.count == 0: // most runs are small
		rs.chunks = append(rs.chunks, &chunk{})
	case rs.count%chunkSize == 0:
		rs.chunks = append(rs.chunks, &chunk{
			first: rs.count, records: make([]record, 0, chunkSize), bases: make([]int64, 0, chunkSize/groupSize),
			apps: make([]uint16, 0, len(rs.chunks[len(rs.chunks)-1].apps)),
		})
	}
	rs.open, rs.base = rs.chunks[len(rs.chunks)-1], now.Microseconds()
	rs.open.bases = append(rs.open.bases, rs.base)
}

// pending is the entry of a record that is sent now.
func (rs *records) pending(number, base int64, now time.Duration) record {
	after := now.Microseconds() - base
	if after >= lateSend {
		spill(&rs.lateSends, number, now.Microseconds())
	}
	return record{sent: uint32(min(after, lateSend))}
}

func (rs *records) finish(c *chunk, i uint, outcome Outcome, now time.Duration) {
	latency := now.Microseconds() - rs.sent(c, i)
	c.records[i].result = uint32(min(latency, longLatency))<<2 | uint32(outcome)
	if rs.longest = max(rs.longest, latency); latency >= longLatency {
		spill(&rs.longLatencies, c.first+int64(i), latency)
	}
}

func spill(times *map[int64]int64, number, micros int64) {
	if *times == nil {
		*times = map[int64]int64{}
	}
	(*times)[number] = micros
}

func (rs *records) sent(c *chunk, i uint) int64 {
	if after := c.records[i].sent; after != lateSend {
		return c.bases[i/groupSize] + int64(after)
	}
	return rs.lateSends[c.first+int64(i)]
}

func (rs *records) latency(c *chunk, i uint) int64 {
	if latency := c.records[i].result >> 2; latency != longLatency {
		return int64(latency)
	}
	return rs.longLatencies[c.first+int64(i)]
}

// all yields every record in order.
func (rs *records) all(yield func(*chunk, uint) bool) {
	for _, c := range rs.chunks {
		for i := range uint(len(c.records)) {
			if !yield(c, i) {
				return
			}
		}
	}
}
