package broker

// This file declares the package's surface while the bodies are being written.

import (
	"iter"
	"time"

	"github.com/kafkasim/kafkasim/internal/event"
	"github.com/kafkasim/kafkasim/internal/wire"
)

// Options says what cluster to build.
type Options struct {
	Brokers   int
	Config    Config
	Topics    []Topic
	Addresses []Address // one for each broker
	Bus       *event.Bus
	Seed      uint64    // sets the phases of heartbeats and other periodic work
	Epoch     time.Time // the wall-clock time at which the run starts

	// TransactionalIDs are those that clients will use. Only their partitions of
	// __transaction_state are built, unless AnyTransactionalID asks for all.
	TransactionalIDs   []string
	AnyTransactionalID bool

	// Number reads a record's number from its bytes, or gives -1. It is usually [LeadingNumber].
	// Without it the ledger holds no numbers.
	Number func(key, value []byte) int64
	// PayloadWindow is how many bytes of the latest batches are kept, for Fetch and for the screen.
	PayloadWindow int
}

// Topic describes a topic to create.
type Topic struct {
	Name        string
	Partitions  int
	Replication int
	Replicas    [][]int32 // if set, it replaces Partitions and Replication
	Config      map[string]string
}

// LeadingNumber reads the decimal number with which a value begins, or gives -1.
func LeadingNumber(_, value []byte) int64 { panic("soon") }

// Cluster is the brokers and their controller.
type Cluster struct{}

// NewCluster builds a healthy cluster with its topics in place and its followers fetching.
func NewCluster(w World, o Options) (*Cluster, error) { panic("soon") }

// Node returns a broker or the controller, for its host to call.
func (c *Cluster) Node(id int32) Node { return Node{c, id} }

// Broker returns the broker with the given id, from 1.
func (c *Cluster) Broker(id int32) *Broker { panic("soon") }

// NetworkChanged must be called whenever a link between nodes is cut or healed or its latency
// changes; cut says whether any such link is cut now. An undisturbed cluster skips idle fetches.
func (c *Cluster) NetworkChanged(cut bool) {}

// SetQuota limits each client id to so many bytes a second on each broker; 0 lifts the limit.
func (c *Cluster) SetQuota(producerByteRate int64) {}

// MoveLeader holds a clean election. If to is 0, the next in-sync replica wins.
func (c *Cluster) MoveLeader(topic string, partition, to int32) error { panic("soon") }

// CreateTopic creates a topic.
func (c *Cluster) CreateTopic(t Topic) error { panic("soon") }

// DeleteTopic deletes a topic and its logs.
func (c *Cluster) DeleteTopic(name string) error { panic("soon") }

// AlterTopic changes some of a topic's settings.
func (c *Cluster) AlterTopic(name string, config map[string]string) error { panic("soon") }

// AddPartitions grows a topic to total partitions.
func (c *Cluster) AddPartitions(name string, total int) error { panic("soon") }

// Reassign moves a partition to other replicas.
func (c *Cluster) Reassign(topic string, partition int32, replicas []int32) error { panic("soon") }

// Leader returns a partition's leader as the controller has it, or -1.
func (c *Cluster) Leader(topic string, partition int32) int32 { panic("soon") }

// Settled reports whether every broker serves, every replica is in sync and has all of its leader's
// log, and no transaction is open. It may look at every partition, so poll it sparingly.
func (c *Cluster) Settled() bool { panic("soon") }

// Logs yields the log of each partition's leader, in the order in which topics were created.
// A partition without a leader gives the log of its last in-sync replica.
func (c *Cluster) Logs() iter.Seq[Log] { panic("soon") }

// Log returns one replica's log.
func (c *Cluster) Log(topic string, partition, broker int32) (Log, bool) { panic("soon") }

// View describes the cluster. Its cost grows with the number of replicas and connections only.
func (c *Cluster) View() View { panic("soon") }

// Broker is one broker: a process that comes and goes, and a disk that stays.
type Broker struct{}

func (b *Broker) peerReset(int32) {}

// State says what the process is doing.
func (b *Broker) State() State { panic("soon") }

// Rejoined reports whether the broker serves and is in the ISR of each of its partitions.
func (b *Broker) Rejoined() bool { panic("soon") }

