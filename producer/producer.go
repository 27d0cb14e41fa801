//go:build !js

package producer

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/socket"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// Producer sends records to a Kafka cluster over TCP. It is safe for any number of goroutines.
//
// Callbacks run on its one sender goroutine, in the order of each partition's records, so a slow
// callback holds up every partition. A callback may send, but must not wait for a result.
type Producer struct {
	started time.Time
	dialer  *socket.Dialer
	callers sync.Pool

	wake     chan struct{} // the sender
	stopped  chan struct{} // closed when every goroutine has ended
	senderID atomic.Uint64

	mu   sync.Mutex // guards what follows, and the dialer
	raw  *RawProducer
	sent int64
}

// New starts a producer from Java's keys, with Java's defaults. Only bootstrap.servers is required.
// It connects in the background, and must be closed.
//
// An error matches [ErrConfig] and is a [ConfigError], or holds several.
func New(config map[string]string, opts ...Option) (*Producer, error) {
	o := optionsOf(opts)
	cfg, err := ParseConfig(o.version, config)
	if err != nil {
		return nil, err
	}
	cfg.EnableMetricsPush = false // none are pushed, so there is no need to connect and ask
	p := &Producer{started: time.Now(), wake: make(chan struct{}, 1), stopped: make(chan struct{})}
	p.callers.New = func() any { return newCaller() }
	p.dialer, err = NewDialer(cfg, &p.mu, opts...)
	if err != nil {
		return nil, err
	}
	bootstrap, err := BootstrapAddresses(cfg.BootstrapServers)
	if err != nil {
		return nil, err
	}
	if err := o.resolveClasses(cfg.values); err != nil {
		return nil, err
	}
	p.raw, err = NewRaw(0, cfg, Env{
		Bootstrap: bootstrap, Transport: p.dialer, Plugins: o.plugins, WakeSender: func() { signal(p.wake) },
		Epoch: p.started, Seed: rand.Uint64(), Process: &Process{clients: int(producersStarted.Add(1) - 1)}, Events: logTo(o.logger, cfg),
		WithoutKnownFaults: true,
	})
	if err != nil {
		return nil, err
	}
	go p.runSender()
	return p, nil
}

// producersStarted numbers the default client ids, by which brokers tell a program's producers apart.
var producersStarted atomic.Int64

// Send queues a record. Either it returns an error and nothing was queued, or the callback, which
// may be nil, is called exactly once. The record's bytes are copied and may be reused at once.
//
// Send blocks only for a topic's first metadata or for room in buffer.memory, until max.block.ms is
// over ([ErrTimeout]) or ctx is done. Once a record is queued, ctx has no more say over it.
func (p *Producer) Send(ctx context.Context, r Record, callback Callback) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	c := p.callers.Get().(*caller)
	c.record = r
	now := p.step(c, func(now time.Duration) {
		p.raw.Send(now, &c.Call, &c.record, p.sent, callback)
		p.sent++
	})
	err := p.drive(ctx, c, now)
	c.forget()
	p.callers.Put(c)
	return err
}

// Result is the outcome of a record, once there is one.
type Result struct {
	done     chan struct{}
	metadata RecordMetadata
	err      error
}

// SendAsync is [Producer.Send] with a result to wait on in place of a callback and an error.
func (p *Producer) SendAsync(ctx context.Context, r Record) *Result {
	result := &Result{done: make(chan struct{})}
	if err := p.Send(ctx, r, result.complete); err != nil {
		result.complete(noMetadata(r.Topic), err)
	}
	return result
}

// SendSync sends a record and waits for its outcome.
func (p *Producer) SendSync(ctx context.Context, r Record) (RecordMetadata, error) {
	return p.SendAsync(ctx, r).Wait(ctx)
}

func (r *Result) complete(md RecordMetadata, err error) {
	r.metadata, r.err = md, err
	close(r.done)
}

