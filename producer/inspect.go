package producer

import (
	"cmp"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// Nothing in this file or in waits.go changes what a producer does.

// shownBatches bounds the batches that a view lists for one queue or request.
const shownBatches = 8

// View returns the producer's state.
func (p *RawProducer) View(now time.Duration) producerview.Producer { return p.view(now, true) }

// ShortView is View without the partitions that no record was meant for.
func (p *RawProducer) ShortView(now time.Duration) producerview.Producer { return p.view(now, false) }

func (p *RawProducer) view(now time.Duration, withUnused bool) producerview.Producer {
	m, t, from := p.metadata, p.transactions, p.client.updater.fetchFrom
	v := producerview.Producer{
		ClientID: p.client.clientID, Memory: p.Memory(),
		MaxInFlight: p.cfg.MaxInFlight, RequestTimeout: p.cfg.RequestTimeout, DeliveryTimeout: p.cfg.DeliveryTimeout,
		Sender:      producerview.Sender{Wait: p.sender.wait(), LastDrain: p.sender.lastDrain},
		Metadata:    producerview.Metadata{Version: m.version, Updated: m.updated, Next: m.nextUpdate(), Fetching: from != nil},
		Transaction: producerview.Transaction{Idempotent: t.idempotent, Transactional: t.transactional, State: t.state.String(), V2: t.v2, Epoch: t.producer.epoch},
	}
	if m.updateRequested() {
		v.Metadata.Cause = m.cause
	}
	if from != nil {
		v.Metadata.Node = from.id
	}
	if t.err != nil {
		v.Transaction.Err = t.err
	}
	for _, topic := range m.topics {
		if topic.inUse && topic.count == 0 {
			v.Metadata.Missing = append(v.Metadata.Missing, topic.name)
		}
		if withUnused {
			v.Partitions = slices.Grow(v.Partitions, len(topic.partitions))
		}
		for i, pt := range topic.partitions {
			if pt == nil && withUnused {
				pt = topic.newPartition(int32(i), topic.leaders.items[i])
			}
			if pt != nil && (pt.index < topic.count || pt.queue.size > 0 || pt.inFlight > 0) {
				v.Partitions = append(v.Partitions, p.partitionView(now, pt))
			}
		}
	}
	for _, n := range m.nodes {
		if n.listed || n.state != producerview.Disconnected {
			v.Nodes = append(v.Nodes, n.view(p.client.nodeWait(now, n)))
		}
	}
	slices.SortFunc(v.Nodes, func(a, b producerview.Node) int {
		if a.ID < 0 || b.ID < 0 {
			return cmp.Compare(b.ID, a.ID)
		}
		return cmp.Compare(a.ID, b.ID)
	})
	return v
}

// Settings returns the settings in effect.
func (p *RawProducer) Settings() []Setting { return p.cfg.Settings() }

// Memory returns the state of the buffer pool.
func (p *RawProducer) Memory() producerview.Memory {
	return producerview.Memory{Total: p.cfg.BufferMemory, Available: p.pool.available, Waiters: len(p.pool.waiters)}
}

func (p *RawProducer) partitionView(now time.Duration, pt *partition) producerview.Partition {
	t := pt.topic
	v := producerview.Partition{
		Topic: t.name, Partition: pt.index, Leader: -1, LeaderEpoch: pt.leaderEpoch,
		Sticky: t.sticky.current == pt, Queued: int(pt.queue.size), InFlight: int(pt.inFlight),
	}
	if pt.leader != nil {
		v.Leader = pt.leader.id
	}
	if perBatch, ok := p.partitioning.class.(*stickyPerBatch); ok {
		current, chosen := perBatch.current[t.name]
		v.Sticky = chosen && current == pt.index
	}
	for b := range pt.queue.all {
		v.QueuedRecords += b.count
		if len(v.Batches) < shownBatches-1 || b == pt.queue.last {
			v.Batches = append(v.Batches, b.view())
		}
	}
	if first := pt.queue.first; first != nil {
		v.Wait = p.sender.batchWait(now, first)
	}
	return v
}

func (n *node) view(wait producerview.Wait) producerview.Node {
	v := producerview.Node{ID: n.id, Address: n.address, State: n.state, Wait: wait}
	for i := range n.inFlight.Len() {
		req := *n.inFlight.At(i)
		r := producerview.Request{
			API: int16(req.api), Version: req.version, Correlation: req.correlation,
			SentAt: req.sentAt, Bytes: req.bytes, BatchCount: len(req.batches),
		}
		for _, b := range req.batches[:min(shownBatches, len(req.batches))] {
			r.Batches = append(r.Batches, b.view())
		}
		v.InFlight = append(v.InFlight, r)
	}
	return v
}

func (b *batch) view() producerview.Batch {
	return producerview.Batch{
		ID: b.id, Topic: b.partition.topic.name, Partition: b.partition.index,
		Records: b.count, FirstRecord: b.firstID(),
		Bytes: b.size, Limit: b.limit, Full: b.full(), Created: b.created, Attempts: int(b.attempts), Sequence: b.sequence,
	}
}

// Batch returns all that is known of a batch. It reports false once its callbacks have run.
func (p *RawProducer) Batch(now time.Duration, id int64) (producerview.BatchDetail, bool) {
	b := p.accumulator.incomplete.find(id)
	if b == nil {
		return producerview.BatchDetail{}, false
	}
	d := producerview.BatchDetail{Batch: b.view(), Wait: p.sender.batchWait(now, b)}
	for _, r := range b.pending(new([]pendingRecord)) {
		d.RecordIDs = append(d.RecordIDs, r.id)
	}
	copied := *b
	copied.plain, copied.compressed = slices.Clone(b.plain), slices.Clone(b.compressed)
	d.Encoded = copied.encode(p.cfg.CompressionLevel)
	return d, true
}

// View returns the state of the call, or of the last one.
func (c *Call) View() producerview.Call {
	s := &c.send
	v := producerview.Call{
		Name: c.name, Started: c.started, Wait: c.wait, Err: c.err,
		Topic: s.topicName, Key: slices.Clone(s.body.Key), KeySize: wire.NullableSize(s.body.Key), ValueSize: wire.NullableSize(s.body.Value),
		Partition: s.partition, Placement: s.placement, Batch: s.batchID,
	}
	if s.topic != nil {
		v.Partitions = s.topic.count
	}
	if c.name == callSend && s.failure != nil {
		v.Err = s.failure
	}
	return v
}
