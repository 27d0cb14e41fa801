package broker

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// Broker is one broker: a process that comes and goes, and a disk that stays.
type Broker struct {
	_       [0]*internalWrite // so that a checkpoint knows the type
	cluster *Cluster
	config  *brokerconfig.Config
	host    Host
	id      int32
	name    string
	address Address
	zone    string

	replicas    []*replica
	faults      faults
	state       brokerdata.State // never Paused
	paused      bool
	incarnation int // counts its starts
	cleanStop   int // the last incarnation that shut down cleanly, or -1
	process
}

// process is all that a broker forgets when it exits.
type process struct {
	heartbeat       *heartbeat
	beat            alarm
	registered      bool
	refusals        int // of its registration
	shutdownTimeout alarm
	startAfterStop  bool

	version  int // of the metadata that it has applied
	arrived  int // of the metadata that it has received
	applying alarm
	newLogs  logCreation

	fetchers []*fetcher
	woken    []*fetchSession // to answer when the current request is done
	lagging  []*replica      // that it leads and whose followers may be behind
	lagCheck alarm

	clients       []*Client
	rates         map[string]*byteRate
	verifications []*verification  // sent as a leader and not yet answered
	markers       []*markerRequest // sent as a coordinator and not yet answered
}

func newBroker(c *Cluster, id int32, address Address) *Broker {
	b := &Broker{cluster: c, config: &c.config, host: c.world.Host(id), id: id, name: event.BrokerName(id), address: address, cleanStop: -1}
	b.newProcess()
	b.registered = true
	b.beat.set(c.firstHeartbeat(id))
	return b
}

func (b *Broker) newProcess() {
	b.process = process{
		heartbeat: &heartbeat{},
		beat:      b.newAlarm(b.sendHeartbeat),
		applying:  b.newAlarm(b.applyMetadata),
		lagCheck:  b.newAlarm(b.maybeShrinkISRs),
		newLogs:   logCreation{broker: b, done: b.newAlarm(b.newLogs.finish)},
	}
}

// rack is the broker's zone as Kafka's responses give it.
func (b *Broker) rack() *string {
	if b.zone == "" {
		return nil
	}
	return &b.zone
}

func (b *Broker) newAlarm(ring func()) alarm { return newAlarm(b.cluster.world, b.host, ring) }

func (b *Broker) wants(k event.Kind) bool { return b.cluster.bus.Wants(k) }

func (b *Broker) emit(e event.Event) {
	e.At, e.Source = b.cluster.now(), b.name
	b.cluster.bus.Emit(e)
}

// peer is what this broker believes of another.
func (b *Broker) peer(id int32) registration { return b.cluster.metadata.brokers[id].at(b.version) }

func (b *Broker) metadataArrived(version int) {
	b.arrived = max(b.arrived, version)
	b.applying.within(b.cluster.applyTime)
}

// applyMetadata brings the broker's view and its replicas up to the metadata that has arrived.
func (b *Broker) applyMetadata() {
	m := &b.cluster.metadata
	if b.arrived <= b.version {
		return
	}
	changed := m.changes[b.version:b.arrived]
	if b.version == 0 {
		changed = m.partitions
	}
	b.version = b.arrived
	var added []*partition
	for _, p := range changed {
		switch {
		case p == nil:
		case !b.lacksLog(p):
			b.reconcile(p)
		case !b.cluster.instantLogs:
			added = append(added, p)
		default:
			b.newReplica(p)
			b.reconcile(p)
		}
	}
	b.newLogs.add(added)
	if slices.Contains(changed, nil) { // a follower may have been fenced or unfenced
		for _, r := range b.replicas {
			if r.lead != nil {
				r.lead.queueOutOfSync()
				r.advanceHighWatermark(0)
			}
		}
	}
	b.answerWoken()
}

func (b *Broker) reconcile(p *partition) {
	s, r := p.states.at(b.version), p.replicaOn(b.id)
	if s == nil || !slices.Contains(s.replicas, b.id) {
		if r != nil {
			b.deleteReplica(r, s)
		}
		return
	}
	r.config = p.topic.configs.at(b.version)
	// A process that is not yet admitted already copies as a follower. It cannot lead, as it does not listen.
	if s.leader == b.id && b.peer(b.id).incarnation != b.incarnation {
		r.stopFollowing()
		r.state = nil
		return
	}
	r.applyState(s)
}

func (b *Broker) newReplica(p *partition) *replica {
	r := &replica{broker: b, partition: p, log: emptyLog, slot: len(b.replicas)}
	b.replicas, p.stored = append(b.replicas, r), append(p.stored, r)
	return r
}

func (b *Broker) deleteReplica(r *replica, s *partitionState) {
	r.setState(s)
	r.stopLeading()
	r.stopFollowing()
	last := b.replicas[len(b.replicas)-1]
	b.replicas[r.slot], last.slot = last, r.slot
	b.replicas = slices.Delete(b.replicas, len(b.replicas)-1, len(b.replicas))
	r.partition.stored = slices.DeleteFunc(r.partition.stored, func(other *replica) bool { return other == r })
}

// peerReset fails whatever the broker has asked of a node that is down.
func (b *Broker) peerReset(peer int32) {
	for _, f := range b.fetchers {
		if f.leader == peer && f.inFlight {
			f.fail(event.LeaderUnreachable)
		}
	}
	for _, m := range slices.Clone(b.markers) {
		if m.leader == peer {
			m.retry()
		}
	}
	for _, v := range slices.Clone(b.verifications) {
		if v.coordinator == peer {
			v.fail(wire.NetworkException)
		}
	}
	b.answerWoken()
}

// Rejoined reports whether the broker serves and is in the ISR of each of its partitions.
func (b *Broker) Rejoined() bool {
	k := &b.cluster.controller
	if r := k.registration(b.id); b.State() != brokerdata.Running || !r.active() || r.incarnation != b.incarnation || b.version < k.sessions[b.id].mustReach {
		return false
	}
	return !slices.ContainsFunc(b.replicas, func(r *replica) bool {
		s := r.partition.current()
		return slices.Contains(s.replicas, b.id) && !slices.Contains(s.isr, b.id)
	})
}

// busy reports whether a log is still to be created, or a client's request may yet change one.
func (b *Broker) busy() bool {
	return b.newLogs.current != nil || slices.ContainsFunc(b.clients, func(c *Client) bool {
		return c.doing == event.BrokerProcessing || c.doing == event.BrokerSlowed || c.doing == event.AwaitingVerification
	})
}
