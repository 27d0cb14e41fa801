package broker

import (
	"errors"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/archive"
	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/event"
)

// Options says what cluster to build.
type Options struct {
	Brokers   int
	Config    brokerconfig.Config
	Topics    []Topic
	Addresses []Address // one for each broker
	Zones     []string  // one for each broker, or none
	Bus       *event.Bus
	Seed      uint64    // sets the phases of heartbeats and other periodic work
	Epoch     time.Time // the wall-clock time at which the run starts

	// Controllers are the brokers that are controllers too. Without any, there are three on machines of their own.
	Controllers []int32
	// PromptController spreads a change of the metadata almost at once, for a cluster that adds no latency.
	PromptController bool
	// InstantLogs makes a new partition ready as soon as its leader knows of it.
	InstantLogs bool

	// TransactionalIDs are those that clients will use. Only their partitions of
	// __transaction_state are built, unless the cluster is open.
	TransactionalIDs []string
	// Open prepares the cluster for outside clients: it gets new ids, consumer groups and admin requests.
	Open bool

	// Number reads a record's number from its bytes, or gives -1. It is usually [LeadingNumber].
	// Without it the ledger holds no numbers.
	Number func(key, value []byte) int64
	// PayloadWindow is how many bytes of the latest batches are kept, for Fetch and for the screen.
	PayloadWindow int
	// Store, if set, holds those bytes in place of the memory.
	Store Store
	// Archive, if set, takes the old parts of the logs' ledgers.
	Archive *archive.Archive
}

// Cluster is the brokers and their controller.
type Cluster struct {
	world       World
	time        *time.Duration
	config      brokerconfig.Config
	bus         *event.Bus
	seed        uint64
	epochMillis int64 // the wall clock at time 0, split so that a timestamp costs one division
	epochRest   time.Duration
	examiner    examiner
	metadata    metadata
	controller  controller
	quorum      quorum
	apis        []kmsg.ApiVersionsResponseApiKey
	brokers     []*Broker
	window      payloadWindow
	archive     *archive.Archive
	stateLog    stateLog
	offsetsLog  *topic
	ids         ids
	quota       int64
	producers   int64 // ids handed out
	notes       []string

	commitTime  time.Duration // of the metadata, as is applyTime
	applyTime   time.Duration
	instantLogs bool

	networkCut bool
	suspended  []*fetchSession

	fetched []byte // scratch space for the records of a response
}

// NewCluster builds a healthy cluster with its topics in place and its followers fetching.
func NewCluster(w World, o Options) (*Cluster, error) {
	if o.Brokers < 1 || len(o.Addresses) != o.Brokers {
		return nil, errors.New("a cluster needs at least one broker, and an address for each")
	}
	c := &Cluster{
		world: w, time: w.Time(), config: o.Config, bus: new(event.Bus), seed: o.Seed, examiner: examiner{number: o.Number},
		epochMillis: o.Epoch.UnixMilli(), epochRest: time.Duration(o.Epoch.Nanosecond()) % time.Millisecond,
		metadata: metadata{byName: map[string]*topic{}, byMetricName: map[string]*topic{}, brokers: make([]history[registration], o.Brokers+1)},
		ids:      newIDs(o),
	}
	c.window = payloadWindow{limit: o.PayloadWindow, store: o.Store, controller: &c.controller}
	c.archive = o.Archive
	c.apis, c.instantLogs = servedBy(o.Config.Release, o.Open), o.InstantLogs
	c.commitTime, c.applyTime = metadataCommitTime, metadataApplyTime
	if o.PromptController {
		c.commitTime, c.applyTime = time.Millisecond, time.Millisecond/2
	}
	c.controller.init(c, o.Brokers)
	c.quorum.init(c, o.Controllers)
	for i, address := range o.Addresses {
		c.brokers = append(c.brokers, newBroker(c, int32(i+1), address))
	}
	for i, zone := range o.Zones {
		c.brokers[i].zone = zone
	}
	for _, t := range o.Topics {
		if err := c.CreateTopic(t); err != nil {
			return nil, fmt.Errorf("topic %s: %w", t.Name, err)
		}
	}
	c.createStateLog(o.TransactionalIDs, o.Open)
	if o.Open {
		c.createOffsetsLog()
	}
	c.controller.commit.release()
	for _, b := range c.brokers {
		b.version = c.metadata.version()
	}
	for _, p := range c.metadata.partitions {
		c.startInSync(p)
	}
	if o.Bus != nil { // only now, so that nothing before time 0 is reported
		c.bus = o.Bus
	}
	return c, nil
}

