package network

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/fifo"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// Letter is a message between two processes or, without one, the reset of their connections.
type Letter struct {
	Message          any
	FromLife, ToLife int // tell the processes of a node apart
}

// envelope is a message on its way.
type envelope struct {
	message   Letter
	arrivesAt time.Duration
	held      bool // a cut has delayed it
}

// Mailbox takes each letter when it arrives, and hears whether a cut has held it.
type Mailbox interface {
	Deliver(l Letter, held bool)
}

// Route carries letters from one node to another, in order. It must not be copied.
type Route struct {
	net     *Network
	path    *path // nil from a node to itself
	parcels fifo.Queue[envelope]
	timer   clock.Timer
	mailbox Mailbox
}

// Init comes before the first letter.
func (r *Route) Init(n *Network, from, to *Node, mailbox Mailbox) {
	r.net, r.mailbox, r.timer.Fire = n, mailbox, r.arrive
	if from != to {
		r.path = n.path(from, to)
	}
}

// Send sends a letter as if it took size bytes, and gives it to the caller to fill in.
func (r *Route) Send(size int) *Letter {
	var at time.Duration
	if r.path != nil {
		at = r.net.transmit(r.path, size, size <= packetSize)
	} else {
		at = r.net.clock.Now() + r.net.loopback()
	}
	if n := r.parcels.Len(); n > 0 {
		at = max(at, r.parcels.At(n-1).arrivesAt)
	} else {
		r.net.clock.Set(&r.timer, at)
	}
	p := r.parcels.Add()
	p.arrivesAt = at
	return &p.message
}

// BrokersWork is what two brokers take for a message between them when the wire takes no time.
const BrokersWork = 750 * time.Microsecond

// loopback is the time of a broker's message to itself, which goes through its own listener like any other.
func (n *Network) loopback() time.Duration {
	return max(clock.Tick, min(BrokersWork, n.config.ClusterLatency.Draw(&n.random)))
}

func (r *Route) arrive() {
	if r.path != nil && r.path.cut {
		r.path.held = append(r.path.held, r.resume)
		return
	}
	p := r.parcels.At(0)
	m, held := p.message, p.held
	r.parcels.Drop()
	if r.parcels.Len() > 0 {
		r.net.clock.Set(&r.timer, r.parcels.At(0).arrivesAt)
	}
	r.mailbox.Deliver(m, held)
}

func (r *Route) resume() {
	at := timing.Add(r.net.clock.Now(), r.path.delay())
	for i := range r.parcels.Len() {
		p := r.parcels.At(i)
		p.arrivesAt, p.held = max(p.arrivesAt, at), true
	}
	r.net.clock.Set(&r.timer, r.parcels.At(0).arrivesAt)
}
