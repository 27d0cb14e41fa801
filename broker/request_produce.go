package broker

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// produceCall is the Produce current request. Its memory serves the connection's next one too.
type produceCall struct {
	transactionalID []byte // nil if null; it points into the frame, as the batches do
	acks            int16
	timeoutMillis   int32
	topics          []producedTopic
	lastTopic       *topic // saves a look-up for nearly every request

	response   kmsg.ProduceResponse
	answers    []kmsg.ProduceResponseTopicPartition
	parts      []producePart // in the request's order
	incomplete int
	appended   int // how many of the parts have had their turn
}

type producedTopic struct {
	name  string // empty if the broker does not know the id
	id    [16]byte
	parts int
}

// producePart is one partition's batch and what became of it.
type producePart struct {
	client    *Client
	topic     string
	index     int32
	partition *partition
	records   []byte
	header    wire.BatchHeader
	guard     *guard
	examined  examined

	checkResult
	message     *string
	badRecords  []kmsg.ProduceResponseTopicPartitionErrorRecord
	inLog       bool
	offset      int64
	leaderEpoch int32
	firstNumber int64
	appendTime  int64

	waitingAt   *replica
	waited      time.Duration
	completedBy int32
}

const acksAll = -1

// The Produce versions that brought what their names say.
const (
	produceWithV2Batches       = 3
	produceWithZstd            = 7
	produceWithTags            = 9
	produceWithAbortableErrors = 11
	produceWithTransactionsV2  = 12
	produceWithTopicIDs        = 13
)

func (c *Client) handleProduce() error {
	call := &c.produce
	if err := call.decode(c); err != nil {
		return err
	}
	if call.acks != 0 { // a client without acks has no reason to stay
		c.noteIfLate()
	}
	for i := range call.parts {
		call.parts[i].checkResult = call.parts[i].inspect()
	}
	if c.outside == nil || !c.examineAside() {
		c.verifyAndAppend()
	}
	return nil
}

// decode reads the current request. kmsg would allocate for every request, and as much as a
// malformed one's counts ask for.
func (call *produceCall) decode(c *Client) error {
	if c.header.Version < produceWithV2Batches {
		return errors.New("only record batches in format v2 are served")
	}
	r := wire.FieldReader{Body: c.body, Flexible: c.header.Version >= produceWithTags}
	call.transactionalID, call.acks, call.timeoutMillis = r.Text(), r.Int16(), r.Int32()
	call.parts, call.topics = call.parts[:0], call.topics[:0]
	for topics := r.Count(); topics > 0 && r.OK(); topics-- {
		topic := extend(&call.topics)
		known, err := topic.read(&r, c)
		if err != nil {
			return err
		}
		partitions := r.Count()
		if max(len(call.topics)-1, len(call.parts)+partitions) > brokerconfig.MaxPartitions {
			return errors.New("it names more partitions than a cluster can have")
		}
		topic.parts = partitions
		for ; partitions > 0 && r.OK(); partitions-- {
			p := extend(&call.parts)
			p.client, p.topic, p.firstNumber, p.appendTime = c, topic.name, -1, -1
			p.index, p.records = r.Int32(), r.Bytes()
			p.partition = known.partition(p.index, c.broker.version)
			r.SkipTags()
		}
		r.SkipTags()
	}
	r.SkipTags()
	if !r.OK() {
		return errors.New("it is cut short")
	}
	return nil
}

// read reads a topic's name or, in later versions, its id. It returns the topic if the broker knows it.
func (t *producedTopic) read(r *wire.FieldReader, c *Client) (known *topic, err error) {
	m, version := &c.broker.cluster.metadata, c.broker.version
	known = c.produce.lastTopic
	stillThere := known != nil && known.exists(version)
	if c.header.Version >= produceWithTopicIDs {
		if t.id = r.UUID(); !stillThere || known.id != t.id {
			known = m.topicByID(t.id, version)
		}
	} else if name := r.Text(); name == nil {
		return nil, errors.New("a topic has no name")
	} else if !stillThere || known.name != string(name) {
		t.name = m.intern(name)
		known = m.topic(t.name, version)
	}
	if known != nil {
		t.name, c.produce.lastTopic = known.name, known
	}
	return known, nil
}

func (c *Client) appendAll() {
	c.produce.incomplete, c.produce.appended = 1, 0 // 1, so that nothing is answered before all are appended
	c.appendRest()
}

func (c *Client) appendRest() {
	b, call := c.broker, &c.produce
	c.begin(event.AwaitingReplicas)
	for ; call.appended < len(call.parts); call.appended++ {
		part := &call.parts[call.appended]
		if part.code == wire.NoError && b.newLogs.locks(part.partition) {
			c.begin(event.AwaitingLog)
			b.newLogs.waiting = append(b.newLogs.waiting, c)
			return
		}
		var r *replica
		if part.code == wire.NoError {
			r, part.checkResult = part.append()
		}
		if part.code != wire.NoError {
			part.reportRefusal()
			continue
		}
		if c.outside != nil && call.acks != 0 {
			c.outside.Appended(Write{part.topic, part.index, part.leaderEpoch, part.offset})
		}
		r.advanceHighWatermark(0)
		if call.acks == acksAll {
			part.await(r)
		}
	}
	b.answerWoken()
	call.incomplete--
	if call.incomplete == 0 {
		c.answerProduce()
	} else {
		c.wait.after(timing.Millis(int64(max(call.timeoutMillis, 0))))
	}
}

func (p *producePart) end() int64 { return p.offset + int64(p.header.Count) }

