package sim

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/network"
)

// machine hosts the process of a broker or of the controller. It implements [broker.Host].
type machine struct {
	world      *World
	node       network.Node
	random     rand.PCG
	processing sampler
	buffers    network.Buffers
	links      []*link // by the receiver's id; each made when it is first used
	conns      []*serverConn

	bootstrap, address *address
	moves              int // to new addresses
	slow               Delay

	life   int // counts exits and boots, so that what was meant for one process never reaches the next
	down   bool
	paused bool
	frozen []missed
}

// missed is something that a paused process will catch up on. A checkpoint cannot see into the
// function, so it finds what that uses in the other fields.
type missed struct {
	catchUp func() `checkpoint:"shallow"`
	message broker.Message
	conn    *serverConn
	timer   *processTimer
}

func newMachine(w *World, id int32, buffers network.Buffers) *machine {
	node := network.Node{Name: Controller, Role: network.Controller}
	if id != broker.ControllerID {
		node = network.Node{Name: event.BrokerName(id), Role: network.Broker, ID: id, Zone: w.scenario.Cluster.ZoneOf(id)}
	}
	return &machine{
		world: w, node: node, buffers: buffers, processing: w.scenario.Cluster.Processing.sampler(),
		random: clock.Stream(w.scenario.Seed, "processing", node.Name),
		links:  make([]*link, len(w.machines)),
	}
}

func (m *machine) broker() *broker.Broker { return m.world.cluster.Broker(m.node.ID) }

// Processing also carries the spread of a slow broker's extra time, of which the broker itself
// knows only the typical value.
func (m *machine) Processing() time.Duration {
	d := m.processing.Draw(&m.random)
	if !m.slow.IsZero() {
		d += m.slow.Draw(&m.random) - m.typicalSlowness()
	}
	return d
}

func (m *machine) typicalSlowness() time.Duration { return m.slow.Typical().Truncate(clock.Tick) }

func (m *machine) setSlow(by Delay) {
	m.slow = by
	m.broker().SetSlow(m.typicalSlowness())
}

func (m *machine) Exit() {
	m.life++
	m.down, m.paused, m.frozen = true, false, nil
	for _, c := range slices.Backward(m.conns) {
		c.Reset()
	}
	for _, other := range m.world.machines {
		if other != m && !other.down {
			m.Send(other.node.ID, 0, nil)
		}
	}
}

func (m *machine) Boot() {
	m.life++
	m.down = false
}

func (m *machine) setPaused(paused bool) {
	if m.down || m.paused == paused {
		return
	}
	m.broker().SetPaused(paused)
	m.paused = paused
	if paused {
		return
	}
	frozen, life := m.frozen, m.life
	m.frozen = nil
	for _, missed := range frozen {
		if m.life == life {
			missed.catchUp()
		}
	}
}

func (m *machine) Send(to int32, size int, message broker.Message) {
	l := m.links[to]
	if l == nil {
		l = &link{from: m, to: m.world.machines[to]}
		l.route.Init(m.world.net, &m.node, &l.to.node, l)
		m.links[to] = l
	}
	letter := l.route.Send(size)
	letter.Message, letter.FromLife, letter.ToLife = message, m.life, l.to.life
}

// link is the way from one machine to another.
type link struct {
	from, to *machine
	route    network.Route
}

// Deliver makes a link a [network.Mailbox].
func (l *link) Deliver(letter network.Letter, held bool) {
	message, _ := letter.Message.(broker.Message) // nil for a reset
	m, senderLives := l.to, letter.FromLife == l.from.life
	switch {
	case m.down || letter.ToLife != m.life:
		if message != nil && senderLives {
			m.Send(l.from.node.ID, 0, nil)
		}
	case held && message != nil && !senderLives:
		// Nobody was left to send it again when the cut healed.
	case m.paused:
		m.frozen = append(m.frozen, missed{catchUp: func() { l.open(message) }, message: message})
	default:
		l.open(message)
	}
}

func (l *link) open(message broker.Message) {
	node := l.to.world.cluster.Node(l.to.node.ID)
	if message == nil {
		node.PeerReset(l.from.node.ID)
	} else {
		node.Receive(l.from.node.ID, message)
	}
}

// processTimer is a timer that freezes and dies with its process.
type processTimer struct {
	timer   clock.Timer
	machine *machine
	fire    func()
	life    int
	missed  bool // it came due during a pause
}

func (m *machine) NewTimer(fire func()) broker.Timer {
	t := &processTimer{machine: m, fire: fire}
	t.timer.Fire = t.due
	return t
}

func (t *processTimer) Reset(at time.Duration) {
	t.life, t.missed = t.machine.life, false
	t.machine.world.clock.Set(&t.timer, at)
}

func (t *processTimer) Stop() {
	t.missed = false
	t.machine.world.clock.Stop(&t.timer)
}

func (t *processTimer) due() {
	switch m := t.machine; {
	case t.life != m.life:
	case m.paused:
		t.missed = true
		m.frozen = append(m.frozen, missed{catchUp: t.catchUp, timer: t})
	default:
		t.fire()
	}
}

func (t *processTimer) catchUp() {
	if t.missed {
		t.missed = false
		t.fire()
	}
}
