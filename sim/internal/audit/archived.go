package audit

import (
	"slices"
	"unsafe"

	"github.com/kafkasim/kafkasim/internal/base/archive"
)

// residentChunks is how many chunks always stay in memory. So do those whose records still wait for an outcome.
const residentChunks = 64

// archiveOldChunks is called for each new chunk, and so catches up after a backlog.
func (rs *records) archiveOldChunks() {
	const tries = 8
	for range min(tries, rs.resident.Len()-residentChunks) {
		index := rs.resident.Pop()
		switch c := &rs.chunks[index]; {
		case rs.archive.Allows(len(bytesOf(c.columns.records)) + len(bytesOf(c.columns.apps)) + len(bytesOf(c.columns.backlogs))):
		case c.columns.hasPending():
			rs.resident.Push(index)
		default:
			*c = chunk{page: new(rs.archive.Put(c.columns.encode()))}
		}
	}
}

// edit returns the columns of a record that is about to change.
func (rs *records) edit(number int64) *columns {
	c := &rs.chunks[chunkOf(number)]
	if c.columns == nil {
		rs.bringBack(c, number)
	}
	return c.columns
}

// bringBack is for an old record that its application sends again.
func (rs *records) bringBack(c *chunk, number int64) {
	loaded := new(columns)
	loaded.decode(c.page.Read(new([]byte)))
	*c = chunk{columns: loaded}
	rs.resident.Push(chunkOf(number))
}

// The bits of a page's first byte, which say what columns follow the records.
const (
	withApps = 1 << iota
	withCauses
	withBacklogs
)

// bytesOf is a column's memory, or nothing for nil. Only this process reads the archive, so its byte order serves.
func bytesOf[T any](column *T) []byte {
	if column == nil {
		return nil
	}
	return unsafe.Slice((*byte)(unsafe.Pointer(column)), unsafe.Sizeof(*column))
}

func (c *columns) encode() []byte {
	var with byte
	optional := [...][]byte{bytesOf(c.apps), bytesOf(c.causes), bytesOf(c.backlogs)}
	for i, column := range optional {
		if column != nil {
			with |= 1 << i
		}
	}
	return slices.Concat([]byte{with}, bytesOf(&c.bases), bytesOf(c.records), optional[0], optional[1], optional[2])
}

// decode overwrites the columns, and uses their memory again.
func (c *columns) decode(page []byte) {
	with, rest := page[0], page[1:]
	rest = rest[copy(bytesOf(&c.bases), rest):]
	rest = decodeColumn(&c.records, rest, true)
	rest = decodeColumn(&c.apps, rest, with&withApps != 0)
	rest = decodeColumn(&c.causes, rest, with&withCauses != 0)
	decodeColumn(&c.backlogs, rest, with&withBacklogs != 0)
}

func decodeColumn[T any](column **T, page []byte, present bool) (rest []byte) {
	switch {
	case !present:
		*column = nil
	case *column == nil:
		*column = new(T)
	}
	return page[copy(bytesOf(*column), page):]
}

// reader finds the columns of records that are only read. Each goroutine needs its own.
type reader struct {
	records *records
	loaded  []loadedChunk // by the chunk's index, modulo their number
	room    []byte
}

type loadedChunk struct {
	page    *archive.Page
	columns columns
}

// read returns a record's columns. They are valid until the next call.
func (r *reader) read(number int64) *columns { return r.readWith(residentChunks, number) }

// readInTurn is read for a caller that will not come back to a chunk.
func (r *reader) readInTurn(number int64) *columns { return r.readWith(1, number) }

func (r *reader) readWith(kept, number int64) *columns {
	c := &r.records.chunks[chunkOf(number)]
	if c.columns != nil {
		return c.columns
	}
	if r.loaded == nil {
		r.loaded = make([]loadedChunk, kept)
	}
	l := &r.loaded[chunkOf(number)%kept]
	if l.page != c.page {
		l.page = c.page
		l.columns.decode(c.page.Read(&r.room))
	}
	return &l.columns
}
