//go:build linux

package proxy

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/kafkasim/kafkasim/sim"
)

// packet is a frame or, without one, the end of its direction.
type packet struct {
	frame []byte
	reset bool
	at    time.Time
}

// pipe is one direction of a connection.
type pipe struct {
	session  *session
	from, to string
	packets  chan packet
	sending  sync.Mutex

	// Under the proxy's lock.
	last     time.Time // when the latest packet arrives
	endsAt   time.Time // when the end arrives; zero until it has been sent
	earliest time.Time // for what a cut has held
	drained  time.Time // when all that was sent has been acknowledged
	lost     bool      // the sender gave up while a cut held its frames
}

// heldPackets is how much a pipe takes before its sender has to wait.
const heldPackets = 4096

func (s *session) newPipe(from, to string) *pipe {
	return &pipe{session: s, from: from, to: to, packets: make(chan packet, heldPackets)}
}

// send puts a packet on its way. Nothing follows the end.
func (pi *pipe) send(k packet) {
	s, p := pi.session, pi.session.port.proxy
	pi.sending.Lock()
	defer pi.sending.Unlock()
	p.mu.Lock()
	s.checkIdle()
	passes := !s.forgotten && pi.endsAt.IsZero()
	if passes {
		s.lastActive = later(s.lastActive, time.Now())
		latency := p.latency(pi.from, pi.to)
		pi.last = later(pi.last, later(p.transmit(pi.from, pi.to, len(k.frame)), pi.fitsWindow(len(k.frame), 2*latency)).Add(latency))
		k.at = pi.last
		if k.frame == nil {
			pi.endsAt = k.at
		}
	}
	p.mu.Unlock()
	if passes {
		select {
		case pi.packets <- k:
		case <-s.stopped.Done():
		}
	}
}

// fitsWindow is when the last of so many bytes can leave a client whose socket buffers let only
// one window pass in each round trip. Loopback has no round trip to speak of, so the proxy imitates that.
func (pi *pipe) fitsWindow(bytes int, roundTrip time.Duration) time.Time {
	if c := pi.session.client; c != nil && pi == pi.session.up {
		pi.drained = later(pi.drained, time.Now()).Add(roundTrip * time.Duration(bytes) / time.Duration(c.window))
		return pi.drained.Add(-roundTrip)
	}
	return time.Time{}
}

// receive waits for the next packet to arrive.
func (pi *pipe) receive() packet {
	for {
		select {
		case k := <-pi.packets:
			if pi.await(k) {
				return k
			}
		case <-pi.session.stopped.Done():
			return packet{reset: true}
		}
	}
}

// await reports whether the packet arrives. What a cut has held does so one latency after the heal.
func (pi *pipe) await(k packet) bool {
	s, p := pi.session, pi.session.port.proxy
	SleepUntil(later(k.at, pi.earliest))
	p.mu.Lock()
	held := p.isCut(pi.from, pi.to)
	p.awaitWhile(func() bool { return p.isCut(pi.from, pi.to) && s.stopped.Err() == nil })
	if held {
		pi.earliest, pi.lost = time.Now().Add(p.latency(pi.from, pi.to)), !pi.endsAt.IsZero()
	}
	p.mu.Unlock()
	SleepUntil(pi.earliest)
	return k.frame == nil || !pi.lost
}

// checkIdle forgets a connection that has been quiet for too long. It is called under the proxy's lock.
func (s *session) checkIdle() {
	if r := s.port.proxy.setting(sim.DropIdle, 0); r != nil && r.Idle > 0 && s.client != nil && time.Since(s.lastActive) >= r.Idle {
		s.forgotten = true
	}
}

// SleepUntil is exact to a tenth of a millisecond. Go's own timers can be a whole one late.
func SleepUntil(at time.Time) {
	time.Sleep(max(0, time.Until(at)) - 1200*time.Microsecond)
	for left := time.Until(at); left > 0; left = time.Until(at) {
		_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(left))), nil) // a signal ends it early
	}
}