// Listening reports whether the broker accepts clients. After a start it does so only once the
// controller has unfenced it; until then connections are refused.
func (b *Broker) Listening() bool { panic("soon") }

// Accept takes a new connection to a listening broker.
func (b *Broker) Accept(conn Conn) *Client { panic("soon") }

// Crash kills the process. What it appended in the last loseUnflushed is gone. It calls [Host.Exit].
func (b *Broker) Crash(loseUnflushed time.Duration) {}

// Stop begins a controlled shutdown, which ends in [Host.Exit].
func (b *Broker) Stop() {}

// Start starts a new process and calls [Host.Boot]. A stopping broker starts once it has stopped,
// and a running one is left alone.
func (b *Broker) Start() {}

// SetPaused tells the broker that its host is about to freeze it, or has resumed it.
func (b *Broker) SetPaused(paused bool) {}

// SetSlow makes each client request take longer by the given time.
func (b *Broker) SetSlow(by time.Duration) {}

// Disconnect resets the broker's client connections.
func (b *Broker) Disconnect() {}

// DropResponses makes the broker handle the next count requests of an API and reset the connection
// in place of each reply.
func (b *Broker) DropResponses(api int16, count int) {}

// InjectError answers the next count requests of an API with an error, without applying them.
func (b *Broker) InjectError(api int16, code wire.ErrorCode, count int) {}

// ClearFaults ends slowness and forgets the dropped responses and errors that are still to come.
func (b *Broker) ClearFaults() {}

// Advertise changes the address that metadata gives for the broker.
func (b *Broker) Advertise(a Address) {}

// APIs lists the keys of the requests that brokers serve.
func APIs() []int16 { return []int16{0, 1, 2, 3, 10, 18, 19, 20, 22, 24, 26} }

// Client is the broker's side of one connection.
type Client struct{}

// Readable says that a frame has arrived.
func (c *Client) Readable() {}

// Writable says that the send buffer has room again.
func (c *Client) Writable() {}

// Hangup says that the client has closed its end. Frames that arrived before stay readable: the
// broker goes on until it has a reply to write or nothing to read, and then calls [Conn.Close].
func (c *Client) Hangup() {}

// Broken says that the connection was reset, so nothing more can be read or written.
func (c *Client) Broken() {}

// Log is one replica's log. It is valid until the cluster next runs.
type Log struct {
	Topic         string
	Partition     int32
	Broker        int32
	End           int64
	HighWatermark int64
	LastStable    int64 // -1 unless the broker leads the partition
}

// Batches yields the batches from the one that holds offset from. The batch is reused between turns.
func (l Log) Batches(from int64) iter.Seq[*Batch] { panic("soon") }

// Tail returns the last n batches.
func (l Log) Tail(n int) []Batch { panic("soon") }

// Epochs lists the leader epochs that have records in the log, oldest first.
func (l Log) Epochs() []Epoch { panic("soon") }

// Cuts lists the latest truncations, oldest first, each with at most n of its batches.
func (l Log) Cuts(n int) []Cut { panic("soon") }

// Batch is a ledger's entry for one record batch.
type Batch struct {
	Offset        int64
	Count         int32 // offsets taken: 1 for a marker
	Bytes         int32
	LeaderEpoch   int32
	AppendedAt    time.Duration // by the leader
	ProducerID    int64         // -1 without idempotence
	ProducerEpoch int16
	Sequence      int32
	Transactional bool
	Marker        Marker
	Numbers       []int64 // of each record, -1 where unknown; empty for a marker or without [Options.Number]
	Payload       []byte  // the batch's bytes, if they are still in the payload window
}

// Marker says whether a batch ends a transaction, and how.
type Marker uint8

// The kinds of batch.
const (
	NoMarker Marker = iota
	AbortMarker
	CommitMarker
)

// Epoch is the stretch of a log that one leader wrote.
type Epoch struct {
	LeaderEpoch int32
	Start, End  int64
}

// Cut is a stretch that a replica removed from its log.
type Cut struct {
	At         time.Duration
	Reason     event.Reason
	Start, End int64
	Batches    []Batch
}
