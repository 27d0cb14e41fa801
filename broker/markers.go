package broker

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/text"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// markerRequest is a coordinator's WriteTxnMarkers request to one leader, and its answer.
type markerRequest struct {
	coordinator *coordinator
	transaction *transaction
	leader      int32
	marker      wire.Marker
	v2          bool
	partitions  []*partition
	timeout     alarm
	abandoned   bool

	codes      []wire.ErrorCode // nil on the way out
	incomplete int
}

// sendMarkers sends each partition's marker to the broker that this one takes for its leader.
func (co *coordinator) sendMarkers(t *transaction, partitions []*partition) {
	b := co.broker
	var requests []*markerRequest
	var offline, deleted []*partition
	for _, p := range partitions {
		s := p.states.at(b.version)
		switch {
		case s != nil && !p.topic.exists(b.version):
			deleted = append(deleted, p)
		case s != nil && s.leader == noLeader && b.config.Release.DropsMarkersWithoutLeader:
			deleted = append(deleted, p)
			co.reportDroppedMarker(t, p)
		case s == nil || s.leader == noLeader:
			offline = append(offline, p)
		default:
			i := slices.IndexFunc(requests, func(m *markerRequest) bool { return m.leader == s.leader })
			if i < 0 {
				i, requests = len(requests), append(requests, &markerRequest{coordinator: co, transaction: t, leader: s.leader})
			}
			requests[i].partitions = append(requests[i].partitions, p)
		}
	}
	for _, m := range requests {
		m.marker = wire.Marker{Commit: t.state == prepareCommit, ProducerID: t.producerID, ProducerEpoch: t.epoch, CoordinatorEpoch: co.epoch}
		m.v2, m.timeout = t.v2, b.newAlarm(m.retry)
		m.timeout.after(b.config.RequestTimeout)
		b.markers = append(b.markers, m)
		b.host.Send(m.leader, controlMessageSize+4*len(m.partitions), m)
	}
	co.resendMarkers(t, offline)
	if len(deleted) > 0 || len(partitions) == 0 {
		co.marked(t, deleted)
	}
}

func (co *coordinator) reportDroppedMarker(t *transaction, p *partition) {
	co.emit(t, event.Event{Kind: event.MarkerDropped, Topic: p.topic.name, Partition: p.index, Text: t.id})
	co.broker.cluster.note("%s had no leader when a transaction ended, so Kafka %s sent it no marker. The transaction hangs there until its producer ends another one on it",
		text.Safe(event.PartitionName(p.topic.name, p.index)), co.broker.config.Release.Name)
}

func (co *coordinator) resendMarkers(t *transaction, partitions []*partition) {
	if len(partitions) > 0 {
		co.later(func() { co.sendMarkers(t, partitions) })
	}
}

// marked notes partitions that need their marker no longer. They are in the order of their serials.
func (co *coordinator) marked(t *transaction, partitions []*partition) {
	t.unmarked = slices.DeleteFunc(t.unmarked, func(p *partition) bool {
		_, found := slices.BinarySearchFunc(partitions, p, bySerial)
		return found
	})
	if len(t.unmarked) == 0 {
		co.complete(t)
	}
}

func (m *markerRequest) close() {
	b := m.coordinator.broker
	m.abandoned = true
	m.timeout.release()
	b.markers = slices.DeleteFunc(b.markers, func(other *markerRequest) bool { return other == m })
}

func (m *markerRequest) retry() {
	m.close()
	m.coordinator.resendMarkers(m.transaction, m.partitions)
}

func (m *markerRequest) deliver(c *Cluster, _, to int32) {
	switch {
	case m.abandoned:
	case m.codes == nil:
		c.Broker(to).writeMarkers(m)
	default:
		m.answered()
	}
}

func (m *markerRequest) answered() {
	m.close()
	co := m.coordinator
	if co.unloaded || slices.Contains(m.codes, wire.TransactionCoordinatorFenced) {
		return // a later coordinator has the transaction
	}
	var done, again []*partition
	for i, p := range m.partitions {
		// A partition that has seen a later epoch of the producer has no use for the marker.
		if m.codes[i] == wire.NoError || m.codes[i] == wire.InvalidProducerEpoch {
			done = append(done, p)
		} else {
			again = append(again, p)
		}
	}
	co.resendMarkers(m.transaction, again)
	if len(done) > 0 {
		co.marked(m.transaction, done)
	}
}

// writeMarkers appends markers as acks=all writes, and answers when all are decided.
func (b *Broker) writeMarkers(m *markerRequest) {
	m.codes, m.incomplete = make([]wire.ErrorCode, len(m.partitions)), len(m.partitions)
	for i, p := range m.partitions {
		complete := func(code wire.ErrorCode) {
			m.codes[i] = code
			m.incomplete--
			if m.incomplete == 0 {
				b.host.Send(m.coordinator.broker.id, controlMessageSize+4*len(m.partitions), m)
			}
		}
		r := p.replicaOn(b.id)
		if code := r.appendMarker(m.marker, m.v2); code != wire.NoError {
			complete(code)
		} else {
			r.awaitInternal(b.config.RequestTimeout, author{markers: m}, complete)
		}
	}
	b.answerWoken()
}

func (r *replica) appendMarker(m wire.Marker, v2 bool) wire.ErrorCode {
	if r == nil || r.lead == nil {
		return wire.NotLeaderOrFollower
	}
	switch p := r.producers.byID[m.ProducerID]; {
	case r.belowMinISR():
		return wire.NotEnoughReplicas
	case p != nil && m.CoordinatorEpoch < p.coordinatorEpoch:
		return wire.TransactionCoordinatorFenced
	case p != nil && m.ProducerEpoch < p.epoch:
		return wire.InvalidProducerEpoch
	case p != nil && v2 && m.ProducerEpoch == p.epoch && p.inTransaction: // a late marker must not end the next transaction (KIP-1228)
		return wire.InvalidProducerEpoch
	}
	batch := brokerdata.Batch{
		Count: 1, Bytes: wire.MarkerSize, ProducerID: m.ProducerID, ProducerEpoch: m.ProducerEpoch, Sequence: -1,
		Transactional: true, Marker: brokerdata.AbortMarker, CoordinatorEpoch: m.CoordinatorEpoch,
	}
	if m.Commit {
		batch.Marker = brokerdata.CommitMarker
	}
	var payload []byte
	if c := r.broker.cluster; c.window.enabled() {
		m.Timestamp = c.timestamp()
		payload = wire.AppendMarker(nil, m, 0, 0)
	}
	r.append(&batch, payload)
	r.emit(event.Event{
		Kind: event.MarkerAppended, Text: batch.Marker.String(), Offset: batch.Offset, LeaderEpoch: batch.LeaderEpoch,
		ProducerID: m.ProducerID, ProducerEpoch: m.ProducerEpoch,
	})
	return wire.NoError
}
