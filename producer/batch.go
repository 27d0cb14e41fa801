package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// batch is Java's ProducerBatch: one partition's records, from the first append to their callbacks.
type batch struct {
	// What every append reads.
	plain                        []byte          // room for the header, then the records, uncompressed
	records                      []pendingRecord // nil while they are packed
	count                        int
	size                         int // estimated until the first drain, then exact
	limit                        int
	largest                      int // upper bound of the largest record
	firstTimestamp, maxTimestamp int64
	id                           int64
	partition                    *partition
	callbacks                    callbacks
	ratio                        compressionRatio // expected until the first drain, then observed; 0 without compression
	codec                        wire.Codec
	closedForAppends             bool // takes no more records

	transactional    bool
	encoded          bool // its records are in their final form
	stamped          bool // its bytes hold the header as it is now
	queued, inFlight bool
	done             bool // its outcome is known
	deallocated      bool // and its callbacks have run
	newLeader        bool // the leader epoch rose during this attempt
	sequenceReset    bool // it got another sequence since it was last sent
	lastCode         wire.ErrorCode
	attempts         int32

	created     time.Duration
	producer    producerID
	sequence    int32 // of its first record; -1 until it has one
	leaderEpoch int32 // when the batch last looked
	allocated   int64 // from the pool
	links       [listKinds]batchLinks
	origin      int64 // the id of the batch that it was split from, or its own

	outcome      outcome
	packed       []byte // see pack
	requeued     time.Duration
	backoffUntil time.Duration
	streamed     int    // how many bytes of its records Java would have compressed by now
	compressed   []byte // like plain with the records compressed, from the first drain on
}

func (b *batch) full() bool { return b.closedForAppends || b.size >= b.limit }

func (b *batch) hasSequence() bool { return b.sequence >= 0 }

func (b *batch) lastSequence() int32 {
	return wire.AddSequence(b.sequence, int32(b.count-1))
}

// hasRoomFor sets the record's exact, uncompressed size against the batch's estimated one, as Java does.
func (b *batch) hasRoomFor(body *wire.RecordBody, timestamp int64) bool {
	return !b.closedForAppends && b.size+body.Place(int32(b.count), timestamp-b.firstTimestamp) <= b.limit
}

// add appends the batch's first record, or one that it has just had room for.
func (b *batch) add(body *wire.RecordBody, timestamp, id int64, sentAt time.Duration, callback Callback) {
	b.records = append(b.records, pendingRecord{id, sentAt})
	b.maxTimestamp, b.largest = max(b.maxTimestamp, timestamp), max(b.largest, body.UpperBound())
	if b.count == 0 {
		b.firstTimestamp, b.maxTimestamp, b.callbacks.first = timestamp, timestamp, callback
		body.Place(0, 0)
	} else if b.callbacks.each != nil || !sameCallback(callback, b.callbacks.first) {
		b.callbacks.addOther(b.count, callback)
	}
	b.count++
	if len(b.plain)+body.Size() > cap(b.plain) {
		b.makeRoom(len(b.plain) + body.Size())
	}
	start, end := len(b.plain), len(b.plain)+body.Size()
	b.plain, b.size = b.plain[:end], end
	if b.codec != wire.None {
		b.size = wire.BatchHeaderSize + b.ratio.estimate(end-wire.BatchHeaderSize)
	}
	body.Put(b.plain, start)
}

// makeRoom doubles the batch's memory, but not past what a batch without compression can hold.
func (b *batch) makeRoom(size int) {
	room := max(size, 2*cap(b.plain))
	if size <= b.limit {
		room = min(room, b.limit)
	}
	b.plain = append(make([]byte, 0, room), b.plain...)
}

// setProducerState gives the batch its place in its partition's sequence.
func (b *batch) setProducerState(id producerID, sequence int32) {
	b.producer, b.sequence = id, sequence
	b.stamped = false
}

// encode returns the batch as it goes on the wire. A retry reuses the bytes.
func (b *batch) encode(level int) []byte {
	if !b.encoded && b.codec != wire.None {
		header, body := b.plain[:wire.BatchHeaderSize], b.plain[wire.BatchHeaderSize:]
		b.compressed = wire.Compress(append(b.compressed[:0], header...), body, b.codec, level)
		b.size = len(b.compressed)
		b.ratio = compressionRatio(b.size-len(header)) / compressionRatio(len(body))
	}
	b.closedForAppends, b.encoded = true, true
	if !b.stamped {
		b.stamped = true
		wire.SealBatch(b.bytes(), &wire.BatchHeader{
			LeaderEpoch: -1, Codec: b.codec, Transactional: b.transactional,
			Count: int32(b.count), LastOffsetDelta: int32(b.count - 1),
			FirstTimestamp: b.firstTimestamp, MaxTimestamp: b.maxTimestamp,
			ProducerID: b.producer.id, ProducerEpoch: b.producer.epoch, BaseSequence: b.sequence,
		})
	}
	return b.bytes()
}

// bytes is what encode last returned.
func (b *batch) bytes() []byte {
	if b.codec != wire.None {
		return b.compressed
	}
	return b.plain
}

func (b *batch) event(kind event.Kind) event.Event {
	return event.Event{
		Kind: kind, Topic: b.partition.topic.name, Partition: b.partition.index,
		Batch: b.id, Count: b.count, Bytes: b.size, Attempt: int(b.attempts) + 1,
		ProducerID: b.producer.id, ProducerEpoch: b.producer.epoch, Sequence: b.sequence,
	}
}
