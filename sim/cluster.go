package sim

import (
	"fmt"
	"time"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/network"
)

// clusterEnv is the world as the cluster sees it.
type clusterEnv struct{ *World }

func (s clusterEnv) Time() *time.Duration      { return s.clock.Time() }
func (s clusterEnv) Host(id int32) broker.Host { return s.machines[id] }
func (s clusterEnv) Frame(size int) []byte     { return s.net.Buffer(size) }
func (s clusterEnv) Recycle(frame []byte)      { s.net.Recycle(frame) }

func (s clusterEnv) Connected(a, b int32) bool {
	return s.net.Connected(&s.machines[a].node, &s.machines[b].node)
}

const kafkaPort = 9092

func (w *World) buildCluster() (err error) {
	s := &w.scenario
	o := broker.Options{
		Brokers:          s.Cluster.Brokers,
		Addresses:        w.options.Addresses,
		InstantLogs:      w.options.Open, // or an application's tests would fail now and then, as on real brokers
		PromptController: w.options.Open && s.Cluster.Processing.Typical() == 0,
		Controllers:      s.Cluster.Controllers,
		Bus:              &w.bus,
		Seed:             uint64(s.Seed),
		Epoch:            w.options.Epoch,
		Open:             w.options.Open,
		Store:            w.options.Store,
		Archive:          w.archive,
		Number:           numberReader(s, &w.options),
		PayloadWindow:    w.options.PayloadWindow,
	}
	if o.Config, err = brokerconfig.Parse(s.Kafka, s.Cluster.Config); err != nil {
		return err
	}
	if o.Addresses != nil && len(o.Addresses) != o.Brokers {
		return fmt.Errorf("there are %d addresses for %d brokers", len(o.Addresses), o.Brokers)
	}
	w.recompress = o.Config.Topic.Recompress
	for _, t := range s.Topics {
		o.Topics = append(o.Topics, t.forBroker())
		w.recompress = w.recompress || t.Config["compression.type"] != ""
	}
	for _, a := range s.Timeline {
		if err := w.checkTopicConfig(a.Config); err != nil {
			return err
		}
	}
	for _, app := range w.apps {
		if id := app.config.TransactionalID; id != "" {
			o.TransactionalIDs = append(o.TransactionalIDs, id)
		}
	}
	w.ending.brokerConfig = o.Config

	w.addresses = make(map[string]*address, 2*o.Brokers)
	w.machines = make([]*machine, o.Brokers+1)
	for id := range w.machines {
		w.machines[id] = newMachine(w, int32(id), network.Buffers{Send: o.Config.SocketSendBuffer, Receive: o.Config.SocketReceiveBuffer})
	}
	for i, m := range w.machines[1:] {
		if w.options.Addresses == nil {
			o.Addresses = append(o.Addresses, broker.Address{Host: m.node.Name, Port: kafkaPort})
		}
		o.Zones = append(o.Zones, m.node.Zone)
		m.bootstrap = w.listen(m, broker.Address{Host: "bootstrap-" + m.node.Name, Port: kafkaPort})
		m.address = w.listen(m, o.Addresses[i])
	}
	w.cluster, err = broker.NewCluster(clusterEnv{w}, o)
	return err
}

func (t Topic) forBroker() broker.Topic {
	return broker.Topic{Name: t.Name, Partitions: t.Partitions, Replication: t.Replication, Replicas: t.Replicas, Config: t.Config}
}

func (w *World) presentTopics() (topics []Topic) {
	for _, t := range w.cluster.View().Topics {
		if !t.Internal {
			topics = append(topics, Topic{Name: t.Name, Partitions: len(t.Partitions), Replication: 1})
		}
	}
	return topics
}

func (w *World) checkTopicConfig(config Config) error {
	topic := brokerconfig.Default(w.scenario.Kafka).Topic
	return topic.SetAll(config)
}

// address is a name and port that lead to a broker's machine. It is a [network.Listener].
type address struct {
	broker.Address
	text    string
	machine *machine
	refuses bool
	wrong   bool // like localhost or an unknown name, it fails on the client's own machine
}

func (w *World) listen(m *machine, at broker.Address) *address {
	a := &address{Address: at, text: at.String(), machine: m}
	w.addresses[a.text] = a
	return a
}

// BrokerAt is the id of the broker that a host:port leads to, such as a bootstrap address, or 0.
func (w *World) BrokerAt(hostPort string) int32 {
	if a := w.addresses[hostPort]; a != nil {
		return a.machine.node.ID
	}
	return 0
}

func (a *address) dial(from *network.Node, h network.Handler, b network.Buffers) *network.Socket {
	m := a.machine
	return m.world.net.Dial(from, &m.node, a, h, b)
}

func (a *address) Listening() bool {
	return !a.refuses && !a.machine.down && a.machine.broker().Listening()
}

func (a *address) Accept(socket *network.Socket) (network.Handler, network.Buffers) {
	return a.machine.accept(socket), a.machine.buffers
}

// Connect dials a broker for a client outside the scenario, which is one of the group "producers"
// on the network. The handler is called from within Step and RunUntil; the socket may be used there
// and between steps. See [Options.Open].
func (w *World) Connect(client string, brokerID int32, h network.Handler) *network.Socket {
	node := w.outsideClients[client]
	if node == nil {
		if w.outsideClients == nil {
			w.outsideClients = map[string]*network.Node{}
		}
		node = &network.Node{Name: client, Role: network.Client}
		w.outsideClients[client] = node
	}
	return w.machines[brokerID].bootstrap.dial(node, h, network.Buffers{})
}

// Network gives the simulated network, whose frames an outside client takes and recycles.
func (w *World) Network() *network.Network { return w.net }

func (w *World) reportForgotten(client, server *network.Node, idle time.Duration) {
	w.emit(Event{Kind: event.ConnectionForgotten, Source: client.Name, Node: server.ID, Wait: idle})
}
