package network

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	_ "github.com/kafkasim/kafkasim/internal/testkit/seeded"
)

const ms = time.Millisecond

type between struct{ least, spread time.Duration }

func (b between) Draw(r *rand.PCG) time.Duration {
	return (b.least + time.Duration(r.Uint64()%uint64(b.spread+1))).Truncate(clock.Tick)
}

// process records what happens to its socket, and writes its backlog as fast as it may.
type process struct {
	clock       *clock.Clock
	socket      *Socket
	stalled     bool
	backlog     []int
	got         []int
	connectedAt time.Duration
	lastReadAt  time.Duration
	ended       error
}

func (p *process) Connected() { p.connectedAt = p.clock.Now() }

func (p *process) Readable() {
	for !p.stalled && p.socket.Unread() > 0 {
		frame, _ := p.socket.Read()
		p.got, p.lastReadAt = append(p.got, len(frame)), p.clock.Now()
	}
}

func (p *process) Written() {
	for complete := true; complete && len(p.backlog) > 0; p.backlog = p.backlog[1:] {
		complete = p.socket.Write(make([]byte, p.backlog[0]))
	}
}

func (p *process) Ended(err error) { p.ended = err }

func (p *process) write(sizes ...int) {
	p.backlog = sizes
	p.Written()
}

type rig struct {
	clock          clock.Clock
	net            *Network
	a, b           Node
	client, server process
	buffers        Buffers
	refuse         bool
}

func newRig(latency between, bitsPerSecond int64) *rig {
	r := &rig{a: Node{Name: "app", Role: Client}, b: Node{Name: "b1", Role: Broker}}
	r.net = New(&r.clock, Config{BitsPerSecond: bitsPerSecond, ClientLatency: latency})
	r.client.clock, r.server.clock = &r.clock, &r.clock
	return r
}

func (r *rig) dial(b Buffers) *rig {
	r.buffers = b
	r.client.socket = r.net.Dial(&r.a, &r.b, r, &r.client, b)
	r.rest()
	return r
}

func (r *rig) Listening() bool { return !r.refuse }

func (r *rig) Accept(s *Socket) (Handler, Buffers) {
	r.server.socket = s
	return &r.server, r.buffers
}

func (r *rig) rest() {
	for r.clock.Next() != timing.Never {
		r.clock.Step()
	}
}

func (r *rig) wait(d time.Duration) {
	r.clock.Set(&clock.Timer{Fire: func() {}}, r.clock.Now()+d)
	r.rest()
}

func connected(b Buffers) *rig { return newRig(between{least: 10 * ms}, 1e10).dial(b) }

func TestOpeningAndRefusingTakeOneRoundTrip(t *testing.T) {
	if at := connected(Buffers{}).client.connectedAt; at != 20*ms {
		t.Errorf("connected at %v", at)
	}
	r := newRig(between{least: 10 * ms}, 1e10)
	r.refuse = true
	r.dial(Buffers{})
	if !errors.Is(r.client.ended, ErrRefused) || r.clock.Now() != 20*ms {
		t.Errorf("%v at %v", r.client.ended, r.clock.Now())
	}
}

func TestFramesArriveWholeAndInOrderThroughAnyWindowAndCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.IntRange(1, 40_000)
		r := newRig(between{ms, 30 * ms}, 1e8).dial(Buffers{size.Draw(t, "send"), size.Draw(t, "receive")})
		frames := rapid.SliceOfN(size, 1, 20).Draw(t, "frames")
		r.server.stalled = rapid.Bool().Draw(t, "stalled")
		r.client.write(frames...)
		for range rapid.IntRange(0, 10).Draw(t, "steps before the cut") {
			if r.clock.Next() != timing.Never {
				r.clock.Step()
			}
		}
		cut := r.net.Cut(Ends{Name: "app"}, Ends{Role: Broker}, false)
		r.rest()
		r.net.Undo(cut)
		r.server.stalled = false
		r.server.Readable()
		r.rest()
		if !slices.Equal(r.server.got, frames) {
			t.Fatalf("got %v", r.server.got)
		}
	})
}

func TestAStalledReaderPushesBack(t *testing.T) {
	r := connected(Buffers{10_000, 10_000})
	r.server.stalled = true
	r.client.write(slices.Repeat([]int{1000}, 100)...)
	r.rest()
	if taken := 100 - len(r.client.backlog); taken != 21 {
		t.Errorf("%d frames were taken; want both buffers full and one write waiting", taken)
	}
}

