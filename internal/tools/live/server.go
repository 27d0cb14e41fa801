package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/sim"
)

// DefaultRetention is how many bytes of the latest batches a server keeps for consumers.
const DefaultRetention int64 = 4 << 30

// historyInMemory is low, as a server may run for days.
const historyInMemory = 4 << 20

// Plain is the cluster for a user who names none: three brokers of the newest release. The topics that
// it creates have three replicas, so that a leader can move or fail. A new group does not wait for more
// members, as in the server.properties that comes with Kafka.
func Plain() sim.Scenario {
	return sim.Scenario{Name: "serve", Kafka: brokerconfig.Newest, Cluster: sim.Cluster{
		Config: sim.Config{"default.replication.factor": "3", "group.initial.rebalance.delay.ms": "0"},
	}}
}

// Undelayed is [Plain], but adds almost no time to what its clients do.
func Undelayed() sim.Scenario {
	const terabit = 1e12
	s, none := Plain(), sim.Fixed(time.Duration(0))
	c := &s.Cluster
	c.Latency, c.ReplicationLatency, c.Processing, c.Bandwidth = none, none, none, terabit
	c.Config["socket.send.buffer.bytes"], c.Config["socket.receive.buffer.bytes"] = "-1", "-1"
	c.Config["replica.fetch.wait.max.ms"] = "2"              // a follower asks for a new partition only once its last fetch has returned
	c.Config["add.partitions.to.txn.retry.backoff.ms"] = "1" // each transaction that follows another one would wait 20 ms
	return s
}

// ServerOptions say where a [Server] listens. The zero value is free ports on loopback.
type ServerOptions struct {
	Listen    string // a host or an IP address; default 127.0.0.1
	Advertise string // the host that metadata names; default Listen, or this machine's name if that is a wildcard
	Port      int    // of broker 1, with the others on the next ones; 0 is any free port for each
	Retention int64  // default [DefaultRetention]
}

// Server is a scenario's cluster on real ports. Each outside connection is carried over the
// simulated network, so the scenario's latency and faults apply to it.
type Server struct {
	*Run
	config     brokerconfig.Config
	addresses  []string
	goroutines sync.WaitGroup
	aside      sync.WaitGroup // the goroutines that decompress
	closing    chan struct{}

	// Under the run's lock.
	ports   []*port
	bridges map[*bridge]struct{}
	names   map[string]bool
	store   store
	acks    acknowledgements
	doubts  doubts
	past    Report // of the topics that were deleted
	evicted int
	closed  bool
}

// port is a broker's listener. It is closed while the broker is down, so that clients are refused.
type port struct {
	broker   int32
	address  string
	listener net.Listener

	requests, responses pool
}

// CheckServable refuses an action that makes no sense with outside clients.
func CheckServable(a sim.Action) error {
	if a.Do == sim.ChangeAddress {
		return errors.New("change_address cannot be served: outside clients would look the new name up in the real DNS")
	}
	return nil
}

// Listen opens the ports and starts the scenario's time. The caller must Start, and Close.
func Listen(scenario sim.Scenario, o ServerOptions) (_ *Server, err error) {
	for _, a := range scenario.Timeline {
		if err := CheckServable(a); err != nil {
			return nil, err
		}
	}
	if _, err := sim.New(scenario, sim.Options{Open: true}); err != nil {
		return nil, err // before any port is touched
	}
	s := &Server{bridges: map[*bridge]struct{}{}, names: map[string]bool{}, acks: acknowledgements{}, doubts: doubts{}, closing: make(chan struct{})}
	cluster := scenario.WithDefaults().Cluster
	s.config, err = brokerconfig.Parse(scenario.Kafka, cluster.Config)
	if err != nil {
		return nil, err
	}
	advertised, err := s.bind(cluster.Brokers, o)
	if err == nil {
		s.Run, err = NewRun(func(_ sync.Locker, epoch time.Time) (*sim.World, error) {
			return sim.New(scenario, sim.Options{
				Open: true, Addresses: advertised, Epoch: epoch, HistoryInMemory: historyInMemory,
				Store: &s.store, PayloadWindow: int(min(cmp.Or(o.Retention, DefaultRetention), math.MaxInt)),
			})
		})
	}
	if err != nil {
		s.releasePorts()
		return nil, err
	}
	s.world.Watch([]sim.EventKind{event.ProduceAcked}, s.acks.see)
	s.world.Watch([]sim.EventKind{event.TopicDeleted}, func(e *sim.Event) { s.auditDeleted(e.Topic) })
	s.world.Watch([]sim.EventKind{event.RetentionReached}, func(*sim.Event) { s.past.RetentionReached = true })
	s.world.Watch([]sim.EventKind{event.BrokerStateChanged}, func(e *sim.Event) { s.updatePort(s.ports[e.Node-1]) })
	for _, p := range s.ports {
		s.acceptFrom(p)
	}
	return s, nil
}

