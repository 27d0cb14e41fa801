package broker

import (
	"math"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/base/archive"
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/wire"
	_ "github.com/kafkasim/kafkasim/internal/testkit/seeded"
)

func TestTheLedgerGivesBackWhatWentIn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var (
			l    log
			s    *segment
			want []brokerdata.Batch
			now  time.Duration
		)
		for epoch := range int32(rapid.IntRange(1, 4).Draw(t, "epochs")) {
			l.last.retire()
			s = newSegment(epoch, l.end, l.size, rapid.SampledFrom([]*archive.Archive{nil, archive.New(0)}).Draw(t, "archive"))
			for range rapid.IntRange(1, 3*blockEntries).Draw(t, "batches") {
				now += time.Duration(rapid.IntRange(0, 1e7).Draw(t, "wait")) * time.Microsecond
				b := brokerdata.Batch{
					Offset: l.end, LeaderEpoch: epoch, AppendedAt: now, Bytes: rapid.Int32Range(61, 1<<20).Draw(t, "bytes"),
					Count:      rapid.Int32Range(1, 3).Draw(t, "count"),
					ProducerID: rapid.SampledFrom([]int64{-1, 7, math.MaxInt64}).Draw(t, "id"),
					Sequence:   rapid.SampledFrom([]int32{-1, 0, 1, math.MaxInt32}).Draw(t, "sequence"),
					Marker:     brokerdata.Marker(rapid.IntRange(0, 2).Draw(t, "marker")),
					Numbers:    rapid.SliceOfN(rapid.Int64Min(-1), 0, 3).Draw(t, "numbers"),
				}
				if rapid.Bool().Draw(t, "in a row") {
					b.Numbers = []int64{l.end, l.end + 1, l.end + 2}[:b.Count]
				}
				b.Transactional, b.CoordinatorEpoch = b.Marker != brokerdata.NoMarker, int32(b.Marker)
				s.append(&b)
				l.extend(span{s, s.tail.offset, s.tail.size})
				want = append(want, b)
			}
			cut := rapid.Int64Range(0, l.end).Draw(t, "cut")
			l.truncate(cut)
			want = slices.DeleteFunc(want, func(b brokerdata.Batch) bool { return b.End() > cut })
		}
		from := rapid.Int64Range(0, l.end).Draw(t, "from")
		want = slices.DeleteFunc(want, func(b brokerdata.Batch) bool { return b.End() <= from })
		var got []brokerdata.Batch
		for b := range l.batches(from, true) {
			got = append(got, *b)
			got[len(got)-1].Numbers = slices.Clone(b.Numbers)
		}
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestTheLedgerIsCompact(t *testing.T) {
	const batches = 10_000
	s := newSegment(0, 0, 0, nil)
	for i := range int64(batches) {
		s.append(&brokerdata.Batch{Offset: i, Count: 1, Bytes: 170, AppendedAt: time.Duration(i) * ms, ProducerID: 3, Sequence: int32(i), Numbers: []int64{12 * i}})
	}
	bytes := len(s.open)
	for _, b := range slices.Concat(s.archived, s.recent) {
		bytes += int(unsafe.Sizeof(b)) + cap(b.entries.Read(nil))
	}
	if size := float64(bytes) / batches; size > 9 {
		t.Errorf("a batch of one record takes %.1f bytes", size)
	}
}

// Under clean elections and without power cuts, no schedule of faults loses an acks=all write, and
// replicas agree once all is healed.
func TestNoFaultsLoseWhatAllInSyncReplicasHad(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		w := newWorld(t, configured("broker.session.timeout.ms", "3000", "broker.heartbeat.interval.ms", "500", "replica.lag.time.max.ms", "2000"),
			func(o *Options) { o.Brokers, o.Seed = 4, rapid.Uint64().Draw(r, "seed") })
		anyBroker := func() int32 { return rapid.Int32Range(1, 4).Draw(r, "broker") }
		var conns []*testConn
		write := func(id int32) {
			if b := w.Broker(id); b.Listening() && b.State() != brokerdata.Paused {
				c := w.connect(id)
				c.send(produceRequest(acksAll, batchOf(anonymous, int64(len(conns)))))
				conns = append(conns, c)
			}
		}
		actions := []func(){
			func() { w.Broker(anyBroker()).Crash(0) },
			func() { w.Broker(anyBroker()).Stop() },
			func() { w.Broker(anyBroker()).Start() },
			func() { w.pause(anyBroker()) },
			func() { w.resume(anyBroker()) },
			func() { w.cut(anyBroker(), anyBroker()-1) },
			w.heal,
			func() { _ = w.MoveLeader("t", 0, anyBroker()) }, // it may well be refused
			func() { w.must(w.Reassign("t", 0, rapid.Permutation([]int32{1, 2, 3, 4}).Draw(r, "replicas")[:3])) },
		}
		for range rapid.IntRange(1, 40).Draw(r, "steps") {
			actions[rapid.IntRange(0, len(actions)-1).Draw(r, "action")]()
			for id := range int32(4) {
				write(id + 1)
			}
			w.run(rapid.SampledFrom([]time.Duration{hop, ms, 30 * ms, 700 * ms, 4 * time.Second}).Draw(r, "wait"))
		}
		w.heal()
		for id := range int32(4) {
			w.resume(id + 1)
			w.Broker(id + 1).Start()
		}
		w.settle()
		final := w.numbers(w.Leader("t", 0))
		for n, c := range conns {
			if len(c.responses) > 0 && c.outcome().Code == wire.NoError && !slices.Contains(final, int64(n)) {
				r.Fatalf("record %d was acknowledged and is not in %v", n, final)
			}
		}
		for _, replica := range w.partition().Replicas {
			if got := w.numbers(replica.Broker); !slices.Equal(got, final) {
				r.Fatalf("broker %d has %v, and the leader %v", replica.Broker, got, final)
			}
		}
	})
}
