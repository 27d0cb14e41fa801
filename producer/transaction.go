package producer

import (
	"time"

	"slices"

	"github.com/kafkasim/kafkasim/internal/base/event"
)

// transactionManager is Java's class of that name. This file has the course of a transaction,
// transactionstate.go its states, transactionrequests.go what it asks of a coordinator, and
// sequences.go the numbering of batches.
type transactionManager struct {
	*common
	selector *selector
	features *features

	idempotent, transactional bool
	id                        *string // transactional.id

	// Under transactions v2 (KIP-890) a partition joins by being written to, and the coordinator
	// raises the epoch at the end of each transaction.
	v2                 bool
	endsAsV2           bool // the transaction that is ending began under it
	coordinatorCanBump bool // its InitProducerId takes the producer id that is to be kept

	state    txnState
	err      *Error // in the two error states
	producer producerID
	result   *txnResult // of the last call that waited for the coordinator

	partitions    []*partition // at any stage of joining the transaction
	newPartitions int          // of those, the ones that no request has named yet
	started       bool         // the coordinator knows of the transaction
	written       bool         // a broker has acknowledged one of its batches
	needsBump     bool         // once the transaction has ended

	wanted   requestSet
	backoffs [requestKinds]time.Duration // to sleep before a request is sent again
	offsets  []offsetCommit              // the first is being sent

	unresolved []*partition
	toRewrite  []*partition // whose sequences start again with the next epoch
	bumpCause  event.Reason // zero unless the epoch must be raised without a request
}

// membership is how far a partition has come into the open transaction.
type membership uint8

const (
	notAdded membership = iota
	toBeAdded
	beingAdded
	added
)

func newTransactionManager(c *common, s *selector, f *features) *transactionManager {
	t := &transactionManager{common: c, selector: s, features: f, idempotent: c.cfg.EnableIdempotence, producer: noProducerID}
	if c.cfg.TransactionalID != "" {
		t.transactional, t.id = true, &c.cfg.TransactionalID
	}
	return t
}

// The highest versions that mean the first transaction protocol.
const lastProduceOfV1, lastEndTxnOfV1 = 11, 4

// highestVersion is the limit on a request's version, or zero for none.
func (t *transactionManager) highestVersion(ofV1 int16) int16 {
	if !t.transactional || t.endsAsV2 {
		return 0
	}
	return ofV1
}

func (t *transactionManager) brokersOfferV2() bool {
	return t.release.hasTransactionsV2 && t.features.transactionVersion >= 2
}

// canGetNewEpoch reports whether the producer can go on after a gap in a transaction's sequence.
func (t *transactionManager) canGetNewEpoch() bool { return t.coordinatorCanBump || t.v2 }

// requireNewEpoch has the end of the transaction followed by a bump, unless it brings one by itself.
func (t *transactionManager) requireNewEpoch() {
	t.needsBump = t.needsBump || (t.coordinatorCanBump && !t.v2)
}

// checkSend fails a send that is out of turn.
func (t *transactionManager) checkSend(pt *partition) (err *Error) {
	switch {
	case t.err != nil && t.release.checksErrorsOnEverySend:
		err = t.errState()
	case !t.transactional:
	case t.err != nil:
		err = ErrKafka.withMessage("Cannot perform send because at least one previous transactional or idempotent request has failed with errors.").
			causedBy(t.err)
	case t.mustRepeatCall():
		err = t.result.errNotRepeated(callSend)
	case t.producer == noProducerID:
		err = ErrIllegalState.withMessage(t.release.messages.sendBeforeInit, pt, t.state)
	case t.state != inTransaction:
		err = ErrIllegalState.withMessage(t.release.messages.sendOutOfTurn, pt, t.state)
	}
	return err
}

// beforeAppend is what older releases do before they queue a record.
func (t *transactionManager) beforeAppend(pt *partition) *Error {
	if t.release.addsPartitionBeforeAppend {
		return t.maybeAddPartition(pt)
	}
	return t.checkSend(pt)
}

