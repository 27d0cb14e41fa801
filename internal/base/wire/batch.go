package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// BatchHeaderSize is the size of a v2 batch's header. Only what follows it is compressed.
const BatchHeaderSize = 61

// Magic is the one batch format that kafkasim reads and writes.
const Magic = 2

// Where each field of the header starts.
const (
	atBaseOffset      = 0
	atLength          = 8
	atLeaderEpoch     = 12
	atMagic           = 16
	atCRC             = 17
	atAttributes      = 21
	atLastOffsetDelta = 23
	atFirstTimestamp  = 27
	atMaxTimestamp    = 35
	atProducerID      = 43
	atProducerEpoch   = 51
	atBaseSequence    = 53
	atCount           = 57
)

// The bits of the attributes field.
const (
	codecMask        = 0x07
	logAppendTimeBit = 0x08
	transactionalBit = 0x10
	controlBit       = 0x20
)

// The ways in which ParseBatchHeader fails.
var (
	ErrTruncatedBatch = errors.New("record batch is cut short")
	ErrMagic          = errors.New("record batch is not in format v2")
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// BatchHeader is the decoded header of a v2 record batch.
type BatchHeader struct {
	BaseOffset      int64
	Length          int32 // of everything after this field; see Size
	LeaderEpoch     int32
	Magic           int8
	CRC             uint32
	Codec           Codec
	LogAppendTime   bool
	Transactional   bool
	Control         bool
	LastOffsetDelta int32
	FirstTimestamp  int64 // milliseconds since 1970
	MaxTimestamp    int64
	ProducerID      int64 // -1 without idempotence, like the next two
	ProducerEpoch   int16
	BaseSequence    int32
	Count           int32
}

// Size returns the size of the whole batch, header included.
func (h *BatchHeader) Size() int { return atLeaderEpoch + int(h.Length) }

// LastSequence returns the last record's sequence number, or -1 if the batch has none.
func (h *BatchHeader) LastSequence() int32 {
	if h.BaseSequence < 0 {
		return -1
	}
	return AddSequence(h.BaseSequence, h.LastOffsetDelta)
}

// AddSequence returns the sequence number n after seq. The largest is followed by 0.
func AddSequence(seq, n int32) int32 { return (seq + n) & math.MaxInt32 }

// SealBatch writes h over the first BatchHeaderSize bytes of batch, whose
// records must be in place. It computes Length, Magic and CRC, in h too.
func SealBatch(batch []byte, h *BatchHeader) {
	attributes := uint16(h.Codec)
	if h.LogAppendTime {
		attributes |= logAppendTimeBit
	}
	if h.Transactional {
		attributes |= transactionalBit
	}
	if h.Control {
		attributes |= controlBit
	}
	h.Length, h.Magic = int32(len(batch)-atLeaderEpoch), Magic

	b, be := batch[:BatchHeaderSize], binary.BigEndian
	PlaceBatch(b, h.BaseOffset, h.LeaderEpoch)
	be.PutUint32(b[atLength:], uint32(h.Length))
	b[atMagic] = Magic
	be.PutUint16(b[atAttributes:], attributes)
	be.PutUint32(b[atLastOffsetDelta:], uint32(h.LastOffsetDelta))
	be.PutUint64(b[atFirstTimestamp:], uint64(h.FirstTimestamp))
	be.PutUint64(b[atMaxTimestamp:], uint64(h.MaxTimestamp))
	be.PutUint64(b[atProducerID:], uint64(h.ProducerID))
	be.PutUint16(b[atProducerEpoch:], uint16(h.ProducerEpoch))
	be.PutUint32(b[atBaseSequence:], uint32(h.BaseSequence))
	be.PutUint32(b[atCount:], uint32(h.Count))
	h.CRC = checksum(batch)
	be.PutUint32(b[atCRC:], h.CRC)
}

// PlaceBatch sets the two fields that a leader assigns. The CRC covers neither.
func PlaceBatch(batch []byte, baseOffset int64, leaderEpoch int32) {
	binary.BigEndian.PutUint64(batch[atBaseOffset:], uint64(baseOffset))
	binary.BigEndian.PutUint32(batch[atLeaderEpoch:], uint32(leaderEpoch))
}

// ParseBatchHeader decodes the header at the start of b. It needs no more than
// the header, so a caller that wants the records compares Size with len(b).
func ParseBatchHeader(b []byte) (h BatchHeader, err error) {
	err = h.Parse(b)
	return h, err
}

// Parse is [ParseBatchHeader] in place. An error leaves h as it was.
func (h *BatchHeader) Parse(b []byte) error {
	if len(b) > atMagic && b[atMagic] != Magic {
		return fmt.Errorf("%w: its magic byte is %d", ErrMagic, b[atMagic])
	}
	be := binary.BigEndian
	if len(b) < BatchHeaderSize || int32(be.Uint32(b[atLength:])) < BatchHeaderSize-atLeaderEpoch {
		return ErrTruncatedBatch
	}
	attributes := be.Uint16(b[atAttributes:])
	h.BaseOffset = int64(be.Uint64(b[atBaseOffset:]))
	h.Length = int32(be.Uint32(b[atLength:]))
	h.LeaderEpoch = int32(be.Uint32(b[atLeaderEpoch:]))
	h.Magic = Magic
	h.CRC = be.Uint32(b[atCRC:])
	h.Codec = Codec(attributes & codecMask)
	h.LogAppendTime = attributes&logAppendTimeBit != 0
	h.Transactional = attributes&transactionalBit != 0
	h.Control = attributes&controlBit != 0
	h.LastOffsetDelta = int32(be.Uint32(b[atLastOffsetDelta:]))
	h.FirstTimestamp = int64(be.Uint64(b[atFirstTimestamp:]))
	h.MaxTimestamp = int64(be.Uint64(b[atMaxTimestamp:]))
	h.ProducerID = int64(be.Uint64(b[atProducerID:]))
	h.ProducerEpoch = int16(be.Uint16(b[atProducerEpoch:]))
	h.BaseSequence = int32(be.Uint32(b[atBaseSequence:]))
	h.Count = int32(be.Uint32(b[atCount:]))
	return nil
}

// ValidCRC reports whether batch, which is exactly one batch, matches its checksum.
func ValidCRC(batch []byte) bool {
	return len(batch) >= BatchHeaderSize && binary.BigEndian.Uint32(batch[atCRC:]) == checksum(batch)
}

func checksum(batch []byte) uint32 { return crc32.Checksum(batch[atAttributes:], castagnoli) }

// Field is the place of one field in a batch's header. All are big-endian.
type Field struct {
	Name         string
	Offset, Size int
}

// BatchHeaderFields returns the header's layout, in order.
func BatchHeaderFields() []Field {
	return []Field{
		{"base offset", atBaseOffset, 8},
		{"length", atLength, 4},
		{"leader epoch", atLeaderEpoch, 4},
		{"magic", atMagic, 1},
		{"CRC-32C", atCRC, 4},
		{"attributes", atAttributes, 2},
		{"last offset delta", atLastOffsetDelta, 4},
		{"first timestamp", atFirstTimestamp, 8},
		{"max timestamp", atMaxTimestamp, 8},
		{"producer id", atProducerID, 8},
		{"producer epoch", atProducerEpoch, 2},
		{"base sequence", atBaseSequence, 4},
		{"record count", atCount, 4},
	}
}
