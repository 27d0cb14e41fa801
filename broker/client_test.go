package broker

import (
	"encoding/binary"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

func TestARequestInPurgatoryHoldsUpThoseBehindIt(t *testing.T) {
	w := newWorld(t)
	w.pause(2)
	c := w.connect(1)
	c.send(produceRequest(acksAll, batchOf(anonymous, 0)))
	c.send(&kmsg.MetadataRequest{Version: 12})
	w.run(time.Second)
	equal(t, "answered and unread", []int{len(c.responses), c.Unread()}, []int{0, 1})
	w.resume(2)
	equal(t, "the outcome", c.outcome(), at(0))
	equal(t, "why the next one waited", w.seen(event.RequestRead)[1].Reason, event.AwaitingReplicas)
}

func TestTheRequestsOfAClosedConnectionAreHandled(t *testing.T) {
	for _, acks := range []int16{0, 1} {
		w := newWorld(t)
		c := w.connect(1)
		w.pause(1)
		c.send(produceRequest(acks, batchOf(anonymous, 0)))
		c.send(produceRequest(acks, batchOf(anonymous, 1)))
		c.hangUp()
		w.resume(1)
		w.settle()
		equal(t, "the log", w.numbers(1), []int64{0, 1})
		equal(t, "late requests", len(w.seen(event.RequestHandledLate)), 2*int(acks))
		equal(t, "closed", c.closed, true)
	}
}

func TestFaults(t *testing.T) {
	w := newWorld(t)
	b, c := w.Broker(1), w.connect(1)
	b.SetSlow(20 * ms)
	b.InjectError(0, wire.NotEnoughReplicas, 1)
	ask[*kmsg.ApiVersionsResponse](c, &kmsg.ApiVersionsRequest{})
	equal(t, "a slow request's time", w.clock, 20*ms+processing)
	equal(t, "an injected error", c.produce(1, anonymous, 0), failed(wire.NotEnoughReplicas))
	b.DropResponses(0, 1)
	c.send(produceRequest(acksAll, batchOf(anonymous, 1)))
	w.await(event.ResponseDropped)
	equal(t, "reset", c.reset, true)
	equal(t, "the log", w.numbers(2), []int64{1})
	equal(t, "acknowledgements", len(w.seen(event.ProduceAcked)), 0)
}

func TestAClientThatDoesNotReadIsNotRead(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	c.full = true
	c.send(&kmsg.ApiVersionsRequest{})
	c.send(&kmsg.ApiVersionsRequest{})
	w.run(time.Second)
	equal(t, "responses while it is full", len(c.responses), 1)
	c.client.Writable()
	w.run(time.Second)
	equal(t, "responses", len(c.responses), 2)
}

func TestAnIdleConnectionIsClosed(t *testing.T) {
	w := newWorld(t)
	c := w.connect(1)
	w.run(time.Minute)
	c.produce(1, anonymous, 0)
	equal(t, "when", w.await(event.ClientClosed).At, 11*time.Minute)
}

func TestANewerAPIVersionsIsRefusedInVersionZero(t *testing.T) { // KIP-511
	answer := ask[*kmsg.ApiVersionsResponse](newWorld(t).connect(1), &kmsg.ApiVersionsRequest{Version: 5})
	equal(t, "the code", wire.ErrorCode(answer.ErrorCode), wire.UnsupportedVersion)
	equal(t, "the APIs", len(answer.ApiKeys), len(served))
}

func TestABadFrameClosesItsConnection(t *testing.T) {
	cutShort := wire.AppendRequest(nil, produceRequest(1, batchOf(anonymous, 0)), 0, "")[:40]
	binary.BigEndian.PutUint32(cutShort, 36)
	for name, frame := range map[string][]byte{
		"oversized":   {0x7f, 0, 0, 0},
		"negative":    {0xff, 0, 0, 0},
		"empty":       {0, 0, 0, 0},
		"cut short":   cutShort,
		"unknown API": wire.AppendRequest(nil, &kmsg.JoinGroupRequest{}, 0, ""),
		"too new":     wire.AppendRequest(nil, &kmsg.ProduceRequest{Version: 12}, 0, ""),
	} {
		w := newWorld(t)
		c := w.connect(1)
		c.sendFrame(frame)
		w.run(ms)
		if !c.closed || len(w.seen(event.ClientClosed)) != 1 || len(w.View().Brokers[0].Clients) != 0 {
			t.Errorf("%s: closed %v, events %v", name, c.closed, w.seen(event.ClientClosed))
		}
	}
}

// Whatever a client sends, the cluster goes on serving others.
func FuzzRequest(f *testing.F) {
	name := kmsg.StringPtr("t")
	for _, r := range []kmsg.Request{
		produceRequest(acksAll, batchOf(identity{transactional: true}, 1, 2)),
		&kmsg.MetadataRequest{Version: 12, Topics: []kmsg.MetadataRequestTopic{{Topic: name}}},
		fetchRequest(0, readCommitted),
		listOffsetsRequest(5),
		&kmsg.CreateTopicsRequest{Version: 7, Topics: []kmsg.CreateTopicsRequestTopic{{Topic: "u", NumPartitions: 2, ReplicationFactor: -1}}},
		&kmsg.DeleteTopicsRequest{Version: 6, Topics: []kmsg.DeleteTopicsRequestTopic{{Topic: name}}},
		&kmsg.FindCoordinatorRequest{Version: 4, CoordinatorType: 1, CoordinatorKeys: []string{"tx"}},
		initRequest(), addRequest(identity{}), endRequest(identity{}, true),
	} {
		f.Add(wire.AppendRequest(nil, r, 0, "")[wire.SizePrefix:])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		w := newWorld(t, keepingPayloads, func(o *Options) { o.Brokers, o.Topics[0].Replication = 1, 1 })
		c := w.connect(1)
		c.produce(1, anonymous, 0)
		c.initProducer()
		w.connect(1).sendFrame(append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), body...))
		w.settle()
		equal(t, "brokers", len(ask[*kmsg.MetadataResponse](c, &kmsg.MetadataRequest{Version: 12, Topics: []kmsg.MetadataRequestTopic{}}).Brokers), 1)
	})
}
