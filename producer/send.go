package producer

import (
	"slices"
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/event"
	"github.com/kafkasim/kafkasim/internal/timing"
	"github.com/kafkasim/kafkasim/internal/wire"
)

// sendState is how far a send has come.
type sendState struct {
	record      *Record
	intercepted Record // the interceptors' output, to which record then points
	id          int64
	callback    Callback
	topicName   string
	topic       *topic

	key, value []byte
	bodySize   int
	timestamp  int64
	blockLeft  time.Duration // of max.block.ms, which the waits for metadata and for memory share

	metadataVersion int // that the send has already seen

	partition int32
	placement Reason
	mayAsk    bool  // the partitioner again, should the record open a batch
	wanted    int64 // bytes of the pool that a new batch needs
	reserved  int64 // and those in hand

	batch   *batch // that took the record
	batchID int64

	failure *Error
	thrown  bool

	// Java looks at the transaction after the append. With checksFirst, a send that fails has queued nothing.
	checksFirst bool
}

// Send is Java's send: it queues the record, or fails it. The id comes back in the record's
// metadata and events. The record must stay as it is until the call has returned.
func (p *RawProducer) Send(now time.Duration, c *Call, r *Record, id int64, callback Callback) (done bool) {
	p.beginSend(now, c, r, id, callback)
	return p.Resume(now, c)
}

// beginSend touches no producer state.
func (p *RawProducer) beginSend(now time.Duration, c *Call, r *Record, id int64, callback Callback) {
	c.name, c.started, c.err, c.stage = callSend, now, nil, admitting
	s := &c.send
	s.record, s.id, s.callback, s.topicName = r, id, callback, r.Topic
	s.key, s.value, s.partition, s.placement, s.batchID = r.Key, r.Value, -1, 0, 0
	s.blockLeft, s.failure = p.cfg.MaxBlock, nil
	if len(p.env.Plugins.Interceptors) > 0 {
		c.stage = intercepting
	}
	if p.bus.Wants(event.SendCalled) {
		p.emitAt(now, s.event(event.SendCalled))
	}
}

func (s *sendState) event(kind event.Kind) event.Event {
	return event.Event{Kind: kind, Record: s.id, Topic: s.topicName, Partition: s.partition}
}

func (p *RawProducer) intercept(now time.Duration, c *Call) {
	s := &c.send
	s.intercepted = *s.record
	// An interceptor that adds a header must not write into the application's array.
	s.intercepted.Headers = slices.Clip(s.record.Headers)
	for _, interceptor := range p.env.Plugins.Interceptors {
		if out, err := interceptor.OnSend(s.intercepted); err != nil {
			p.emitAt(now, event.Event{Kind: event.InterceptorFailed, Record: s.id, Err: err})
		} else {
			s.intercepted = out
		}
	}
	s.record = &s.intercepted
	s.topicName, s.key, s.value = s.record.Topic, s.record.Key, s.record.Value
	e := s.event(event.Intercepted)
	e.Count = len(p.env.Plugins.Interceptors)
	p.emitAt(now, e)
	c.stage = admitting
}

// admit lets a send go on at once if the cache knows its topic and partition, however stale.
func (p *RawProducer) admit(c *Call) {
	s := &c.send
	switch partition := s.record.Partition; {
	case p.sender.closing:
		p.throw(c, errClosed())
		return
	case partition != nil && *partition < 0:
		p.throw(c, ErrIllegalArgument.withMessage(
			"Invalid partition: %d. Partition number should always be non-negative or null.", *partition))
		return
	}
	s.topic = p.topicNamed(s.topicName)
	if s.topic.code == wire.InvalidTopicException {
		p.refuse(c, s.topic.fatalError())
		return
	}
	p.useTopic(s.topic)
	if s.hasMetadata() {
		p.afterMetadata(c)
		return
	}
	c.stage = awaitingMetadata
	p.block(c, event.WaitMetadata, p.cfg.MaxBlock)
	p.askForTopic(c)
}

