package producer

import (
	"fmt"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/socket"
)

// Env is what a driver lends to a [RawProducer].
type Env struct {
	Name      string   // the source of its events
	Bootstrap []string // host:port
	Transport socket.Transport
	Plugins   Plugins

	// WakeSender asks for [RawProducer.RunSender] soon. It is called only while the sender sleeps,
	// and must not call back into the producer.
	WakeSender func()

	Epoch   time.Time  // the wall clock at time 0, for timestamps
	Seed    uint64     // for partitions, jitter and the choice of nodes
	Process *Process   // nil: one of its own
	Events  *event.Bus // nil: nobody watches

	// SerializeTime, if set, says how long the serializers keep the caller busy with the next record.
	SerializeTime func() time.Duration

	// Compressing, if set, is told when Java would compress a range of a batch's bytes: inside a send, or inside RunSender.
	Compressing func(from, to int)

	// WithoutKnownFaults leaves out the faults of the Java release, as [Producer] does.
	WithoutKnownFaults bool
}

// Process is what Java keeps in static fields, shared by all producers of a JVM.
// The zero value is ready. Producers that share one must be driven by one goroutine.
type Process struct {
	queued   int // batches, of all producers
	clients  int
	metadata sharedMetadata
	ratios   map[ratioKey]*compressionRatio
}

func (pr *Process) clientID(cfg *Config) string {
	switch {
	case cfg.ClientID != "":
		return cfg.ClientID
	case cfg.TransactionalID != "":
		return "producer-" + cfg.TransactionalID
	}
	pr.clients++
	return fmt.Sprint("producer-", pr.clients)
}
