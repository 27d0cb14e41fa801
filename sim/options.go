package sim

import (
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/producer"
)

// Options are what a run takes from Go code, beside its scenario.
//
// The factories are called once for each producer, with its name, so that replays and parallel runs
// share no state. One that returns nil leaves the scenario's choice alone.
type Options struct {
	Partitioner     func(producerName string) producer.Partitioner
	KeySerializer   func(producerName string) producer.Serializer
	ValueSerializer func(producerName string) producer.Serializer
	Interceptors    func(producerName string) []producer.Interceptor // run after the scenario's own

	// RecordNumber reads a record's number back from its bytes in a log. The audit needs it if a
	// serializer or an interceptor keeps values from beginning with their number.
	RecordNumber func(key, value []byte) (number int64, ok bool)

	// WithoutKnownFaults plays each producer as the Go library does: as the newest Java client, less its bugs.
	WithoutKnownFaults bool

	// PayloadWindow is how many bytes of recent batches the brokers keep for inspection.
	// It never changes the outcome.
	PayloadWindow int

	// Store, if set, holds those bytes in place of the memory.
	Store broker.Store

	// HistoryInMemory is how many bytes the audit and the logs may hold about old records before the rest goes
	// into a temporary file. The default is 128 MiB, or about ten million records. It never changes the outcome.
	HistoryInMemory int

	// LendEvents makes watching cheaper, for watchers that never keep the pointer they are given.
	LendEvents bool

	// Epoch is the wall-clock time at which the run begins, for the records' timestamps.
	// The default is the start of 2025.
	Epoch time.Time

	// Open keeps the cluster open to clients that come through [World.Connect]: the run has no limit,
	// and goes on until [World.Finish].
	Open bool
	// Addresses are what metadata says of each broker; the default is "b1:9092" and so on.
	Addresses []broker.Address

	// Remote, if set, sends the records to a real cluster.
	Remote *Remote
}

const defaultHistoryInMemory = 128 << 20

var defaultEpoch = time.Date(2025, time.January, 1, 0, 0, 0, 0, time.UTC)

func (o *Options) plugins(p *Producer) producer.Plugins {
	plugins := producer.Plugins{
		KeySerializer:   serializer(o.KeySerializer, p.Name, p.KeySerializer),
		ValueSerializer: serializer(o.ValueSerializer, p.Name, p.ValueSerializer),
	}
	if key, ok := strings.CutPrefix(p.Partitioner, reservePrefix); ok {
		plugins.Partitioner = reservingPartitioner(key)
	}
	if o.Partitioner != nil {
		plugins.Partitioner = o.Partitioner(p.Name)
	}
	for _, name := range p.Interceptors {
		if interceptor, ok := producer.NewInterceptor(name); ok {
			plugins.Interceptors = append(plugins.Interceptors, interceptor)
		}
	}
	if o.Interceptors != nil {
		plugins.Interceptors = append(plugins.Interceptors, o.Interceptors(p.Name)...)
	}
	return plugins
}

func serializer(factory func(string) producer.Serializer, producerName, name string) producer.Serializer {
	if factory != nil {
		if s := factory(producerName); s != nil {
			return s
		}
	}
	if s, ok := producer.LookupSerializer(name); ok {
		return s
	}
	return nil
}