func errClosed() *Error {
	return ErrIllegalState.withMessage("Cannot perform operation after producer has been closed")
}

func errClosedDuringSend() *Error {
	return ErrKafka.withMessage("Producer closed while send in progress")
}

func (s *sendState) hasMetadata() bool {
	return s.topic.count > 0 && (s.record.Partition == nil || *s.record.Partition < s.topic.count)
}

func (p *RawProducer) askForTopic(c *Call) {
	t := c.send.topic
	p.useTopic(t)
	if t.isNew {
		p.requestNewTopics(t)
	} else {
		p.requestUpdate(event.RefreshSendWaits, t.name)
	}
	c.send.metadataVersion = p.meta.version
	p.meta.waiters.add(c)
	p.wakeSender()
}

func (p *RawProducer) awaitMetadata(c *Call) {
	s := &c.send
	t := s.topic
	updated, late := p.meta.version > s.metadataVersion, p.now >= c.deadline
	if !updated && !late && !p.Stopped() {
		return
	}
	p.meta.waiters.remove(c)
	if !late && !p.Stopped() && t.fatalError() == nil && !s.hasMetadata() {
		p.askForTopic(c)
		return
	}
	waited := p.unblock(c, true)
	p.metrics.metadataWait += waited
	maxBlock := p.cfg.MaxBlock.Milliseconds()
	switch {
	case p.Stopped():
		p.throw(c, errClosedDuringSend())
	case late && updated && t.count > 0 && s.record.Partition != nil:
		p.refuse(c, ErrTimeout.withMessage("Partition %d of topic %s with partition count %d is not present in metadata after %d ms.",
			*s.record.Partition, t.name, t.count, maxBlock))
	case late:
		err := ErrTimeout.withMessage("Topic %s not present in metadata after %d ms.", t.name, maxBlock)
		if t.code != wire.NoError {
			err.Cause = errorFor(t.code, "")
		}
		p.refuse(c, err)
	case t.fatalError() != nil:
		p.refuse(c, t.fatalError())
	default:
		s.blockLeft -= waited
		p.afterMetadata(c)
	}
}

func (p *RawProducer) afterMetadata(c *Call) {
	s := &c.send
	if s.record.Timestamp.IsZero() {
		s.timestamp = p.timestamp()
	} else {
		s.timestamp = s.record.Timestamp.UnixMilli()
	}
	if p.env.SerializeTime != nil {
		c.stage = awaitingSerializer
		p.block(c, event.WaitSerializer, p.env.SerializeTime())
		return
	}
	p.toSerializers(c)
}

func (p *RawProducer) awaitSerializer(c *Call) {
	if p.now >= c.deadline {
		p.unblock(c, true)
		p.toSerializers(c)
	}
}

func (p *RawProducer) toSerializers(c *Call) {
	r, plugins := c.send.record, &p.env.Plugins
	c.stage = placing
	if plugins.KeySerializer != nil || plugins.ValueSerializer != nil || r.KeyObject != nil || r.ValueObject != nil {
		c.stage = serializing
	}
}

func (p *RawProducer) serialize(c *Call) {
	s, plugins := &c.send, &p.env.Plugins
	var err *Error
	if s.key, err = serializeOne("key", plugins.KeySerializer, s.topicName, s.record.KeyObject, s.record.Key); err == nil {
		s.value, err = serializeOne("value", plugins.ValueSerializer, s.topicName, s.record.ValueObject, s.record.Value)
	}
	c.stage = placing
	if err != nil {
		c.stage, s.failure, s.thrown = reportingFailure, err, true
	}
}

func serializeOne(side string, serializer Serializer, topic string, object any, raw []byte) ([]byte, *Error) {
	switch {
	case serializer == nil && object == nil:
		return raw, nil
	case serializer == nil:
		return nil, ErrSerialization.withMessage("Can't convert %s of class %T: there is no %[1]s.serializer", side, object)
	case object == nil && raw != nil:
		object = raw
	}
	out, err := serializer.Serialize(topic, object)
	if err != nil {
		return nil, serializationError(side, err)
	}
	return out, nil
}