// Done is closed once the outcome is known.
func (r *Result) Done() <-chan struct{} { return r.done }

// Wait returns the outcome. If ctx is done first it returns ctx's error, and the record may still be written.
func (r *Result) Wait(ctx context.Context) (RecordMetadata, error) {
	select {
	case <-r.done:
	case <-ctx.Done():
	}
	select {
	case <-r.done:
		return r.metadata, r.err
	default:
		return noMetadata(""), ctx.Err()
	}
}

// Flush sends what is queued without lingering, and returns when the callbacks of all earlier
// records have run. A record that fails is no error of Flush.
func (p *Producer) Flush(ctx context.Context) error { return p.call(ctx, (*RawProducer).Flush) }

// InitTransactions fences earlier producers with the same transactional.id. It comes before any transaction.
func (p *Producer) InitTransactions(ctx context.Context) error {
	return p.call(ctx, (*RawProducer).InitTransactions)
}

// BeginTransaction opens a transaction, which every record sent until its end belongs to.
func (p *Producer) BeginTransaction() error {
	return p.call(context.Background(), (*RawProducer).BeginTransaction)
}

// CommitTransaction flushes and commits. After [ErrTimeout], or if ctx ends first, the commit goes
// on and only another CommitTransaction may follow. An error that also matches
// [ErrTransactionAbortable] is not such a timeout. After [ErrProducerFenced] only Close may follow.
// After any other error, abort, and close if that fails too.
func (p *Producer) CommitTransaction(ctx context.Context) error {
	return p.call(ctx, (*RawProducer).CommitTransaction)
}

// AbortTransaction fails the records that are not yet sent, and aborts those that are.
func (p *Producer) AbortTransaction(ctx context.Context) error {
	return p.call(ctx, (*RawProducer).AbortTransaction)
}

// Close refuses new records, sends those that are queued and aborts an open transaction. If ctx ends
// first, the remaining records fail and Close returns ctx's error. Either way every callback has
// run and every goroutine has ended when it returns.
//
// From a callback, Close fails the remaining records and does not wait.
func (p *Producer) Close(ctx context.Context) error {
	c := newCaller()
	c.FromSender = p.onSender()
	p.step(c, func(now time.Duration) { p.raw.Close(now, &c.Call, timing.Never) })
	if c.FromSender {
		return nil
	}
	select {
	case <-p.stopped:
		return nil
	case <-ctx.Done():
	}
	var abandoned bool
	p.step(c, func(time.Duration) { abandoned, c.deadline = !p.raw.Stopped(), 0 })
	<-p.stopped
	if abandoned {
		return ctx.Err()
	}
	return nil
}

// Metrics returns Java's producer metrics, under Java's names.
func (p *Producer) Metrics() []Metric {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.raw.Metrics(max(p.clock(), p.raw.now))
}

// Settings returns the settings in effect. See [Config.Settings].
func (p *Producer) Settings() []Setting { return p.raw.Settings() }

// PartitionsFor returns how many partitions a topic has. It waits for the topic's metadata for at most
// max.block.ms, so calling it at start spares the first Send that wait.
func (p *Producer) PartitionsFor(ctx context.Context, topic string) (int32, error) {
	var call *Call
	err := p.call(ctx, func(raw *RawProducer, now time.Duration, c *Call) bool {
		call = c
		return raw.PartitionsFor(now, c, topic)
	})
	if err != nil {
		return 0, err
	}
	return call.send.partitionCount, nil
}

// SendOffsetsToTransaction has a consumer group's offsets committed or aborted with the open transaction.
// After [ErrProducerFenced] only Close may follow. After any other error, abort.
func (p *Producer) SendOffsetsToTransaction(ctx context.Context, offsets []Offset, group GroupMetadata) error {
	return p.call(ctx, func(raw *RawProducer, now time.Duration, c *Call) bool {
		return raw.sendOffsetsToTransaction(now, c, offsets, group)
	})
}
