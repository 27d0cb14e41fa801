package wire

import "encoding/binary"

// FieldReader reads the fields of a message without allocating. What it returns points into the body, and is nil for null.
// Once a read has failed, all later ones give zero.
type FieldReader struct {
	Body     []byte
	Flexible bool // lengths are varints, and there are tagged fields (KIP-482)
	at       int  // -1 after a failure
}

// OK reports whether all fields so far were there.
func (r *FieldReader) OK() bool { return r.at >= 0 }

func (r *FieldReader) span(size uint64) []byte {
	from := r.at
	if from < 0 || size > uint64(len(r.Body)-from) {
		r.at = -1
		return nil
	}
	r.at += int(size)
	return r.Body[from:r.at:r.at]
}

func (r *FieldReader) uvarint() (u uint64) {
	u, r.at = UvarintAt(r.Body, r.at)
	return u
}

// Int16 reads a number.
func (r *FieldReader) Int16() int16 {
	if b := r.span(2); len(b) == 2 {
		return int16(binary.BigEndian.Uint16(b))
	}
	return 0
}

// Int32 reads a number.
func (r *FieldReader) Int32() int32 {
	if b := r.span(4); len(b) == 4 {
		return int32(binary.BigEndian.Uint32(b))
	}
	return 0
}

// UUID reads an id.
func (r *FieldReader) UUID() (id [16]byte) {
	copy(id[:], r.span(16))
	return id
}

// Text reads a string.
func (r *FieldReader) Text() []byte {
	if r.Flexible {
		return r.Bytes()
	}
	if size := r.Int16(); size >= 0 {
		return r.span(uint64(size))
	}
	return nil
}

// Bytes reads a field of bytes.
func (r *FieldReader) Bytes() []byte {
	if size := r.length(); size >= 0 {
		return r.span(uint64(size))
	}
	return nil
}

// Count reads the length of an array; null is empty. It fails if the rest has less than a byte for each item.
func (r *FieldReader) Count() int {
	count := r.length()
	if count > int64(len(r.Body)-r.at) {
		count, r.at = 0, -1
	}
	return int(max(count, 0))
}

func (r *FieldReader) length() int64 {
	if !r.Flexible {
		return int64(r.Int32())
	}
	return int64(min(r.uvarint(), 1<<32)) - 1
}

// SkipTags reads past the tagged fields.
func (r *FieldReader) SkipTags() {
	if !r.Flexible {
		return
	}
	for tags := r.uvarint(); tags > 0 && r.OK(); tags-- {
		r.uvarint()
		r.span(r.uvarint())
	}
}
