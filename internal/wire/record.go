package wire

import (
	"encoding/binary"
	"errors"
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

// ErrCorruptRecord reports record bytes that do not follow the v2 format.
var ErrCorruptRecord = errors.New("malformed record")

// RecordBodySize returns the encoded size of the part of a record that does not
// depend on its place in a batch: key, value, header count and headers.
// A nil key or value is null.
func RecordBodySize(key, value []byte, headers []Header) int {
	size := fieldSize(len(key)) + fieldSize(len(value)) + lengthSize(len(headers))
	for i := range headers {
		size += fieldSize(len(headers[i].Key)) + fieldSize(len(headers[i].Value))
	}
	return size
}

// UpperBound returns the size that the producer assumes for a batch holding
// only this record, when it checks max.request.size and reserves memory.
func UpperBound(bodySize int) int { return BatchHeaderSize + maxRecordOverhead + bodySize }

// RecordSize returns the exact size of a record in a batch, its length included.
func RecordSize(bodySize int, offsetDelta int32, timestampDelta int64) int {
	return fieldSize(recordLength(bodySize, offsetDelta, timestampDelta))
}

// AppendRecord appends one record to dst. bodySize must be the RecordBodySize
// of the same key, value and headers.
func AppendRecord(dst []byte, bodySize int, offsetDelta int32, timestampDelta int64, key, value []byte, headers []Header) []byte {
	// Writing into room that is known to be there spares each byte an append's bookkeeping.
	length := recordLength(bodySize, offsetDelta, timestampDelta)
	dst = slices.Grow(dst, fieldSize(length))
	b := dst[:cap(dst)]
	at := putVarint(b, len(dst), int64(length))
	b[at] = 0 // attributes, of which none is defined
	at = putVarint(b, at+1, timestampDelta)
	at = putVarint(b, at, int64(offsetDelta))
	if at = putVarint(b, at, nullableLength(key)); len(key) > 0 {
		at += copy(b[at:], key)
	}
	at = putVarint(b, at, nullableLength(value))
	at += copy(b[at:], value)
	at = putVarint(b, at, int64(len(headers)))
	for i := range headers {
		h := &headers[i]
		at = putVarint(b, at, int64(len(h.Key)))
		at += copy(b[at:], h.Key)
		at = putVarint(b, at, nullableLength(h.Value))
		at += copy(b[at:], h.Value)
	}
	return b[:at]
}

func recordLength(bodySize int, offsetDelta int32, timestampDelta int64) int {
	return 1 + uvarintSize(zigzag(timestampDelta)) + uvarintSize(zigzag(int64(offsetDelta))) + bodySize
}

func nullableLength(b []byte) int64 {
	if b == nil {
		return -1
	}
	return int64(len(b))
}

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

// putVarint writes v at b[at:] and returns the position after it.
func putVarint(b []byte, at int, v int64) int {
	u := zigzag(v)
	for ; u >= 0x80; u >>= 7 {
		b[at] = byte(u) | 0x80
		at++
	}
	b[at] = byte(u)
	return at + 1
}

// Record is a decoded record. Its slices point into the bytes it was read from.
type Record struct {
	OffsetDelta    int32
	TimestampDelta int64
	Key, Value     []byte // nil when null

	headers []byte // still encoded, from the count on, and already validated
}

// Headers decodes the record's headers.
func (r *Record) Headers() []Header {
	count, at := varintAt(r.headers, 0)
	var headers []Header
	for range count {
		var key, value []byte
		key, at = fieldAt(r.headers, at)
		value, at = fieldAt(r.headers, at)
		headers = append(headers, Header{string(key), value})
	}
	return headers
}

// RecordReader walks the records of one batch without allocating.
type RecordReader struct {
	rest []byte
	err  error
}

// NewRecordReader reads body: what follows a batch's header, uncompressed.
func NewRecordReader(body []byte) RecordReader { return RecordReader{rest: body} }

// Next decodes the next record into rec. It returns false at the end and at
// the first malformed record; Err tells which.
func (r *RecordReader) Next(rec *Record) bool {
	b := r.rest
	if len(b) == 0 {
		return false
	}
	length, at := shortVarintAt(b, 0)
	if at < 0 {
		length, at = varintAt(b, 0)
	}
	if length < 1 || length > int64(len(b)-at) {
		return r.fail()
	}
	end := at + int(length)
	b, r.rest = b[:end], b[end:]

	// One- and two-byte numbers are read inline; anything else takes the long way.
	timestampDelta, p := shortVarintAt(b, at+1)
	offsetDelta, p := shortVarintAt(b, p)
	keyLength, keyAt := shortVarintAt(b, p)
	keyEnd := keyAt + int(max(keyLength, 0))
	valueLength, valueAt := shortVarintAt(b, keyEnd)
	valueEnd := valueAt + int(max(valueLength, 0))
	if keyAt < 0 || valueAt < 0 || valueEnd != end-1 || b[valueEnd] != 0 {
		return rec.decode(b, at+1) || r.fail()
	}
	rec.OffsetDelta, rec.TimestampDelta = int32(offsetDelta), timestampDelta
	rec.Key, rec.Value, rec.headers = nil, nil, nil
	if keyLength >= 0 {
		rec.Key = b[keyAt:keyEnd:keyEnd]
	}
	if valueLength >= 0 {
		rec.Value = b[valueAt:valueEnd:valueEnd]
	}
	return true
}

// Err returns ErrCorruptRecord if reading stopped at a malformed record.
func (r *RecordReader) Err() error { return r.err }

func (r *RecordReader) fail() bool {
	r.rest, r.err = nil, ErrCorruptRecord
	return false
}

// decode reads any record from its timestamp delta at b[at:] to the end of b.
func (r *Record) decode(b []byte, at int) bool {
	r.TimestampDelta, at = varintAt(b, at)
	offsetDelta, at := varintAt(b, at)
	r.OffsetDelta = int32(offsetDelta)
	r.Key, at = fieldAt(b, at)
	r.Value, at = fieldAt(b, at)
	if at < 0 || int64(r.OffsetDelta) != offsetDelta {
		return false
	}
	r.headers = b[at:]
	count, at := varintAt(b, at)
	for ; count > 0; count-- {
		var key []byte
		if key, at = fieldAt(b, at); key == nil {
			return false
		}
		_, at = fieldAt(b, at)
	}
	return count == 0 && at == len(b)
}

// The three readers below return the position after what they read, or -1.
// Given -1 they return -1, so a run of reads needs one check at its end.

func shortVarintAt(b []byte, at int) (int64, int) {
	if at < 0 || at+1 >= len(b) {
		return 0, -1
	}
	u := int64(b[at])
	if u >= 0x80 {
		at++
		if b[at] >= 0x80 {
			return 0, -1
		}
		u = u&0x7f | int64(b[at])<<7
	}
	return u>>1 ^ -(u & 1), at + 1
}

func varintAt(b []byte, at int) (int64, int) {
	if at < 0 || at >= len(b) {
		return 0, -1
	}
	v, n := binary.Varint(b[at:])
	if n <= 0 {
		return 0, -1
	}
	return v, at + n
}

func fieldAt(b []byte, at int) ([]byte, int) {
	n, at := varintAt(b, at)
	switch {
	case at < 0 || n > int64(len(b)-at):
		return nil, -1
	case n < 0:
		return nil, at
	}
	end := at + int(n)
	return b[at:end:end], end
}