func (s *Server) bind(brokers int, o ServerOptions) (advertised []broker.Address, err error) {
	const lastPort = 65535
	if o.Port < 0 || o.Port+brokers-1 > lastPort {
		return nil, fmt.Errorf("the first of %d ports must be from 0 to %d, not %d", brokers, lastPort-brokers+1, o.Port)
	}
	o.Listen = cmp.Or(o.Listen, "127.0.0.1")
	if o.Advertise == "" && net.ParseIP(o.Listen).IsUnspecified() {
		o.Advertise, err = os.Hostname()
		if err != nil {
			return nil, err
		}
	}
	host := cmp.Or(o.Advertise, o.Listen)
	for i := range brokers {
		number := 0
		if o.Port != 0 {
			number = o.Port + i
		}
		l, err := listen(o.Listen, number)
		if err != nil {
			return nil, fmt.Errorf("broker %d: %w", i+1, err)
		}
		at := broker.Address{Host: host, Port: int32(l.Addr().(*net.TCPAddr).Port)}
		s.ports = append(s.ports, &port{broker: int32(i + 1), address: l.Addr().String(), listener: l})
		s.addresses = append(s.addresses, at.String())
		advertised = append(advertised, at)
	}
	return advertised, nil
}

// reserved has the addresses of all servers of this process. The port of a crashed broker is closed,
// so the system might give it to another server, whose cluster that broker's clients would then reach.
var reserved sync.Map

func listen(host string, port int) (net.Listener, error) {
	l, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return nil, err
	}
	if _, taken := reserved.LoadOrStore(l.Addr().String(), true); taken && port == 0 {
		defer l.Close() //nolint:errcheck // it has only kept the port from being chosen again
		return listen(host, port)
	}
	return l, nil
}

// Start runs the cluster until Close.
func (s *Server) Start() { s.goroutines.Go(func() { _ = s.Play(context.Background()) }) } // only a context can fail it

// Addresses are the brokers' advertised hosts and ports, in the order of their ids.
func (s *Server) Addresses() []string { return slices.Clone(s.addresses) }

// portRetry is the wait after the system has refused a port or a connection, for example because too many files are open.
const portRetry = 50 * time.Millisecond

// updatePort opens or closes a port as its broker's state asks.
func (s *Server) updatePort(p *port) {
	switch wanted := !s.closed && s.world.Cluster().Broker(p.broker).Listening(); {
	case !wanted:
		p.close()
	case p.listener == nil:
		l, err := net.Listen("tcp", p.address)
		if err != nil { // another socket has taken it meanwhile, and the broker cannot be reached
			time.AfterFunc(portRetry, func() { s.locked(func() { s.updatePort(p) }) })
			return
		}
		p.listener = l
		s.acceptFrom(p)
	}
}

func (p *port) close() {
	if p.listener != nil {
		_ = p.listener.Close()
		p.listener = nil
	}
}

func (s *Server) releasePorts() {
	for _, p := range s.ports {
		p.close()
		reserved.Delete(p.address)
	}
}

func (s *Server) acceptFrom(p *port) {
	l := p.listener
	s.goroutines.Go(func() {
		for {
			switch conn, err := l.Accept(); {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil:
				time.Sleep(portRetry)
			default:
				// Not here, or each new connection would wait for the lock once for each one before it.
				s.goroutines.Go(func() { s.locked(func() { s.openBridge(conn.(*net.TCPConn), p) }) })
			}
		}
	})
}

func (s *Server) locked(do func()) {
	s.Lock()
	defer s.Unlock()
	do()
}

// unlocked is called with the lock, and gives it up meanwhile.
func (s *Server) unlocked(do func()) {
	s.Unlock()
	defer s.Lock()
	do()
}

// Watch calls see, under the run's lock, for each later event of the given kinds.
func (s *Server) Watch(kinds []sim.EventKind, see func(*sim.Event)) (stop func()) {
	s.mu.Lock() // without catching up, so that a watcher added before Start misses nothing
	defer s.mu.Unlock()
	unwatch := s.world.Watch(kinds, see)
	return func() { s.locked(unwatch) }
}

// Act does something to the cluster now, or says why it cannot.
func (s *Server) Act(a sim.Action) error {
	if err := CheckServable(a); err != nil {
		return err
	}
	return s.Run.Act(a)
}

// Settle closes all client connections. In simulated time it then plays the timeline up to the
// given moment, heals every fault and lets the cluster come to rest.
func (s *Server) Settle(until time.Duration) {
	s.locked(func() {
		if !s.closed {
			close(s.closing)
		}
		s.closed = true
		s.releasePorts()
		for b := range s.bridges {
			b.close()
		}
	})
	s.aside.Wait()
	s.locked(func() {
		if until > s.world.Now() {
			_ = s.world.RunUntil(context.Background(), until) // only a context can fail it
		}
		s.world.Finish()
		_ = s.world.RunUntil(context.Background(), sim.Never)
	})
	s.goroutines.Wait()
}

// Close lets the cluster settle, to find out what was acknowledged and is lost permanently.
func (s *Server) Close() Report {
	s.Settle(0)
	defer s.locked(s.store.close)
	return s.Report()
}