// startInSync puts a partition's replicas in the state that they would have reached by themselves.
func (c *Cluster) startInSync(p *partition) {
	s := p.current()
	for _, id := range s.replicas {
		r := c.Broker(id).newReplica(p)
		r.config = p.topic.configs.at(latest)
		r.setState(s)
	}
	leader := p.replicaOn(s.leader)
	leader.makeLeader()
	for _, f := range leader.lead.followers {
		r := p.replicaOn(f.id)
		r.broker.fetcherFor(s.leader).startInSync(r, f)
	}
}

// Node returns a broker or the controller, for its host to call.
func (c *Cluster) Node(id int32) Node { return Node{c, id} }

// Broker returns the broker with the given id, from 1.
func (c *Cluster) Broker(id int32) *Broker { return c.brokers[id-1] }

// NetworkChanged must be called whenever a link between nodes is cut or healed or its latency
// changes; cut says whether any such link is cut now. An undisturbed cluster skips idle fetches.
func (c *Cluster) NetworkChanged(cut bool) {
	c.networkCut = cut
	c.resumeFetches()
	c.quorum.review()
}

// SetQuota limits each client id to so many bytes a second on each broker; 0 lifts the limit.
func (c *Cluster) SetQuota(producerByteRate int64) { c.quota = producerByteRate }

// Settled reports whether every broker serves, every replica is in sync and has all of its leader's
// log, and no transaction is open. It may look at every partition, so do not call it often.
func (c *Cluster) Settled() bool {
	if !c.quorum.active() {
		return false
	}
	for _, b := range c.brokers {
		if !b.Rejoined() || b.version != c.metadata.version() || b.busy() {
			return false
		}
	}
	for _, p := range c.metadata.partitions {
		if p.topic.exists(latest) && !p.settled() {
			return false
		}
	}
	return true
}

func (p *partition) settled() bool {
	s := p.current()
	leader := p.replicaOn(s.leader)
	if leader == nil || leader.lead == nil || s.target != nil || leader.highWatermark != leader.log.end {
		return false
	}
	for _, r := range p.stored {
		if r.log.end != leader.log.end || r.log.lastEpoch != leader.log.lastEpoch {
			return false
		}
	}
	return leader.lead.coordinator == nil || leader.lead.coordinator.idle()
}

func (c *Cluster) now() time.Duration { return *c.time }

// timestamp is the wall clock in Kafka's unit.
func (c *Cluster) timestamp() int64 { return c.epochMillis + (c.now() + c.epochRest).Milliseconds() }

// The kinds of periodic work, each of which has its own phase on each broker.
const (
	heartbeatPhase = iota
	lagCheckPhase
	cleanupPhase
	fetchPhase // plus the leader's id

	fencePhase    = 1 << 19
	startPhase    = 1 << 20
	electionPhase = startPhase + 1
	logPhase      = startPhase + 2 // plus the partition's serial
)

// firstTick is a time at which a node's periodic work ran, if its period is counted from the node's
// start. The nodes of a run have started in the seconds before time 0, as those of a test cluster have.
func (c *Cluster) firstTick(node int32) time.Duration {
	return -c.phase(node, startPhase, 10*time.Second)
}

// lastTick is when such work last ran.
func (c *Cluster) lastTick(node int32, period time.Duration) time.Duration {
	return nextTick(c.now(), c.firstTick(node), period) - period
}

// goldenStride is 2^64 over the golden ratio. Steps of that size spread most evenly over a
// circle, so a few consecutive seeds sample the whole range of times until a dead broker is fenced.
const goldenStride = 0x9e3779b97f4a7c15

// phase says how far into its period a broker's periodic work falls. It depends on the seed alone,
// so that one fault does not shift the timing of everything after it.
func (c *Cluster) phase(broker int32, work int, period time.Duration) time.Duration {
	seed, turn := c.seed, uint64(0)
	if work == heartbeatPhase {
		seed, turn = 0, c.seed*goldenStride
	}
	var source rand.PCG
	source.Seed(seed, uint64(broker)<<32|uint64(work))
	source.Uint64() // the first draws from similar seeds are alike
	ticks, _ := bits.Mul64(source.Uint64()+turn, uint64(max(period/time.Microsecond, 1)))
	return time.Duration(ticks) * time.Microsecond
}

func (c *Cluster) newProducerID() int64 {
	c.producers++
	return c.ids.firstProducer + c.producers - 1
}
