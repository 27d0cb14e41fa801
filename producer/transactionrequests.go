package producer

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// requestKind is a request for the producer id or the transaction. Lower ones go first.
type requestKind uint8

const (
	findCoordinator requestKind = iota
	findGroupCoordinator
	initProducerID
	addPartitions
	addOffsets
	commitOffsets
	endTxn
	bumpEpoch
	requestKinds
)

// txnRequests says how each request is made, and what follows from its response. A handler returns
// the error, if any, and Java's message for the case that it is none of those that it expects.
var txnRequests = [requestKinds]struct {
	build  func(*transactionManager) kmsg.Request
	handle func(*coordinatorClient, kmsg.Response) (code int16, unexpected string)
}{
	findCoordinator:      {findCoordinatorRequest, handleFindCoordinator},
	initProducerID:       {initProducerIDRequest, handleInitProducerID},
	addPartitions:        {addPartitionsRequest, handleAddPartitions},
	findGroupCoordinator: {findGroupCoordinatorRequest, handleFindGroupCoordinator},
	addOffsets:           {addOffsetsRequest, handleAddOffsets},
	commitOffsets:        {commitOffsetsRequest, handleCommitOffsets},
	endTxn:               {endTxnRequest, handleEndTxn},
	bumpEpoch:            {initProducerIDRequest, handleInitProducerID},
}

// requestSet has a bit for each kind of request.
type requestSet uint8

func (s requestSet) has(kind requestKind) bool { return s&(1<<kind) != 0 }

func (s *requestSet) add(kind requestKind)    { *s |= 1 << kind }
func (s *requestSet) remove(kind requestKind) { *s &^= 1 << kind }

// first is requestKinds if the set is empty.
func (s requestSet) first() requestKind {
	return min(requestKind(bits.TrailingZeros8(uint8(s))), requestKinds)
}

func (t *transactionManager) enqueue(kind requestKind) {
	t.wanted.add(kind)
	t.backoffs[kind] = 0
}

// nextRequest is the request to send now, if there is one.
func (t *transactionManager) nextRequest(hasIncompleteBatches bool) (requestKind, bool) {
	if t.newPartitions > 0 && !t.wanted.has(addPartitions) {
		for _, pt := range t.partitions {
			pt.membership = max(pt.membership, beingAdded)
		}
		t.newPartitions = 0
		t.enqueue(addPartitions)
	}
	switch kind, due := t.dueRequest(hasIncompleteBatches); {
	case !due:
		return 0, false
	case t.state == abortableError && kind != findCoordinator:
		t.wanted.remove(kind)
		t.answer(kind, t.err)
		return 0, false
	case kind == endTxn && !t.started:
		t.wanted.remove(kind)
		t.completeTransaction()
		return t.nextRequest(hasIncompleteBatches)
	default:
		return kind, true
	}
}

// dueRequest is the first pending request, unless that is an EndTxn, which waits for all batches.
func (t *transactionManager) dueRequest(hasIncompleteBatches bool) (kind requestKind, due bool) {
	kind = t.wanted.first()
	return kind, kind != requestKinds && (kind != endTxn || !hasIncompleteBatches)
}

// hasRequestsToFail reports whether requests are still queued for a transaction that has failed.
// Each runOnce fails one.
func (t *transactionManager) hasRequestsToFail() bool {
	return t.state == abortableError && t.wanted.first() != requestKinds
}

// answer fails the call that waits for a kind of request.
func (t *transactionManager) answer(kind requestKind, err *Error) {
	t.result.answer(kind, err)
	if kind.isForOffsets() {
		t.failOffsetCommits(err)
	}
}

// abortableError follows such an error from the coordinator.
func (t *transactionManager) abortableError(kind requestKind, err *Error) {
	t.removePartitions(beingAdded)
	t.answer(kind, err)
	if kind == endTxn && t.state == aborting && !t.release.staysAborting {
		t.enter(abortableError, err) // so that the application can abort again
	}
	_ = t.transitionToAbortableError(err, onSendersThread) // Java only logs it
}

func findCoordinatorRequest(t *transactionManager) kmsg.Request {
	const transactionCoordinator = 1
	return &kmsg.FindCoordinatorRequest{CoordinatorType: transactionCoordinator, CoordinatorKey: *t.id, CoordinatorKeys: []string{*t.id}}
}

func foundCoordinator(response kmsg.Response) kmsg.FindCoordinatorResponseCoordinator {
	resp := response.(*kmsg.FindCoordinatorResponse)
	if len(resp.Coordinators) > 0 {
		return resp.Coordinators[0]
	}
	return kmsg.FindCoordinatorResponseCoordinator{NodeID: resp.NodeID, Host: resp.Host, Port: resp.Port, ErrorCode: resp.ErrorCode, ErrorMessage: resp.ErrorMessage}
}

