package brokerdata

import "time"

// Batch is what a log remembers of one record batch.
type Batch struct {
	Offset           int64
	Count            int32 // offsets taken: 1 for a marker
	Bytes            int32
	LeaderEpoch      int32
	AppendedAt       time.Duration // by the leader
	ProducerID       int64         // -1 without idempotence
	ProducerEpoch    int16
	Sequence         int32
	Transactional    bool
	Marker           Marker
	CoordinatorEpoch int32   // of a marker
	Numbers          []int64 // of each record, -1 where unknown; empty for a marker or if the run reads no numbers
	Payload          []byte  // the batch's bytes, if they are still in the payload window
}

// Marker says whether a batch ends a transaction, and how.
type Marker uint8

// The kinds of batch.
const (
	NoMarker Marker = iota
	AbortMarker
	CommitMarker
)

// String is "commit" or "abort", or empty for a batch of records.
func (m Marker) String() string { return [...]string{"", "abort", "commit"}[m] }

// End is the offset that follows the batch.
func (b *Batch) End() int64 { return b.Offset + int64(b.Count) }

// Epoch is the part of a log that one leader wrote.
type Epoch struct {
	LeaderEpoch int32
	Start, End  int64
}

// BatchReader reads a log in order.
type BatchReader interface {
	// Next returns nil at the end. The batch is valid until the next call.
	Next() *Batch
}
