package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/event"
)

// Most records of a busy thread only join a batch that is open. As long as nothing else happens to
// the producer, all that the first of them had to ask on its way there keeps its answer.

// MayJoin reports whether [RawProducer.Join] may follow the send that has just returned.
func (p *RawProducer) MayJoin(c *Call) bool {
	s := &c.send
	return c.stage == returned && s.failure == nil && s.record != &s.intercepted && s.record.Timestamp.IsZero() &&
		p.env.SerializeTime == nil && !p.serializes(s.record) && (p.partitioner == nil || s.placement != p.placedBy)
}

// Join is a quicker [RawProducer.Send] of the last send's record, with the same callback. Since that
// send, only the bytes of the value and the key may have changed, and the producer must have had no
// other call. If it reports false it has done nothing, and the record needs Send.
func (p *RawProducer) Join(now time.Duration, c *Call, id int64) bool {
	s := &c.send
	if p.bus.Wants(event.SendCalled) || p.bus.Wants(event.Serialized) || len(s.record.Value) != len(s.body.Value) {
		return false
	}
	pt := s.topic.sticky.current
	if s.placement != event.PlacedSticky || s.body.Key != nil {
		if pt = p.placeAgain(s); pt == nil {
			return false
		}
	}
	b := pt.last
	if b == nil || !b.surelyFits(&s.body) {
		return false
	}
	p.now, c.started, s.topic.lastUsed = now, now, now
	s.id, s.partition, s.timestamp = id, pt.index, p.timestamp()
	p.appendTo(c, b, s.placement == event.PlacedSticky)
	return true
}

// placeAgain takes in a key that may have changed. It gives nil if the record has become too large.
func (p *RawProducer) placeAgain(s *sendState) *partition {
	resized := len(s.record.Key) != len(s.body.Key)
	if s.body.Key = s.record.Key; resized && p.tooLarge(s.body.Measure().UpperBound()) {
		return nil
	}
	switch s.placement {
	case event.PlacedSticky:
		return s.topic.sticky.current
	case event.PlacedByKey:
		return s.topic.partition(PartitionForKey(s.body.Key, s.topic.lastCount))
	}
	return s.topic.partition(s.partition)
}
