package network

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/fifo"
	"github.com/kafkasim/kafkasim/internal/base/timing"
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
	bytes     []byte
	end       int64
	id        uint64
	sentAt    time.Duration
	arrivedAt time.Duration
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
	told, known                       ack // what the receiver has said of the last two, and what the sender has heard

	frames  fifo.Queue[frame] // not yet read
	unread  int               // how many of them have arrived
	packets fifo.Queue[packet]
	acks    fifo.Queue[ack]

	blocked bool       // the last frame does not yet fit into the send buffer
	ending  packetKind // follows the last byte; data while there is none to send
	held    bool       // the first packet waits at a cut
}

func (st *stream) init(n *Network, p *path, sender, receiver *Socket) {
	st.net, st.path, st.sender, st.receiver = n, p, sender, receiver
	st.timer.Fire = st.arrive
}

func (st *stream) write(bytes []byte) (complete bool) {
	st.net.frames++
	st.written += int64(len(bytes))
	f := st.frames.Add()
	f.bytes, f.end, f.id, f.sentAt = bytes, st.written, st.net.frames, st.net.clock.Now()
	st.flush()
	st.blocked = st.written > st.known.received+st.sendBuffer
	return !st.blocked
}

// flush sends what both windows allow. Acks are looked at only here, so they cost no timer unless
// the sender is waiting for one.
func (st *stream) flush() {
	now := st.net.clock.Now()
	for st.acks.Len() > 0 && st.acks.At(0).at <= now {
		st.known = st.acks.Pop()
	}
	if end := min(st.written, st.known.received+st.sendBuffer, st.known.consumed+st.receiveBuffer); end > st.sent {
		size := int(end - st.sent)
		st.sent = end
		st.sendPacket(data, st.net.transmit(st.path, size, false))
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
	st.flush()
	if st.blocked && st.written <= st.known.received+st.sendBuffer {
		st.blocked = false
		if !st.sender.closed {
			st.sender.handler.Written()
		}
	}
}

func (st *stream) signal(kind packetKind) {
	st.sendPacket(kind, timing.Add(st.net.clock.Now(), st.path.delay()))
}

func (st *stream) sendPacket(kind packetKind, at time.Duration) {
	c := st.sender.conn
	c.checkIdle()
	if c.forgotten {
		if tell := st.net.config.Forgotten; kind == data && tell != nil && !c.missed {
			c.missed = true
			tell(c.up.path.from, c.up.path.to, st.net.clock.Now()-c.lastActive)
		}
		return
	}
	c.lastActive = st.net.clock.Now()
	if n := st.packets.Len(); n > 0 {
		at = max(at, st.packets.At(n-1).at)
	} else {
		st.net.clock.SetBy(&st.timer, at)
	}
	p := st.packets.Add()
	p.kind, p.end, p.at = kind, st.sent, at
}

// finish ends the stream from the sender's side.
func (st *stream) finish(how packetKind) {
	keep := st.known.received + st.sendBuffer
	if how == reset {
		keep = st.sent
	}
	st.dropBeyond(keep)
	st.blocked, st.ending = false, how
	st.flush()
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
	for st.unread > 0 {
		bytes, _ := st.read()
		st.net.Recycle(bytes)
	}
}

// arrive takes in the packets that are due.
func (st *stream) arrive() {
	now := st.net.clock.Now()
	for !st.held && st.packets.Len() > 0 {
		if at := st.packets.At(0).at; at > now {
			st.net.clock.SetBy(&st.timer, at)
			return
		}
		if st.path.cut {
			st.held = true
			st.path.held = append(st.path.held, st.resume)
			return
		}
		st.take(st.packets.Pop())
	}
}

func (st *stream) take(p packet) {
	switch r := st.receiver; {
	case p.kind == data:
		st.receive(p.end)
	case p.kind == syn:
		r.conn.accept()
	case r.closed:
	case p.kind == synAck:
		r.handler.Connected()
	case p.kind == refusal:
		r.handler.Ended(ErrRefused)
	case p.kind == fin:
		r.handler.Ended(ErrClosed)
	case p.kind == reset:
		r.handler.Ended(ErrReset)
	}
}

func (st *stream) receive(end int64) {
	st.received = end
	before := st.unread
	for st.unread < st.frames.Len() && st.frames.At(st.unread).end <= end {
		st.frames.At(st.unread).arrivedAt = st.net.clock.Now()
		st.unread++
	}
	if st.receiver.closed {
		st.discardUnread()
		st.receiver.out.signal(reset) // so the sender learns a round trip later that nobody reads
	} else if st.unread > before {
		st.receiver.handler.Readable()
	}
	st.acknowledge()
}

func (st *stream) read() (bytes []byte, arrived time.Duration) {
	if st.unread == 0 {
		return nil, 0
	}
	f := st.frames.At(0)
	bytes, arrived, st.consumed = f.bytes, f.arrivedAt, f.end
	st.frames.Drop()
	st.unread--
	st.acknowledge()
	return bytes, arrived
}

// acknowledge tells the sender of any progress.
func (st *stream) acknowledge() {
	if st.unread == 0 {
		// A process reads the start of its next frame as it comes, so a frame may exceed the buffers.
		st.consumed = st.received
	}
	if st.told.received == st.received && st.told.consumed == st.consumed {
		return
	}
	at := timing.Add(st.net.clock.Now(), st.receiver.out.path.delay())
	told := ack{max(at, st.told.at), st.received, st.consumed}
	st.told, *st.acks.Add() = told, told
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
		st.flush()
	}
}