func handleFindCoordinator(c *coordinatorClient, response kmsg.Response) (int16, string) {
	found := foundCoordinator(response)
	if found.ErrorCode == 0 {
		c.coordinator = c.client.metadata.nodeAt(found.NodeID, found.Host, found.Port, nil)
		c.emit(event.Event{Kind: event.CoordinatorFound, Node: found.NodeID})
	}
	message := "null"
	if found.ErrorMessage != nil {
		message = *found.ErrorMessage
	}
	return found.ErrorCode, fmt.Sprintf("Could not find a coordinator with type TRANSACTION with key %s %sunexpected error: %s",
		*c.transactions.id, c.release.messages.noCoordinatorDueTo, message)
}

func initProducerIDRequest(t *transactionManager) kmsg.Request {
	timeout := t.cfg.TransactionTimeout
	if !t.transactional {
		timeout = timing.Never
	}
	return &kmsg.InitProducerIDRequest{
		TransactionalID: t.id, TransactionTimeoutMillis: millis32(timeout), ProducerID: t.producer.id, ProducerEpoch: t.producer.epoch,
	}
}

func handleInitProducerID(c *coordinatorClient, response kmsg.Response) (int16, string) {
	t, resp := c.transactions, response.(*kmsg.InitProducerIDResponse)
	if resp.ErrorCode == 0 {
		t.producer = producerID{resp.ProducerID, resp.ProducerEpoch}
		t.emit(event.Event{Kind: event.ProducerIDReceived, ProducerID: resp.ProducerID, ProducerEpoch: resp.ProducerEpoch})
		if t.transitionTo(txnReady, nil, onSendersThread) == nil {
			t.result.complete(nil)
		}
	}
	return resp.ErrorCode, "Unexpected error in InitProducerIdResponse; " + c.release.codeFrom(resp.ErrorCode).Message()
}

func addPartitionsRequest(t *transactionManager) kmsg.Request {
	add := &kmsg.AddPartitionsToTxnRequest{TransactionalID: *t.id, ProducerID: t.producer.id, ProducerEpoch: t.producer.epoch}
	for _, pt := range t.partitions {
		if pt.membership != beingAdded {
			continue
		}
		i := slices.IndexFunc(add.Topics, func(e kmsg.AddPartitionsToTxnRequestTopic) bool { return e.Topic == pt.topic.name })
		if i < 0 {
			i, add.Topics = len(add.Topics), append(add.Topics, kmsg.AddPartitionsToTxnRequestTopic{Topic: pt.topic.name})
		}
		add.Topics[i].Partitions = append(add.Topics[i].Partitions, pt.index)
	}
	return add
}

func handleAddPartitions(c *coordinatorClient, response kmsg.Response) (int16, string) {
	// A real cause is preferred to the error of the partitions that were only passed over for it.
	code := wire.NoError
	var all, refused []string
	for _, topic := range response.(*kmsg.AddPartitionsToTxnResponse).Topics {
		for _, partition := range topic.Partitions {
			if partition.ErrorCode != 0 && (code == wire.NoError || code == wire.OperationNotAttempted) {
				code = wire.ErrorCode(partition.ErrorCode)
			}
			if partition.ErrorCode == int16(wire.TopicAuthorizationFailed) && !slices.Contains(refused, topic.Topic) {
				refused = append(refused, topic.Topic)
			}
			if code != wire.NoError {
				all = append(all, fmt.Sprintf("%s=%s", event.PartitionName(topic.Topic, partition.Partition), c.release.codeFrom(partition.ErrorCode)))
			}
		}
	}
	if t := c.transactions; code == wire.NoError {
		t.started = true
		for _, pt := range t.partitions {
			if pt.membership == beingAdded {
				pt.membership = added
			}
		}
	}
	if code == wire.TopicAuthorizationFailed {
		return int16(code), "Not authorized to access topics: [" + strings.Join(refused, ", ") + "]"
	}
	return int16(code), "Could not add partitions to transaction due to errors: {" + strings.Join(all, ", ") + "}"
}

func endTxnRequest(t *transactionManager) kmsg.Request {
	return &kmsg.EndTxnRequest{
		Version:         t.highestVersion(lastEndTxnOfV1),
		TransactionalID: *t.id, ProducerID: t.producer.id, ProducerEpoch: t.producer.epoch, Commit: t.result.call == callCommit,
	}
}

func handleEndTxn(c *coordinatorClient, response kmsg.Response) (int16, string) {
	t, resp := c.transactions, response.(*kmsg.EndTxnResponse)
	if resp.ErrorCode != 0 {
		return resp.ErrorCode, "Unhandled error in EndTxnResponse: " + c.release.codeFrom(resp.ErrorCode).Message()
	}
	if resp.Version > lastEndTxnOfV1 && resp.ProducerID >= 0 {
		t.producer = producerID{resp.ProducerID, resp.ProducerEpoch} // so each partition starts at sequence 0 again
		t.emit(event.Event{Kind: event.ProducerIDReceived, ProducerID: resp.ProducerID, ProducerEpoch: resp.ProducerEpoch, Reason: event.BumpTransactionEnd})
	}
	t.completeTransaction()
	return 0, ""
}
