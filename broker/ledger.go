package broker

import (
	"encoding/binary"
	"slices"
	"sort"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/archive"
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// segment is the ledger of all that one leader appended to a partition in one epoch. It only grows.
// Replicas share it, each knowing how much of it they hold, so a fetch copies no entries.
//
// An entry is coded as differences from the one before: about 7 bytes, and at most a few more for each record.
type segment struct {
	tail        cursor
	open        []byte // the entries of the last block; its memory serves the next one too
	epoch       int32
	openEntries int32

	openStart   cursor
	first       int64   // offset
	recent      []block `checkpoint:"shallow"` // the full blocks in memory
	recentBytes int
	archived    []block `checkpoint:"shallow"` // the blocks before those, each joined from many
	archive     *archive.Archive

	payloads []payload // of the latest entries
	window   *payloadWindow
}

// block is entries that can be read from their start.
type block struct {
	start   cursor
	entries archive.Page
}

const blockEntries = 64

// cursor is a place between two entries, with all that the next one is coded against.
type cursor struct {
	offset     int64 // of the next batch
	size       int64 // of the whole log so far, in bytes
	time       time.Duration
	number     int64
	producerID int64
	sequence   int32 // that the producer would use next
	epoch      int16
}

// An entry's first byte holds its Marker and these flags.
const (
	entryMarker        = 3
	entryTransactional = 1 << (iota + 1)
	entryNewProducer
	entryFirstNumber
	entryMoreNumbers
	entryInARow // each record's number follows the one before
)

func newSegment(epoch int32, offset, size int64, a *archive.Archive) *segment {
	start := cursor{offset: offset, size: size, producerID: -1, epoch: -1, sequence: -1}
	return &segment{epoch: epoch, first: offset, openStart: start, tail: start, archive: a}
}

func (s *segment) start() int64 { return s.first }

func (s *segment) append(b *brokerdata.Batch) {
	c, e, begin := &s.tail, s.open, len(s.open)
	e = append(e, 0) // the flags, once they are known
	flags := byte(b.Marker)
	if b.Transactional {
		flags |= entryTransactional
	}
	e = binary.AppendUvarint(e, uint64(b.Count))
	e = binary.AppendUvarint(e, uint64(b.Bytes))
	e = binary.AppendUvarint(e, uint64(b.AppendedAt/time.Microsecond-c.time/time.Microsecond))
	if b.ProducerID != c.producerID || b.ProducerEpoch != c.epoch || b.Sequence != c.sequence {
		flags |= entryNewProducer
		e = binary.AppendVarint(e, b.ProducerID-c.producerID)
		e = binary.AppendVarint(e, int64(b.ProducerEpoch))
		e = binary.AppendVarint(e, int64(b.Sequence)-int64(c.sequence))
	}
	if b.Marker != brokerdata.NoMarker {
		e = binary.AppendVarint(e, int64(b.CoordinatorEpoch))
	}
	if len(b.Numbers) > 0 {
		flags |= entryFirstNumber
		e = binary.AppendVarint(e, b.Numbers[0]-c.number)
		c.number = b.Numbers[0]
	}
	switch {
	case len(b.Numbers) < 2:
	case len(b.Numbers) == int(b.Count) && inARow(b.Numbers):
		flags |= entryInARow
	default:
		flags |= entryMoreNumbers
		e = appendNumbers(e, b.Numbers)
	}
	e[begin] = flags
	s.open = e
	c.pass(b)
	s.openEntries++
	if s.openEntries == blockEntries {
		s.closeBlock(archive.PageSize)
	}
}

func inARow(numbers []int64) bool {
	for i, n := range numbers {
		if n != numbers[0]+int64(i) {
			return false
		}
	}
	return true
}

// appendNumbers codes all but the first number, behind their size so that a reader can skip them.
func appendNumbers(e []byte, numbers []int64) []byte {
	e = append(e, 0, 0, 0, 0)
	from, last := len(e), numbers[0]
	for _, n := range numbers[1:] {
		e = binary.AppendVarint(e, n-last)
		last = n
	}
	binary.LittleEndian.PutUint32(e[from-4:], uint32(len(e)-from))
	return e
}

func (c *cursor) pass(b *brokerdata.Batch) {
	c.offset, c.size, c.time = b.End(), c.size+int64(b.Bytes), b.AppendedAt
	c.producerID, c.epoch, c.sequence = b.ProducerID, b.ProducerEpoch, b.Sequence
	if b.Sequence >= 0 {
		c.sequence = wire.AddSequence(b.Sequence, b.Count)
	}
}

// closeBlock begins a new block. The recent ones go to the archive, if they have so many bytes.
func (s *segment) closeBlock(enough int) {
	if len(s.open) > 0 {
		s.recent, s.recentBytes = append(s.recent, block{s.openStart, archive.InMemory(slices.Clone(s.open))}), s.recentBytes+len(s.open)
		s.open, s.openStart, s.openEntries = s.open[:0], s.tail, 0
	}
	if s.recentBytes < enough {
		return
	}
	joined := make([]byte, 0, s.recentBytes)
	for i := range s.recent {
		joined = append(joined, s.recent[i].entries.Read(nil)...)
	}
	s.archived = append(s.archived, block{s.recent[0].start, s.archive.Put(joined)})
	s.recent, s.recentBytes = nil, 0
}

// retire frees the memory of a segment that another one follows.
func (s *segment) retire() {
	const worthAWrite = 256
	if s != nil {
		s.closeBlock(worthAWrite)
		s.open = nil
	}
}

// fullBlock returns nil for the open block, which comes last.
func (s *segment) fullBlock(i int) *block {
	switch n := len(s.archived); {
	case i < n:
		return &s.archived[i]
	case i-n < len(s.recent):
		return &s.recent[i-n]
	}
	return nil
}

// entryReader is a place in a segment from which it can be read. It is valid until the next append.
type entryReader struct {
	cursor
	entries   []byte // the rest of the current block
	nextBlock int
	segment   *segment
	room      []byte
}

// seek returns a reader at the last cursor that is not past, or else the first. If past is true of a
// cursor, it must be true of all later ones.
func (s *segment) seek(past func(cursor) bool) entryReader {
	if !past(s.tail) {
		return entryReader{cursor: s.tail, segment: s}
	}
	r := entryReader{cursor: s.openStart, segment: s, nextBlock: len(s.archived) + len(s.recent)}
	if r.nextBlock > 0 && past(s.openStart) {
		r.nextBlock = max(sort.Search(r.nextBlock, func(i int) bool { return past(s.fullBlock(i).start) })-1, 0)
		r.cursor = s.fullBlock(r.nextBlock).start
	}
	var b brokerdata.Batch
	for r.offset < s.tail.offset {
		r.loadBlock()
		before, entries := r.cursor, r.entries
		r.read(&b, false)
		if past(r.cursor) {
			r.cursor, r.entries = before, entries
			break
		}
	}
	return r
}

// seekOffset returns a reader before the batch that holds offset.
func (s *segment) seekOffset(offset int64) entryReader {
	return s.seek(func(c cursor) bool { return c.offset > offset })
}

// loadBlock goes on to the next block if the current one has been read.
func (r *entryReader) loadBlock() {
	if len(r.entries) > 0 {
		return
	}
	r.entries = r.segment.open
	if b := r.segment.fullBlock(r.nextBlock); b != nil {
		r.entries = b.entries.Read(&r.room)
	}
	r.nextBlock++
}

// read decodes the next entry into b, but for its payload.
func (r *entryReader) read(b *brokerdata.Batch, withNumbers bool) {
	if len(r.entries) == 0 {
		r.loadBlock()
	}
	c, e := &r.cursor, r.entries
	flags, numbers := e[0], b.Numbers[:0]
	b.Offset, b.LeaderEpoch, b.CoordinatorEpoch = c.offset, r.segment.epoch, 0
	b.Marker, b.Transactional = brokerdata.Marker(flags&entryMarker), flags&entryTransactional != 0
	b.ProducerID, b.ProducerEpoch, b.Sequence = c.producerID, c.epoch, c.sequence
	u, at := wire.UvarintAt(e, 1)
	b.Count = int32(u)
	u, at = wire.UvarintAt(e, at)
	b.Bytes = int32(u)
	u, at = wire.UvarintAt(e, at)
	b.AppendedAt = (c.time/time.Microsecond + time.Duration(u)) * time.Microsecond
	if flags&entryNewProducer != 0 {
		u, at = wire.UvarintAt(e, at)
		b.ProducerID += wire.Signed(u)
		u, at = wire.UvarintAt(e, at)
		b.ProducerEpoch = int16(wire.Signed(u))
		u, at = wire.UvarintAt(e, at)
		b.Sequence = int32(int64(c.sequence) + wire.Signed(u))
	}
	if b.Marker != brokerdata.NoMarker {
		u, at = wire.UvarintAt(e, at)
		b.CoordinatorEpoch = int32(wire.Signed(u))
	}
	if flags&entryFirstNumber != 0 {
		u, at = wire.UvarintAt(e, at)
		c.number += wire.Signed(u)
		if withNumbers {
			numbers = append(numbers, c.number)
		}
	}
	if flags&entryInARow != 0 && withNumbers {
		numbers = slices.Grow(numbers, int(b.Count))[:b.Count]
		for i, first := 1, c.number; i < len(numbers); i++ {
			numbers[i] = first + int64(i)
		}
	}
	if flags&entryMoreNumbers != 0 {
		from := at + 4
		at = from + int(binary.LittleEndian.Uint32(e[at:]))
		if withNumbers {
			numbers = readNumbers(numbers, e[from:at])
		}
	}
	b.Numbers, r.entries = numbers, e[at:]
	c.pass(b)
}

// readNumbers appends the numbers that follow the first.
func readNumbers(numbers []int64, e []byte) []int64 {
	var step uint64
	for n, at := numbers[0], 0; at < len(e); {
		step, at = wire.UvarintAt(e, at)
		n += wire.Signed(step)
		numbers = append(numbers, n)
	}
	return numbers
}
