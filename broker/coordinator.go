package broker

import (
	"math"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// coordinator is Kafka's TransactionCoordinator for one partition of the state log, in one leader
// epoch. A transaction changes state only once the record that says so is replicated.
type coordinator struct {
	_            [0]*retry // so that a checkpoint knows the type
	broker       *Broker
	replica      *replica
	epoch        int32
	unloaded     bool
	transactions []*transaction
	byID         map[string]*transaction
	cleanup      alarm
}

type transaction struct {
	id string
	transactionRecord
	pending  bool         // a record is on its way through the log
	fenced   bool         // its epoch was raised for an abort that is not complete
	unmarked []*partition // that still lack their marker
}

// lastUsableEpoch is the last that a producer gets, since fencing it needs one more.
const lastUsableEpoch = math.MaxInt16 - 1

var unusedID = transactionRecord{producerID: -1, epoch: -1, lastEpoch: -1, previousID: -1, nextID: -1}

// loadCoordinator reads the log back, and takes up the transactions that were being ended.
func loadCoordinator(r *replica) *coordinator {
	co := &coordinator{broker: r.broker, replica: r, epoch: r.state.leaderEpoch}
	co.cleanup = r.broker.newAlarm(co.abortExpired)
	for b := range r.log.batches(0, true) {
		id, record := r.broker.cluster.readTransaction(b)
		co.transactionFor(id).transactionRecord = record
	}
	if len(co.transactions) > 0 {
		r.emit(event.Event{Kind: event.CoordinatorLoaded, Count: len(co.transactions), Offset: r.log.end, LeaderEpoch: co.epoch})
	}
	for _, t := range co.transactions {
		co.continueTransaction(t)
	}
	return co
}

func (co *coordinator) unload() {
	if co != nil {
		co.unloaded = true
		co.cleanup.release()
	}
}

func (co *coordinator) transactionFor(id string) *transaction {
	t := co.byID[id]
	if t == nil {
		if co.byID == nil {
			co.byID = map[string]*transaction{}
		}
		t = &transaction{id: id, transactionRecord: unusedID}
		co.byID[id], co.transactions = t, append(co.transactions, t)
	}
	return t
}

func (co *coordinator) idle() bool {
	return !slices.ContainsFunc(co.transactions, (*transaction).inProgress)
}

// write logs a transaction's next state, and calls done once it holds or has failed to.
func (co *coordinator) write(t *transaction, next transactionRecord, done func(wire.ErrorCode)) {
	r := co.replica
	if r.belowMinISR() {
		done(wire.CoordinatorNotAvailable)
		return
	}
	t.pending, next.updatedAt = true, co.broker.cluster.now()
	batch := co.broker.cluster.stateLog.batch(t.id, &next)
	r.append(&batch, nil)
	r.awaitInternal(next.timeout, author{coordinator: co}, func(code wire.ErrorCode) {
		t.pending = false
		if code = coordinatorError(code, co.unloaded); code != wire.NoError {
			done(code)
			return
		}
		t.transactionRecord = next
		if co.broker.wants(event.CoordinatorLogged) {
			co.emit(t, event.Event{Kind: event.CoordinatorLogged, Text: t.id + " as " + t.state.String()})
		}
		done(wire.NoError)
		co.continueTransaction(t)
	})
}

// coordinatorError is what a client is told when a coordinator's write to its log has ended with the code.
func coordinatorError(code wire.ErrorCode, unloaded bool) wire.ErrorCode {
	switch {
	case unloaded:
		return wire.NotCoordinator
	case code != wire.NoError:
		return wire.CoordinatorNotAvailable
	}
	return wire.NoError
}

func (co *coordinator) emit(t *transaction, e event.Event) {
	e.ProducerID, e.ProducerEpoch = t.producerID, t.epoch
	co.broker.emit(e)
}

// continueTransaction starts the work that a state needs: the timeout check, or the markers.
func (co *coordinator) continueTransaction(t *transaction) {
	switch {
	case t.state == ongoing:
		co.watchExpiry(t)
	case t.state.ending():
		t.unmarked = slices.Clone(t.partitions)
		co.sendMarkers(t, t.partitions)
	}
}

// watchExpiry arranges for the first periodic check that would find the transaction timed out.
func (co *coordinator) watchExpiry(t *transaction) {
	b := co.broker
	now, period := b.cluster.now(), b.config.TransactionCleanup
	co.cleanup.within(nextTick(max(now, t.deadline()), b.cluster.phase(b.id, cleanupPhase, period), period) - now)
}

func (t *transaction) deadline() time.Duration { return timing.Add(t.startedAt, t.timeout) }

func (co *coordinator) abortExpired() {
	for _, t := range co.transactions {
		if t.state == ongoing && !t.pending && t.deadline() < co.broker.cluster.now() {
			co.fence(t, event.TransactionExpired, func(wire.ErrorCode) {})
		}
		if t.state == ongoing {
			co.watchExpiry(t)
		}
	}
	co.broker.answerWoken()
}

// initProducer gives a transactional id its next epoch. A producer that asks for a bump of its own
// passes the id and epoch that it has (KIP-360); a new one passes -1.
func (co *coordinator) initProducer(t *transaction, timeout time.Duration, hasID int64, hasEpoch int16, done func(wire.ErrorCode)) {
	co.forgetIfIdle(t)
	next := transactionRecord{producerID: t.producerID, epoch: t.epoch + 1, lastEpoch: hasEpoch, timeout: timeout, previousID: t.previousID, nextID: -1}
	switch {
	case t.pending:
		done(wire.ConcurrentTransactions)
		return
	case hasID >= 0 && t.epoch >= 0 && hasID != t.producerID && (hasID != t.previousID || hasEpoch < lastUsableEpoch):
		done(wire.ProducerFenced)
		return
	case t.state.ending():
		done(wire.ConcurrentTransactions)
		return
	case t.state == ongoing:
		co.fence(t, event.SuccessorArrived, func(code wire.ErrorCode) {
			if code == wire.NoError {
				code = wire.ConcurrentTransactions
			}
			done(code)
		})
		return
	case t.epoch < 0:
		next.producerID, next.lastEpoch = co.broker.cluster.newProducerID(), -1
	case t.epoch >= lastUsableEpoch && (hasEpoch < 0 || hasEpoch == t.epoch):
		next.previousID, next.producerID, next.epoch = t.producerID, co.broker.cluster.newProducerID(), 0
	case hasEpoch < 0 || hasEpoch == t.epoch:
	case hasEpoch == t.lastEpoch: // a retry of a bump that went through
		next.epoch = t.epoch
	default:
		done(wire.ProducerFenced)
		return
	}
	co.write(t, next, done)
}

// forgetIfIdle does what the last periodic check would have done to an id that is not in use.
func (co *coordinator) forgetIfIdle(t *transaction) {
	b := co.broker
	idle := b.cluster.lastTick(b.id, b.config.TransactionalIDCleanup) - t.updatedAt
	if t.epoch >= 0 && !t.inProgress() && idle >= b.config.TransactionalIDExpiration {
		co.emit(t, event.Event{Kind: event.TransactionalIDExpired, Text: t.id, Wait: idle})
		t.transactionRecord = unusedID
	}
}

func (t *transaction) inProgress() bool { return t.pending || t.state == ongoing || t.state.ending() }

func (co *coordinator) find(id string) (*transaction, wire.ErrorCode) {
	if co == nil {
		return nil, wire.NotCoordinator
	}
	t := co.byID[id]
	if t == nil {
		return nil, wire.InvalidProducerIDMapping
	}
	co.forgetIfIdle(t)
	return t, wire.NoError
}

// owned finds a transactional id and checks that it is this producer's.
func (co *coordinator) owned(id string, producerID int64, epoch int16) (*transaction, wire.ErrorCode) {
	switch t, code := co.find(id); {
	case t == nil:
		return nil, code
	case t.producerID != producerID:
		return nil, wire.InvalidProducerIDMapping
	case t.epoch != epoch:
		return nil, wire.ProducerFenced
	default:
		return t, wire.NoError
	}
}

func (co *coordinator) addPartitions(id string, producerID int64, epoch int16, partitions []*partition, done func(wire.ErrorCode)) {
	if t, _ := co.find(id); t != nil && t.pending && co.broker.config.Release.BusyBeforeFenced {
		done(wire.ConcurrentTransactions)
		return
	}
	t, code := co.owned(id, producerID, epoch)
	if t == nil {
		done(code)
		return
	}
	if t.pending || t.state.ending() {
		done(wire.ConcurrentTransactions)
		return
	}
	next := t.transactionRecord
	next.partitions = slices.Clone(t.partitions)
	if t.state != ongoing {
		next.state, next.startedAt = ongoing, co.broker.cluster.now()
	}
	next.partitions = append(next.partitions, partitions...)
	slices.SortFunc(next.partitions, bySerial)
	next.partitions = slices.Compact(next.partitions)
	if t.state == ongoing && len(next.partitions) == len(t.partitions) {
		done(wire.NoError)
		return
	}
	co.write(t, next, done)
}

func bySerial(a, b *partition) int { return a.serial - b.serial }

// coordinatorBackoff is the wait before a coordinator tries a marker or a record again.
const coordinatorBackoff = 100 * time.Millisecond

// retry is work that a coordinator will try again.
type retry struct {
	coordinator *coordinator
	do          func() `checkpoint:"shallow"` // it changes only what the coordinator reaches
}

func (co *coordinator) later(do func()) {
	co.broker.host.NewTimer((&retry{co, do}).fire).Reset(co.broker.cluster.now() + coordinatorBackoff)
}

func (r *retry) fire() {
	if co := r.coordinator; !co.unloaded {
		r.do()
		co.broker.answerWoken()
	}
}
