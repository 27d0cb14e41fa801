package producer

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
	"github.com/kafkasim/kafkasim/internal/testkit/golden"
)

func TestBatchesFillAsInJava(t *testing.T) {
	recorded := golden.JSON[struct {
		Cases []struct {
			BatchSize   int   `json:"batch_size"`
			KeySize     int   `json:"key_size"`
			ValueSize   int   `json:"value_size"`
			Headers     int   `json:"header_count"`
			HeaderKey   int   `json:"header_key_size"`
			HeaderValue int   `json:"header_value_size"`
			UpperBound  int   `json:"record_upper_bound"`
			Records     int   `json:"records_in_first_batch"`
			Bytes       int   `json:"first_batch_bytes"`
			Reserved    int64 `json:"buffer_bytes_reserved"`
			Full        bool  `json:"full_before_next_append"`
		}
	}](t, "testdata/batch-fill.json")
	sized := func(n int) []byte {
		if n < 0 {
			return nil
		}
		return make([]byte, n)
	}
	for _, want := range recorded.Cases {
		r := warmRig(t, fmt.Sprint("batch.size=", want.BatchSize))
		record := Record{Topic: "t", Key: sized(want.KeySize), Value: sized(want.ValueSize), Timestamp: time.UnixMilli(1700000000000)}
		for range want.Headers {
			record.Headers = append(record.Headers, Header{Key: strings.Repeat("k", want.HeaderKey), Value: sized(want.HeaderValue)})
		}
		got, queue := want, &r.p.metadata.topic("t").partition(0).queue
		for queue.size < 2 {
			if first := queue.first; first != nil {
				got.Full, got.Reserved = first.full(), r.p.cfg.BufferMemory-r.p.pool.available
			}
			if err := r.sendRecord(record); err != nil || len(r.results) > 0 {
				t.Fatalf("%+v: %v %v", want, err, r.errs)
			}
		}
		first := queue.first
		got.UpperBound, got.Records, got.Bytes = first.largest, len(first.records), len(first.encode(0))
		if got != want {
			t.Errorf("got  %+v\nwant %+v", got, want)
		}
	}
}

func TestLingerRunsFromTheFirstRecord(t *testing.T) {
	r := warmRig(t, "linger.ms=50")
	r.send(10)
	r.run(30 * time.Millisecond)
	r.send(10)
	r.wantWait(event.HeldLinger)
	r.run(17 * time.Millisecond)
	r.wantHeld()
	r.run(2 * time.Millisecond)
	r.wantHeld("0:0+2")
	r.answer(wire.NoError, func(a *partitionResponse) { a.BaseOffset = 40 })
	r.wantResults("0@0/40", "1@0/41")
}

func TestYoungBatchRidesAlong(t *testing.T) {
	r := warmRig(t, "linger.ms=1000 batch.size=200")
	for _, partition := range []int32{3, 1, 0, 0} {
		_ = r.sendRecord(Record{Topic: "wide", Partition: &partition, Value: make([]byte, 100)})
	}
	r.run(time.Millisecond)
	var got []string
	for _, e := range r.seen(event.BatchDrained) {
		got = append(got, fmt.Sprint(e.Partition, " ", e.Reason))
	}
	if want := "[0 batch_full 3 ride_along]"; fmt.Sprint(got) != want {
		t.Errorf("drained %v, want %s", got, want)
	}
}

func TestRequestStopsAtMaxRequestSize(t *testing.T) {
	r := warmRig(t, "linger.ms=5 max.request.size=1000")
	for _, partition := range []int32{0, 3} {
		_ = r.sendRecord(Record{Topic: "wide", Partition: &partition, Value: make([]byte, 600)})
	}
	r.run(10 * time.Millisecond)
	r.wantHeld("0:0+1", "0:0+1")
}

func TestMemoryAndMetadataShareMaxBlock(t *testing.T) {
	r := warmRig(t, "linger.ms=9000 batch.size=1000 buffer.memory=1500 max.block.ms=500 retry.backoff.ms=200 retry.backoff.max.ms=200")
	r.send(10)
	start, record := r.now, Record{Topic: "late"}
	r.p.Send(r.now, &r.call, &record, 1, r.callback)
	r.run(100 * time.Millisecond)
	r.p.Resume(r.now, &r.call)
	r.leaders["late"] = []int32{2}
	if err := r.finish(false); err != nil || r.now-start != 500*time.Millisecond {
		t.Fatalf("threw %v after %v", err, r.now-start)
	}
	r.wantError(r.errs[0], "BufferExhaustedException: Failed to allocate 1000 bytes within the configured max blocking time 299 ms. "+
		"Total memory: 1500 bytes. Available memory: 500 bytes. Poolable size: 1000 bytes")
	if !errors.Is(r.errs[0], ErrTimeout) || r.p.Memory().Available != 500 {
		t.Errorf("%v is no timeout, or the %d bytes available are not 500", r.errs[0], r.p.Memory().Available)
	}
}

func TestMemoryGoesToTheFirstWaiter(t *testing.T) {
	r := warmRig(t, "batch.size=1000 buffer.memory=2000")
	r.send(900, 900)
	big, small := Record{Topic: "t", Value: make([]byte, 1500)}, Record{Topic: "wide", Value: []byte{1}}
	second := Call{Wake: func() {}}
	if r.p.Send(r.now, &r.call, &big, 2, nil) || r.p.Send(r.now, &second, &small, 3, nil) {
		t.Fatal("a send did not block")
	}
	r.answer(wire.NoError)
	if r.p.Resume(r.now, &r.call) || r.p.Resume(r.now, &second) {
		t.Fatal("1000 bytes came back: too few for the first, and not for the second")
	}
	r.answer(wire.NoError)
	if !r.p.Resume(r.now, &r.call) || r.p.Resume(r.now, &second) {
		t.Fatal("only the first should have its memory now")
	}
	r.p.Close(r.now, &r.call, timing.Never)
	r.p.Resume(r.now, &second)
	r.wantError(second.Err(), "KafkaException: Producer closed while allocating memory")
}

func TestSplitKeepsSequencesAndTakesNoMemory(t *testing.T) {
	r := warmRig(t, "compression.type=lz4 batch.size=1000 linger.ms=20")
	*r.p.accumulator.process.ratio(r.p.metadata.topic("t"), r.p.cfg.Compression) = 0.1
	r.send(400, 400, 400, 400, 400)
	r.run(20 * time.Millisecond)
	r.wantHeld("0:0+5")
	r.answer(wire.MessageTooLarge)
	if free := r.p.Memory(); free.Available != free.Total {
		t.Errorf("the parts hold memory: %+v", free)
	}
	for _, want := range []string{"0:0+2", "0:2+2"} {
		r.wantHeld(want)
		r.answer(wire.NoError)
	}
	r.answer(wire.MessageTooLarge)
	r.wantResults("0@0/0", "1@0/1", "2@0/0", "3@0/1", "4 RecordTooLargeException")
}

func TestFlushWaitsOnlyForEarlierBatches(t *testing.T) {
	r := warmRig(t, "linger.ms=10000")
	r.send(10)
	flush := Call{Wake: func() {}}
	r.p.Flush(r.now, &flush)
	r.run(time.Millisecond)
	r.send(10)
	r.wantHeld("0:0+1", "0:1+1")
	if r.p.Resume(r.now, &flush) {
		t.Fatal("flush returned before the answer")
	}
	r.answer(wire.InvalidRecord)
	if !r.p.Resume(r.now, &flush) || flush.Err() != nil {
		t.Fatalf("flush still waits, or threw %v", flush.Err())
	}
}
