package broker

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
)

// metadata is the controller's log with everything that it has ever said. Nothing is overwritten,
// so a broker's own view of the cluster is just the version up to which it has read.
type metadata struct {
	changes      []*partition `checkpoint:"shallow"` // nil for a change that is about a broker or a whole topic
	topics       []*topic     // those not deleted, oldest first
	byName       map[string]*topic
	byMetricName map[string]*topic
	brokers      []history[registration] // by id
	partitions   []*partition            // all there have ever been
	live         int                     // partitions not deleted
}

// latest is the version at which to read what the controller knows now.
const latest = math.MaxInt

func (m *metadata) version() int { return len(m.changes) }

// log adds a change and returns the version that includes it.
func (m *metadata) log(p *partition) int {
	m.changes = append(m.changes, p)
	return len(m.changes)
}

// topic finds a topic as of a version.
func (m *metadata) topic(name string, version int) *topic {
	t := m.byName[name]
	for t != nil && t.created > version {
		t = t.previous
	}
	if t == nil || !t.exists(version) {
		return nil
	}
	return t
}

// intern returns a topic's name as a string, without allocating if there has ever been such a topic.
func (m *metadata) intern(name []byte) string {
	if t := m.byName[string(name)]; t != nil {
		return t.name
	}
	return string(name)
}

// partition finds a partition as of a version.
func (m *metadata) partition(topic string, index int32, version int) *partition {
	return m.topic(topic, version).partition(index, version)
}

// partition is nil if the topic is.
func (t *topic) partition(index int32, version int) *partition {
	if t != nil && index >= 0 && int(index) < len(t.partitions) && t.partitions[index].created <= version {
		return t.partitions[index]
	}
	return nil
}

// history is the values that something has had, oldest first.
type history[T any] []versioned[T]

type versioned[T any] struct {
	since int
	value T
}

func (h *history[T]) set(version int, value T) { *h = append(*h, versioned[T]{version, value}) }

// at returns the value as of a version, or the zero value if it had none yet.
func (h history[T]) at(version int) (value T) {
	for i := len(h) - 1; i >= 0; i-- {
		if h[i].since <= version {
			return h[i].value
		}
	}
	return value
}

// registration is what the controller has recorded of a broker.
type registration struct {
	incarnation  int
	fenced       bool
	shuttingDown bool
}

// active reports whether the broker may lead and be in an ISR.
func (r registration) active() bool { return !r.fenced && !r.shuttingDown }

type topic struct {
	name       string
	id         [16]byte
	internal   bool
	created    int
	deleted    int    // 0 while it exists
	previous   *topic // the deleted topic that had the name before
	configs    history[*brokerconfig.TopicConfig]
	settings   history[map[string]string] // those that it does not take from the brokers
	partitions []*partition
}

func (t *topic) exists(version int) bool {
	return t.created <= version && (t.deleted == 0 || version < t.deleted)
}

// topicByID finds a topic as of a version.
func (m *metadata) topicByID(id [16]byte, version int) *topic {
	serial := binary.BigEndian.Uint64(id[8:])
	if serial >= uint64(len(m.partitions)) {
		return nil
	}
	if t := m.partitions[serial].topic; t.id == id && m.topic(t.name, version) == t {
		return t
	}
	return nil
}

type partition struct {
	created    int // the version of its first state
	topic      *topic
	lastLeader *replica // that began to lead; it saves a look at the others
	index      int32
	serial     int // its place in metadata.partitions
	states     history[*partitionState]
	stored     []*replica // on whichever brokers have a log for it

	stable      brokerdata.StableHistory // as its latest leaders had it, for the report
	stableEpoch int32

	deletedBelow int64 // by an admin
}

func (p *partition) current() *partitionState { return p.states.at(latest) }

func (p *partition) replicaOn(broker int32) *replica {
	for _, r := range p.stored {
		if r.broker.id == broker {
			return r
		}
	}
	return nil
}

// leaderOn returns a broker's replica if it leads the partition.
func (p *partition) leaderOn(b *Broker) *replica {
	r := p.lastLeader
	if r == nil || r.broker != b || r.lead == nil {
		r = p.replicaOn(b.id)
	}
	if r != nil && r.lead != nil {
		return r
	}
	return nil
}

// partitionState never changes once it is logged. A deleted partition has no replicas.
type partitionState struct {
	leader      int32 // noLeader if it is offline
	leaderEpoch int32
	epoch       int32 // rises with every change
	replicas    []int32
	isr         []int32
	elr         []int32 // the eligible leader replicas
	lastLeader  int32   // of an offline partition
	target      []int32 // the replicas at the end of a reassignment; nil if there is none
	adding      []int32 // those of them that are new
}

const noLeader int32 = -1

func with(ids []int32, id int32) []int32 { return append(slices.Clip(ids), id) }

func without(ids []int32, unwanted func(int32) bool) []int32 {
	return slices.DeleteFunc(slices.Clone(ids), unwanted)
}

// outside returns a test for ids that are not among the given ones.
func outside(ids []int32) func(int32) bool {
	return func(id int32) bool { return !slices.Contains(ids, id) }
}
