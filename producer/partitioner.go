package producer

import (
	"math"
	"math/rand/v2"

	"github.com/kafkasim/kafkasim/internal/base/event"
)

// The values of partitioner.class that come with the Java client.
const (
	roundRobinClass    = "org.apache.kafka.clients.producer.RoundRobinPartitioner"
	uniformStickyClass = "org.apache.kafka.clients.producer.UniformStickyPartitioner"
	defaultClass       = "org.apache.kafka.clients.producer.internals.DefaultPartitioner"
)

// partitioning is how a producer chooses the partition of a record that names none.
type partitioning struct {
	hashesKeys bool         // a record with a key goes by murmur2
	class      Partitioner  // takes the other records; nil leaves them to the built-in partitioner
	reason     event.Reason // for those
	asksAgain  bool         // if a record would open a batch
}

func newPartitioning(c *common, own Partitioner, random *rand.Rand) (partitioning, error) {
	class := c.cfg.PartitionerClass
	isDefault, asksAgain := class == "" || class == defaultClass, c.release.asksAgainOnNewBatch
	switch {
	case own != nil:
		return partitioning{false, own, event.PlacedByPartitioner, asksAgain}, nil
	case class == "" && c.release.hasBuiltInPartitioner:
		return partitioning{!c.cfg.PartitionerIgnoreKeys, nil, event.PlacedSticky, false}, nil
	case isDefault && !c.release.hasStickyPartitioner:
		return partitioning{true, &roundRobin{next: map[string]int32{}, start: random}, event.PlacedRoundRobin, asksAgain}, nil
	case isDefault || class == uniformStickyClass:
		return partitioning{isDefault, &stickyPerBatch{common: c, random: random, current: map[string]int32{}}, event.PlacedSticky, asksAgain}, nil
	case class == roundRobinClass:
		return partitioning{false, &roundRobin{next: map[string]int32{}}, event.PlacedRoundRobin, asksAgain}, nil
	}
	return partitioning{}, ErrConfig.withMessage("Invalid value %s for configuration partitioner.class: Class %[1]s could not be found.", class)
}

func (p *partitioning) ask(s *sendState) *Error {
	chosen := p.class.Partition(s.topic.info(), s.body.Key, s.body.Value)
	if chosen < 0 {
		return ErrIllegalArgument.withMessage(
			"The partitioner generated an invalid partition number: %d. Partition number should always be non-negative.", chosen)
	}
	s.partition, s.placement = chosen, p.reason
	return nil
}

// onNewBatch tells the partitioner that a record would open a batch, and asks again if the choice was its own.
func (p *partitioning) onNewBatch(s *sendState) *Error {
	if aware, ok := p.class.(BatchAwarePartitioner); ok {
		aware.OnNewBatch(s.topic.info(), s.partition)
	}
	if s.placement != p.reason {
		return nil
	}
	return p.ask(s)
}

// pick maps a number to an available partition, or to any if none is available.
func (t TopicInfo) pick(n int32) int32 {
	n &= math.MaxInt32
	if len(t.Available) == 0 {
		return n % t.Partitions
	}
	return t.Available[int(n)%len(t.Available)]
}

// roundRobin is RoundRobinPartitioner and, with a random start, the default for null keys up to 2.3.
type roundRobin struct {
	next  map[string]int32
	start *rand.Rand // nil: each topic counts from 0
}

func (r *roundRobin) Partition(t TopicInfo, _, _ []byte) int32 {
	n, seen := r.next[t.Name]
	if !seen && r.start != nil {
		n = r.start.Int32()
	}
	r.next[t.Name] = n + 1
	return t.pick(n)
}

// stickyPerBatch is UniformStickyPartitioner and the default for null keys from 2.4 to 3.2 (KIP-480).
type stickyPerBatch struct {
	*common
	random  *rand.Rand
	current map[string]int32
}

func (s *stickyPerBatch) Partition(t TopicInfo, _, _ []byte) int32 {
	if current, ok := s.current[t.Name]; ok {
		return current
	}
	return s.leave(t, -1, event.SwitchedUniformly)
}

func (s *stickyPerBatch) OnNewBatch(t TopicInfo, previous int32) {
	if current, ok := s.current[t.Name]; ok && current == previous {
		s.leave(t, previous, event.SwitchedOnNewBatch)
	}
}

// leave moves to a random partition: another than old, if there is a choice.
func (s *stickyPerBatch) leave(t TopicInfo, old int32, why event.Reason) int32 {
	next := t.pick(s.random.Int32())
	for next == old && len(t.Available) > 1 {
		next = t.pick(s.random.Int32())
	}
	s.current[t.Name] = next
	s.emit(event.Event{Kind: event.PartitionSwitched, Topic: t.Name, Partition: next, Reason: why})
	return next
}
