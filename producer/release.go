package producer

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/configdef"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// release is all that differs between the releases of the Java client. releaseOf explains each field.
type release struct {
	number   configdef.Release // also decides which configuration keys exist
	defaults map[string]string // where they differ from 3.9's

	refusesMoreThanFiveInFlight, refusesEmptyListItems bool

	partitioners

	drainIndexPerNode, retriesNewLeaderAtOnce, halvesOnSecondSplit, keepsMemoryInFlight, refusesFlushInCallback bool

	updatesAtStart, asksForNewTopicsAlone, backsOffAfterDisconnect, triesOldestNodeFirst, capsJitter bool

	usesBrokersMessage, blamesSingleRecords, namesDisconnectedNode, namesRequestTimeouts bool
	hasBufferExhaustedException, namesTopicError, namesPartitionCount                    bool

	bumpsEpoch, namesFencing, failedSendAbortsTransaction, timedOutCallMustBeRepeated       bool
	checksErrorsOnEverySend, throwsIllegalState, retriesAllRetriable, survivesRefusedAccess bool
	failsBatchesFirst, hasTransactionsV2, lostMappingIsFatal, wrapsAsAbortable              bool
	addsPartitionBeforeAppend                                                               bool

	knownFaults

	apiVersions  []apiVersion
	highestError wire.ErrorCode           // that it knows
	notRetried   []wire.ErrorCode         // which later releases do retry
	ownErrors    map[wire.ErrorCode]Error // where its exception or message is not today's
	messages     messages
}

// partitioners is how a release places the records that have no key.
type partitioners struct {
	hasStickyPartitioner, hasBuiltInPartitioner, asksAgainOnNewBatch bool

	classes []string // that come with it
}

// knownFaults are the bugs of a release. The simulator keeps them, and [Producer] leaves them out.
type knownFaults struct {
	flushIgnoresSplits, neverEndsFlush, oversleeps bool

	staysOnHighestLeaderEpoch, trustsAnyLeaderEpoch, lacksRebootstrapTrigger bool

	checksTransactionAfterAppend, callsBackBeforeFailure, countsLateFailure, usesSequenceTwice bool
	staysInitializing, staysAborting, movesOutOfTurn, leavesTransactionOpen, leavesCallWaiting bool
	takesSuccessorsEpoch                                                                       bool
}

