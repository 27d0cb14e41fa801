package producer

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// Java's classes each keep a map by topic or by partition. Here there is one record for each, so
// that a send costs one look-up. Each group of fields has one owner, and only that one changes it.

type topic struct {
	name       string
	hash       int32 // of the name, as in Java
	number     int32 // its place among the producer's topics
	cluster    *cluster
	partitions []*partition         // nil until a record is meant for it; as long as leaders
	unlisted   map[int32]*partition // chosen by a partitioner, but beyond any count seen

	// The metadata's.
	id        [16]byte
	count     int32              // partitions; 0 if the topic is not cached
	lastCount int32              // as last known, for a send that got its metadata before the cache lost it
	leaders   shared[leadership] // of each partition
	available shared[int32]      // the partitions with a leader
	inRack    []int32            // those of them whose leader is in the producer's rack, if it prefers that
	code      wire.ErrorCode     // of the last response
	answered  int                // the cache's version at that response
	inUse     bool               // metadata is asked for
	isNew     bool               // and no response has named it yet
	lastUsed  time.Duration

	// The accumulator's.
	leaderless int // partitions with a batch and no leader
	sticky     stickyState
	ratio      *compressionRatio

	// The sender's.
	metrics     topicMetrics
	requestSlot int // its place in the Produce request being built, plus one
}

// leadership is all that a producer keeps of a partition that it has not used.
type leadership struct {
	leader int32 // -1 if none is known
	epoch  int32 // the highest seen; -1 if none
	slot   int32 // among the partitions that its leader leads
}

var noLeadership = leadership{leader: -1, epoch: -1}

// partitionID names a partition without a pointer, so that it means the same to similar producers.
type partitionID struct{ topic, index int32 }

type partition struct {
	batchQueue // the accumulator's

	topic *topic
	index int32

	// The metadata's. The first two repeat its leadership.
	leaderEpoch int32
	leader      *node
	refused     bool // by that leader, since its epoch was learned

	unanswered *batch    // the sender's, while it handles a response
	load       queueLoad // the built-in partitioner's
	sequences            // the transaction manager's
}

func (pt *partition) String() string { return event.PartitionName(pt.topic.name, pt.index) }

// isLedIn reports whether the partition has a leader in that rack. The empty rack stands for any.
func (pt *partition) isLedIn(rack string) bool {
	return pt.leader != nil && (rack == "" || pt.leader.rack == rack)
}

func (t *topic) newPartition(index int32, l leadership) *partition {
	pt := &partition{topic: t, index: index, leader: t.cluster.leader(l), leaderEpoch: l.epoch, sequences: noSequences()}
	pt.slot = l.slot
	return pt
}

func (t *topic) partition(index int32) *partition {
	if int(index) < len(t.partitions) && t.partitions[index] != nil {
		return t.partitions[index]
	}
	return t.unusedPartition(index)
}

// unusedPartition gives a partition its record. One that is not listed may have it already.
func (t *topic) unusedPartition(index int32) *partition {
	if int(index) < len(t.partitions) {
		t.partitions[index] = t.newPartition(index, t.leaders.items[index])
		return t.partitions[index]
	}
	if t.unlisted[index] == nil {
		if t.unlisted == nil {
			t.unlisted = map[int32]*partition{}
		}
		t.unlisted[index] = t.newPartition(index, noLeadership)
	}
	return t.unlisted[index]
}

// grow makes room for count partitions.
func (t *topic) grow(count int) {
	missing := count - len(t.partitions)
	if missing <= 0 {
		return
	}
	leaders := t.leaders.edit()
	*leaders = append(*leaders, slices.Repeat([]leadership{noLeadership}, missing)...)
	t.partitions = append(t.partitions, make([]*partition, missing)...)
	for index, pt := range t.unlisted {
		if int(index) < count {
			t.partitions[index] = pt
			delete(t.unlisted, index)
		}
	}
}

func (t *topic) info() TopicInfo {
	return TopicInfo{Name: t.name, Partitions: t.lastCount, Available: t.available.items}
}

func (t *topic) findAvailable(rack string) {
	available := make([]int32, 0, t.count)
	t.inRack = nil
	for i, l := range t.leaders.items {
		if l.leader >= 0 {
			available = append(available, int32(i))
		}
		if l.leader >= 0 && rack != "" && t.cluster.leader(l).rack == rack {
			t.inRack = append(t.inRack, int32(i))
		}
	}
	t.available = shared[int32]{items: available, own: true}
}

// fatalError is the error, if any, that ends a wait for this topic's metadata at once.
func (t *topic) fatalError() *Error {
	switch t.code {
	case wire.InvalidTopicException:
		return errorFor(t.code, "Invalid topics: ["+t.name+"]")
	case wire.TopicAuthorizationFailed:
		return errorFor(t.code, "Not authorized to access topics: ["+t.name+"]")
	}
	return nil
}
