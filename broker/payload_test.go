package broker

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"
)

func TestASegmentWhosePayloadsAreGoneHoldsNoMemoryForThem(t *testing.T) {
	const kept = 100
	window, past, present := payloadWindow{limit: kept * payloadOverhead}, newSegment(0, 0, 0), newSegment(1, kept, 0)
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
	w := newWorld(t, func(o *Options) { o.PayloadWindow = 8 * fullResponse })
	c, numbers := w.connect(1), make([]int64, 5000)
	batchSize := len(batchOf(anonymous, numbers...))
	batches := 3 * fullResponse / batchSize
	for range batches {
		c.produce(acksAll, anonymous, numbers...)
	}
	greedy := func(offset int) kmsg.Request {
		r := fetchRequest(int64(offset), 0)
		r.MinBytes, r.MaxBytes, r.Topics[0].Partitions[0].PartitionMaxBytes = 2*fullResponse, 1<<30, 1<<30
		return r
	}
	for read := 0; read < batches; {
		asked := w.clock
		c.send(greedy(read * len(numbers)))
		answer, offsets := c.fetched()
		if size := len(answer.RecordBatches); size == 0 || size >= fullResponse+batchSize {
			t.Fatalf("a response has %d bytes of records", size)
		}
		equal(t, "where it begins", offsets[0], int64(read*len(numbers)))
		if read += len(offsets); read < batches {
			between(t, "the wait for a full response", w.clock-asked, 0, 10*ms)
		}
	}
}
