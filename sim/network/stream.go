package network

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/fifo"
	"github.com/kafkasim/kafkasim/internal/timing"
	"github.com/kafkasim/kafkasim/sim/clock"
)

type packetKind uint8

const (
	data packetKind = iota
	syn
	synAck
	refusal
	fin
	reset
)

// packet is a signal, or as many bytes as the windows allowed at one time.
type packet struct {
	kind packetKind
	end  int64 // the stream's position after its bytes
	at   time.Duration
}

type frame struct {
	bytes  []byte
	end    int64
	id     uint64
	sentAt time.Duration
}

// ack is the receiver's progress on its way back to the sender. Acks pass a cut, so that a one-way
// cut stops one direction only.
type ack struct {
	at                 time.Duration
	received, consumed int64
}

// stream is one direction of a connection. Frames stay whole; flow control works on positions in
// the stream, as TCP's does. There is no slow start and no packet loss.
type stream struct {
	net              *Network
	path             *path
	sender, receiver *Socket
	timer, ackTimer  clock.Timer

	sendBuffer, receiveBuffer int64

	// Positions, each at or behind the one before.
	written, sent, received, consumed int64
	known                             ack // what the sender has heard of the last two

	frames  fifo.Queue[frame] // not yet read
	packets fifo.Queue[packet]
	acks    fifo.Queue[ack]

	blocked bool       // the last frame does not yet fit into the send buffer
	ending  packetKind // follows the last byte; data while there is none to send
	held    bool       // the first packet waits at a cut
	ended   error      // what the receiver is told when it has read everything
}

func (st *stream) init(n *Network, p *path, sender, receiver *Socket) {
	st.net, st.path, st.sender, st.receiver = n, p, sender, receiver
	st.timer.Fire = st.arrive
}

func (st *stream) write(bytes []byte) (complete bool) {
	st.net.frames++
	st.written += int64(len(bytes))
	st.frames.Push(frame{bytes, st.written, st.net.frames, st.net.clock.Now()})
	st.pump()
	st.blocked = st.written > st.known.received+st.sendBuffer
	return !st.blocked
}

// pump sends what both windows allow. Acks are looked at only here, so they cost no timer unless
// the sender is waiting for one.
func (st *stream) pump() {
	now := st.net.clock.Now()
	for st.acks.Len() > 0 && st.acks.At(0).at <= now {
		st.known = st.acks.Pop()
	}
	if end := min(st.written, st.known.received+st.sendBuffer, st.known.consumed+st.receiveBuffer); end > st.sent {
		size := int(end - st.sent)
		st.sent = end
		st.launch(data, st.net.transmit(st.path, size, false))
	}
	switch {
	case st.sent < st.written:
		st.awaitAck()
	case st.ending != data:
		st.signal(st.ending)
		st.ending = data
	}
}

func (st *stream) awaitAck() {
	if st.acks.Len() == 0 {
		return
	}
	if st.ackTimer.Fire == nil {
		st.ackTimer.Fire = st.ackArrived
	}
	st.net.clock.SetBy(&st.ackTimer, st.acks.At(0).at)
}

func (st *stream) ackArrived() {
	st.pump()
	if st.blocked && st.written <= st.known.received+st.sendBuffer {
		st.blocked = false
		if !st.sender.closed {
			st.sender.handler.Written()
		}
	}
}

func (st *stream) signal(kind packetKind) {
	st.launch(kind, timing.Add(st.net.clock.Now(), st.path.delay()))
}

func (st *stream) launch(kind packetKind, at time.Duration) {
	c := st.sender.conn
	if c.checkIdle(); c.forgotten {
		return
	}
	c.lastActive = st.net.clock.Now()
	if n := st.packets.Len(); n > 0 {
		at = max(at, st.packets.At(n-1).at)
	} else {
		st.net.clock.SetBy(&st.timer, at)
	}
	st.packets.Push(packet{kind, st.sent, at})
}

// finish ends the stream from the sender's side.
func (st *stream) finish(how packetKind) {
	keep := st.known.received + st.sendBuffer
	if how == reset {
		keep = st.sent
	}
	st.dropBeyond(keep)
	st.blocked, st.ending = false, how
	st.pump()
}

// dropBeyond forgets the frames that end after a position.
func (st *stream) dropBeyond(position int64) {
	for n := st.frames.Len(); n > 0 && st.frames.At(n-1).end > position; n-- {
		dropped := st.frames.PopBack().bytes
		st.written = max(st.sent, st.written-int64(len(dropped)))
		st.net.Recycle(dropped)
	}
}

func (st *stream) discardUnread() {
	for st.frames.Len() > 0 && st.frames.At(0).end <= st.received {
		st.net.Recycle(st.frames.Pop().bytes)
	}
}

// wake has the receiver read at this instant, but not from inside its own call.
func (st *stream) wake() { st.net.clock.SetBy(&st.timer, st.net.clock.Now()) }

// arrive takes in the packets that are due, and lets the receiver read.
func (st *stream) arrive() {
	now := st.net.clock.Now()
	received, consumed := st.received, st.consumed
	for !st.held && st.packets.Len() > 0 {
		if at := st.packets.At(0).at; at > now {
			st.net.clock.SetBy(&st.timer, at)
			break
		}
		if st.path.cut {
			st.held = true
			st.path.held = append(st.path.held, st.resume)
			break
		}
		st.take(st.packets.Pop())
	}
	st.read()
	if st.received > received || st.consumed > consumed {
		st.acknowledge()
	}
}

func (st *stream) take(p packet) {
	r := st.receiver
	switch p.kind {
	case data:
		st.received = p.end
		if r.closed {
			st.discardUnread()
			st.consumed = st.received
		}
	case syn:
		r.conn.accept()
	case synAck:
		if !r.closed {
			r.handler.Connected()
		}
	case refusal:
		st.ended = ErrRefused
	case fin:
		st.ended = ErrClosed
	case reset:
		st.ended = ErrReset
	}
}

func (st *stream) read() {
	r := st.receiver
	for !r.muted && !r.closed {
		if st.frames.Len() > 0 && st.frames.At(0).end <= st.received {
			f := st.frames.Pop()
			st.consumed = f.end
			r.handler.Received(f.bytes)
			continue
		}
		st.consumed = st.received // the start of a frame that is larger than the windows
		if st.ended != nil {
			r.release()
			r.out.dropBeyond(r.out.sent)
			r.handler.Lost(st.ended)
		}
		return
	}
}

func (st *stream) acknowledge() {
	at := timing.Add(st.net.clock.Now(), st.receiver.out.path.delay())
	if n := st.acks.Len(); n > 0 {
		at = max(at, st.acks.At(n-1).at)
	}
	st.acks.Push(ack{at, st.received, st.consumed})
	if st.sent < st.written {
		st.awaitAck()
	}
}

// resume sends again what a cut has held. The bytes of a sender that has given up are lost.
func (st *stream) resume() {
	st.held = false
	at := timing.Add(st.net.clock.Now(), st.path.delay())
	for i := range st.packets.Len() {
		p := st.packets.At(i)
		p.at = max(p.at, at)
	}
	st.net.clock.SetBy(&st.timer, st.packets.At(0).at)
	if st.sender.closed {
		st.dropBeyond(st.received)
		st.pump()
	}
}
