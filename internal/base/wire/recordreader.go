package wire

import (
	"errors"
	"math"
)

// ErrCorruptRecord reports record bytes that do not follow the v2 format.
var ErrCorruptRecord = errors.New("malformed record")

// Record is a decoded record. Its slices point into the bytes it was read from.
type Record struct {
	OffsetDelta    int32
	TimestampDelta int64
	Key, Value     []byte // nil when null

	headers []byte // still encoded, from the count on, and already validated
}

// Headers decodes the record's headers.
func (r *Record) Headers() []Header {
	count, at := UvarintAt(r.headers, 0)
	var headers []Header
	for range Signed(count) {
		size, keyAt := UvarintAt(r.headers, at)
		key, keyEnd := bytesAt(r.headers, keyAt, size)
		size, at = UvarintAt(r.headers, keyEnd)
		var value []byte
		value, at = bytesAt(r.headers, at, size)
		headers = append(headers, Header{string(key), value})
	}
	return headers
}

// RecordReader walks the records of one batch without allocating.
type RecordReader struct {
	body      []byte
	at        int
	malformed bool
}

// NewRecordReader reads body: what follows a batch's header, uncompressed.
func NewRecordReader(body []byte) RecordReader { return RecordReader{body: body} }

// Next decodes the next record into rec. It returns false at the end and at
// the first malformed record; Err tells which.
func (r *RecordReader) Next(rec *Record) bool {
	b := r.body
	if r.at == len(b) {
		return false
	}
	// Nearly all of a record's varints have one byte or two. A literal may be larger than a function, and still be inlined.
	varint := func(at int) (uint64, int) {
		if uint(at) < uint(len(b)) {
			first, next := uint64(b[at]), at+1
			if first < 0x80 {
				return first, next
			}
			if uint(next) < uint(len(b)) && b[next] < 0x80 {
				return first - 0x80 + uint64(b[next])<<7, next + 1
			}
		}
		return UvarintAt(b, at)
	}
	length, at := varint(r.at)
	if at < 0 || length&1 != 0 || length>>1 > uint64(len(b)-at) {
		return r.fail()
	}
	r.at = at + int(length>>1)
	timestamp, at := varint(at + 1) // after the attributes
	rec.TimestampDelta = Signed(timestamp)
	offset, at := varint(at)
	if offset > math.MaxUint32 {
		return r.fail()
	}
	rec.OffsetDelta = int32(Signed(offset))
	size, at := varint(at)
	key, at := bytesAt(b, at, size)
	size, at = varint(at)
	value, at := bytesAt(b, at, size)
	if uint(at) >= uint(r.at) {
		return r.fail()
	}
	rec.Key, rec.Value, rec.headers = key, value, nil
	if at+1 == r.at && b[at] == 0 {
		return true
	}
	rec.headers = b[at:r.at]
	count, at := varint(at)
	for range Signed(count) {
		size, at = varint(at)
		if size&1 != 0 || at < 0 { // a header's key is never null
			return r.fail()
		}
		_, at = bytesAt(b, at, size)
		size, at = varint(at)
		_, at = bytesAt(b, at, size)
	}
	return count&1 == 0 && at == r.at || r.fail()
}

func (r *RecordReader) fail() bool {
	r.at, r.malformed = len(r.body), true
	return false
}

// Err returns ErrCorruptRecord if reading stopped at a malformed record.
func (r *RecordReader) Err() error {
	if r.malformed {
		return ErrCorruptRecord
	}
	return nil
}

// UvarintAt reads a varint, and returns the position after it or -1. Given -1 it returns -1, so a run
// of reads needs one check at its end. Unlike [binary.Uvarint] it is small enough to be inlined.
func UvarintAt(b []byte, at int) (u uint64, next int) {
	for weight := uint64(1); uint(at) < uint(len(b)) && weight != 0; weight <<= 7 {
		digit := uint64(b[at])
		at++
		if digit < 0x80 {
			return u + digit*weight, at
		}
		u += (digit - 0x80) * weight
	}
	return 0, -1
}

// Signed undoes the zigzag form in which a varint holds a number with a sign.
func Signed(u uint64) int64 { return int64(u>>1) ^ -int64(u&1) }

// bytesAt takes a field whose size is still in zigzag form. It treats positions as UvarintAt does.
func bytesAt(b []byte, at int, size uint64) ([]byte, int) {
	if size&1 != 0 { // negative, so null
		return nil, at
	}
	if at < 0 || size>>1 > uint64(len(b)-at) {
		return nil, -1
	}
	end := at + int(size>>1)
	return b[at:end:end], end
}