// releaseOf is the one table of differences. A release is written as 100 × major + minor.
func releaseOf(v configdef.Release) *release {
	r := &release{number: v, defaults: map[string]string{}, messages: messagesOf(v)}

	r.refusesMoreThanFiveInFlight = v >= 400 // even where idempotence is only the default
	r.refusesEmptyListItems = v >= 402       // KIP-1161

	r.hasStickyPartitioner = v >= 204           // KIP-480: records without a key fill one batch at a time
	r.asksAgainOnNewBatch = v >= 204 && v < 400 // KIP-480: a partitioner class is asked twice for a record that opens a batch
	r.hasBuiltInPartitioner = v >= 303          // KIP-794: they stay for batch.size bytes, and avoid long queues

	r.drainIndexPerNode = v >= 303      // KAFKA-10888: each node remembers where its drain stopped
	r.retriesNewLeaderAtOnce = v >= 307 // KIP-951: a retry to a new leader skips its backoff
	r.halvesOnSecondSplit = v >= 402    // KAFKA-8350: before, a split could give the same batch for ever
	r.keepsMemoryInFlight = v >= 402    // KAFKA-19012: a batch that fails in flight holds its memory until its request ends
	r.refusesFlushInCallback = v >= 401 // KIP-1118: before, the sender waited for itself

	r.updatesAtStart = v >= 204          // before, only after retry.backoff.ms or for a topic
	r.asksForNewTopicsAlone = v >= 205   // KIP-526
	r.backsOffAfterDisconnect = v >= 204 // a lost connection counts as a failed metadata update
	r.triesOldestNodeFirst = v >= 207    // KIP-601: before, any node that was out of its backoff
	r.capsJitter = v >= 307              // KIP-580: before, a backoff could be a fifth above its maximum

	r.hasBufferExhaustedException = v >= 206 // KAFKA-3720: in place of a plain TimeoutException
	r.usesBrokersMessage = v >= 207          // in place of the error code's own
	r.namesDisconnectedNode = v >= 208       // in the message of a NetworkException
	r.blamesSingleRecords = v >= 300         // KIP-467: before, every record got the error of its batch
	r.namesRequestTimeouts = v >= 305        // KAFKA-14317: REQUEST_TIMED_OUT in place of NETWORK_EXCEPTION
	r.namesTopicError = v >= 309             // as the cause, when a send gives up waiting for metadata
	r.namesPartitionCount = v >= 400         // whenever a send gives up on a partition that its topic lacks

	r.addsPartitionBeforeAppend = v < 204    // so a send that gets no memory has still begun the transaction
	r.bumpsEpoch = v >= 205                  // KIP-360: before it, a gap in the sequence costs the producer id
	r.failsBatchesFirst = v >= 205           // those of a failed transaction; before, its commit waited one more poll
	r.namesFencing = v >= 207                // KIP-588: an old epoch in Produce is not fatal
	r.timedOutCallMustBeRepeated = v >= 301  // KAFKA-13412: no other call may follow it
	r.checksErrorsOnEverySend = v >= 301     // also without transactions; before, the sender failed such records
	r.failedSendAbortsTransaction = v >= 302 // KAFKA-9279: also a send that fails on the caller's thread
	r.throwsIllegalState = v >= 306          // KAFKA-14831: for a step out of turn, which on the sender is fatal
	r.retriesAllRetriable = v >= 306         // from a coordinator; before, only a few errors
	r.survivesRefusedAccess = v >= 306       // KAFKA-13668: InitProducerId can be tried again
	r.hasTransactionsV2 = v >= 400           // KIP-890: where the brokers offer it
	r.lostMappingIsFatal = v >= 400          // KAFKA-18019: INVALID_PRODUCER_ID_MAPPING
	r.wrapsAsAbortable = v >= 401            // KIP-1050: a retriable error that runs out, in a transaction

	r.flushIgnoresSplits = v < 402 // KAFKA-9312: flush returns when a batch is split, before its parts are sent
	r.neverEndsFlush = v < 208     // once a commit or an abort has had to flush, no batch lingers again
	r.oversleeps = true            // a commit or a close that waits for no response ends only when the sender's poll times out

	r.staysOnHighestLeaderEpoch = true  // also if that came from a topic that has since been deleted
	r.lacksRebootstrapTrigger = v < 400 // KIP-1102: while some old address is always worth a try, it never starts over
	r.trustsAnyLeaderEpoch = v < 204    // KAFKA-9212: it has no topic ids, so it ignores a topic that is created again

	r.checksTransactionAfterAppend = v >= 301 // so a send that throws has still queued its record
	r.callsBackBeforeFailure = v >= 306       // so the application may end a transaction before its failure is noted
	r.countsLateFailure = v < 306             // the answer for a batch that has expired fails it once more
	r.usesSequenceTwice = true                // a batch that fails during a commit or an abort does not cost the epoch
	r.staysInitializing = true                // a bump that an abort finds necessary on its way is never asked for
	r.staysAborting = true                    // after the coordinator has refused an abort
	r.movesOutOfTurn = true                   // an error with no transaction to abort is an invalid transition
	r.leavesCallWaiting = true                // a clean close does not end another thread's initTransactions
	r.takesSuccessorsEpoch = v >= 400         // from the answer to an abort that the coordinator mistakes for a retry
	r.leavesTransactionOpen = v >= 301        // close cannot abort while a call that timed out is not repeated

	if v >= 204 {
		r.classes = append(r.classes, roundRobinClass)
	} else {
		r.defaults["client.dns.lookup"], r.defaults["ssl.protocol"] = "default", "TLS"
		r.defaults["ssl.enabled.protocols"] = "TLSv1.2,TLSv1.1,TLSv1"
		r.notRetried = append(r.notRetried, wire.ReplicaNotAvailable)
		r.ownErrors = map[wire.ErrorCode]Error{
			wire.NotLeaderOrFollower: {Exception: "NotLeaderForPartitionException", Message: "This server is not the leader for that topic-partition."},
			wire.FencedLeaderEpoch:   {Exception: "FencedLeaderEpochException", Message: "The leader epoch in the request is older than the epoch on the broker"},
			wire.ProducerFenced: {Exception: ErrProducerFenced.Exception, Message: "Producer attempted an operation with an old epoch. " +
				"Either there is a newer producer with the same transactionalId, or the producer's transaction has been expired by the broker."},
		}
	}
	if v >= 204 && v < 400 {
		r.classes = append(r.classes, uniformStickyClass)
	}
	if v < 300 { // KIP-679
		r.defaults["acks"], r.defaults["enable.idempotence"], r.defaults["partitioner.class"] = "1", "false", defaultClass
		r.notRetried = append(r.notRetried, wire.ConcurrentTransactions)
	}
	if v < 400 {
		r.classes = append(r.classes, defaultClass)
	} else { // KIP-1030, KIP-1102, KIP-830
		r.defaults["linger.ms"], r.defaults["metadata.recovery.strategy"] = "5", "rebootstrap"
		r.defaults["metric.reporters"] = "org.apache.kafka.common.metrics.JmxReporter"
	}

	column := slices.Index([]configdef.Release{203, 208, 309, 400, 404}, v)
	r.highestError = [...]wire.ErrorCode{82, 104, 127, 129, 136}[column]
	for _, row := range []struct {
		api     kmsg.Key
		highest [5]int16
	}{
		{kmsg.Produce, [...]int16{7, 9, 11, 12, 13}},
		{kmsg.Metadata, [...]int16{8, 11, 12, 13, 13}},
		{kmsg.ApiVersions, [...]int16{2, 3, 4, 4, 5}},
		{kmsg.InitProducerID, [...]int16{1, 4, 5, 5, 5}},
		{kmsg.FindCoordinator, [...]int16{2, 3, 6, 6, 6}},
		{kmsg.AddPartitionsToTxn, [...]int16{1, 3, 3, 3, 3}},
		{kmsg.AddOffsetsToTxn, [...]int16{1, 3, 4, 4, 4}},
		{kmsg.TxnOffsetCommit, [...]int16{2, 3, 4, 5, 5}}, // 4.4 also has version 6, which names topics by id
		{kmsg.EndTxn, [...]int16{1, 3, 4, 5, 5}},
	} {
		r.apiVersions = append(r.apiVersions, apiVersion{row.api, row.highest[column]})
	}
	return r
}

// codeFrom is what the client takes an error code for.
func (r *release) codeFrom(sent int16) wire.ErrorCode {
	switch code := wire.ErrorCode(sent); {
	case code > r.highestError:
		return wire.UnknownServerError
	case code == wire.InvalidProducerEpoch && !r.namesFencing:
		return wire.ProducerFenced
	default:
		return code
	}
}

func (r *release) retriable(code wire.ErrorCode) bool {
	return code.Retriable() && !slices.Contains(r.notRetried, code)
}

// errorFor is the client's exception for a code, with the code's own message if there is no other.
func (r *release) errorFor(code wire.ErrorCode, message string) *Error {
	if own, ok := r.ownErrors[code]; ok {
		return &own
	}
	return errorFor(code, message)
}