func TestTheSendBufferAndTheBandwidthCapThroughput(t *testing.T) {
	r := connected(Buffers{Send: 10_000})
	r.client.write(slices.Repeat([]int{1000}, 500)...)
	r.rest()
	if r.server.lastReadAt < 1000*ms || r.server.lastReadAt > 1020*ms {
		t.Errorf("50 buffers took until %v, want 50 round trips", r.server.lastReadAt)
	}
	r = newRig(between{least: ms}, 8e6).dial(Buffers{})
	r.client.write(slices.Repeat([]int{1000}, 1000)...)
	r.rest()
	if r.server.lastReadAt != 1003*ms {
		t.Errorf("1 MB at 1 MB/s arrived at %v", r.server.lastReadAt)
	}
}

func TestACutLosesWhatAClosedSenderHadSent(t *testing.T) {
	r := connected(Buffers{})
	r.net.Cut(Ends{Role: Client}, Ends{Name: "b1"}, true)
	r.client.write(100)
	r.server.write(200)
	r.rest()
	if len(r.server.got) != 0 || len(r.client.got) != 1 {
		t.Fatalf("a one-way cut passed %v one way and %v the other", r.server.got, r.client.got)
	}
	r.client.socket.Close()
	r.net.Heal(Ends{}, Ends{})
	r.rest()
	if len(r.server.got) != 0 || !errors.Is(r.server.ended, ErrClosed) {
		t.Errorf("after the heal the server has %v and %v", r.server.got, r.server.ended)
	}
}

func TestCloseDeliversWhatResetDestroys(t *testing.T) {
	for _, c := range []struct {
		end  func(*Socket)
		want []int
		err  error
	}{{(*Socket).Close, []int{3000, 4000}, ErrClosed}, {(*Socket).Reset, []int{3000}, ErrReset}} {
		r := connected(Buffers{Send: 8000, Receive: 3000})
		r.client.write(3000, 4000, 5000)
		c.end(r.client.socket)
		r.rest()
		if !slices.Equal(r.server.got, c.want) || !errors.Is(r.server.ended, c.err) {
			t.Errorf("the server got %v and %v, want %v and %v", r.server.got, r.server.ended, c.want, c.err)
		}
		r.server.socket.Close()
		if !r.net.Quiet() {
			t.Error("a connection outlives both its ends")
		}
	}
}

func TestWritingToAClosedPeerDrawsAResetOneRoundTripLater(t *testing.T) {
	r := connected(Buffers{})
	r.client.socket.Close()
	r.rest()
	if !errors.Is(r.server.ended, ErrClosed) {
		t.Errorf("before it writes, the server has %v", r.server.ended)
	}
	written := r.clock.Now()
	r.server.write(10)
	r.rest()
	if after := (r.clock.Now() - written).Round(ms); !errors.Is(r.server.ended, ErrReset) || after != 20*ms {
		t.Errorf("the server has %v after %v", r.server.ended, after)
	}
}

func TestAnIdleConnectionIsDroppedSilently(t *testing.T) {
	r := connected(Buffers{})
	r.net.SetIdleLimit(time.Minute)
	r.wait(59 * time.Second)
	r.client.write(1)
	r.wait(time.Minute)
	r.net.SetIdleLimit(timing.Never)
	r.client.write(2)
	r.rest()
	if !slices.Equal(r.server.got, []int{1}) || r.client.ended != nil || r.server.ended != nil {
		t.Errorf("got %v; the ends were told %v and %v", r.server.got, r.client.ended, r.server.ended)
	}
}

type numbers []int

func (n *numbers) Deliver(l Letter, _ bool) { *n = append(*n, l.Message.(int)) }

func TestMessagesKeepTheirOrderAndWaitAtACut(t *testing.T) {
	r := newRig(between{ms, 50 * ms}, 1e10)
	var got numbers
	var route Route
	route.Init(r.net, &r.a, &r.b, &got)
	cut := r.net.Cut(Ends{Name: "b1"}, Ends{Name: "app"}, false)
	for i := range 5 {
		route.Send(100).Message = i
	}
	r.rest()
	if got != nil {
		t.Fatalf("%v passed a cut", got)
	}
	r.net.Undo(cut)
	r.rest()
	if !slices.Equal(got, []int{0, 1, 2, 3, 4}) {
		t.Errorf("got %v", got)
	}
}
