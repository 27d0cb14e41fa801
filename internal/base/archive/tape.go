package archive

import (
	"encoding/binary"
	"slices"
)

// PageSize is about how many bytes are worth a read from the disk.
const PageSize = 16 << 10

// Tape is a list of numbers that is read from its start. A small number takes one byte.
type Tape struct {
	open  []byte `checkpoint:"shallow"`
	pages []Page `checkpoint:"shallow"`
}

// Append adds a number. Each page that is full goes to the archive.
func (t *Tape) Append(a *Archive, u uint64) {
	t.open = binary.AppendUvarint(t.open, u)
	if len(t.open) > PageSize-binary.MaxVarintLen64 {
		t.pages, t.open = append(t.pages, a.Put(t.open)), make([]byte, 0, PageSize)
	}
}

// TapeReader reads the numbers that a tape had when the reader was made.
type TapeReader struct {
	bytes []byte // of the current page
	at    int    // in them
	next  int    // page; the open one is the last
	tape  Tape
	room  []byte
}

// Reader returns a reader at the tape's start.
func (t *Tape) Reader() TapeReader { return TapeReader{tape: *t} }

// Next returns the next number, if there is one.
func (r *TapeReader) Next() (u uint64, ok bool) {
	for r.at == len(r.bytes) {
		switch {
		case r.next < len(r.tape.pages):
			r.bytes = r.tape.pages[r.next].Read(&r.room)
		case r.next == len(r.tape.pages):
			r.bytes = r.tape.open
		default:
			return 0, false
		}
		r.at, r.next = 0, r.next+1
	}
	u, n := binary.Uvarint(r.bytes[r.at:])
	r.at += n
	return u, true
}

// Passed is a tape of the numbers that have been read. The reader's own tape stays as it is.
func (r *TapeReader) Passed() Tape {
	return Tape{open: slices.Clone(r.bytes[:r.at]), pages: slices.Clip(r.tape.pages[:max(r.next-1, 0)])}
}
