package network

import (
	"iter"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// Frame is a frame that has been written and not yet read.
type Frame struct {
	ID             uint64
	Client, Server *Node
	Response       bool
	Bytes          []byte // valid until the next step
	SentAt         time.Duration
	ArrivesAt      time.Duration // Never while a cut or a full window holds it
}

// Frames yields the oldest unread frames in each direction of each connection.
func (n *Network) Frames(perStream int) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for _, c := range n.conns {
			for _, st := range [...]*stream{&c.up, &c.down} {
				if st.receiver.closed {
					continue
				}
				for i := range min(perStream, st.frames.Len()) {
					f := st.frames.At(i)
					if !yield(Frame{f.id, c.up.path.from, c.up.path.to, st == &c.down, f.bytes, f.sentAt, st.arrival(f)}) {
						return
					}
				}
			}
		}
	}
}

func (st *stream) arrival(f *frame) time.Duration {
	if f.end <= st.received {
		return f.arrivedAt
	}
	for i := range st.packets.Len() {
		if p := st.packets.At(i); p.end >= f.end && !st.path.cut {
			return p.at
		}
	}
	return timing.Never
}

// Quiet reports whether no server still holds a connection that its client has closed, and so none has
// work left for a client that has gone. A connection that was forgotten on the way does not count.
func (n *Network) Quiet() bool {
	return !slices.ContainsFunc(n.conns, func(c *conn) bool { return c.client.closed && !c.forgotten })
}
