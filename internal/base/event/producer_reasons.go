package event

// A producer's reasons.
const (
	// How a record's partition was chosen.

	PlacedExplicitly Reason = iota + producerBase
	PlacedByKey
	PlacedRoundRobin
	PlacedSticky
	PlacedByPartitioner
	PlacedBySplit
	SwitchedUniformly
	SwitchedByQueues
	SwitchedOnNewBatch
	SwitchedInRack

	// Why a call blocks, and how a send reports its failure.

	WaitMetadata
	WaitSerializer
	WaitMemory
	WaitResult
	WaitFlush
	WaitTransaction
	WaitClose
	FailedByThrow
	FailedByCallback

	// Why a batch may leave.

	ReadyFull
	ReadyLingerOver
	ReadyNoLinger
	ReadyMemory
	ReadyFlush
	ReadyClose
	ReadyTransactionEnd
	ReadyBackoffOver
	ReadyNewLeader
	ReadyRideAlong

	// Why a batch stays.

	HeldLinger
	HeldBackoff
	HeldNoLeader
	HeldMuted
	HeldBehindBatch
	HeldBehindPartition
	HeldProducerID
	HeldCoordinator
	HeldNotInTransaction
	HeldUnresolved
	HeldOldEpoch
	HeldRetryOrder
	HeldFatal
	HeldInFlight
	HeldCallbacks

	// Why a node cannot take a request.

	NodeNotConnected
	NodeConnecting
	NodeCheckingVersions
	NodeBackoff
	NodeThrottled
	NodeSocketFull
	NodeInFlightFull
	NodeMetadataFirst

	// What the sender is doing, or what ends its sleep.

	SenderRunning
	SenderInCallback
	SenderIdle
	SenderAwaitsNetwork
	SenderAwaitsExpiry
	SenderAwaitsRefresh
	SenderBacksOff
	SenderOversleeps
	SenderStopped

	// Why a batch failed.

	FailedExpired
	FailedNotRetriable
	FailedNoRetriesLeft
	FailedTransaction
	ClosedForcefully
	ClosedCleanly

	// Why a connection was opened or lost.

	DialForBatches
	DialForMetadata
	DialForProducerID
	DialForTransaction
	DialForTelemetry
	LostRefused
	LostByPeer
	LostRequestTimeout
	LostSetupTimeout
	LostIdle
	LostBadResponse
	LostRebootstrap

	// Why metadata is refreshed, and where a leader was learned.

	RefreshStart
	RefreshNewTopic
	RefreshSendWaits
	RefreshNoLeader
	RefreshWrongLeader
	RefreshIncomplete
	RefreshDisconnect
	RefreshMaxAge
	RefreshNoNode
	RefreshOverdue
	RefreshOnDemand
	LearnedFromMetadata
	LearnedFromHint

	// Why the epoch was raised.

	BumpSequenceGap
	BumpBrokerLostState
	BumpTransactionEnd
)

