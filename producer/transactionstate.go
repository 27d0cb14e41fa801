package producer

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// txnState is the state of a transactional producer. An idempotent one uses the first three and the last.
type txnState uint8

const (
	uninitialized txnState = iota
	initializing           // asking for the producer id, or for a new epoch after an abort
	txnReady
	inTransaction
	committing
	aborting
	abortableError // only an abort can follow
	fatalError     // only a close can follow
)

func (s txnState) String() string {
	return [...]string{
		"UNINITIALIZED", "INITIALIZING", "READY", "IN_TRANSACTION",
		"COMMITTING_TRANSACTION", "ABORTING_TRANSACTION", "ABORTABLE_ERROR", "FATAL_ERROR",
	}[s]
}

// mayEnter is the state machine. Any state may be left for fatalError.
func (t *transactionManager) mayEnter(to txnState) bool {
	from := t.state
	switch to {
	case initializing:
		return from == uninitialized || from == aborting || (from == committing && t.release.hasTransactionsV2)
	case txnReady:
		return from == initializing || t.isCompleting()
	case inTransaction:
		return from == txnReady
	case committing:
		return from == inTransaction
	case aborting:
		return from == inTransaction || from == abortableError
	case abortableError:
		return from == inTransaction || from == committing || from == abortableError || (from == initializing && t.release.survivesRefusedAccess)
	}
	return true
}

func (t *transactionManager) isCompleting() bool { return t.state == committing || t.state == aborting }

// thread says who takes a step: one that is out of turn is thrown at a caller, but ends the sender's work.
type thread bool

const onCallersThread, onSendersThread thread = true, false

// transitionTo enters a state, or returns why it may not.
func (t *transactionManager) transitionTo(to txnState, err *Error, on thread) (invalid *Error) {
	if t.mayEnter(to) {
		t.enter(to, err)
		return nil
	}
	exception, prefix := ErrKafka, ""
	if t.release.throwsIllegalState {
		exception = ErrIllegalState
	}
	if t.transactional {
		prefix = "TransactionalId " + *t.id + ": "
	}
	invalid = exception.withMessage("%sInvalid transition attempted from state %s to state %s", prefix, t.state, to)
	switch {
	case on == onCallersThread || !t.release.throwsIllegalState:
	case t.release.movesOutOfTurn:
		t.enter(fatalError, invalid) // and a call that waits is not told
	default:
		t.transitionToFatalError(invalid)
	}
	return invalid
}

func (t *transactionManager) enter(state txnState, err *Error) {
	changed := t.state != state
	t.state, t.err = state, err
	if changed && (t.transactional || err != nil) {
		e := event.Event{Kind: event.TransactionMoved, Text: state.String()}
		if err != nil {
			e.Err = err
		}
		t.emit(e)
	}
}

// errState is what a call gets in either error state.
func (t *transactionManager) errState() *Error {
	id := "null"
	if t.transactional {
		id = *t.id
	}
	switch t.err.Exception {
	case ErrProducerFenced.Exception:
		return ErrProducerFenced.withMessage(t.release.messages.fenced, id, t.producer)
	case ErrInvalidProducerEpoch.Exception:
		return ErrInvalidProducerEpoch.withMessage(t.release.messages.oldEpoch, id, t.producer)
	case ErrIllegalState.Exception:
		return ErrIllegalState.withMessage("Producer with transactionalId '%s' and %s cannot execute transactional method "+
			"because of previous invalid state transition attempt", id, t.producer).causedBy(t.err)
	}
	return ErrKafka.withMessage("Cannot execute transactional method because we are in an error state").causedBy(t.err)
}

var fatalCodes = []wire.ErrorCode{
	wire.ClusterAuthorizationFailed, wire.TransactionalIDAuthorizationFailed, wire.ProducerFenced, wire.UnsupportedVersion,
}

// maybeTransitionToErrorState follows a failed batch, or a send that failed on the caller's thread.
func (t *transactionManager) maybeTransitionToErrorState(err *Error, on thread) (invalid *Error) {
	switch {
	case !t.idempotent:
		return nil
	case slices.ContainsFunc(fatalCodes, err.is) || (err.is(wire.InvalidProducerIDMapping) && t.release.lostMappingIsFatal):
		t.transitionToFatalError(err)
		return nil
	case !t.transactional:
		return nil
	case !t.release.movesOutOfTurn && on == onCallersThread && t.state != inTransaction:
		return nil // the record was no part of a transaction
	}
	if t.release.wrapsAsAbortable && (err.isRetriable() || err.is(wire.InvalidTxnState)) {
		err = ErrTransactionAbortable.withMessage("Transaction Request was aborted after exhausting retries.").causedBy(err)
	}
	if !t.isCompleting() || !t.release.usesSequenceTwice {
		t.requireNewEpoch()
	}
	return t.transitionToAbortableError(err, on)
}

// transitionToAbortableError changes nothing in a transaction that is being aborted already.
func (t *transactionManager) transitionToAbortableError(err *Error, on thread) (invalid *Error) {
	if t.state == aborting || (t.state == fatalError && !t.release.movesOutOfTurn) {
		return nil
	}
	return t.transitionTo(abortableError, err, on)
}

func (t *transactionManager) transitionToFatalError(err *Error) {
	t.enter(fatalError, err)
	t.wanted, t.backoffs = 0, [requestKinds]time.Duration{}
	t.result.complete(err)
	t.failOffsetCommits(err)
	t.selector.wakeup()
}
