package swarm

import (
	"strings"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim"
)

// witness takes down what the events of a run say about each record.
type witness struct {
	apps       map[string]*app
	records    []record // by number
	appends    int
	deleted    map[string]bool   // topics
	forgotten  bool              // a coordinator did not know a producer id
	owners     map[[2]int64]*app // of each producer id and epoch
	hanging    map[string]bool   // partitions that lack a marker
	loadedTo   map[string]int64  // how far a coordinator last read a partition of the transaction log
	lostEntry  bool              // a coordinator had read an entry that its successor lacked
	unclean    bool              // an unclean election took place
	lastResort bool              // a leader was elected because no replica was eligible
}

type app struct {
	config       *producer.Config
	library      bool
	v2           bool // it uses transactions v2, if any
	transactions []ending
	mostInFlight int
	sharesEpoch  bool // another producer has been given its id and epoch too

	requests   map[int32][]int64 // the batches of each Produce request
	late       map[int64]bool    // batches in a request that was handled late
	lateEndTxn map[int]bool      // transactions that were open when an EndTxn was handled late
	endTxnOf   map[int32]int     // the transaction that each EndTxn request was meant for
	renumbered map[int64]bool    // batches, where the bump had a cause
	// A bump has a cause on a partition where a batch has failed, been split or been overtaken, and
	// anywhere after an injected sequence error. Without one, the broker has failed to recognise a retry.
	disturbed map[string]bool
	misled    bool
	// overtaken holds, for a partition that took a later batch for the producer's first, that batch's
	// place in the order of appends.
	overtaken map[string]int
	// shifted holds partitions whose sequences the client moved down over a refused batch, and mistaken
	// the batches that a broker then took for a retry of what it already had.
	shifted  map[string]bool
	mistaken map[int64]bool
}

func (a *app) mayReuseSequences() bool {
	return !a.library && (a.config.Version == producer.V23 || a.config.TransactionalID != "")
}

// ending is what the application was told about a transaction.
type ending uint8

const (
	unknown ending = iota
	committed
	aborted
)

type record struct {
	app         *app
	topic       string
	partition   string
	sends       int
	outcomes    int
	queued      bool // its last send() has appended it
	ghosts      int  // sends that failed after they had queued it, so that a callback may follow
	acked       bool
	order       int // of its append
	batches     []int64
	transaction int // from 1
}

func configOf(p sim.Producer) *producer.Config {
	c, err := p.ParseConfig()
	if err != nil {
		panic(err) // the scenario was valid
	}
	return c
}

func watch(w *sim.World, s sim.Scenario, as profile) *witness {
	wit := &witness{apps: map[string]*app{}, deleted: map[string]bool{}, hanging: map[string]bool{}, owners: map[[2]int64]*app{}, loadedTo: map[string]int64{}}
	for _, p := range s.WithDefaults().Producers {
		config := configOf(p)
		wit.apps[p.Name] = &app{
			library: as.library, v2: s.Kafka == brokerconfig.Newest && (as.library || config.Version >= producer.V40),
			config: config, requests: map[int32][]int64{},
			late: map[int64]bool{}, renumbered: map[int64]bool{}, overtaken: map[string]int{}, lateEndTxn: map[int]bool{},
			endTxnOf: map[int32]int{}, disturbed: map[string]bool{}, shifted: map[string]bool{}, mistaken: map[int64]bool{},
		}
	}
	w.Watch([]sim.EventKind{event.SendCalled, event.RecordAppended, event.SendFailed, event.CallbackSucceeded, event.CallbackFailed}, wit.seeRecord)
	w.Watch([]sim.EventKind{event.CallReturned, event.RequestSent, event.BatchDrained, event.BatchRenumbered, event.BatchFailed, event.BatchSplit, event.ProducerIDReceived}, wit.seeProducer)
	w.Watch([]sim.EventKind{
		event.ErrorInjected, event.FirstBatchSkipped, event.DuplicateRecognised, event.RequestHandledLate, event.TopicDeleted, event.LeaderElected,
		event.RequestHandled, event.MarkerDropped, event.TransactionRefused, event.CoordinatorLoaded,
	}, wit.seeCluster)
	return wit
}

