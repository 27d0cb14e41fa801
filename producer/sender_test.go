package producer

import (
	"slices"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"
	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/socket"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
	_ "github.com/kafkasim/kafkasim/internal/testkit/seeded"
)

func TestBackoffStaysInJavasBand(t *testing.T) {
	p := warmRig(t, "").p
	rapid.Check(t, func(t *rapid.T) {
		initial := time.Duration(rapid.IntRange(1, 5000).Draw(t, "initial")) * time.Millisecond
		limit := rapid.SampledFrom([]time.Duration{time.Second, time.Minute, timing.Never}).Draw(t, "limit")
		n := rapid.IntRange(0, 20).Draw(t, "n")
		term := min(initial<<n, limit)
		low, high := (term / 10 * 8).Truncate(time.Millisecond), min(limit, term/10*12)
		if limit <= initial {
			low = limit
		}
		if got := p.backoff(initial, limit, n); got < low || got > high {
			t.Fatalf("got %v, want %v to %v", got, low, high)
		}
	})
}

func TestInFlightLimitHoldsTheSixth(t *testing.T) {
	r := warmRig(t, "")
	r.send(1, 1, 1, 1, 1, 1, 1)
	r.wantWait(event.NodeInFlightFull)
	r.answer(wire.NoError)
	r.wantHeld("0:1+1", "0:2+1", "0:3+1", "0:4+1", "0:5+2")
}

func TestTimeoutIsNoticedOnlyWhenThePollReturns(t *testing.T) {
	for version, want := range map[Version]string{
		V39: "TimeoutException: Disconnected from node 1 due to timeout",
		V28: "NetworkException: Disconnected from node 1",
	} {
		r := warmRigOf(t, version, "retries=0 request.timeout.ms=1000")
		r.send(1)
		r.run(700 * time.Millisecond)
		r.send(1)
		r.run(990 * time.Millisecond)
		r.wantResults()
		r.run(20 * time.Millisecond)
		r.wantError(r.errs[0], want)
		r.wantError(r.errs[1], want)
	}
}

func TestRecordsBehindAFullBatchKeepTheSenderAlert(t *testing.T) {
	r := warmRig(t, "retries=0 request.timeout.ms=1000 max.in.flight.requests.per.connection=1")
	r.send(1, 16000, 1000)
	passes := r.p.sender.runs
	for range 9 {
		r.run(100 * time.Millisecond)
		r.send(1)
	}
	if r.p.sender.runs != passes {
		t.Errorf("%d passes had nothing to do", r.p.sender.runs-passes)
	}
	r.run(100 * time.Millisecond)
	r.wantResults()
	r.send(1)
	r.wantResults("0 TimeoutException")
}

func TestIdleSenderSleeps(t *testing.T) {
	r := warmRig(t, "request.timeout.ms=1 metadata.max.age.ms=3600000")
	passes := r.p.sender.runs
	r.run(8 * time.Minute)
	if r.p.sender.runs > passes+2 {
		t.Errorf("%d passes while idle", r.p.sender.runs-passes)
	}
	r.run(2 * time.Minute)
	if lost := r.seen(event.ConnectionLost); len(lost) == 0 || lost[0].Reason != event.LostIdle {
		t.Errorf("lost connections: %+v", lost)
	}
}

func TestLeaderHintSkipsTheBackoff(t *testing.T) {
	for version, followed := range map[Version]bool{V39: true, V28: false} {
		r := warmRigOf(t, version, "")
		r.send(1)
		r.leaders["t"], r.epoch = []int32{2}, 1
		r.answer(wire.NotLeaderOrFollower, func(a *partitionResponse) { a.CurrentLeader.LeaderID, a.CurrentLeader.LeaderEpoch = 2, 1 })
		if (len(r.held) == 1) != followed {
			t.Errorf("%s: %d retries at once", version, len(r.held))
		}
		if r.run(300 * time.Millisecond); r.take().conn.address != "b2:9092" {
			t.Errorf("%s: the retry missed the new leader", version)
		}
	}
}

func TestOlderLeaderEpochIsIgnored(t *testing.T) {
	r := warmRig(t, "metadata.max.age.ms=1000")
	for _, c := range []struct{ leader, epoch, believed int32 }{{2, 5, 2}, {3, 4, 2}, {3, 6, 3}} {
		r.leaders["t"], r.epoch = []int32{c.leader}, c.epoch
		r.run(1100 * time.Millisecond)
		if got := r.p.View(r.now).Partitions[0].Leader; got != c.believed {
			t.Errorf("after %+v the leader is %d", c, got)
		}
	}
}

func TestUnusedTopicIsForgotten(t *testing.T) {
	r := warmRig(t, "metadata.max.idle.ms=5000 metadata.max.age.ms=6000")
	r.run(7 * time.Second)
	if r.p.Send(r.now, &r.call, &Record{Topic: "t"}, 0, nil) {
		t.Fatal("send did not wait for metadata")
	}
	_ = r.finish(false)
	if last := r.requests[len(r.requests)-1].(*kmsg.MetadataRequest); len(last.Topics) != 1 {
		t.Errorf("asked for %d topics, want only the new one", len(last.Topics))
	}
}

