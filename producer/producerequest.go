package producer

import (
	"math"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// produceBuffers are reused, so that a Produce request and its response allocate nothing.
type produceBuffers struct {
	request  kmsg.ProduceRequest
	response kmsg.ProduceResponse
}

// sendProduceRequest sends the batches that were drained for one node, grouped by topic.
func (s *sender) sendProduceRequest(req *request) {
	const topicOverhead, partitionOverhead = 8, 10
	body := &s.produce.request
	body.Acks, body.TimeoutMillis, body.TransactionID = s.cfg.Acks, millis32(s.cfg.RequestTimeout), s.transactions.id
	body.Version, body.Topics = s.transactions.highestVersion(lastProduceOfV1), body.Topics[:0]
	size, records := len(s.cfg.TransactionalID), 0
	for _, b := range req.batches {
		t := b.partition.topic
		if t.requestSlot == 0 {
			entry := extend(&body.Topics)
			entry.Topic, entry.TopicID, entry.Partitions = t.name, t.id, entry.Partitions[:0]
			req.topics = append(req.topics, sentTopic{t, t.id})
			t.requestSlot = len(body.Topics)
			size += max(len(t.name), len(t.id)) + topicOverhead
		}
		part := extend(&body.Topics[t.requestSlot-1].Partitions)
		part.Partition, part.Records = b.partition.index, b.bytes()
		size, records = size+b.size+partitionOverhead, records+b.count
	}
	for _, b := range req.batches {
		b.partition.topic.requestSlot = 0
	}
	s.measure(&s.metrics.records, float64(records))

	if s.cfg.Acks != 0 {
		req.response = &s.produce.response
	}
	if !s.client.send(req, body, size) {
		s.handleNoResponse(req, wire.UnsupportedVersion, "")
		s.client.recycle(req)
	}
}

// extend makes a slice one longer, and returns its last element with whatever that held before.
func extend[T any](s *[]T) *T {
	n := len(*s)
	if n == cap(*s) {
		*s = append(*s, *new(T))
	}
	*s = (*s)[:n+1]
	return &(*s)[n]
}

func millis32(d time.Duration) int32 { return int32(min(d.Milliseconds(), math.MaxInt32)) }
