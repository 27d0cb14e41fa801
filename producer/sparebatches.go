package producer

import "github.com/kafkasim/kafkasim/internal/base/wire"

// spareBatches keeps the buffers of finished batches, so that a steady load allocates nothing.
type spareBatches struct {
	batches []*batch
	bytes   int64

	records []pendingRecord // of the batch that was packed last
	steps   []byte
}

// mostSpareBytes lets the memory of a backlog go once it has been sent.
const mostSpareBytes = 16 << 20

// take returns an empty batch. Under load a partition's batches are alike, so a new one gets the
// size of previous, which may be nil.
func (s *spareBatches) take(previous *batch) *batch {
	var b *batch
	switch last := len(s.batches) - 1; {
	case last >= 0:
		b = s.batches[last]
		s.batches, s.bytes = s.batches[:last], s.bytes-int64(cap(b.plain))
		plain, records, compressed := b.plain[:wire.BatchHeaderSize], b.records[:0], b.compressed[:0]
		*b = batch{} // filling it in place is much quicker than copying a literal
		b.plain, b.records, b.compressed = plain, records, compressed
	case previous == nil:
		b = &batch{plain: make([]byte, wire.BatchHeaderSize, 256)}
	default:
		b = &batch{plain: make([]byte, wire.BatchHeaderSize, max(len(previous.plain), min(previous.limit, cap(previous.plain))))}
	}
	if b.records == nil {
		b.records, s.records = s.records, nil
	}
	if b.records == nil && previous != nil {
		b.records = make([]pendingRecord, 0, previous.count+1)
	}
	return b
}

// put keeps a deallocated batch, unless a request in flight still names it.
func (s *spareBatches) put(b *batch, mostBytes int64) {
	if !b.inFlight && s.bytes < min(mostBytes, mostSpareBytes) {
		b.callbacks, b.packed = callbacks{}, nil // the callbacks may hold on to much
		s.batches, s.bytes = append(s.batches, b), s.bytes+int64(cap(b.plain))
	}
}
