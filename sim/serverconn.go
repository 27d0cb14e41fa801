package sim

import (
	"errors"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/base/network"
)

// serverConn is a broker's end of a client's connection. It is a [broker.Conn] to the one side and
// a [network.Handler] to the other.
type serverConn struct {
	*network.Socket
	machine *machine
	client  *broker.Client // nil until the process has accepted it, and once it is closed
	index   int            // in machine.conns; -1 once it is closed
}

// accept takes a connection as the kernel does, even while the process is frozen.
func (m *machine) accept(socket *network.Socket) network.Handler {
	c := &serverConn{Socket: socket, machine: m, index: len(m.conns)}
	m.conns = append(m.conns, c)
	if m.paused {
		m.frozen = append(m.frozen, missed{catchUp: c.handOver, conn: c})
	} else {
		c.handOver()
	}
	return c
}

func (c *serverConn) handOver() {
	c.client = c.machine.broker().Accept(c)
	if outside, ok := c.PeerHandler().(broker.Outside); ok {
		c.client.SetOutside(outside)
	}
}

func (c *serverConn) Peer() string { return c.Socket.Peer().Name }

func (c *serverConn) Close() {
	c.forget()
	c.Socket.Close()
}

func (c *serverConn) Reset() {
	c.forget()
	c.Socket.Reset()
}

func (c *serverConn) forget() {
	if c.index < 0 {
		return
	}
	conns := c.machine.conns
	last := conns[len(conns)-1]
	conns[c.index], last.index = last, c.index
	c.machine.conns = conns[:len(conns)-1]
	c.client, c.index = nil, -1
}

// Connected is for the end that dialled.
func (c *serverConn) Connected() {}

func (c *serverConn) Readable() { c.tell((*broker.Client).Readable) }
func (c *serverConn) Written()  { c.tell((*broker.Client).Writable) }

func (c *serverConn) Ended(err error) {
	if errors.Is(err, network.ErrClosed) {
		c.tell((*broker.Client).Hangup)
		return
	}
	c.tell(func(client *broker.Client) {
		client.Broken()
		c.Reset()
	})
}

func (c *serverConn) tell(news func(*broker.Client)) {
	if m := c.machine; m.paused {
		m.frozen = append(m.frozen, missed{catchUp: func() { c.tell(news) }, conn: c})
	} else if c.client != nil {
		news(c.client)
	}
}
