package broker

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// A change is committed to the metadata log after controller.quorum.append.linger.ms, and a broker
// takes some more time to apply it. Both are longer than a fetch's round trip, which decides races
// that real brokers show: a leader that wakes from a pause takes some writes before it learns that
// it was replaced, and a follower that wakes rejoins the ISR only with its next fetch.
const (
	metadataCommitTime = 25 * time.Millisecond
	metadataApplyTime  = 9 * time.Millisecond
)

// controller is the active KRaft controller; quorum.go says when there is one. This file
// has its rules for brokers; election.go and topics.go have those for partitions.
type controller struct {
	*Cluster
	host     Host
	sessions []session // by broker id
	commit   alarm
	replies  []reply // that wait for the commit
	balance  alarm
	unclean  alarm
	since    time.Duration // when it became active
}

// session is what the controller remembers of a broker's heartbeats.
type session struct {
	controller *controller
	broker     int32
	ends       time.Duration
	expiry     alarm // when the controller notices that
	version    int   // of the metadata that the broker last reported
	mustReach  int   // the version that it needs to be unfenced, or that others need before it stops
}

func (s *session) expire() { s.controller.fence(s.broker, event.SessionExpired) }

func (k *controller) init(c *Cluster, brokers int) {
	k.Cluster, k.host = c, c.world.Host(ControllerID)
	k.commit = newAlarm(c.world, k.host, k.publish)
	k.balance = k.newTask(k.electPreferred)
	k.unclean = k.newTask(k.electForOffline)
	k.since = c.firstTick(ControllerID)
	k.sessions = make([]session, brokers+1)
	for id := int32(1); int(id) <= brokers; id++ {
		c.metadata.brokers[id].set(0, registration{})
		k.sessions[id] = session{controller: k, broker: id, expiry: k.newTask(k.sessions[id].expire)}
		// The last heartbeat before time 0 came one interval before the first after it.
		k.sessions[id].ends = timing.Add(c.config.SessionTimeout, c.firstHeartbeat(id)-c.config.HeartbeatInterval)
		k.watchSession(id)
	}
}

// newTask makes an alarm for work that only an active controller does.
func (k *controller) newTask(work func()) alarm {
	task := newAlarm(k.world, k.host, work)
	task.onlyIf = k.quorum.active
	return task
}

// schedule has a task run within its period.
func (k *controller) schedule(task *alarm, period time.Duration) {
	if k.config.Release.PeriodicController {
		period = nextTick(k.now(), k.since, period) - k.now()
	}
	task.within(period)
}

// watchSession has a broker fenced when its session ends.
func (k *controller) watchSession(id int32) {
	s := &k.sessions[id]
	at := s.ends
	if k.config.Release.PeriodicController {
		at = nextTick(at-time.Microsecond, k.since, max(k.config.SessionTimeout/8, time.Millisecond))
	}
	// Of sessions that end together, a hash table decides which goes last, and so which replica stays in the ISR.
	s.expiry.set(timing.Add(at, k.phase(id, fencePhase, 100*time.Microsecond)))
}

// activate begins a new controller's term. It has heard no heartbeats, so each broker that is not
// fenced gets a whole session. This is why a broker that dies with the active controller is fenced late.
func (k *controller) activate() {
	k.since = k.now()
	for _, b := range k.brokers {
		k.sessions[b.id].ends = k.now()
		if !k.registration(b.id).fenced {
			k.sessions[b.id].ends += k.config.SessionTimeout
		}
	}
	k.resume()
}

// resume sets the tasks again that came due while there was no active controller.
func (k *controller) resume() {
	for _, b := range k.brokers {
		if !k.registration(b.id).fenced {
			k.watchSession(b.id)
		}
	}
	if k.config.AutoRebalance {
		k.schedule(&k.balance, k.config.ImbalanceCheck)
	}
	k.schedule(&k.unclean, k.config.UncleanCheck)
}

func (k *controller) emit(e event.Event) {
	e.At, e.Source = k.now(), "controller"
	k.bus.Emit(e)
}

// log records a change, and has it sent to the brokers.
func (k *controller) log(p *partition) int {
	k.commit.within(k.commitTime)
	return k.metadata.log(p)
}

