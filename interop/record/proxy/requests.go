//go:build linux

package proxy

import (
	"cmp"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
	"github.com/kafkasim/kafkasim/sim"
)

// Events lists what the proxy sees by itself: the first of a producer, and the others of a broker.
var Events = []sim.EventKind{event.RequestSent, event.RequestRead, event.RequestHandled, event.ErrorInjected, event.ResponseDropped, event.ResponseSent, event.ProduceAcked}

// request is a producer's request, with the faults that it has met.
type request struct {
	kmsg.Request
	correlation int32
	injected    wire.ErrorCode
	dropped     bool
}

func parse(frame []byte) request {
	h, body, _ := wire.ParseRequestHeader(frame) // only real clients connect
	r := kmsg.RequestForKey(h.Key)
	r.SetVersion(h.Version)
	_ = r.ReadFrom(body)
	return request{Request: r, correlation: h.Correlation}
}

func (r request) unanswered() bool {
	produce, ok := r.Request.(*kmsg.ProduceRequest)
	return ok && produce.Acks == 0
}

func (s *session) emit(r request, e sim.Event) {
	e.API, e.Correlation = r.Key(), r.correlation
	if e.Kind == event.RequestSent {
		e.Source, e.Node = s.port.producer, s.port.broker
	} else {
		e.Source, e.Peer = s.port.node, s.port.producer
	}
	s.port.proxy.see(&e)
}

// count notes a request that has left the producer.
func (s *session) count(frame []byte) {
	r, t := parse(frame), &s.client.traffic
	s.locked(func() {
		t.Bytes += int64(len(frame))
		t.Requests[wire.APIName(r.Key())]++
		t.MaxInFlight = max(t.MaxInFlight, s.inFlight+1)
		if !r.unanswered() {
			s.inFlight++
		}
		if produce, ok := r.Request.(*kmsg.ProduceRequest); ok {
			for _, topic := range produce.Topics {
				for _, partition := range topic.Partitions {
					header, _ := wire.ParseBatchHeader(partition.Records)
					t.Batches++
					t.BatchRecords += int64(header.Count)
					t.BatchBytes += int64(len(partition.Records))
				}
			}
		}
	})
	s.emit(r, sim.Event{Kind: event.RequestSent})
}

// admit makes the faults that wait for a request, and reports whether the broker is to get it.
func (s *session) admit(frame []byte) bool {
	p, id, r := s.port.proxy, s.port.broker, parse(frame)
	b := p.brokers[id]
	if p.inTurn {
		s.busy.Wait()
	}
	var slowness time.Duration
	var broken bool
	s.locked(func() {
		p.awaitWhile(func() bool { return b.paused && !b.down })
		slowness, broken = p.slowness(id), s.broken
	})
	if broken {
		return false
	}
	s.emit(r, sim.Event{Kind: event.RequestRead})
	SleepUntil(time.Now().Add(slowness))
	s.emit(r, sim.Event{Kind: event.RequestHandled})
	s.locked(func() {
		api := wire.APIName(r.Key())
		r.dropped = take(&b.drops, api) != nil
		if fault := take(&b.errors, api); fault != nil {
			r.injected, _ = wire.ParseErrorCode(fault.Code)
		}
	})
	if r.injected != wire.NoError {
		s.emit(r, sim.Event{Kind: event.ErrorInjected, Code: int16(r.injected)})
	}
	switch {
	case r.unanswered() && r.injected != wire.NoError: // a broker has no other way to say so
		s.locked(func() { s.broken = true })
		s.down.send(packet{})
		return false
	case r.unanswered() && r.dropped:
		_, _ = s.behind.Write(frame)
		s.answer(r, nil)
		return false
	case r.unanswered():
		return true
	case r.injected != wire.NoError && r.Key() != kmsg.Metadata.Int16():
		s.busy.Wait()
		s.answer(r, wire.AppendResponse(nil, refusal(r), r.correlation))
		return false
	}
	s.busy.Add(1)
	s.asked <- r
	return true
}

// Refusable lists the requests for which the proxy can inject an error.
var Refusable = []string{"", "Produce", "Metadata", "FindCoordinator", "InitProducerId", "AddPartitionsToTxn", "EndTxn"}

