package wire

import (
	"slices"
)

// Header is one header of a record. A nil Value is null, which differs from empty.
type Header struct {
	Key   string
	Value []byte
}

// maxRecordOverhead is the most that a record's length, attributes and two
// deltas can take: 5 + 1 + 10 + 5 bytes.
const maxRecordOverhead = 21

// RecordBody is the part of a record that does not depend on its place in a batch. A nil key or
// value is null. Measure must follow every change of a length.
type RecordBody struct {
	Key, Value []byte
	Headers    []Header
	size       int

	// What Place has worked out. The deltas are in zigzag form.
	length, placedSize          int
	offsetDelta, timestampDelta uint64
}

// Measure works out the body's sizes, and returns the body.
func (b *RecordBody) Measure() *RecordBody {
	size := fieldSize(len(b.Key)) + fieldSize(len(b.Value)) + lengthSize(len(b.Headers))
	for i := range b.Headers {
		size += fieldSize(len(b.Headers[i].Key)) + fieldSize(len(b.Headers[i].Value))
	}
	b.size = size
	return b
}

// NullableSize is a field's length, or -1 for null.
func NullableSize(b []byte) int32 {
	if b == nil {
		return -1
	}
	return int32(len(b))
}

// UpperBound returns the size that the producer assumes for a batch holding
// only this record, when it checks max.request.size and reserves memory.
func (b *RecordBody) UpperBound() int { return BatchHeaderSize + maxRecordOverhead + b.size }

// Place gives the record its place in a batch, and returns its exact size there, its length included.
func (b *RecordBody) Place(offsetDelta int32, timestampDelta int64) int {
	offset, timestamp := zigzag(int64(offsetDelta)), zigzag(timestampDelta)
	length := 1 + uvarintSize(timestamp) + uvarintSize(offset) + b.size
	b.length, b.placedSize, b.offsetDelta, b.timestampDelta = length, fieldSize(length), offset, timestamp
	return b.placedSize
}

// Size is what Place last returned.
func (b *RecordBody) Size() int { return b.placedSize }

// Put writes the record as it was last placed, from a position in a batch.
func (b *RecordBody) Put(batch []byte, at int) {
	at = putUvarint(batch, at, uint64(b.length)<<1)
	batch[at] = 0 // attributes, of which none is defined
	at = putUvarint(batch, at+1, b.timestampDelta)
	at = putUvarint(batch, at, b.offsetDelta)
	at = putField(batch, at, b.Key)
	at = putField(batch, at, b.Value)
	at = putUvarint(batch, at, uint64(len(b.Headers))<<1)
	for i := range b.Headers {
		h := &b.Headers[i]
		at = putUvarint(batch, at, uint64(len(h.Key))<<1)
		at = putField(batch, at+copy(batch[at:], h.Key), h.Value)
	}
}

// AppendTo places the record at the end of a batch.
func (b *RecordBody) AppendTo(batch *[]byte, offsetDelta int32, timestampDelta int64) {
	start, size := len(*batch), b.Place(offsetDelta, timestampDelta)
	*batch = slices.Grow(*batch, size)[:start+size]
	b.Put(*batch, start)
}

// The two writers below return the position after what they wrote.

func putUvarint(dst []byte, at int, u uint64) int {
	for ; u >= 0x80; u >>= 7 {
		dst[at] = byte(u) | 0x80
		at++
	}
	dst[at] = byte(u)
	return at + 1
}

func putField(dst []byte, at int, field []byte) int {
	if field == nil {
		dst[at] = nullField
		return at + 1
	}
	at = putUvarint(dst, at, uint64(len(field))<<1)
	return at + copy(dst[at:], field)
}

// nullField is the length -1, as a varint.
const nullField = 1

// fieldSize is the size of n bytes behind their length. Null takes as much as empty.
func fieldSize(n int) int { return lengthSize(n) + n }

func lengthSize(n int) int { return uvarintSize(uint64(n) << 1) }

// uvarintSize loops because the numbers are small, and counting bits measured slower.
func uvarintSize(u uint64) int {
	n := 1
	for ; u >= 0x80; u >>= 7 {
		n++
	}
	return n
}

func zigzag(v int64) uint64 { return uint64(v<<1) ^ uint64(v>>63) }
