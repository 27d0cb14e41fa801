package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// Config holds the effective settings, after Java's defaults and silent adjustments.
// [ParseConfig] makes one. Each field is named after its Java key.
type Config struct {
	Version Version // the preset

	BootstrapServers []string
	ClientID         string // empty: the producer picks one as Java does

	Acks               int16 // -1 is all
	Retries            int32
	EnableIdempotence  bool
	TransactionalID    string
	TransactionTimeout time.Duration
	MaxInFlight        int

	BatchSize        int
	Linger           time.Duration
	BufferMemory     int64
	MaxBlock         time.Duration
	MaxRequestSize   int
	Compression      wire.Codec
	CompressionLevel int

	IncrementalMemory bool // buffer.memory.allocation.strategy

	PartitionerClass               string // empty: the version's own logic
	PartitionerIgnoreKeys          bool
	PartitionerAdaptive            bool
	PartitionerAvailabilityTimeout time.Duration
	PartitionerRack                string // client.rack, if partitioner.rack.aware is on

	RequestTimeout  time.Duration
	DeliveryTimeout time.Duration

	// A version that has no key for a maximum gets the initial value there, which makes the backoff flat.
	RetryBackoff              time.Duration
	RetryBackoffMax           time.Duration
	ReconnectBackoff          time.Duration
	ReconnectBackoffMax       time.Duration
	ConnectionSetupTimeout    time.Duration // the longest duration in a version without the key
	ConnectionSetupTimeoutMax time.Duration
	ConnectionsMaxIdle        time.Duration // negative: never closed
	SendBufferBytes           int
	ReceiveBufferBytes        int

	MetadataMaxAge     time.Duration
	MetadataMaxIdle    time.Duration
	Rebootstrap        bool          // metadata.recovery.strategy
	RebootstrapTrigger time.Duration // five minutes in a version without the key, where only the library acts on it
	ClusterCheck       bool          // metadata.cluster.check.enable

	EnableMetricsPush   bool // false in a version without the key
	MetricsSampleWindow time.Duration
	MetricsNumSamples   int

	values *values // what Settings describes
}