func (wit *witness) seeRecord(e *sim.Event) {
	for int64(len(wit.records)) <= e.Record {
		wit.records = append(wit.records, record{})
	}
	r := &wit.records[e.Record]
	switch e.Kind {
	case event.SendCalled:
		r.app, r.topic, r.queued = wit.apps[e.Source], e.Topic, false
		r.sends++
	case event.RecordAppended:
		r.batches = append(r.batches, e.Batch)
		if e.Reason != event.PlacedBySplit {
			wit.appends++
			r.queued, r.order, r.partition, r.transaction = true, wit.appends, e.TopicPartition(), len(r.app.transactions)
		}
	case event.SendFailed:
		r.outcomes++
		if r.queued {
			r.ghosts++
		}
	default:
		r.outcomes++
		r.acked = r.acked || e.Kind == event.CallbackSucceeded
	}
}

func (wit *witness) seeProducer(e *sim.Event) {
	a := wit.apps[e.Source]
	switch e.Kind {
	case event.RequestSent:
		a.mostInFlight = max(a.mostInFlight, e.Count)
		if e.API == kmsg.EndTxn.Int16() {
			a.endTxnOf[e.Correlation] = len(a.transactions)
		}
	case event.BatchDrained:
		a.requests[e.Correlation] = append(a.requests[e.Correlation], e.Batch)
	case event.ProducerIDReceived:
		given := [2]int64{e.ProducerID, int64(e.ProducerEpoch)}
		if other := wit.owners[given]; other != nil && other != a && e.Reason == event.BumpTransactionEnd && !a.library {
			a.sharesEpoch, other.sharesEpoch = true, true
		}
		wit.owners[given] = a
	case event.BatchRenumbered:
		a.renumbered[e.Batch] = a.misled || a.disturbed[e.TopicPartition()]
	case event.BatchSplit:
		a.disturbed[e.TopicPartition()] = true
	case event.BatchFailed:
		a.disturbed[e.TopicPartition()] = true
		// Java also takes a batch for unwritten if its last error arrives after delivery.timeout.ms.
		answeredLate := e.Reason == event.FailedExpired && !strings.Contains(e.Err.Error(), "Expiring")
		// The 2.3 and 2.8 clients do so even for a batch that has expired already, with no further event.
		answeredLate = answeredLate || e.Reason == event.FailedExpired && a.config.Version < producer.V39
		if (e.Reason == event.FailedNotRetriable || answeredLate) && a.mayReuseSequences() {
			a.shifted[e.TopicPartition()] = true
		}
	case event.CallReturned:
		switch last := len(a.transactions) - 1; {
		case e.Err != nil:
		case e.Text == "beginTransaction":
			a.transactions = append(a.transactions, unknown)
		case e.Text == "commitTransaction":
			a.transactions[last] = committed
		case e.Text == "abortTransaction" && last >= 0 && a.transactions[last] == unknown:
			a.transactions[last] = aborted
		}
	}
}

func (wit *witness) seeCluster(e *sim.Event) {
	switch a := wit.apps[e.Peer]; e.Kind {
	case event.TopicDeleted:
		wit.deleted[e.Topic] = true
	case event.TransactionRefused:
		wit.forgotten = wit.forgotten || wire.ErrorCode(e.Code) == wire.InvalidProducerIDMapping
	case event.MarkerDropped:
		wit.hanging[e.TopicPartition()] = true
	case event.CoordinatorLoaded:
		wit.lostEntry = wit.lostEntry || e.Offset < wit.loadedTo[e.TopicPartition()]
		wit.loadedTo[e.TopicPartition()] = e.Offset
	case event.LeaderElected:
		wit.lastResort = wit.lastResort || e.Reason == event.LastKnownLeader
		wit.unclean = wit.unclean || e.Reason == event.UncleanElection
	case event.ErrorInjected:
		code := wire.ErrorCode(e.Code)
		a.misled = a.misled || code == wire.OutOfOrderSequenceNumber || code == wire.UnknownProducerID
	case event.FirstBatchSkipped:
		a.disturbed[e.TopicPartition()] = true
		a.overtaken[e.TopicPartition()] = max(a.overtaken[e.TopicPartition()], wit.records[e.Record].order)
	case event.DuplicateRecognised:
		for _, batch := range a.requests[e.Correlation] {
			a.mistaken[batch] = a.mistaken[batch] || a.shifted[e.TopicPartition()]
		}
	case event.RequestHandled: // a broker does not know that it is late if the network swallowed the client's hang-up
		if e.API == kmsg.EndTxn.Int16() && !a.v2 && a.endTxnOf[e.Correlation] < len(a.transactions) {
			a.lateEndTxn[len(a.transactions)] = true
		}
	case event.RequestHandledLate:
		if e.API == kmsg.EndTxn.Int16() && !a.v2 {
			a.lateEndTxn[len(a.transactions)] = true
		}
		for _, batch := range a.requests[e.Correlation] {
			a.late[batch] = true
		}
	}
}
