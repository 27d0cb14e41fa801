package broker

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
)

// The times of Kafka's BrokerLifecycleManager and BrokerServer.
const (
	fastHeartbeat       = 50 * time.Millisecond // while starting or stopping
	registrationBackoff = 100 * time.Millisecond
	shutdownLimit       = 5 * time.Minute
)

// State says what the process is doing.
func (b *Broker) State() brokerdata.State {
	if b.paused {
		return brokerdata.Paused
	}
	return b.state
}

// Listening reports whether the broker accepts clients. After a start it does so only once the
// controller has unfenced it; until then connections are refused.
func (b *Broker) Listening() bool {
	return b.state == brokerdata.Running || b.state == brokerdata.Stopping
}

func (b *Broker) enter(s brokerdata.State) {
	b.state = s
	b.emit(event.Event{Kind: event.BrokerStateChanged, Node: b.id, Text: s.String()})
}

// SetPaused tells the broker that its host is about to freeze it, or has resumed it.
func (b *Broker) SetPaused(paused bool) {
	b.paused = paused && !b.state.Down()
	b.cluster.resumeFetches()
	b.cluster.quorum.review()
}

// Crash kills the process. What it appended in the last loseUnflushed is gone. It calls [Host.Exit].
func (b *Broker) Crash(loseUnflushed time.Duration) {
	if !b.state.Down() {
		b.exit(brokerdata.Crashed)
	}
	if loseUnflushed > 0 {
		for _, r := range b.replicas {
			r.losePower(loseUnflushed)
		}
	}
}

// Stop begins a controlled shutdown, which ends in [Host.Exit].
func (b *Broker) Stop() {
	b.startAfterStop = false
	switch {
	case b.state.Down() || b.state == brokerdata.Stopping:
	case b.state == brokerdata.Starting || !b.config.ControlledShutdown:
		b.finishStopping()
	default:
		b.enter(brokerdata.Stopping)
		b.shutdownTimeout = b.newAlarm(b.finishStopping)
		b.shutdownTimeout.after(shutdownLimit)
		if !b.heartbeat.inFlight {
			b.beat.after(0)
		}
	}
}

func (b *Broker) finishStopping() {
	restart := b.startAfterStop
	b.flushLogs()
	if b.registered {
		b.cleanStop = b.incarnation
	}
	b.exit(brokerdata.Stopped)
	if restart {
		b.Start()
	}
}

func (b *Broker) flushLogs() {
	for _, r := range b.replicas {
		r.flush()
	}
}

func (b *Broker) exit(s brokerdata.State) {
	b.cluster.resumeFetches()
	for _, f := range b.fetchers {
		f.abandon()
	}
	for _, m := range b.markers {
		m.abandoned = true
	}
	for _, c := range b.clients {
		c.closed = true
	}
	for _, r := range b.replicas {
		r.forget()
	}
	b.process, b.paused = process{}, false
	b.host.Exit()
	b.enter(s)
	b.cluster.quorum.exited(b.id, s == brokerdata.Stopped)
}

// Start starts a new process and calls [Host.Boot]. A stopping broker starts once it has stopped,
// and a running one is left alone.
func (b *Broker) Start() {
	if !b.state.Down() {
		b.startAfterStop = b.state == brokerdata.Stopping
		return
	}
	b.incarnation++
	b.host.Boot()
	b.flushLogs() // as log recovery does
	b.newProcess()
	b.enter(brokerdata.Starting)
	b.cluster.quorum.review()
	b.beat.after(0)
}

// heartbeat goes back and forth between a process and the controller. A process that the
// controller has not admitted yet sends it as its registration.
type heartbeat struct {
	inFlight      bool
	register      bool
	version       int
	wantsShutdown bool

	admitted, unfenced, mayExit bool
}

// firstHeartbeat is when a broker first reports after time 0. A real cluster can be in any phase, so
// a crashed broker is fenced up to one interval before a whole session has passed.
func (c *Cluster) firstHeartbeat(broker int32) time.Duration {
	return c.phase(broker, heartbeatPhase, c.config.HeartbeatInterval)
}

func (b *Broker) sendHeartbeat() {
	*b.heartbeat = heartbeat{inFlight: true, register: !b.registered, version: b.version, wantsShutdown: b.state == brokerdata.Stopping}
	b.host.Send(ControllerID, controlMessageSize, b.heartbeat)
}

func (h *heartbeat) deliver(c *Cluster, from, to int32) {
	if to != ControllerID {
		if b := c.Broker(to); b.heartbeat == h {
			b.heartbeatAnswered(h)
		}
		return
	}
	b, k := c.Broker(from), &c.controller
	switch {
	case b.heartbeat != h: // its connection died with the process that sent it
		return
	case h.register:
		h.admitted = k.register(from, b.incarnation, b.cleanStop)
	default:
		k.processHeartbeat(from, h)
	}
	k.reply(from, h)
}

func (b *Broker) heartbeatAnswered(h *heartbeat) {
	h.inFlight = false
	wait := b.config.HeartbeatInterval
	switch {
	case h.mayExit:
		b.finishStopping()
		return
	case h.register && !h.admitted && b.config.Release.RegistersAtHeartbeatInterval:
	case h.register && !h.admitted:
		wait = min(registrationBackoff<<min(b.refusals, 20), b.config.SessionTimeout)
		b.refusals++
	case b.state == brokerdata.Starting && h.unfenced:
		b.enter(brokerdata.Running)
	case b.state != brokerdata.Running:
		b.registered = true
		wait = min(wait, fastHeartbeat)
	}
	b.beat.after(wait)
}