// maybeAddPartition follows each append.
func (t *transactionManager) maybeAddPartition(pt *partition) *Error {
	if err := t.checkSend(pt); err != nil || !t.transactional || pt.membership != notAdded {
		return err
	}
	t.partitions = append(t.partitions, pt)
	if t.v2 {
		pt.membership, t.started = added, true
	} else {
		pt.membership = toBeAdded
		t.newPartitions++
	}
	t.selector.wakeup()
	return nil
}

// removePartitions takes the partitions at one stage of joining out of the transaction.
func (t *transactionManager) removePartitions(stage membership) {
	t.partitions = slices.DeleteFunc(t.partitions, func(pt *partition) bool {
		if pt.membership != stage {
			return false
		}
		pt.membership = notAdded
		return true
	})
	if stage == toBeAdded {
		t.newPartitions = 0
	}
}

// beginCall enters the state that a call asks for, and queues the requests that it needs.
func (t *transactionManager) beginCall(call string, to txnState) *Error {
	if t.err != nil && (to != aborting || t.state == fatalError) {
		return t.errState()
	}
	if err := t.transitionTo(to, nil, onCallersThread); err != nil || to == inTransaction {
		return err
	}
	t.result = &txnResult{call: call, request: initProducerID}
	if to == aborting {
		t.removePartitions(toBeAdded)
	}
	if to != initializing {
		t.beginCompleting()
	}
	t.enqueue(t.result.request)
	return nil
}

// beginCompleting queues EndTxn. If a bump is to follow, the call waits for that instead.
func (t *transactionManager) beginCompleting() {
	t.endsAsV2, t.v2 = t.v2, t.brokersOfferV2()
	t.needsBump = t.needsBump || (t.v2 && !t.endsAsV2) // the new protocol starts with a new epoch
	t.enqueue(endTxn)
	t.result.request = endTxn
	if t.needsBump {
		t.result.request = bumpEpoch
	}
}

// completeTransaction follows the coordinator's answer to a commit or an abort.
func (t *transactionManager) completeTransaction() {
	// A fenced producer's abort can pass for a retry of its successor's, and is then answered with the
	// successor's epoch. Only an acknowledged batch proves that the transaction was this producer's.
	if t.state == aborting && t.endsAsV2 && t.started && !t.written && !t.release.takesSuccessorsEpoch {
		t.needsBump = true
	}
	next := txnReady
	if t.needsBump {
		next = initializing
	}
	if t.transitionTo(next, nil, onSendersThread) != nil {
		return
	}
	if t.needsBump && !t.release.staysInitializing {
		t.result.request = bumpEpoch
		t.enqueue(bumpEpoch)
	}
	for _, pt := range t.partitions {
		pt.membership = notAdded
	}
	t.partitions, t.newPartitions, t.started, t.written, t.needsBump, t.endsAsV2 = t.partitions[:0], 0, false, false, false, t.v2
	t.result.answer(endTxn, nil)
}

// mustRepeatCall reports whether a call has timed out, so that no other may follow.
func (t *transactionManager) mustRepeatCall() bool {
	return t.result != nil && !t.result.seen && t.release.timedOutCallMustBeRepeated
}

func (t *transactionManager) needsAbortForClose() bool {
	return t.transactional && (t.state == inTransaction || t.state == abortableError)
}

// cannotAbortForClose reports whether a close must leave the transaction to time out.
func (t *transactionManager) cannotAbortForClose() bool {
	return t.needsAbortForClose() && t.mustRepeatCall() && t.release.leavesTransactionOpen && !t.hasRequestsToFail()
}

// abortForClose reports whether a close must wait for a transaction, which it aborts if need be.
func (t *transactionManager) abortForClose() bool {
	if t.hasRequestsToFail() {
		return true
	}
	if t.needsAbortForClose() {
		t.result.complete(t.err)
		_ = t.beginCall(callAbort, aborting) // both states allow it
	}
	return t.isCompleting()
}

// close fails the call that still waits for the coordinator when the sender stops.
func (t *transactionManager) close() {
	err := ErrKafka.withMessage("The producer closed forcefully")
	t.result.complete(err)
	t.failOffsetCommits(err)
}
