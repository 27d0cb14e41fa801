package producer

import (
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

func TestMutedPartitionWaitsEvenForANewLeader(t *testing.T) {
	r := warmRig(t, "enable.idempotence=false max.in.flight.requests.per.connection=1 metadata.max.age.ms=500")
	r.send(1, 1)
	r.leaders["t"], r.epoch = []int32{2}, 1
	r.run(time.Second)
	r.wantWait(event.HeldMuted)
	r.wantPartitions("b1:0")
	r.answer(wire.NoError)
	r.wantPartitions("b2:0")
}

func TestBatchInBackoffDoesNotRideAlong(t *testing.T) {
	r := warmRig(t, "")
	r.sendTo(0, 1)
	r.run(time.Millisecond)
	r.answer(wire.NotEnoughReplicas)
	r.sendTo(3, 1)
	r.run(time.Millisecond)
	r.wantPartitions("b1:3")
}

// Partition 0 waits for its first batch to return before it may retry its second. From 3.3 on the
// drain stops there, and so holds up partition 3, which the older clients go on to.
func TestHeldPartitionStopsTheDrain(t *testing.T) {
	for version, want := range map[Version][]string{V28: {"b1:0", "b1:3"}, V39: {"b1:0"}} {
		r := warmRigOf(t, version, "enable.idempotence=true retry.backoff.max.ms=100")
		r.run(time.Second)
		for range 2 {
			r.sendTo(0, 1)
			r.run(time.Millisecond)
		}
		r.answer(wire.NotEnoughReplicas)
		r.answer(wire.OutOfOrderSequenceNumber)
		r.run(200 * time.Millisecond)
		r.sendTo(3, 1)
		r.run(time.Millisecond)
		r.wantPartitions(want...)
	}
}

// The older clients start one partition further on, so the one that did not fit is passed over again.
func TestEachDrainStartsWhereTheLastOneStopped(t *testing.T) {
	for version, second := range map[Version]string{V28: "b1:0", V39: "b1:3"} {
		r := warmRigOf(t, version, "batch.size=300 max.request.size=400 max.in.flight.requests.per.connection=2 enable.idempotence=false")
		for _, partition := range []int32{0, 0, 3, 3} {
			r.sendTo(partition, 200)
		}
		r.run(time.Millisecond)
		r.wantPartitions("b1:0", second)
	}
}

func TestRecordThatFillsItsBatchWakesTheSender(t *testing.T) {
	r := warmRig(t, "linger.ms=1000 batch.size=175")
	r.send(50)
	r.wantHeld()
	r.send(50)
	r.wantHeld("0:0+2")
}

// A send that blocks for memory does not wake the sender, but the next record behind a full batch does.
func TestWaitForMemoryEndsTheLingerAtTheNextWakeup(t *testing.T) {
	r := warmRig(t, "linger.ms=1000 batch.size=300 buffer.memory=1200 max.in.flight.requests.per.connection=1")
	r.send(200, 200, 200)
	r.sendTo(1, 1)
	r.run(time.Millisecond)
	r.otherThread(Record{Topic: "wide", Partition: new(int32(2))})
	r.run(time.Millisecond)
	r.wantPartitions("b1:0")
	r.send(1)
	r.wantPartitions("b1:0", "b2:1")
}

func TestAvailabilityTimeoutKeepsRecordsFromABrokerThatTakesNone(t *testing.T) {
	for timeout, avoided := range map[string]bool{"0": false, "50": true} {
		r := warmRig(t, "batch.size=1000 max.in.flight.requests.per.connection=1 partitioner.availability.timeout.ms="+timeout)
		for partition := range int32(6) {
			r.sendTo(partition, 1)
		}
		r.run(time.Millisecond)
		r.send(1, 900, 900) // b1 has a request in flight and takes no other
		r.sendTo(0, 1)
		r.sendTo(3, 1)
		for range 3 { // these only tell the sender that time has passed
			r.run(30 * time.Millisecond)
			r.send(1)
		}
		r.events = nil
		for range 30 {
			_ = r.sendRecord(Record{Topic: "wide", Value: make([]byte, 2000)})
		}
		toBroker1 := 0
		for _, e := range r.seen(event.RecordAppended) {
			if e.Partition%3 == 0 {
				toBroker1++
			}
		}
		if (toBroker1 == 0) != avoided {
			t.Errorf("with a timeout of %s ms, %d records went to broker 1", timeout, toBroker1)
		}
	}
}

func TestStickyPartitionIsLeftAtTwiceTheBatchSize(t *testing.T) {
	for bytes, want := range map[int]bool{1999: false, 2000: true} {
		if got := (&stickyState{bytes: bytes}).isOver(1000, &batch{limit: 1000}); got != want {
			t.Errorf("after %d bytes and with a batch that is not full, a switch is %v", bytes, got)
		}
	}
}

func TestMemoryThatIsLeftOverGoesToTheNextWaiter(t *testing.T) {
	r := warmRig(t, "batch.size=100 buffer.memory=1000")
	r.send(900)
	first, firstWoken := r.otherThread(Record{Topic: "wide", Partition: new(int32(1))})
	second, secondWoken := r.otherThread(Record{Topic: "wide", Partition: new(int32(2))})
	r.answer(wire.NoError)
	if *firstWoken != 1 || *secondWoken != 0 || r.p.Resume(r.now, second) {
		t.Fatalf("the waiters were woken %d and %d times, or the second went first", *firstWoken, *secondWoken)
	}
	if !r.p.Resume(r.now, first) || *secondWoken != 1 || !r.p.Resume(r.now, second) {
		t.Errorf("the second waiter was woken %d times", *secondWoken)
	}
}

func TestCloseFailsBlockedSends(t *testing.T) {
	r := warmRig(t, "batch.size=100 buffer.memory=1000")
	r.send(900)
	forMemory, woken := r.otherThread(Record{Topic: "t"})
	forMetadata, wokenToo := r.otherThread(Record{Topic: "unknown"})
	r.call.FromSender = true
	if !r.p.Close(r.now, &r.call, time.Hour) || *woken != 1 {
		t.Fatalf("a close in a callback waits, or woke the send %d times", *woken)
	}
	r.run(time.Millisecond)
	r.p.Resume(r.now, forMemory)
	r.p.Resume(r.now, forMetadata)
	r.wantError(forMemory.Err(), "KafkaException: Producer closed while allocating memory")
	if r.wantError(forMetadata.Err(), "KafkaException: Producer closed while send in progress"); *wokenToo == 0 {
		t.Error("the send that waits for metadata was not woken")
	}
	r.wantResults("0 KafkaException")
}

func TestCompressionEstimateRisesFastAndFallsSlowly(t *testing.T) {
	ratio := compressionRatio(0.5)
	for _, c := range []struct{ seen, want compressionRatio }{{0.1, 0.495}, {0.5, 0.545}, {0.9, 0.9}} {
		if ratio.observe(c.seen); ratio < c.want-1e-6 || ratio > c.want+1e-6 {
			t.Errorf("after %v it is %v, want %v", c.seen, ratio, c.want)
		}
	}
}

func TestBatchAndCallbackHaveTheRecordsTimes(t *testing.T) {
	r := warmRig(t, "linger.ms=1")
	var got []RecordMetadata
	for _, ms := range []int64{20, 30, 10} {
		r.p.Send(r.now, &r.call, &Record{Topic: "t", Key: []byte("k"), Timestamp: time.UnixMilli(ms)}, 0, func(md RecordMetadata, _ error) { got = append(got, md) })
	}
	r.run(5 * time.Millisecond)
	header := r.answer(wire.NoError, func(a *partitionResponse) { a.LogAppendTime = 99 }).header()
	if md := got[2]; header.FirstTimestamp != 20 || header.MaxTimestamp != 30 || md.Timestamp != 99 || md.KeySize != 1 || md.ValueSize != -1 {
		t.Errorf("the header is %+v, and the last callback got %+v", header, md)
	}
}
