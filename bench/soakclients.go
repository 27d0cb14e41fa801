package main

import (
	"context"
	"math/rand/v2"
	"net"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// soakClients is the outside clients of a soak: a steady producer, a consumer that commits often, producers that
// come and go with records of very different sizes, and consumers that ask for everything and stop reading.
// Faults make some of their calls fail, so only acknowledgements are counted.
type soakClients struct {
	brokers []string
	rate    int // of the steady producer, in records a second
	acked   atomic.Int64
}

const (
	steadyTick    = 50 * time.Millisecond
	visitEvery    = 2 * time.Second
	stallEvery    = 20 * time.Second
	stallFor      = time.Minute
	largestRecord = 900_000
)

// start sets the clients to work until ctx ends.
func (c *soakClients) start(ctx context.Context) error {
	steady, err := c.connect(ctx, "steady", kgo.ProducerLinger(0))
	if err != nil {
		return err
	}
	value := make([]byte, 100)
	go every(ctx, steadyTick, func() {
		for range c.rate / int(time.Second/steadyTick) {
			steady.Produce(ctx, &kgo.Record{Key: strconv.AppendInt(nil, rand.Int64N(1000), 10), Value: value}, c.count)
		}
	})
	reader, err := c.connect(ctx, "reader", kgo.ConsumeTopics(topic), kgo.ConsumerGroup("readers"), kgo.AutoCommitInterval(2*steadyTick))
	if err != nil {
		return err
	}
	go every(ctx, 4*steadyTick, func() { reader.PollFetches(ctx) })
	go every(ctx, visitEvery, func() { c.visit(ctx) })
	go every(ctx, stallEvery, func() { go c.stall(ctx) })
	return nil
}

func every(ctx context.Context, interval time.Duration, do func()) {
	for tick := time.Tick(interval); ; do() {
		select {
		case <-tick:
		case <-ctx.Done():
			return
		}
	}
}

// connect makes a client that is closed when ctx ends.
func (c *soakClients) connect(ctx context.Context, id string, more ...kgo.Opt) (*kgo.Client, error) {
	client, err := kgo.NewClient(append(more,
		kgo.SeedBrokers(c.brokers...), kgo.ClientID(id), kgo.DefaultProduceTopic(topic),
		kgo.ProducerBatchCompression(kgo.NoCompression()), kgo.MetadataMinAge(100*time.Millisecond),
	)...)
	if err == nil {
		context.AfterFunc(ctx, client.Close)
	}
	return client, err
}

func (c *soakClients) count(_ *kgo.Record, err error) {
	if err == nil {
		c.acked.Add(1)
	}
}

func (c *soakClients) visit(ctx context.Context) {
	ctx, leave := context.WithTimeout(ctx, visitEvery)
	defer leave()
	if client, err := c.connect(ctx, "visitor-"+strconv.Itoa(rand.Int())); err == nil {
		for _, size := range []int{10, rand.IntN(largestRecord)} {
			c.count(client.ProduceSync(ctx, &kgo.Record{Value: make([]byte, size)}).First())
		}
	}
}

func (c *soakClients) stall(ctx context.Context) {
	const everything = 100 << 20
	ctx, leave := context.WithTimeout(ctx, stallFor)
	defer leave()
	dial := func(dialling context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(dialling, network, address)
		if err != nil {
			return nil, err
		}
		return &stallingConn{Conn: conn, until: ctx.Done()}, nil
	}
	client, err := c.connect(ctx, "stalled", kgo.ConsumeTopics(topic), kgo.Dialer(dial),
		kgo.FetchMaxBytes(everything), kgo.FetchMaxPartitionBytes(everything), kgo.BrokerMaxReadBytes(2*everything))
	if err == nil {
		client.PollFetches(ctx)
		<-ctx.Done()
	}
}

// stallingConn stops reading at the first response that is too large to be anything but records.
type stallingConn struct {
	net.Conn
	until <-chan struct{}
}

func (c *stallingConn) Read(into []byte) (int, error) {
	if len(into) > 64<<10 {
		<-c.until
		return 0, net.ErrClosed
	}
	return c.Conn.Read(into)
}
