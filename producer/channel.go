package producer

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
func (c *Channel) Connected() { c.report(report{kind: connected}) }

// Written reports that the socket has taken the rest of an incomplete write.
func (c *Channel) Written() { c.report(report{kind: written}) }

// Received reports a whole frame, which the transport may then reuse.
func (c *Channel) Received(frame []byte) {
	if net := &c.p.net; c.current() {
		start := len(net.inbox)
		net.inbox = append(net.inbox, frame...)
		c.report(report{kind: received, start: start, end: len(net.inbox)})
	}
}

// Lost reports that the connection was refused, reset or closed. The cause may be nil.
func (c *Channel) Lost(cause error) { c.report(report{kind: lost, err: cause}) }

func (c *Channel) current() bool { return c.node.channel == c }

func (c *Channel) report(r report) {
	if c.current() {
		r.channel = c
		c.p.net.reports = append(c.p.net.reports, r)
		c.p.wakeSender()
	}
}
