package broker

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"
)

func TestASegmentWhosePayloadsAreGoneHoldsNoMemoryForThem(t *testing.T) {
	const kept = 100
	window, past, present := payloadWindow{limit: kept * payloadOverhead}, newSegment(0, 0, 0, nil), newSegment(1, kept, 0, nil)
	for offset := range int64(kept) {
		window.keep(past, offset, nil)
	}
	for offset := range int64(kept) {
		window.keep(present, kept+offset, nil)
	}
	equal(t, "the past epoch has let its array go", past.payloads == nil, true)
	equal(t, "payloads of the present one", len(present.payloads), kept)
}

func TestAGreedyFetchGetsTheRetainedRecordsInParts(t *testing.T) {
	w := newWorld(t, func(o *Options) { o.PayloadWindow = 8 * FullResponse })
	c, numbers := w.connect(1), make([]int64, 5000)
	batchSize := len(batchOf(anonymous, numbers...))
	batches := 3 * FullResponse / batchSize
	for range batches {
		c.produce(acksAll, anonymous, numbers...)
	}
	greedy := func(offset int) kmsg.Request {
		r := fetchRequest(int64(offset), 0)
		r.MinBytes, r.MaxBytes, r.Topics[0].Partitions[0].PartitionMaxBytes = 2*FullResponse, 1<<30, 1<<30
		return r
	}
	for read := 0; read < batches; {
		asked := w.clock
		c.send(greedy(read * len(numbers)))
		answer, offsets := c.fetched()
		if size := len(answer.RecordBatches); size == 0 || size > FullResponse {
			t.Fatalf("a response has %d bytes of records", size)
		}
		equal(t, "where it begins", offsets[0], int64(read*len(numbers)))
		read += len(offsets)
		if read < batches {
			between(t, "the wait for a full response", w.clock-asked, 0, 10*ms)
		}
	}
}

func TestFullResponsesServeThePartitionsInTurn(t *testing.T) {
	w := newWorld(t, func(o *Options) {
		o.PayloadWindow = 8 * FullResponse
		o.Topics = []Topic{{Name: "t", Replicas: [][]int32{{1}, {1}, {1}}}}
	})
	c, batch, fetch := w.connect(1), batchOf(anonymous, make([]int64, 5000)...), fetchRequest(0, 0)
	want := fetch.Topics[0].Partitions[0]
	fetch.Topics[0].Partitions = nil
	for want.Partition, want.PartitionMaxBytes = 0, 1<<30; want.Partition < 3; want.Partition++ {
		fetch.Topics[0].Partitions = append(fetch.Topics[0].Partitions, want)
		part := []kmsg.ProduceRequestTopicPartition{{Partition: want.Partition, Records: batch}}
		for range 1 + FullResponse/len(batch) {
			ask[*kmsg.ProduceResponse](c, &kmsg.ProduceRequest{Version: 9, Acks: 1, Topics: []kmsg.ProduceRequestTopic{{Topic: "t", Partitions: part}}})
		}
	}
	var served []int32
	for range 4 {
		for _, p := range ask[*kmsg.FetchResponse](c, fetch).Topics[0].Partitions {
			if len(p.RecordBatches) > 0 {
				served = append(served, p.Partition)
			}
		}
	}
	equal(t, "partitions with records", served, []int32{0, 1, 2, 0})
}
