package producer

import "slices"

// Channel is the producer's end of one connection. A [Transport] reports to it, under whatever
// lock guards the producer; the reports wait until the sender next returns from its poll.
type Channel struct {
	p    *RawProducer
	node *node
	conn Conn
}

type reportKind uint8

const (
	connected reportKind = iota
	written
	received
	lost
)

type report struct {
	channel    *Channel
	kind       reportKind
	start, end int // of a frame, in the inbox
	err        error
}

// Connected reports that the connection is open.
func (c *Channel) Connected() { c.report(connected, nil, nil) }

// Written reports that the socket has taken the rest of an incomplete write.
func (c *Channel) Written() { c.report(written, nil, nil) }

// Received reports a whole frame, which the transport may then reuse.
func (c *Channel) Received(frame []byte) { c.report(received, frame, nil) }

// Lost reports that the connection was refused, reset or closed. The cause may be nil.
func (c *Channel) Lost(cause error) { c.report(lost, nil, cause) }

func (c *Channel) current() bool { return c.node.channel == c }

func (c *Channel) report(kind reportKind, frame []byte, err error) {
	if net := &c.p.net; c.current() {
		net.reports = slices.Grow(net.reports, 1)[:len(net.reports)+1]
		r := &net.reports[len(net.reports)-1]
		r.channel, r.kind, r.err = c, kind, err
		r.start, r.end = len(net.inbox), len(net.inbox)+len(frame)
		net.inbox = append(net.inbox, frame...)
		c.p.wakeSender()
	}
}
