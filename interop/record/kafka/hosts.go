//go:build linux

package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/kafkasim/kafkasim/interop/record/jvm"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim"
)

// Hosts are the JVMs that run the nodes of one release. Starting a JVM costs far more than starting
// a node, so nodes share one unless a fault may send them a signal, and JVMs outlive their nodes.
type Hosts struct {
	ctx     context.Context // the JVMs live as long as it does
	release string
	folder  string // for the nodes' files
	log     io.Writer
	options []string
	shared  func() (*jvm.Process, error)

	mu   sync.Mutex
	idle []*jvm.Process
}

// NewHosts starts nothing yet. The nodes write their warnings to log, and if verbose all that they do.
func NewHosts(ctx context.Context, release, folder string, log io.Writer, verbose bool) *Hosts {
	const logger = "-Dorg.slf4j.simpleLogger."
	h := &Hosts{ctx: ctx, release: release, folder: folder, log: log, options: []string{logger + "showDateTime=true", logger + "dateTimeFormat=HH:mm:ss.SSS"}}
	if !verbose {
		h.options = append(h.options, logger+"defaultLogLevel=warn")
	}
	h.shared = sync.OnceValues(func() (*jvm.Process, error) {
		err := jvm.Host.Archive(ctx, release, log, func(p *jvm.Process) error { return h.warmUp(p, 10) })
		if err != nil {
			return nil, err
		}
		return h.start(1500, "-Xmn400m", "-Xms1g", "-Xmx4g")
	})
	return h
}

func (h *Hosts) start(requests int, options ...string) (*jvm.Process, error) {
	p, err := jvm.Host.Start(h.ctx, h.release, h.log, append(options, h.options...)...)
	if err != nil {
		return nil, err
	}
	return p, h.warmUp(p, requests)
}

// take returns a JVM for one node alone.
func (h *Hosts) take() (*jvm.Process, error) {
	if _, err := h.shared(); err != nil { // which has made the archive
		return nil, err
	}
	h.mu.Lock()
	if n := len(h.idle); n > 0 {
		defer h.mu.Unlock()
		p := h.idle[n-1]
		h.idle = h.idle[:n-1]
		return p, nil
	}
	h.mu.Unlock()
	return h.start(200, "-Xmn64m", "-Xms128m", "-Xmx512m")
}

func (h *Hosts) giveBack(p *jvm.Process) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.idle = append(h.idle, p)
}

// warmUp has a JVM load and compile what brokers do, on a cluster that is then thrown away.
func (h *Hosts) warmUp(p *jvm.Process, requests int) error {
	settings := sim.Config{"transactional.id": "warm-up", "linger.ms": "0", "retry.backoff.ms": "5"}
	s := sim.Scenario{
		Cluster:   sim.Cluster{Brokers: 2, Config: sim.Config{"broker.heartbeat.interval.ms": "100", "replica.fetch.backoff.ms": "20"}},
		Topics:    []sim.Topic{{Name: "warm-up", Partitions: 1}},
		Producers: []sim.Producer{{Config: settings}},
	}
	own := &Hosts{ctx: h.ctx, folder: h.folder, shared: func() (*jvm.Process, error) { return p, nil }}
	c, err := Start(h.ctx, own, s.WithDefaults(), nil)
	if err != nil {
		return fmt.Errorf("warming up: %w", err)
	}
	defer c.Close()
	settings["bootstrap.servers"] = c.Addresses()[0]
	for sent := 0; sent < requests && err == nil; sent += transactions * recordsEach {
		err = h.produce(settings)
	}
	return err
}

// A producer of the warm-up is short-lived, so that what a broker does once for each is compiled too.
const transactions, recordsEach = 5, 2

func (h *Hosts) produce(settings sim.Config) error {
	client, err := producer.New(settings)
	if err != nil {
		return err
	}
	err = client.InitTransactions(h.ctx)
	for range transactions {
		err = cmp.Or(err, client.BeginTransaction())
		for i := range recordsEach {
			_, failed := client.SendSync(h.ctx, producer.Record{Topic: "warm-up", Value: []byte(strconv.Itoa(i))})
			err = cmp.Or(err, failed)
		}
		err = cmp.Or(err, client.CommitTransaction(h.ctx))
	}
	return errors.Join(err, client.Close(h.ctx))
}
