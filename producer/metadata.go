package producer

import (
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// metadata is Java's ProducerMetadata. This file says when to ask for an update and for which
// topics; metadatacache.go takes the answer in.
type metadata struct {
	*common
	selector      *selector
	leaderChanged func(*partition) // or its epoch
	shared        *sharedMetadata
	cluster

	version int // counts the updates
	updated time.Duration
	waiters callSet
	closed  bool

	needFullUpdate, needPartialUpdate bool // a partial one names only the new topics
	cause                             event.Reason

	staleAt             time.Duration // by metadata.max.age.ms
	lastRefresh         time.Duration // when a request last ended, well or not; negative if no backoff is owed
	allowedAt           time.Duration // by the backoff since then, as last drawn
	equivalentUntil     time.Duration // by the backoff after responses that brought nothing new
	failures            int
	equivalentResponses int

	requestIsFull   bool // of the last request
	newSinceRequest bool // a topic came up that it does not name
}

func newMetadata(c *common, bootstrap []string, s *selector) *metadata {
	m := &metadata{common: c, selector: s, cluster: newCluster(bootstrap), lastRefresh: -1}
	if !c.release.updatesAtStart {
		m.lastRefresh = c.now
	}
	m.requestUpdate(event.RefreshStart, "")
	return m
}

// add keeps a topic among those that metadata is asked for.
func (m *metadata) add(t *topic) {
	t.lastUsed = m.now
	if !t.inUse {
		t.inUse, t.isNew = true, true
		m.requestUpdateForNewTopics(t)
	}
}

// awaitUpdate asks for the topic of a blocked send, and wakes the call after the next update.
func (m *metadata) awaitUpdate(c *Call) {
	t := c.send.topic
	m.add(t)
	if t.isNew && m.release.asksForNewTopicsAlone {
		m.requestUpdateForNewTopics(t)
	} else {
		m.requestUpdate(event.RefreshSendWaits, t.name)
	}
	c.send.metadataVersion = m.version
	m.waiters.add(c)
	m.selector.wakeup()
}

// requestUpdateForNewTopics asks for the topics that no response has named yet, without any backoff.
func (m *metadata) requestUpdateForNewTopics(t *topic) {
	if !m.needPartialUpdate {
		m.noteCause(event.RefreshNewTopic, t.name)
	}
	m.needPartialUpdate, m.newSinceRequest = true, true
	m.lastRefresh, m.allowedAt, m.equivalentUntil, m.equivalentResponses = -1, 0, 0, 0
}

// requestUpdate asks for all topics in use, once the backoff allows.
func (m *metadata) requestUpdate(why event.Reason, topic string) {
	if !m.needFullUpdate {
		m.needFullUpdate = true
		m.noteCause(why, topic)
	}
}

func (m *metadata) noteCause(why event.Reason, topic string) {
	m.cause = why
	m.emit(event.Event{Kind: event.MetadataRequested, Reason: why, Topic: topic, Partition: -1})
}

func (m *metadata) checkMaxAge() {
	if m.now >= m.staleAt {
		m.equivalentResponses = 0
		m.requestUpdate(event.RefreshMaxAge, "")
	}
}

func (m *metadata) updateRequested() bool { return m.needFullUpdate || m.needPartialUpdate }

// drawBackoff draws the jitter of the wait before the next request. Java does so at every look, so
// one look may find an update due and the next one not. That lets it out of cycles of reconnects.
func (m *metadata) drawBackoff() {
	m.allowedAt, m.equivalentUntil = 0, 0
	if m.lastRefresh < 0 {
		return
	}
	m.allowedAt = timing.Add(m.lastRefresh, m.retryBackoff(max(0, m.failures-1)))
	if m.equivalentResponses > 0 {
		m.equivalentUntil = timing.Add(m.lastRefresh, m.retryBackoff(m.equivalentResponses-1))
	}
}

// nextUpdate is when a request is both wanted and allowed.
func (m *metadata) nextUpdate() time.Duration {
	if m.updateRequested() {
		return max(m.allowedAt, min(m.equivalentUntil, m.staleAt))
	}
	return max(m.allowedAt, m.staleAt)
}

func (m *metadata) newRequest() *kmsg.MetadataRequest {
	m.requestIsFull, m.newSinceRequest = m.needFullUpdate || !m.release.asksForNewTopicsAlone, false
	// An empty list asks for no topic; a nil one would ask for all.
	body := &kmsg.MetadataRequest{Topics: []kmsg.MetadataRequestTopic{}, AllowAutoTopicCreation: true}
	for _, t := range m.topics {
		if t.inUse && (m.requestIsFull || t.isNew) {
			body.Topics = append(body.Topics, kmsg.MetadataRequestTopic{Topic: &t.name})
		}
	}
	return body
}

func (m *metadata) failedUpdate(why event.Reason) {
	m.lastRefresh, m.equivalentResponses = m.now, 0
	m.failures++
	m.drawBackoff()
	m.emit(event.Event{Kind: event.MetadataFailed, Reason: why})
}

// rebootstrap empties the cache, so that sends block until a bootstrap address answers.
func (m *metadata) rebootstrap(why event.Reason) {
	if m.brokers[0].id < 0 {
		return
	}
	m.emit(event.Event{Kind: event.Rebootstrapped, Reason: why})
	for _, t := range m.topics {
		m.dropTopic(t)
	}
	m.id = nil
	m.listBrokers(m.bootstrap)
	m.requestUpdate(why, "")
}

func (m *metadata) close() {
	m.closed = true
	m.waiters.wakeAll()
}

// loginRefused ends the calls that wait for a first answer, since waiting longer does not mend a password.
// Records that are queued stay, as in Java: the next attempt may have a new token.
func (m *metadata) loginRefused(err *Error) {
	for _, c := range m.waiters {
		c.send.refusedLogin = err
	}
	m.waiters.wakeAll()
}