func (p *producePart) await(r *replica) {
	p.client.produce.incomplete++
	p.waitingAt = r
	r.await(p.end(), p)
	if p.waitingAt != nil && r.broker.wants(event.ProduceWaiting) {
		p.emit(event.Event{Kind: event.ProduceWaiting, Offset: p.end(), Replicas: r.lead.followersBehind(p.end())})
	}
}

func (p *producePart) complete(code wire.ErrorCode, by int32) {
	c := p.client
	p.waitingAt, p.waited, p.completedBy = nil, c.broker.cluster.now()-c.since, by
	p.code = code
	switch code {
	case wire.NoError:
	case wire.RequestTimedOut:
		p.why = event.ReplicasTooSlow
	case wire.NotEnoughReplicasAfterAppend:
		p.why = event.TooFewInSync
	default:
		p.why = event.LeadershipLost
	}
	c.produce.incomplete--
	if c.produce.incomplete == 0 {
		c.answerProduce()
	}
}

func (c *Client) produceTimedOut() {
	for i := range c.produce.parts {
		if part := &c.produce.parts[i]; part.waitingAt != nil {
			part.waitingAt.withdraw(part)
			part.complete(wire.RequestTimedOut, 0)
		}
	}
}

func (c *Client) answerProduce() {
	call := &c.produce
	var first wire.ErrorCode
	for i := range call.parts {
		first = cmp.Or(first, call.parts[i].code)
	}
	c.throttle = c.broker.throttle(c.clientID, len(c.frame)-wire.SizePrefix)
	switch {
	case call.acks != 0:
		c.buildProduceResponse()
		c.reportOutcomes(c.write(&call.response, first, 40*len(call.parts)))
	case c.dropped:
		c.dropResponse()
	case first != wire.NoError:
		c.close(event.AcksZeroFailed, first.String())
	}
	c.finish()
}

func (c *Client) buildProduceResponse() {
	call := &c.produce
	response := &call.response
	response.Version, response.ThrottleMillis = c.header.Version, int32(c.throttle.Milliseconds())
	response.Topics, response.Brokers = response.Topics[:0], response.Brokers[:0]
	call.answers = slices.Grow(call.answers[:0], len(call.parts))[:len(call.parts)]
	for i := range call.parts {
		call.parts[i].answer(&call.answers[i])
	}
	answers := call.answers
	for _, t := range call.topics {
		topic := extend(&response.Topics)
		topic.Topic, topic.TopicID = t.name, t.id
		topic.Partitions, answers = answers[:t.parts], answers[t.parts:]
	}
}

func (p *producePart) answer(a *kmsg.ProduceResponseTopicPartition) {
	a.Partition, a.ErrorCode, a.ErrorMessage, a.ErrorRecords = p.index, int16(p.code), p.message, p.badRecords
	a.BaseOffset, a.LogAppendTime, a.LogStartOffset = -1, p.appendTime, -1
	a.CurrentLeader.LeaderID, a.CurrentLeader.LeaderEpoch = -1, -1
	if p.inLog {
		a.BaseOffset = p.offset
	}
	if p.inLog || p.why != 0 && p.why != event.WrongBroker && p.why != event.LogNotCreated && p.why != event.NoSuchPartition {
		a.LogStartOffset = 0
	}
	if p.code != wire.NotLeaderOrFollower || p.why == 0 {
		return
	}
	// The hint of KIP-951. Versions before 10 have no place for it.
	b, response := p.client.broker, &p.client.produce.response
	s := p.partition.states.at(b.version)
	a.CurrentLeader.LeaderID, a.CurrentLeader.LeaderEpoch = s.leader, s.leaderEpoch
	named := func(n kmsg.ProduceResponseBroker) bool { return n.NodeID == s.leader }
	if s.leader != noLeader && !slices.ContainsFunc(response.Brokers, named) {
		leader := b.cluster.Broker(s.leader)
		response.Brokers = append(response.Brokers, kmsg.ProduceResponseBroker{NodeID: s.leader, Host: leader.address.Host, Port: leader.address.Port, Rack: leader.rack()})
	}
}

func (p *producePart) emit(e event.Event) {
	h := &p.header
	e.Topic, e.Partition, e.Record, e.Count, e.Bytes = p.topic, p.index, p.firstNumber, int(h.Count), len(p.records)
	e.ProducerID, e.ProducerEpoch, e.Sequence = h.ProducerID, h.ProducerEpoch, h.BaseSequence
	p.client.emit(e)
}

func (p *producePart) reportRefusal() {
	b := p.client.broker
	if p.why == 0 || !b.wants(event.AppendRefused) { // an injected error has its own event
		return
	}
	e := event.Event{Kind: event.AppendRefused, Code: int16(p.code), Reason: p.why, ExpectedSequence: p.expected}
	if p.why == event.WrongBroker {
		e.Node = p.partition.states.at(b.version).leader
	}
	p.emit(e)
}

// reportOutcomes tells of the batches that are in a log. Only one whose answer went out is acknowledged.
func (c *Client) reportOutcomes(answered bool) {
	if !c.broker.wants(event.ProduceAcked) && !c.broker.wants(event.ProduceFailed) {
		return
	}
	for i := range c.produce.parts {
		p := &c.produce.parts[i]
		e := event.Event{Kind: event.ProduceAcked, Offset: p.offset, LeaderEpoch: p.leaderEpoch, Wait: p.waited, Node: p.completedBy, Reason: event.OnLeaderOnly}
		switch {
		case !p.inLog || p.code == wire.NoError && !answered:
			continue
		case p.code != wire.NoError:
			e.Kind, e.Code, e.Reason = event.ProduceFailed, int16(p.code), p.why
		case c.produce.acks == acksAll:
			e.Reason = event.OnAllInSync
		}
		p.emit(e)
	}
}