// place chooses the partition, where that is done outside the accumulator, and checks the size.
func (p *RawProducer) place(c *Call) {
	s := &c.send
	if p.bus.Wants(event.Serialized) {
		e := s.event(event.Serialized)
		e.Count, e.Bytes = int(nullableSize(s.key)), int(nullableSize(s.value))
		p.emit(e)
	}
	if !p.partition(c) {
		return
	}
	s.mayAsk = p.partitioner != nil && p.preset.asksAgainOnNewBatch
	s.bodySize = wire.RecordBodySize(s.key, s.value, s.record.Headers)
	const tooLarge = "The message is %d bytes when serialized which is larger than %s"
	switch bound := wire.UpperBound(s.bodySize); {
	case bound > p.cfg.MaxRequestSize:
		p.refuse(c, ErrRecordTooLarge.withMessage(tooLarge, bound,
			strconv.Itoa(p.cfg.MaxRequestSize)+", which is the value of the max.request.size configuration."))
	case int64(bound) > p.cfg.BufferMemory:
		p.refuse(c, ErrRecordTooLarge.withMessage(tooLarge, bound,
			"the total memory buffer you have configured with the buffer.memory configuration."))
	default:
		c.stage = appending
	}
}

func nullableSize(b []byte) int32 {
	if b == nil {
		return -1
	}
	return int32(len(b))
}

// refuse fails a send with one of Java's ApiExceptions, which go to the callback.
func (p *RawProducer) refuse(c *Call, err *Error) {
	p.failSend(c, err, false)
	p.transactionSawFailure(err, true)
}

// throw fails a send with an exception that Java throws; the callback does not run.
func (p *RawProducer) throw(c *Call, err *Error) { p.failSend(c, err, true) }

func (p *RawProducer) failSend(c *Call, err *Error, thrown bool) {
	c.stage, c.send.failure, c.send.thrown = reportingFailure, err, thrown
	p.metrics.errors.record(&p.metrics, p.now, 1)
}

func (p *RawProducer) reportFailure(now time.Duration, c *Call) {
	s := &c.send
	c.stage = returned
	e := s.event(event.SendFailed)
	e.Err, e.Reason = s.failure, event.FailedByCallback
	if s.thrown {
		e.Reason, c.err = event.FailedByThrow, s.failure
	}
	p.emitAt(now, e)
	md := RecordMetadata{
		Topic: s.topicName, Partition: s.partition, Offset: -1, Timestamp: -1, KeySize: -1, ValueSize: -1,
		ID: s.id, SentAt: c.started,
	}
	err := s.failure
	if !s.thrown && s.callback != nil {
		s.callback(md, err)
	}
	p.acknowledge(now, &md, err)
}

// acknowledge tells the interceptors of an outcome.
func (p *RawProducer) acknowledge(now time.Duration, md *RecordMetadata, outcome error) {
	for _, interceptor := range p.env.Plugins.Interceptors {
		if err := interceptor.OnAcknowledgement(*md, outcome); err != nil {
			p.emitAt(now, event.Event{Kind: event.InterceptorFailed, Record: md.ID, Err: err})
		}
	}
}

// Await is get() on the future of the call's last send, and must follow that send directly.
// It returns once all callbacks of the record's batch have run.
func (p *RawProducer) Await(now time.Duration, c *Call) (done bool) {
	s := &c.send
	if s.batchID == 0 || s.batch.id != s.batchID || s.batch.released || s.failure != nil {
		return true
	}
	p.now = now
	c.name, c.stage, c.started, c.err = callGet, awaitingResult, now, nil
	p.block(c, event.WaitResult, timing.Never)
	p.acc.awaiting.add(c)
	return false
}
