package producer

import (
	"encoding/binary"
	"slices"
	"time"
	"unsafe"

	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// pendingRecord is what a record's callback will be told, beside what the batch's own bytes say.
type pendingRecord struct {
	id     int64
	sentAt time.Duration
}

// callbacks are those of a batch's records, which often all have the same.
type callbacks struct {
	first Callback
	each  *[]Callback // nil until one differs
}

// addOther notes the callback that follows those of so many records.
func (c *callbacks) addOther(records int, callback Callback) {
	if c.each == nil {
		c.each = new(slices.Repeat([]Callback{c.first}, records))
	}
	*c.each = append(*c.each, callback)
}

func (c *callbacks) of(record int) Callback {
	if c.each == nil {
		return c.first
	}
	return (*c.each)[record]
}

// countNil counts the records in a row that have no callback, up to most.
func (c *callbacks) countNil(from, most int) (n int) {
	if c.each == nil && c.first == nil {
		return most
	}
	for n < most && c.of(from+n) == nil {
		n++
	}
	return n
}

// sameCallback compares what two funcs point to, for which Go has no operator.
func sameCallback(a, b Callback) bool {
	return *(*unsafe.Pointer)(unsafe.Pointer(&a)) == *(*unsafe.Pointer)(unsafe.Pointer(&b))
}

// Packing takes time, so it begins only when the producers of a process have queued more batches than one
// default buffer holds.
const packFrom = 2100

// pack keeps the pending records of a batch in a long queue in 2 bytes each in place of 16: the steps from one
// record to the next. Otherwise a buffer full of small records would take several times buffer.memory.
//
// It is for a batch that takes no more records, and returns the memory that the batch gives up.
func (b *batch) pack(scratch *[]byte) (spare []pendingRecord) {
	steps := (*scratch)[:0]
	var id int64
	var sentAt, step time.Duration
	for i := range b.records {
		r := &b.records[i]
		steps = binary.AppendVarint(binary.AppendVarint(steps, r.id-id), int64(r.sentAt-sentAt-step))
		id, sentAt, step = r.id, r.sentAt, r.sentAt-sentAt
	}
	*scratch = steps
	spare, b.records, b.packed = b.records[:0], nil, slices.Clone(steps)
	return spare
}

func (b *batch) firstID() int64 {
	if b.packed == nil {
		return b.records[0].id
	}
	id, _ := binary.Varint(b.packed)
	return id
}

// pending returns the batch's records. If they are packed, it unpacks them into scratch.
func (b *batch) pending(scratch *[]pendingRecord) []pendingRecord {
	if b.packed == nil {
		return b.records
	}
	records := slices.Grow((*scratch)[:0], b.count)[:b.count]
	*scratch = records
	var (
		id, sentAt, gap int64
		idStep, gapStep uint64
		at              int
	)
	for i := range records {
		idStep, at = wire.UvarintAt(b.packed, at)
		gapStep, at = wire.UvarintAt(b.packed, at)
		id, gap = id+wire.Signed(idStep), gap+wire.Signed(gapStep)
		sentAt += gap
		records[i] = pendingRecord{id, time.Duration(sentAt)}
	}
	return records
}