// Whatever the brokers answer, each record gets one outcome, all memory comes back, and the
// incremental indexes say what a walk over all partitions would.
func TestAnyAnswersEndCleanly(t *testing.T) {
	codes := []wire.ErrorCode{
		wire.NoError, wire.NoError, wire.NotLeaderOrFollower, wire.NotEnoughReplicas, wire.MessageTooLarge,
		wire.InvalidRecord, wire.OutOfOrderSequenceNumber, wire.UnknownProducerID, wire.DuplicateSequenceNumber,
	}
	rapid.Check(t, func(t *rapid.T) {
		r := warmRigOf(t, rapid.SampledFrom(Versions()).Draw(t, "version"),
			"batch.size=300 buffer.memory=3000 max.block.ms=50 request.timeout.ms=400 delivery.timeout.ms=900 "+
				rapid.SampledFrom([]string{
					"acks=all enable.idempotence=true", "acks=all enable.idempotence=true retries=1 linger.ms=30", "acks=1", "acks=0",
					"max.in.flight.requests.per.connection=1 compression.type=snappy",
				}).Draw(t, "settings"))
		answerable := func() bool {
			r.held = slices.DeleteFunc(r.held, func(h *heldRequest) bool { return !h.conn.channel.(*channel).isOpen() || h.req.Acks == 0 })
			return len(r.held) > 0
		}
		t.Repeat(map[string]func(*rapid.T){
			"send": func(t *rapid.T) {
				for range rapid.IntRange(1, 8).Draw(t, "count") {
					_ = r.sendRecord(Record{Topic: "wide", Value: make([]byte, rapid.IntRange(0, 400).Draw(t, "size"))})
				}
			},
			"wait": func(t *rapid.T) { r.run(time.Duration(rapid.IntRange(1, 500).Draw(t, "ms")) * time.Millisecond) },
			"answer": func(t *rapid.T) {
				if answerable() {
					r.answer(rapid.SampledFrom(codes).Draw(t, "code"))
				}
			},
			"reset": func(*rapid.T) {
				if answerable() {
					r.reset()
				}
			},
			"move": func(t *rapid.T) {
				r.epoch++
				r.leaders["wide"][rapid.IntRange(0, 5).Draw(t, "partition")] = rapid.SampledFrom([]int32{-1, 1, 2, 3}).Draw(t, "leader")
			},
			"": func(t *rapid.T) { checkIndexes(t, r.p) },
		})
		if err := r.finish(r.p.Close(r.now, &r.call, timing.Never)); err != nil {
			t.Fatal(err)
		}
		if free := r.p.Memory(); int64(len(r.results)) != r.nextID || free.Available != free.Total {
			t.Fatalf("%d outcomes of %d records; memory %+v", len(r.results), r.nextID, free)
		}
		for i := range r.events {
			if r.events[i].Describe() == "" {
				t.Fatalf("%s has no words", r.events[i].Kind)
			}
		}
	})
}

func checkIndexes(t *rapid.T, p *RawProducer) {
	for _, n := range p.metadata.nodes {
		offered, earliest := 0, timing.Never
		for _, pt := range p.metadata.topic("wide").partitions {
			if pt == nil || pt.leader != n {
				continue
			}
			should := pt.queue.size > 0 && !pt.muted
			if marked := slices.Contains(slices.Collect(n.ready.all), pt); p.metadata.used(n.ready.led.items[pt.slot]) != pt || marked != should {
				t.Fatalf("%s: marked %v, should be %v", pt, marked, should)
			}
			if should {
				offered, earliest = offered+1, min(earliest, p.accumulator.readyAt(pt.queue.first))
			}
		}
		if o := &n.ready; o.count != offered || (offered > 0 && o.earliest().readyAt != earliest) || n.inFlight.Len() > p.cfg.MaxInFlight {
			t.Fatalf("node %d: %d in its heap, %d offered, %d in flight", n.id, o.count, offered, n.inFlight.Len())
		}
	}
}

func TestBatchListMatchesASlice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := batchList{kind: sequenceList}
		model := []*batch{nil} // which stands for the end
		for range rapid.IntRange(1, 60).Draw(t, "steps") {
			i, b := rapid.IntRange(0, len(model)-1).Draw(t, "at"), new(batch)
			inserts := model[i] == nil || rapid.Bool().Draw(t, "insert")
			if inserts {
				l.insertBefore(b, model[i])
				model = slices.Insert(model, i, b)
			} else {
				b = model[i]
				l.remove(b)
				model = slices.Delete(model, i, i+1)
			}
			size := len(model) - 1
			if !slices.Equal(slices.Collect(l.all), model[:size]) || int(l.size) != size || l.last != model[max(size-1, 0)] || l.has(b) != inserts {
				t.Fatalf("differs from %v after a change at %d", model, i)
			}
		}
	})
}

func TestOnlyTheOldestIdleConnectionIsClosedInAPoll(t *testing.T) {
	r := warmRig(t, "connections.max.idle.ms=1000 enable.idempotence=false enable.metrics.push=false")
	r.send(1)
	r.answer(wire.NoError)
	r.run(5 * time.Second)
	r.send(1)
	if lost := r.seen(event.ConnectionLost); len(lost) != 1 || lost[0].Node != -1 {
		t.Fatalf("want only the bootstrap connection closed, got %+v", lost)
	}
	r.wantPartitions("b1:0")
}

// blackHole is a network in which no connection ever opens.
type blackHole struct{ *rig }

func (h blackHole) Dial(_ string, ch socket.Channel) socket.Conn {
	return &rigConn{r: h.rig, channel: ch}
}

func TestCloseWaitsForTheNodeThatTheProducerIDNeeds(t *testing.T) {
	r := newRig(t, V39, "request.timeout.ms=2000", Plugins{})
	r.p.client.transport = blackHole{r}
	r.run(time.Second)
	_ = r.finish(r.p.Close(r.now, &r.call, timing.Never))
	if r.now != 2100*time.Millisecond {
		t.Fatalf("close returned at %v, want after the request timeout and one backoff", r.now)
	}
}
