package producer

import (
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// coordinatorClient is the part of the sender that sends the transaction manager's requests, one at a time.
type coordinatorClient struct {
	*common
	client       *networkClient
	accumulator  *accumulator
	transactions *transactionManager

	coordinator      *node // nil if unknown
	groupCoordinator *node // of group; likewise
	group            string
	current          requestKind
	step             requestStep
	target           *node
	giveUp           time.Duration // on the target's becoming ready
}

// requestStep is how far the current request has come.
type requestStep uint8

const (
	noRequest requestStep = iota
	awaitingNode
	backedOff
	awaitingResponse
)

// maybeSendRequest is the first part of runOnce, and Java's maybeSendAndPollTransactionalRequest.
// While it is busy no batch is sent. It may have the sender sleep.
func (c *coordinatorClient) maybeSendRequest() (busy bool, sleep time.Duration) {
	t, timeout := c.transactions, &c.client.selector.timeout
	if !t.idempotent {
		return false, 0
	}
	if len(t.unresolved) > 0 {
		t.maybeResolveSequences()
	}
	if t.state == fatalError {
		c.accumulator.abortBatches(t.err, event.FailedTransaction)
		timeout.returnEvery(c.cfg.RetryBackoff)
		return true, 0
	}
	if t.bumpCause != 0 || len(t.toRewrite) > 0 || t.producer == noProducerID {
		t.bumpIdempotentEpochAndResetIDIfNeeded()
	}
	if c.step == noRequest && !c.chooseRequest() {
		return false, 0
	}
	switch c.step {
	case awaitingNode:
		sleep = c.awaitNodeReady()
	case backedOff:
		c.send()
	}
	if c.step == awaitingResponse {
		timeout.returnEvery(c.cfg.RetryBackoff)
	}
	return true, sleep
}

// chooseRequest picks the next request and its node, and reports whether there is one.
func (c *coordinatorClient) chooseRequest() bool {
	t := c.transactions
	if t.state == abortableError || t.state == aborting {
		c.abortUndrainedBatches()
	}
	if t.isCompleting() && c.release.neverEndsFlush && c.accumulator.incomplete.size > 0 {
		c.accumulator.flushNeverEnds = true
	}
	kind, ok := t.nextRequest(c.accumulator.incomplete.size > 0)
	if !ok {
		return false
	}
	c.current, c.target = kind, c.coordinator
	switch {
	case !c.needsCoordinator():
		c.target = c.client.leastLoadedNode()
	case kind == commitOffsets && c.group != t.group():
		c.target = nil
	case kind == commitOffsets:
		c.target = c.groupCoordinator
	}
	switch {
	case c.target == nil && c.needsCoordinator():
		c.findCoordinatorAndRetry()
		return c.chooseRequest()
	case c.target == nil:
		t.backoffs[kind] = c.cfg.RetryBackoff
		c.client.checkNodesEvery(c.cfg.RetryBackoff)
		return true
	}
	c.step, c.giveUp = awaitingNode, c.after(c.cfg.RequestTimeout)
	purpose := event.DialForProducerID
	if t.transactional {
		purpose = event.DialForTransaction
	}
	c.client.sendOwnRequests() // Java polls once before it dials, so it may dial two nodes
	c.client.maybeConnect(c.target, purpose)
	return true
}

func (c *coordinatorClient) needsCoordinator() bool {
	return c.transactions.transactional && !c.findsCoordinator()
}

func (c *coordinatorClient) findsCoordinator() bool {
	return c.current == findCoordinator || c.current == findGroupCoordinator
}

func (c *coordinatorClient) abortUndrainedBatches() {
	err := c.transactions.err
	if err == nil { // the abort has cleared whatever error led to it
		err = new(c.release.messages.aborted)
	}
	waits := c.transactions.wanted.first() != requestKinds && (c.transactions.state == aborting || c.release.failsBatchesFirst)
	if c.accumulator.abortUndrainedBatches(err) && waits {
		c.client.selector.wakeup() // EndTxn waits for their callbacks
	}
}

// awaitNodeReady sends the current request once its node is ready, after the backoff of a retry.
func (c *coordinatorClient) awaitNodeReady() (sleep time.Duration) {
	switch n := c.target; {
	case c.client.isReady(n):
		if c.needsCoordinator() {
			c.transactions.coordinatorCanBump = n.versionOf(kmsg.InitProducerID) >= 3
		}
		c.step, sleep = backedOff, c.transactions.backoffs[c.current]
		if sleep == 0 {
			c.send()
		}
	case n.state == producerview.Disconnected && n.refusedLogin != nil && c.transactions.transactional && c.transactions.producer == noProducerID:
		c.step = noRequest
		c.transactions.transitionToFatalError(n.refusedLogin)
	case n.state == producerview.Disconnected || c.now >= c.giveUp:
		c.findCoordinatorAndRetry()
		if c.needsCoordinator() {
			c.client.selector.wakeup()
		} else {
			c.client.metadata.requestUpdate(event.RefreshDisconnect, "")
			sleep = max(c.cfg.RetryBackoff, time.Microsecond)
		}
	default:
		c.client.selector.timeout.atLatest(c.giveUp, event.HeldCoordinator)
		c.client.wakeWhenUsable(n)
	}
	return sleep
}

// findCoordinatorAndRetry puts the current request back, behind a new search for the coordinator.
func (c *coordinatorClient) findCoordinatorAndRetry() {
	c.retry(c.cfg.RetryBackoff)
	switch {
	case !c.needsCoordinator() || c.transactions.state == fatalError:
	case c.current == commitOffsets:
		c.groupCoordinator = nil
		c.transactions.enqueue(findGroupCoordinator)
	default:
		c.coordinator = nil
		c.transactions.enqueue(findCoordinator)
	}
}

func (c *coordinatorClient) retry(backoff time.Duration) {
	c.step = noRequest
	t := c.transactions
	t.wanted.add(c.current)
	t.backoffs[c.current] = backoff
	if t.state == fatalError {
		t.wanted.remove(c.current)
	}
}

func (c *coordinatorClient) send() {
	t := c.transactions
	body := txnRequests[c.current].build(t)
	c.step = awaitingResponse
	t.wanted.remove(c.current)
	if wouldDropMember(body, c.target) || !c.client.ask(c.target, body, c) {
		c.step = noRequest
		t.transitionToFatalError(errorFor(wire.UnsupportedVersion, "The node does not support "+wire.APIName(body.Key())))
	}
}

func (c *coordinatorClient) handleResponse(req *request) error {
	c.step = noRequest
	if c.transactions.state == fatalError {
		return nil
	}
	code, unexpected := txnRequests[c.current].handle(c, req.response)
	if code == 0 {
		return nil
	}
	if c.maybeRetry(c.release.codeFrom(code)) {
		c.emit(event.Event{Kind: event.CoordinatorRefused, API: int16(req.api), Code: code})
	} else {
		c.fail(c.release.codeFrom(code), unexpected)
	}
	return nil
}

func (c *coordinatorClient) handleNoResponse(*request, wire.ErrorCode, string) {
	c.findCoordinatorAndRetry()
}

// firstAddBackoff is short because the last transaction's markers, which cause the refusal, are soon written.
const firstAddBackoff = 20 * time.Millisecond

// senderAsksForID reports whether InitProducerId has the simple rules that an idempotent
// producer had up to 2.4: a retriable error is retried, and any other is fatal.
func (c *coordinatorClient) senderAsksForID() bool {
	return !c.transactions.transactional && !c.release.bumpsEpoch
}

// maybeRetry queues the current request again, if its error allows that.
func (c *coordinatorClient) maybeRetry(code wire.ErrorCode) bool {
	t := c.transactions
	alwaysRetried := !c.senderAsksForID() && !c.findsCoordinator() && (code == wire.CoordinatorLoadInProgress || code == wire.ConcurrentTransactions ||
		(code == wire.UnknownTopicOrPartition && c.current == addPartitions))
	switch {
	case code == wire.CoordinatorNotAvailable || (code == wire.NotCoordinator && !c.findsCoordinator()) ||
		(code == wire.RequestTimedOut && c.current == commitOffsets):
		c.findCoordinatorAndRetry()
	case code == wire.ConcurrentTransactions && c.current == addPartitions && !t.started:
		c.retry(min(firstAddBackoff, c.cfg.RetryBackoff))
	case alwaysRetried || (c.release.retriable(code) && (c.release.retriesAllRetriable || c.senderAsksForID())):
		c.retry(c.cfg.RetryBackoff)
	default:
		return false
	}
	return true
}

// fail sorts the other errors into those that an abort can mend and those that are fatal.
func (c *coordinatorClient) fail(code wire.ErrorCode, unexpected string) {
	t, r, err := c.transactions, &c.release, c.release.errorFor(code, "")
	asksForID := c.current == initProducerID || c.current == bumpEpoch
	inTransaction := c.current == addPartitions || c.current == addOffsets || c.current == commitOffsets || c.current == endTxn
	unauthorized := code == wire.TransactionalIDAuthorizationFailed || (code == wire.ClusterAuthorizationFailed && asksForID)
	lostMapping := inTransaction && code == wire.InvalidProducerIDMapping
	switch {
	case c.current.isForOffsets() && groupError(code) != nil:
		t.abortableError(c.current, groupError(code))
	case (code == wire.ProducerFenced || code == wire.InvalidProducerEpoch) && (inTransaction || (asksForID && r.namesFencing)):
		t.transitionToFatalError(r.errorFor(wire.ProducerFenced, ""))
	case unauthorized && asksForID && r.survivesRefusedAccess:
		// The permission may yet be granted, so the producer can start again.
		c.accumulator.abortBatches(err, event.FailedTransaction)
		t.enter(uninitialized, nil)
		t.result.complete(err)
	case c.current == addPartitions && ((code == wire.InvalidTxnState && !r.retriesAllRetriable) || (lostMapping && !r.bumpsEpoch)):
		t.transitionToFatalError(ErrKafka.withMessage("org.apache.kafka.common.errors.%v", err).causedBy(err))
	case unauthorized || (inTransaction && code == wire.InvalidTxnState) || (lostMapping && r.lostMappingIsFatal) || c.senderAsksForID():
		t.transitionToFatalError(err)
	case (lostMapping || (inTransaction && code == wire.UnknownProducerID)) && r.bumpsEpoch:
		if !t.canGetNewEpoch() {
			t.transitionToFatalError(err)
			return
		}
		t.requireNewEpoch()
		t.abortableError(c.current, err)
	case code == wire.TransactionAbortable && t.state == aborting && c.current == endTxn && r.wrapsAsAbortable:
		t.transitionToFatalError(ErrKafka.withMessage("Failed to abort transaction").causedBy(err))
	case t.transactional && code == wire.TransactionAbortable:
		t.abortableError(c.current, err)
	case code == wire.TopicAuthorizationFailed && c.current == addPartitions:
		t.abortableError(c.current, errorFor(code, unexpected))
	case c.current == addPartitions:
		t.abortableError(c.current, ErrKafka.withMessage("%s", unexpected))
	default:
		t.transitionToFatalError(ErrKafka.withMessage("%s", unexpected))
	}
}
