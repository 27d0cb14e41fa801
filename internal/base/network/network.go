// Package network simulates what lies between the processes of a run: TCP connections that carry
// whole Kafka frames, and typed messages between brokers and the controller. Both suffer the same
// latency, bandwidth and cuts.
package network

import (
	"math/bits"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// Latency draws a one-way delay.
type Latency interface {
	Draw(*rand.PCG) time.Duration
}

// Constant is a latency that needs no draw.
type Constant time.Duration

// Draw makes it a [Latency].
func (c Constant) Draw(*rand.PCG) time.Duration { return time.Duration(c) }

// Config describes a healthy network.
type Config struct {
	Seed           int64
	BitsPerSecond  int64   // of each node's link, in each direction
	ClientLatency  Latency // where one end is a client
	ClusterLatency Latency // between brokers and the controller
	ZoneLatency    Latency // added between two zones; may be nil

	// Forgotten, if set, is told when data is first sent on a connection that has passed the idle limit.
	Forgotten func(client, server *Node, idle time.Duration)
}

// Network connects nodes on one clock.
type Network struct {
	clock  *clock.Clock
	config Config
	random rand.PCG // for messages that take no path

	paths     map[[2]*Node]*path
	pathOrder []*path
	cuts      []*Rule // the last that covers a path decides, in both lists
	latencies []*Rule

	crossZone [2]int64 // bytes of clients, and within the cluster

	conns     []*conn // those with an open end
	idleLimit time.Duration
	frames    uint64 // written so far
	free      [bits.UintSize][][]byte
}

// New returns a network without faults.
func New(c *clock.Clock, config Config) *Network {
	return &Network{clock: c, config: config, random: clock.Stream(config.Seed, "loopback"), paths: map[[2]*Node]*path{}, idleLimit: timing.Never}
}

// Role says what kind of process a node is.
type Role uint8

// The roles.
const (
	Client Role = iota + 1
	Broker
	Controller
)

// Node is a machine with one link.
type Node struct {
	Name  string
	Group string // a second name, which it shares with others
	Role  Role
	ID    int32  // a broker's id
	Zone  string // or none

	// When the link has finished with what it was given, in nanoseconds rather than whole ticks.
	sendFree, receiveFree time.Duration
}

// path is one direction between two nodes.
type path struct {
	from, to *Node
	constant time.Duration // its latency, if that is a Constant
	latency  Latency
	random   rand.PCG
	crossed  *int64 // counts the bytes of a path between two zones
	cut      bool
	held     []func() // what goes on when the cut heals
}

func (n *Network) path(from, to *Node) *path {
	key := [2]*Node{from, to}
	p := n.paths[key]
	if p == nil {
		p = &path{from: from, to: to, random: clock.Stream(n.config.Seed, "path", from.Name, to.Name)}
		p.crossed = n.crossZoneCounter(from, to)
		n.applyRules(p)
		n.paths[key] = p
		n.pathOrder = append(n.pathOrder, p)
	}
	return p
}

// delay draws the time that one packet takes, bandwidth aside.
func (p *path) delay() time.Duration {
	if p.constant > 0 {
		return p.constant
	}
	return p.drawDelay()
}

func (p *path) drawDelay() time.Duration { return max(clock.Tick, p.latency.Draw(&p.random)) }

// packetSize is what fits into one Ethernet frame.
const packetSize = 1500

// transmit charges both links for size bytes and returns when the last of them arrives. An urgent
// packet does not queue behind other flows' bulk data, because a link is shared packet by packet.
func (n *Network) transmit(p *path, size int, urgent bool) time.Duration {
	now := n.clock.Now()
	cost := time.Duration(uint64(size) * 8 * uint64(time.Second) / uint64(n.config.BitsPerSecond))
	sent, received := timing.Add(max(now, p.from.sendFree), cost), timing.Add(max(now, p.to.receiveFree), cost)
	p.from.sendFree, p.to.receiveFree = sent, received
	if p.crossed != nil {
		*p.crossed += int64(size)
	}
	done := max(sent, received)
	if urgent {
		done = now + cost
	}
	return timing.Add(done-time.Duration(uint64(done)%uint64(clock.Tick)), p.delay())
}

// maxSpareBytes bounds the recycled frames of one size, beyond the first.
const maxSpareBytes = 8 << 20

// Buffer returns an empty slice with room for size bytes, a recycled one if possible.
func (n *Network) Buffer(size int) []byte {
	class := bits.Len(uint(max(size, 128) - 1))
	spare := n.free[class]
	if len(spare) == 0 {
		return make([]byte, 0, 1<<class)
	}
	n.free[class] = spare[:len(spare)-1]
	return spare[len(spare)-1]
}

// Recycle takes back a frame that nobody refers to any more.
func (n *Network) Recycle(frame []byte) {
	if class := bits.Len(uint(cap(frame))) - 1; class >= 0 && len(n.free[class]) <= maxSpareBytes>>class {
		n.free[class] = append(n.free[class], frame[:0])
	}
}

// Ends picks nodes: one by its name, or all of a role, in a zone or outside one. The zero value picks every node.
type Ends struct {
	Name          string
	Role          Role
	Zone, Outside string
}

func (e Ends) has(n *Node) bool {
	return (e.Name == "" || e.Name == n.Name || e.Name == n.Group) && (e.Role == 0 || e.Role == n.Role) &&
		(e.Zone == "" || e.Zone == n.Zone) && (e.Outside == "" || e.Outside != n.Zone)
}

// Rule is a cut, a heal or a changed latency between two sets of nodes.
type Rule struct {
	from, to Ends
	oneWay   bool
	cut      bool
	latency  Latency
}

func (r *Rule) covers(p *path) bool {
	return (r.from.has(p.from) && r.to.has(p.to)) || (!r.oneWay && r.from.has(p.to) && r.to.has(p.from))
}

// Cut stops everything between the ends, without telling anybody.
func (n *Network) Cut(from, to Ends, oneWay bool) *Rule {
	r := &Rule{from: from, to: to, oneWay: oneWay, cut: true}
	n.cuts = append(n.cuts, r)
	n.rulesChanged()
	return r
}

// Heal lets traffic between the ends pass again, whatever cuts there have been.
func (n *Network) Heal(a, b Ends) {
	if len(n.cuts) > 0 {
		same := func(r *Rule) bool { return !r.cut && r.from == a && r.to == b }
		n.cuts = append(slices.DeleteFunc(n.cuts, same), &Rule{from: a, to: b})
		n.rulesChanged()
	}
}

// Connected reports whether traffic passes both ways between two nodes.
func (n *Network) Connected(a, b *Node) bool {
	return a == b || !n.path(a, b).cut && !n.path(b, a).cut
}

// SetLatency changes the latency between the ends, in both directions.
func (n *Network) SetLatency(a, b Ends, l Latency) *Rule {
	r := &Rule{from: a, to: b, latency: l}
	n.latencies = append(n.latencies, r)
	n.rulesChanged()
	return r
}

// Undo withdraws a cut or a changed latency.
func (n *Network) Undo(r *Rule) {
	same := func(o *Rule) bool { return o == r }
	n.cuts = slices.DeleteFunc(n.cuts, same)
	n.latencies = slices.DeleteFunc(n.latencies, same)
	// A heal with no cut before it has nothing to override.
	for len(n.cuts) > 0 && !n.cuts[0].cut {
		n.cuts = n.cuts[1:]
	}
	n.rulesChanged()
}

func (n *Network) rulesChanged() {
	for _, p := range n.pathOrder {
		n.applyRules(p)
		if !p.cut {
			held := p.held
			p.held = nil
			for _, resume := range held {
				resume()
			}
		}
	}
}

func (n *Network) applyRules(p *path) {
	r := lastCovering(n.cuts, p)
	p.cut = r != nil && r.cut
	switch r := lastCovering(n.latencies, p); {
	case r != nil:
		p.latency = r.latency
	case p.from.Role == Client || p.to.Role == Client:
		p.latency = n.acrossZones(p, n.config.ClientLatency)
	default:
		p.latency = n.acrossZones(p, n.config.ClusterLatency)
	}
	constant, _ := p.latency.(Constant)
	p.constant = time.Duration(constant)
}

func lastCovering(rules []*Rule, p *path) *Rule {
	for _, r := range slices.Backward(rules) {
		if r.covers(p) {
			return r
		}
	}
	return nil
}

// SetIdleLimit makes a middlebox forget each connection that has been quiet for so long. Neither
// end is told, and all that they send from then on is dropped. [timing.Never] lifts the limit.
func (n *Network) SetIdleLimit(limit time.Duration) {
	for _, c := range n.conns {
		c.checkIdle()
	}
	n.idleLimit = limit
}
