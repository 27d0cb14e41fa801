package audit

import (
	"math"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/archive"
	"github.com/kafkasim/kafkasim/internal/base/fifo"
)

// records holds what is kept for every record of a run, in little more than 8 bytes each, or 12 in a backlog.
// Times are in microseconds.
type records struct {
	count  int64
	base   int64    // of the last group
	open   *columns `checkpoint:"shallow"` // of the last chunk
	chunks []chunk

	hasBacklog bool // some record was sent after it was due

	// The few times that do not fit their fields.
	lateSends, longLatencies, longBacklogs map[int64]int64

	stock    *stock `checkpoint:"shallow"`
	archive  *archive.Archive
	resident fifo.Queue[int64] // the chunks that may go to the archive
	reader   *reader           `checkpoint:"shallow"` // for single records
}

const (
	chunkSize = 1 << 11
	groupSize = 64

	lateSend    = math.MaxUint32
	longBacklog = math.MaxUint32
	longLatency = math.MaxUint32 >> 2
)

// chunk holds consecutive records, so that a growing book never copies them. It has one of its two pointers.
type chunk struct {
	columns *columns
	page    *archive.Page
	acked   int // records at its start, as far as Final has looked
}

// Final reports whether the chunk's records cannot change, so that checkpoints can leave them out.
func (c *chunk) Final() bool {
	for c.columns != nil && c.acked < chunkSize && c.columns.records[c.acked].outcome() == Acked {
		c.acked++
	}
	return c.columns == nil || c.acked == chunkSize
}

// columns are the records of a chunk. A column that would hold only zeros is nil.
type columns struct {
	records  *[chunkSize]record
	apps     *[chunkSize]uint16
	causes   *[chunkSize]uint8  // of the failed records
	backlogs *[chunkSize]uint32 // from when a record was due until it was sent
	// A group of records counts its times from when the first of them was first sent.
	bases [chunkSize / groupSize]int64
}

type record struct {
	sent   uint32 // after its group's base
	result uint32 // the latency, above two bits of outcome
}

func (r record) outcome() Outcome { return Outcome(r.result & 3) }

func result(latency int64, outcome Outcome) uint32 { return uint32(latency)<<2 | uint32(outcome) }

// chunkOf is the index of a record's chunk, and slot its index there.
func chunkOf(number int64) int64 { return int64(uint64(number) / chunkSize) }
func slot(number int64) uint     { return uint(number) % chunkSize }

func (c *columns) record(number int64) *record { return &c.records[slot(number)] }
func (c *columns) base(number int64) int64     { return c.bases[slot(number)/groupSize] }

func (c *columns) app(number int64) int {
	if c.apps == nil {
		return 0
	}
	return int(c.apps[slot(number)])
}

// put sets a record's item in a column that may still be nil.
func put[T uint8 | uint16 | uint32](column **[chunkSize]T, number int64, item T) {
	if *column == nil {
		*column = new([chunkSize]T)
	}
	(*column)[slot(number)] = item
}

// micros is quicker than Microseconds, as a run's times are never negative.
func micros(t time.Duration) int64 { return int64(uint64(t) / uint64(time.Microsecond)) }

func (rs *records) addGroup(first, base int64) {
	if slot(first) == 0 {
		rs.open = &columns{records: rs.stock.take()}
		rs.chunks = append(rs.chunks, chunk{columns: rs.open})
		rs.archiveOldChunks()
		rs.resident.Push(chunkOf(first))
	}
	rs.open.bases[slot(first)/groupSize], rs.base = base, base
}

// setSent makes a record pending since the given time.
func (rs *records) setSent(c *columns, number, at int64) {
	after := at - c.base(number)
	if after >= lateSend {
		putOverflow(&rs.lateSends, number, at)
		after = lateSend
	}
	*c.record(number) = record{sent: uint32(after)}
}

// ackWhileUsual is finish for pending records whose times fit their fields. It stops at any other, and returns how many it has done.
func (rs *records) ackWhileUsual(numbers []int64, at int64) int {
	for i, number := range numbers {
		c := rs.chunks[chunkOf(number)].columns
		if c == nil {
			return i
		}
		r := c.record(number)
		latency := at - c.base(number) - int64(r.sent)
		if r.result != 0 || r.sent == lateSend || latency >= longLatency {
			return i
		}
		r.result = result(latency, Acked)
	}
	return len(numbers)
}

func (rs *records) finish(c *columns, number int64, outcome Outcome, now time.Duration) {
	latency := micros(now) - rs.sent(c, number)
	c.record(number).result = result(min(latency, longLatency), outcome)
	if latency >= longLatency {
		putOverflow(&rs.longLatencies, number, latency)
	}
}

// restart makes a record pending again, and sent at another time. It stays due when it was.
func (rs *records) restart(c *columns, number, sent int64) {
	rs.setBacklog(c, number, sent-rs.due(c, number))
	rs.setSent(c, number, sent)
}

func (rs *records) setBacklog(c *columns, number, backlog int64) {
	if backlog >= longBacklog {
		putOverflow(&rs.longBacklogs, number, backlog)
	}
	put(&c.backlogs, number, uint32(min(backlog, longBacklog)))
	rs.hasBacklog = true
}

func putOverflow(times *map[int64]int64, number, micros int64) {
	if *times == nil {
		*times = map[int64]int64{}
	}
	(*times)[number] = micros
}

func (rs *records) sent(c *columns, number int64) int64 {
	if after := c.records[slot(number)].sent; after != lateSend {
		return c.base(number) + int64(after)
	}
	return rs.lateSends[number]
}

func (rs *records) latency(c *columns, number int64) int64 {
	if latency := c.records[slot(number)].result >> 2; latency != longLatency {
		return int64(latency)
	}
	return rs.longLatencies[number]
}

func (rs *records) backlog(c *columns, number int64) int64 {
	if c.backlogs == nil {
		return 0
	}
	if backlog := c.backlogs[slot(number)]; backlog != longBacklog {
		return int64(backlog)
	}
	return rs.longBacklogs[number]
}

func (rs *records) due(c *columns, number int64) int64 {
	return rs.sent(c, number) - rs.backlog(c, number)
}

// span is the records that a chunk holds so far.
type span struct {
	*columns
	first, end int64
}

// spans yields all records in order.
func (rs *records) spans(yield func(span) bool) {
	r := reader{records: rs}
	for first := int64(0); first < rs.count; first += chunkSize {
		if !yield(span{r.readInTurn(first), first, min(first+chunkSize, rs.count)}) {
			return
		}
	}
}

func (c *columns) hasPending() bool {
	return slices.ContainsFunc(c.records[:], func(r record) bool { return r.outcome() == Pending })
}
