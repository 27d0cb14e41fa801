package producer

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
)

// RawProducer is the producer as a state machine. Calls, bytes and the time go in; bytes,
// callbacks, events and deadlines come out. It is not safe for concurrent use.
//
// A driver plays Java's two kinds of thread: it starts and resumes a [Call] for each application
// thread, and calls [RawProducer.RunSender] for the sender. Times are durations since any fixed
// instant, and never go back.
type RawProducer struct {
	common
	plugins       Plugins
	serializeTime func() time.Duration `checkpoint:"shallow"`

	// The wall clock at time 0, split so that a timestamp costs one division.
	epochMillis int64
	epochRest   time.Duration

	partitioning partitioning
	metadata     *metadata
	pool         *bufferPool
	accumulator  *accumulator
	transactions *transactionManager
	selector     *selector
	client       *networkClient
	sender       *sender
}

// NewRaw constructs a producer. The driver must then run its sender.
func NewRaw(now time.Duration, cfg *Config, env Env) (*RawProducer, error) {
	if env.Events == nil {
		env.Events = new(event.Bus)
	}
	if env.Process == nil {
		env.Process = new(Process)
	}
	preset := presets[cfg.Version]
	if preset == nil {
		return nil, ErrConfig.withMessage("There is no client version %q", cfg.Version)
	}
	clientID := env.Process.clientID(cfg)
	if len(env.Bootstrap) == 0 {
		return nil, ErrConfig.withMessage("No resolvable bootstrap urls given in bootstrap.servers")
	}
	// Each concern has its own random stream, so that a change to one leaves the others' draws alone.
	stream := func(n uint64) *rand.Rand { return rand.New(rand.NewPCG(env.Seed, n)) }
	forPartitions, forJitter, forNodes := stream(1), stream(2), stream(3)

	p := &RawProducer{plugins: env.Plugins, serializeTime: env.SerializeTime}
	p.common = common{now: now, bus: env.Events, cfg: *cfg, release: *preset, name: env.Name, jitter: forJitter}
	c := &p.common
	if env.WithoutKnownFaults {
		c.release = preset.withoutKnownFaults()
	}
	var err error
	p.partitioning, err = newPartitioning(c, env.Plugins.Partitioner, forPartitions)
	if err != nil {
		return nil, err
	}
	p.setEpoch(env.Epoch)
	c.metrics.init(cfg, now)
	if c.bus.Wants(event.ProducerCreated) {
		c.emit(event.Event{Kind: event.ProducerCreated, Text: fmt.Sprintf("Java client %s, client.id %s", cfg.Version, clientID)})
	}

	p.selector = &selector{wakeSender: env.WakeSender}
	p.metadata = newMetadata(c, env.Bootstrap, p.selector)
	p.transactions = newTransactionManager(c, p.selector, &p.metadata.features)
	p.pool = &bufferPool{common: c, selector: p.selector, available: cfg.BufferMemory}
	p.accumulator = &accumulator{
		common: c, selector: p.selector, pool: p.pool, transactions: p.transactions, partitioning: &p.partitioning,
		process: env.Process, compressing: env.Compressing,
		builtIn: builtInPartitioner{common: c, random: forPartitions}, incomplete: incompleteBatches{batchList: batchList{kind: incompleteList}},
	}
	p.metadata.leaderChanged, p.metadata.shared = p.accumulator.reindex, &p.accumulator.process.metadata
	p.client = newNetworkClient(c, clientID, env.Transport, p.selector, p.metadata, forNodes)
	p.sender = newSender(c, p.client, p.accumulator, env.Plugins.Interceptors)
	return p, nil
}

// RunSender runs the sender until it has callbacks for the driver to run, or goes to sleep.
//
// After a [Completion], the driver calls RunSender again. Otherwise it does so at next, which may
// be now or never, or when [Env.WakeSender] asks for it.
func (p *RawProducer) RunSender(now time.Duration) (done *Completion, next time.Duration) {
	p.now = now
	return p.sender.run()
}

// Stopped reports whether the sender has ended, after a close.
func (p *RawProducer) Stopped() bool { return p.sender.phase == stopped }

func (p *RawProducer) setEpoch(epoch time.Time) {
	p.epochMillis, p.epochRest = epoch.UnixMilli(), time.Duration(epoch.Nanosecond())%time.Millisecond
}

// timestamp is the wall clock now, in Unix milliseconds.
func (p *RawProducer) timestamp() int64 {
	return p.epochMillis + int64((p.now+p.epochRest)/time.Millisecond)
}
