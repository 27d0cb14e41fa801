package producer

import (
	"math/rand/v2"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
)

// builtInPartitioner is Java's class of that name (KIP-794): records without a key stay on one
// partition until batch.size bytes have gone there. It then prefers partitions with short queues.
type builtInPartitioner struct {
	*common
	random  *rand.Rand
	changed []*partition // queues that it has not seen yet
}

// stickyState is the partitioner's part of a topic.
type stickyState struct {
	current *partition // nil before the first such record
	bytes   int

	used   int          // partitions that have ever had a batch
	queued []*partition // those whose queue was not empty at the last runOnce
}

// queueLoad is the partitioner's part of a partition.
type queueLoad struct {
	used, changed bool
	batches, slot int32 // as last seen; its place in stickyState.queued
}

// nodeLatencyStats is when a node last had a ready batch, and when it last could also take it.
type nodeLatencyStats struct {
	started            bool
	readyAt, drainedAt time.Duration
}

func (s *nodeLatencyStats) update(now time.Duration, canDrain bool) {
	if canDrain || !s.started {
		s.drainedAt = now
	}
	s.started, s.readyAt = true, now
}

// isOver reports whether it is time to switch: after batch.size bytes. The switch waits for the last batch, which
// may be nil, to fill, so as not to leave a half-empty one behind, but not beyond twice batch.size.
func (s *stickyState) isOver(batchSize int, last *batch) bool {
	return s.bytes >= batchSize && (last == nil || last.full() || s.bytes >= 2*batchSize)
}

func (b *builtInPartitioner) switchPartition(t *topic) {
	next, why := b.nextPartition(t)
	if b.bus.Wants(event.PartitionSwitched) {
		b.emit(event.Event{Kind: event.PartitionSwitched, Topic: t.name, Partition: next.index, Bytes: t.sticky.bytes, Reason: why})
	}
	t.sticky.current, t.sticky.bytes = next, 0
}

// nextPartition prefers the leaders in the producer's own rack, if it is told to (KIP-1123).
func (b *builtInPartitioner) nextPartition(t *topic) (*partition, event.Reason) {
	info := t.info()
	if len(t.inRack) > 0 {
		if pt := b.drawByQueues(t, t.inRack, b.cfg.PartitionerRack); pt != nil {
			return pt, event.SwitchedInRack
		}
		info.Available = t.inRack
	}
	if pt := b.drawByQueues(t, t.available.items, ""); pt != nil {
		return pt, event.SwitchedByQueues
	}
	pt := t.partition(info.pick(b.random.Int32()))
	if len(t.inRack) > 0 {
		return pt, event.SwitchedInRack
	}
	return pt, event.SwitchedUniformly
}

// drawByQueues draws among the partitions that are led in a rack, with the weight "longest queue + 1 -
// own queue". It looks only at those that have a queue, as all others weigh the same. Nil means that
// the plain draw applies.
func (b *builtInPartitioner) drawByQueues(t *topic, among []int32, rack string) *partition {
	s := &t.sticky
	if !b.cfg.PartitionerAdaptive || s.used < int(t.count) || len(s.queued) == 0 {
		return nil
	}
	empty, longest, candidates, batches := len(among), 0, 0, 0
	for _, pt := range s.queued {
		if pt.isLedIn(rack) {
			empty--
		}
		if b.isAvailable(pt, rack) {
			longest, candidates, batches = max(longest, int(pt.load.batches)), candidates+1, batches+int(pt.load.batches)
		}
	}
	if candidates+empty == 0 {
		return nil
	}
	draw := b.random.IntN((candidates+empty)*(longest+1) - batches)
	for _, pt := range s.queued {
		if b.isAvailable(pt, rack) {
			draw -= longest + 1 - int(pt.load.batches)
		}
		if draw < 0 {
			return pt
		}
	}
	for {
		if pt := t.partition(among[b.random.IntN(len(among))]); pt.load.batches == 0 {
			return pt
		}
	}
}

// isAvailable applies partitioner.availability.timeout.ms to a partition that has a queue.
func (b *builtInPartitioner) isAvailable(pt *partition, rack string) bool {
	limit := b.cfg.PartitionerAvailabilityTimeout
	return pt.isLedIn(rack) && (limit == 0 || pt.leader.latency.readyAt-pt.leader.latency.drainedAt <= limit)
}

func (b *builtInPartitioner) queueChanged(pt *partition) {
	if !pt.load.used {
		pt.load.used = true
		pt.topic.sticky.used++
	}
	if !pt.load.changed {
		pt.load.changed = true
		b.changed = append(b.changed, pt)
	}
}

// updateLoadStats reads the queues that have changed. As in Java, the partitioner works from their
// lengths at the sender's last runOnce.
func (b *builtInPartitioner) updateLoadStats() {
	for _, pt := range b.changed {
		s, load := &pt.topic.sticky, &pt.load
		switch was, is := load.batches > 0, pt.queue.size > 0; {
		case is && !was:
			load.slot = int32(len(s.queued))
			s.queued = append(s.queued, pt)
		case was && !is:
			last := len(s.queued) - 1
			s.queued[load.slot], s.queued[last].load.slot = s.queued[last], load.slot
			s.queued = s.queued[:last]
		}
		load.batches, load.changed = pt.queue.size, false
	}
	b.changed = b.changed[:0]
}