// refusal is the answer that an injected error gives.
func refusal(r request) kmsg.Response {
	response, code := r.ResponseKind(), int16(r.injected)
	switch answer := response.(type) {
	case *kmsg.ProduceResponse:
		for _, topic := range r.Request.(*kmsg.ProduceRequest).Topics {
			t := kmsg.ProduceResponseTopic{Topic: topic.Topic, TopicID: topic.TopicID}
			for _, partition := range topic.Partitions {
				refused := kmsg.NewProduceResponseTopicPartition()
				refused.Partition, refused.ErrorCode, refused.BaseOffset = partition.Partition, code, -1
				t.Partitions = append(t.Partitions, refused)
			}
			answer.Topics = append(answer.Topics, t)
		}
	case *kmsg.FindCoordinatorResponse:
		answer.ErrorCode, answer.NodeID, answer.Port = code, -1, -1
		for _, key := range r.Request.(*kmsg.FindCoordinatorRequest).CoordinatorKeys {
			answer.Coordinators = append(answer.Coordinators, kmsg.FindCoordinatorResponseCoordinator{Key: key, ErrorCode: code, NodeID: -1, Port: -1})
		}
	case *kmsg.InitProducerIDResponse:
		answer.ErrorCode, answer.ProducerID, answer.ProducerEpoch = code, -1, -1
	case *kmsg.AddPartitionsToTxnResponse:
		for _, topic := range r.Request.(*kmsg.AddPartitionsToTxnRequest).Topics {
			t := kmsg.AddPartitionsToTxnResponseTopic{Topic: topic.Topic}
			for _, partition := range topic.Partitions {
				t.Partitions = append(t.Partitions, kmsg.AddPartitionsToTxnResponseTopicPartition{Partition: partition, ErrorCode: code})
			}
			answer.Topics = append(answer.Topics, t)
		}
	case *kmsg.EndTxnResponse:
		answer.ErrorCode, answer.ProducerID, answer.ProducerEpoch = code, -1, -1
	}
	return response
}

// answer sends a response to the producer, with the proxy's ports in place of the brokers' own.
func (s *session) answer(r request, frame []byte) {
	if r.dropped {
		s.locked(func() { s.broken = true })
		s.emit(r, sim.Event{Kind: event.ResponseDropped})
		s.reset()
		return
	}
	var acked []sim.Event
	response := r.ResponseKind()
	if slices.Contains([]kmsg.Key{kmsg.Produce, kmsg.Metadata, kmsg.FindCoordinator}, kmsg.Key(r.Key())) && wire.ParseResponse(frame, response) == nil {
		s.locked(func() { acked = s.rewrite(r, response) })
		frame = wire.AppendResponse(nil, response, r.correlation)
	}
	s.down.send(packet{frame: frame})
	s.emit(r, sim.Event{Kind: event.ResponseSent})
	for _, e := range acked {
		s.emit(r, e)
	}
}

// rewrite is called under the proxy's lock. It returns an event for each acknowledged batch.
func (s *session) rewrite(r request, response kmsg.Response) (acked []sim.Event) {
	advertise := func(id int32, host *string, number *int32) {
		port := s.client.advertised[id]
		if port == nil {
			return
		}
		if rule := s.port.proxy.setting(sim.Advertise, id); rule != nil && !rule.Reachable {
			port = s.client.refusing
		}
		*host, *number = s.port.proxy.host(), int32(port.Port)
	}
	switch answer := response.(type) {
	case *kmsg.MetadataResponse:
		for i, b := range answer.Brokers {
			advertise(b.NodeID, &answer.Brokers[i].Host, &answer.Brokers[i].Port)
		}
		for i, topic := range answer.Topics {
			s.client.topics[topic.TopicID] = *cmp.Or(topic.Topic, new(""))
			if r.injected != wire.NoError {
				answer.Topics[i].ErrorCode, answer.Topics[i].Partitions = int16(r.injected), nil
			}
		}
	case *kmsg.FindCoordinatorResponse:
		advertise(answer.NodeID, &answer.Host, &answer.Port)
		for i, c := range answer.Coordinators {
			advertise(c.NodeID, &answer.Coordinators[i].Host, &answer.Coordinators[i].Port)
		}
	case *kmsg.ProduceResponse:
		for i, b := range answer.Brokers {
			advertise(b.NodeID, &answer.Brokers[i].Host, &answer.Brokers[i].Port)
		}
		for _, topic := range answer.Topics {
			for _, partition := range topic.Partitions {
				if partition.ErrorCode == 0 {
					acked = append(acked, sim.Event{Kind: event.ProduceAcked, Topic: cmp.Or(topic.Topic, s.client.topics[topic.TopicID]), Partition: partition.Partition})
				}
			}
		}
	}
	return acked
}
