//go:build linux

package proxy

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/wire"
)

const largestFrame = 1 << 30

// session is one connection, with the one that the proxy has opened behind it.
type session struct {
	port     *port
	client   *client // nil inside the cluster, where frames pass unread
	up, down *pipe
	stopped  context.Context
	stop     func()
	asked    chan request   // those that the broker has yet to answer
	busy     sync.WaitGroup // counts them

	// Under the proxy's lock.
	behind     *net.TCPConn
	lastActive time.Time
	inFlight   int
	forgotten  bool // by a load balancer
	delivered  bool // nothing more will reach the broker
	broken     bool // the proxy has reset it in the broker's name
}

// serve carries a connection until both directions have ended.
func (t *port) serve(front *net.TCPConn) {
	p, in, opened := t.proxy, bufio.NewReader(front), time.Now()
	s := &session{port: t, asked: make(chan request, heldPackets)}
	s.stopped, s.stop = context.WithCancel(context.Background())
	context.AfterFunc(s.stopped, func() { abort(front) })
	defer s.stop()

	from := t.producer
	var first []byte
	if t.caller != nil {
		first, _ = wire.ReadFrame(in, nil, largestFrame)
		header, _, err := wire.ParseRequestHeader(first)
		if err != nil {
			return
		}
		from = t.caller(string(header.ClientID))
	}
	s.up, s.down = s.newPipe(from, t.node), s.newPipe(t.node, from)

	p.mu.Lock()
	address, accepts := t.behind, t.accepts()
	if t.caller == nil {
		s.client, address = p.clients[from], p.brokers[t.broker].address
	}
	// Loopback connects at once, so the first request pays for the handshake's round trip.
	s.lastActive = opened.Add(p.latency(from, t.node) + p.latency(t.node, from))
	s.up.last = s.lastActive.Add(p.latency(from, t.node))
	p.sessions[s] = true
	p.mu.Unlock()
	defer s.locked(func() { delete(p.sessions, s) })
	if !accepts {
		return
	}

	if first != nil {
		s.up.send(packet{frame: first})
	}
	var pumps sync.WaitGroup
	go s.readRequests(in)
	pumps.Go(func() { s.writeRequests(address) })
	s.writeResponses(front)
	pumps.Wait()
}

func (s *session) locked(do func()) {
	s.port.proxy.mu.Lock()
	defer s.port.proxy.mu.Unlock()
	do()
}

// abort closes with a reset.
func abort(conn *net.TCPConn) {
	_ = conn.SetLinger(0)
	_ = conn.Close()
}

// reset ends the connection as if the broker had reset it.
func (s *session) reset() {
	s.locked(func() { s.broken = true })
	s.down.send(packet{reset: true})
	s.locked(func() {
		if s.behind != nil {
			abort(s.behind)
		}
	})
}

// pump hands each frame to see, and then sends the end.
func pump(in io.Reader, to *pipe, see func(frame []byte)) {
	for {
		frame, err := wire.ReadFrame(in, nil, largestFrame)
		if err != nil {
			to.send(packet{reset: !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF)})
			return
		}
		see(frame)
	}
}

func (s *session) readRequests(in io.Reader) {
	pump(in, s.up, func(frame []byte) {
		if s.client != nil {
			s.count(frame)
		}
		s.up.send(packet{frame: frame})
	})
}

func (s *session) writeRequests(address string) {
	defer s.locked(func() { s.delivered = true })
	conn, err := net.Dial("tcp4", address)
	if err != nil {
		s.reset()
		return
	}
	behind := conn.(*net.TCPConn)
	context.AfterFunc(s.stopped, func() { abort(behind) })
	s.locked(func() { s.behind = behind })
	go s.readResponses(behind)
	k := s.up.receive()
	for ; k.frame != nil; k = s.up.receive() {
		if s.client != nil && !s.admit(k.frame) {
			continue
		}
		if _, err := behind.Write(k.frame); err != nil {
			return
		}
	}
	if k.reset {
		abort(behind)
	} else {
		_ = behind.CloseWrite()
	}
}

func (s *session) readResponses(behind *net.TCPConn) {
	pump(bufio.NewReader(behind), s.down, func(frame []byte) {
		if s.client == nil {
			s.down.send(packet{frame: frame})
			return
		}
		s.answer(<-s.asked, frame)
		s.busy.Done()
	})
	s.locked(func() { s.broken = true })
	abort(behind)
	for {
		select {
		case <-s.asked:
			s.busy.Done()
		case <-s.stopped.Done():
			return
		}
	}
}

func (s *session) writeResponses(front *net.TCPConn) {
	for {
		k := s.down.receive()
		if k.frame == nil {
			if k.reset {
				abort(front)
			}
			_ = front.Close()
			return
		}
		s.locked(func() {
			s.inFlight--
			if !s.up.endsAt.IsZero() { // the client has closed, so its kernel answers with a reset
				time.AfterFunc(s.port.proxy.latency(s.up.from, s.up.to), s.stop)
			}
		})
		_, _ = front.Write(k.frame) // readRequests notices that the client has gone
	}
}