// metadataUpdate tells a broker how far the metadata log goes.
type metadataUpdate struct{ version int }

const controlMessageSize = 100

func (k *controller) publish() {
	update := &metadataUpdate{k.metadata.version()}
	for _, b := range k.brokers {
		k.host.Send(b.id, controlMessageSize, update)
	}
	for _, r := range k.replies {
		k.host.Send(r.to, controlMessageSize, r.message)
	}
	k.replies = nil
}

type reply struct {
	to      int32
	message Message
}

// reply answers a broker once all that the answer may depend on is committed.
func (k *controller) reply(to int32, m Message) {
	if k.commit.due == timing.Never {
		k.host.Send(to, controlMessageSize, m)
	} else {
		k.replies = append(k.replies, reply{to, m})
	}
}

func (m *metadataUpdate) deliver(c *Cluster, _, to int32) { c.Broker(to).metadataArrived(m.version) }

func (k *controller) registration(id int32) registration { return k.metadata.brokers[id].at(latest) }

func (k *controller) active(id int32) bool { return k.registration(id).active() }

func (k *controller) record(id int32, r registration) { k.metadata.brokers[id].set(k.log(nil), r) }

// register admits a new process, unless the old one's session still lasts.
// cleanStop is the last incarnation that shut down cleanly.
func (k *controller) register(id int32, incarnation, cleanStop int) bool {
	s, old := &k.sessions[id], k.registration(id)
	if k.now() < s.ends && (!old.fenced || k.config.Release.SessionOutlastsShutdown) {
		k.emit(event.Event{Kind: event.RegistrationRefused, Node: id, Wait: s.ends - k.now()})
		k.reply(id, &metadataUpdate{k.metadata.version()}) // any process may read the log
		return false
	}
	if !old.fenced {
		k.fence(id, event.SessionExpired)
	}
	if cleanStop != old.incarnation {
		k.removeFromELRs(id)
	}
	k.record(id, registration{incarnation: incarnation, fenced: true})
	s.mustReach = k.metadata.version()
	return true
}

// processHeartbeat answers a heartbeat, as BrokerHeartbeatManager does.
func (k *controller) processHeartbeat(id int32, h *heartbeat) {
	if k.bus.Wants(event.HeartbeatReceived) {
		k.emit(event.Event{Kind: event.HeartbeatReceived, Node: id})
	}
	s, r := &k.sessions[id], k.registration(id)
	s.version, s.ends = h.version, k.now()+k.config.SessionTimeout
	switch {
	case h.wantsShutdown:
		h.mayExit = k.shutDown(id, r)
		if h.mayExit {
			return
		}
	case r.fenced && h.version < s.mustReach:
		return
	case r.fenced:
		k.record(id, registration{incarnation: r.incarnation})
		k.emit(event.Event{Kind: event.BrokerUnfenced, Node: id})
		k.electForOffline()
	}
	h.unfenced = true
	k.watchSession(id)
}

// shutDown takes a controlled shutdown one step further and reports whether it is over. A leader
// must stay until every active broker has reported that it knows of the new leaders.
func (k *controller) shutDown(id int32, r registration) bool {
	s := &k.sessions[id]
	switch {
	case r.fenced:
		return true
	case r.shuttingDown:
		if slices.ContainsFunc(k.brokers, func(b *Broker) bool { return k.active(b.id) && k.sessions[b.id].version < s.mustReach }) {
			return false
		}
	case slices.ContainsFunc(k.metadata.partitions, func(p *partition) bool { return p.current().leader == id }):
		r.shuttingDown = true
		k.record(id, r)
		k.removeFromISRs(id, event.ControlledShutdown)
		s.mustReach = k.metadata.version()
		return false
	}
	k.fence(id, event.ControlledShutdown)
	return true
}

func (k *controller) fence(id int32, why event.Reason) {
	r := k.registration(id)
	r.fenced = true
	k.record(id, r)
	k.sessions[id].expiry.cancel()
	k.emit(event.Event{Kind: event.BrokerFenced, Node: id, Reason: why})
	k.removeFromISRs(id, why)
}