var producerReasons = []reasonInfo{
	PlacedExplicitly:    {"explicit_partition", "the record names its partition"},
	PlacedByKey:         {"key_hash", "murmur2 of the key"},
	PlacedRoundRobin:    {"round_robin", "round robin"},
	PlacedSticky:        {"sticky", "no key, so the sticky partition"},
	PlacedByPartitioner: {"custom_partitioner", "the application's partitioner"},
	PlacedBySplit:       {"split", "its batch was split"},
	SwitchedUniformly:   {"uniform_draw", "drawn at random"},
	SwitchedByQueues:    {"adaptive_draw", "drawn at random, shorter queues preferred"},
	SwitchedOnNewBatch:  {"new_batch", "the last one needed a new batch"},
	SwitchedInRack:      {"rack_draw", "drawn among the leaders in client.rack"},

	WaitMetadata:     {"waiting_for_metadata", "waiting for the topic's metadata"},
	WaitSerializer:   {"serializing", "serializing"},
	WaitMemory:       {"waiting_for_memory", "buffer.memory is used up"},
	WaitResult:       {"waiting_for_result", "waiting for the record's result"},
	WaitFlush:        {"waiting_for_flush", "waiting for earlier batches to finish"},
	WaitTransaction:  {"waiting_for_transaction", "waiting for the coordinator's answer"},
	WaitClose:        {"waiting_for_sender", "waiting for the sender to finish"},
	FailedByThrow:    {"thrown", "send() threw"},
	FailedByCallback: {"by_callback", "the callback ran at once"},

	ReadyFull:           {"batch_full", "the batch is full"},
	ReadyLingerOver:     {"linger_over", "linger.ms is over"},
	ReadyNoLinger:       {"no_linger", "linger.ms is 0"},
	ReadyMemory:         {"memory_needed", "a send() is waiting for memory"},
	ReadyFlush:          {"flush", "flush() was called"},
	ReadyClose:          {"close", "close() was called"},
	ReadyTransactionEnd: {"transaction_ending", "the transaction is ending"},
	ReadyBackoffOver:    {"backoff_over", "its backoff is over"},
	ReadyNewLeader:      {"new_leader", "the leader changed, so no backoff"},
	ReadyRideAlong:      {"ride_along", "it rides along with another batch"},

	HeldLinger:           {"lingering", "lingering for more records"},
	HeldBackoff:          {"backing_off", "backing off before a retry"},
	HeldNoLeader:         {"no_leader", "no leader is known"},
	HeldMuted:            {"muted", "muted until its one request in flight is answered"},
	HeldBehindBatch:      {"behind_batch", "behind an earlier batch"},
	HeldBehindPartition:  {"behind_partition", "another partition stops the drain"},
	HeldProducerID:       {"no_producer_id", "waiting for a producer id"},
	HeldCoordinator:      {"coordinator_first", "a request to the coordinator goes first"},
	HeldNotInTransaction: {"not_in_transaction", "its partition is not in the transaction"},
	HeldUnresolved:       {"sequence_unresolved", "an expired batch left the sequence in doubt"},
	HeldOldEpoch:         {"old_epoch", "batches of the old epoch must finish first"},
	HeldRetryOrder:       {"retry_order", "retries go one at a time, in sequence"},
	HeldFatal:            {"fatal_error", "the producer has a fatal error"},
	HeldInFlight:         {"in_flight", "waiting for the response"},
	HeldCallbacks:        {"callbacks_due", "finished, with its callbacks still to run"},

	NodeNotConnected:     {"not_connected", "not connected yet"},
	NodeConnecting:       {"connecting", "connecting"},
	NodeCheckingVersions: {"checking_versions", "asking for API versions"},
	NodeBackoff:          {"reconnect_backoff", "waiting to reconnect"},
	NodeThrottled:        {"throttled", "throttled by a quota"},
	NodeSocketFull:       {"socket_full", "the socket's send buffer is full"},
	NodeInFlightFull:     {"in_flight_limit", "the in-flight limit is reached"},
	NodeMetadataFirst:    {"metadata_first", "a metadata refresh goes first"},

	SenderRunning:       {"sender_running", "making a pass"},
	SenderInCallback:    {"sender_in_callback", "the sender is running callbacks"},
	SenderIdle:          {"sender_idle", "nothing to send"},
	SenderAwaitsNetwork: {"sender_awaits_network", "waiting for the network"},
	SenderAwaitsExpiry:  {"next_expiry", "a batch reaches delivery.timeout.ms"},
	SenderAwaitsRefresh: {"next_refresh", "a metadata refresh falls due"},
	SenderBacksOff:      {"coordinator_backoff", "the sender sleeps before asking the coordinator again"},
	SenderOversleeps:    {"sender_oversleeps", "nothing is left to do, but the sender sees that only when its poll ends, after request.timeout.ms"},
	SenderStopped:       {"sender_stopped", "the sender has stopped"},

	FailedExpired:       {"expired", "delivery.timeout.ms is over"},
	FailedNotRetriable:  {"not_retriable", "the error is not retriable"},
	FailedNoRetriesLeft: {"no_retries_left", "no retries are left"},
	FailedTransaction:   {"transaction_failed", "its transaction failed or was aborted"},
	ClosedForcefully:    {"closed_forcefully", "close() ran out of time"},
	ClosedCleanly:       {"closed_cleanly", "everything had finished"},

	DialForBatches:     {"has_batches", "batches are ready for it"},
	DialForMetadata:    {"for_metadata", "to ask for metadata"},
	DialForProducerID:  {"for_producer_id", "to ask for a producer id"},
	DialForTransaction: {"for_transaction", "for the transaction"},
	DialForTelemetry:   {"for_telemetry", "to ask whether brokers collect client metrics"},
	LostRefused:        {"connect_failed", "it could not be opened"},
	LostByPeer:         {"closed_by_peer", "the other side closed it"},
	LostRequestTimeout: {"request_timeout", "a request passed request.timeout.ms"},
	LostSetupTimeout:   {"setup_timeout", "it did not open within socket.connection.setup.timeout.ms"},
	LostIdle:           {"idle", "it was idle for connections.max.idle.ms"},
	LostBadResponse:    {"bad_response", "a response made no sense"},
	LostRebootstrap:    {"rebootstrap", "the client starts over from its bootstrap addresses"},

	RefreshStart:        {"start", "the producer has just started"},
	RefreshNewTopic:     {"new_topic", "a topic is new to the producer"},
	RefreshSendWaits:    {"send_waits", "a send() is waiting for it"},
	RefreshNoLeader:     {"leader_unknown", "a queued batch has no leader"},
	RefreshWrongLeader:  {"leader_wrong", "a Produce error put a leader in doubt"},
	RefreshIncomplete:   {"answer_incomplete", "the last answer was incomplete"},
	RefreshDisconnect:   {"disconnect", "a connection was lost"},
	RefreshMaxAge:       {"max_age", "metadata.max.age.ms is over"},
	RefreshNoNode:       {"no_node", "no known broker can be reached"},
	RefreshOverdue:      {"overdue", "no metadata has come for metadata.recovery.rebootstrap.trigger.ms"},
	RefreshOnDemand:     {"broker_demands", "a broker demands it"},
	LearnedFromMetadata: {"from_metadata", "from metadata"},
	LearnedFromHint:     {"from_hint", "from the old leader's answer"},

	BumpSequenceGap:     {"sequence_gap", "a failed batch left a gap in the sequence"},
	BumpBrokerLostState: {"broker_lost_state", "the broker does not know the last acknowledged sequence"},
	BumpTransactionEnd:  {"transaction_end", "under transactions v2 each transaction has an epoch of its own"},
}
