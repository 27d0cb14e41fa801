package event

// What brokers and the controller report. Source is the broker or "controller". An event about a
// client's request has Peer, API and Correlation; one about a batch has Topic, Partition, Count,
// Bytes, ProducerID, ProducerEpoch and Sequence, and in Record its first record's number, or -1.
//
// A request's time at a broker runs: arrival, RequestRead, LogAppended or a refusal for each
// batch, ProduceWaiting, ProduceAcked or ProduceFailed for each batch, ResponseSent.
const (
	// ClientAccepted is a new connection from Peer.
	ClientAccepted Kind = iota + brokerBase
	// ClientClosed is the end of a connection, with Reason and perhaps Text.
	ClientClosed
	// RequestRead is a request of Bytes leaving the socket buffer, where it spent Wait. Reason is
	// what took longest over the request before it.
	RequestRead
	// RequestHandled comes when the processing time, Wait, is over. Reason is BrokerSlowed if a
	// fault made it longer.
	RequestHandled
	// RequestHandledLate is a request that takes effect after its client has closed the connection.
	RequestHandledLate
	// ResponseSent has Bytes, the first error in Code, and in Wait the time since RequestRead.
	ResponseSent
	// ResponseDropped is a reset in place of a reply.
	ResponseDropped
	// ErrorInjected is a request answered with Code and not applied.
	ErrorInjected
	// ClientThrottled is a connection that the broker ignores for Wait.
	ClientThrottled

	// LogAppended is a batch that a leader wrote at Offset, in LeaderEpoch.
	LogAppended
	// FirstBatchSkipped comes before the LogAppended of a batch whose Sequence is not 0 although the
	// partition knows nothing of its producer: earlier batches were refused or lost.
	FirstBatchSkipped
	// DuplicateRecognised is a batch that was not written because it lies at Offset already.
	DuplicateRecognised
	// AppendRefused is a batch refused with Code, for Reason. SequenceGap has ExpectedSequence.
	// For WrongBroker, Node is the leader as far as this broker knows, or -1.
	AppendRefused
	// ProduceWaiting is a batch in purgatory until the high watermark reaches Offset. Replicas lag.
	ProduceWaiting
	// ProduceAcked is a batch at Offset, written in LeaderEpoch, whose success was just sent.
	// Reason gives the acks, Wait the time in purgatory, and Node the last follower it waited for.
	ProduceAcked
	// ProduceFailed is a batch that stays at Offset although it is answered with Code, after Wait.
	ProduceFailed

	// ReplicaFetched is a follower that copied Count offsets from Node and now ends at Offset.
	ReplicaFetched
	// ReplicaFetchDelayed is a follower that will not fetch from Node for Wait, for Reason. Topic is
	// empty if that holds for all partitions.
	ReplicaFetchDelayed
	// HighWatermarkMoved is a leader's high watermark reaching Offset.
	HighWatermarkMoved
	// LogTruncated is a replica that removed Count offsets from Offset on, all written in
	// LeaderEpoch, for Reason. Node is the leader that it follows.
	LogTruncated
	// ISRProposed is a leader asking the controller for the ISR in Replicas, because of Node.
	ISRProposed
	// LeadershipTaken is a broker that has learnt that it leads in LeaderEpoch, from Offset.
	LeadershipTaken
	// LeadershipGivenUp is a broker that has learnt that Node leads in its place, or nobody if -1.
	LeadershipGivenUp

	// BrokerStateChanged is a process that enters the state in Text.
	BrokerStateChanged
	// HeartbeatReceived is the controller hearing from Node.
	HeartbeatReceived
	// RegistrationRefused is a restarted Node whose old session lasts for another Wait.
	RegistrationRefused
	// BrokerFenced is the controller giving up on Node, for Reason.
	BrokerFenced
	// BrokerUnfenced is the controller taking Node back.
	BrokerUnfenced
	// LeaderElected is Node leading in LeaderEpoch with the ISR in Replicas, for Reason.
	LeaderElected
	// PartitionOffline is a partition without a leader; it waits for one of Replicas.
	PartitionOffline
	// ISRShrank is Node leaving the ISR, now Replicas, for Reason. It has MinISR.
	ISRShrank
	// ISRExpanded is Node joining the ISR, now Replicas.
	ISRExpanded
	// ELRChanged is a partition whose eligible leader replicas are now Replicas, for Reason.
	ELRChanged
	// ControllerMissing is the start of a time without an active controller, for Reason.
	ControllerMissing
	// ControllerActive is its end. Node is the broker that is the controller too, or 0.
	ControllerActive
	// TopicCreated is a topic of Count partitions; Reason is AutoCreation if nobody asked for it.
	TopicCreated
	// TopicDeleted is the end of a topic.
	TopicDeleted
	// TopicAltered is a topic with the new settings in Text.
	TopicAltered
	// TopicGrown is a topic that now has Count partitions.
	TopicGrown
	// ReassignmentStarted is a partition on its way to Replicas.
	ReassignmentStarted
	// ReassignmentCompleted is a partition that has arrived on Replicas.
	ReassignmentCompleted

	// ProducerIDIssued is ProducerID and ProducerEpoch being given to Peer.
	ProducerIDIssued
	// CoordinatorLoaded is a broker taking over Count transactional ids, from a log that ends at Offset.
	CoordinatorLoaded
	// CoordinatorLogged is a transactional id reaching a state, both in Text, safely replicated.
	CoordinatorLogged
	// CoordinatorAborting is the coordinator ending the transaction of the id in Text, for Reason.
	CoordinatorAborting
	// TransactionRefused is a request about the transactional id in Text, answered with Code.
	TransactionRefused
	// WriteVerified is the coordinator Node's answer, Code, on a transaction's first write to a
	// partition, after Wait.
	WriteVerified
	// PartitionAddedByWrite is WriteVerified with transactions v2, where the leader has the
	// coordinator add the partition.
	PartitionAddedByWrite
	// TransactionalIDExpired is a coordinator finding that it has forgotten the id in Text, which was
	// idle for Wait.
	TransactionalIDExpired
	// MarkerAppended is a marker at Offset; Text is "commit" or "abort".
	MarkerAppended
	// MarkerDropped is a coordinator ending the transaction of the id in Text without a marker on a partition.
	MarkerDropped

	// GroupsLoaded is a broker taking over Count consumer groups.
	GroupsLoaded
	// GroupRebalancing is the group in Text asking its members to join again, for Reason.
	GroupRebalancing
	// GroupStable is the group in Text at the end of a rebalance, with Count members.
	GroupStable
	// OffsetsCommitted is Count offsets of the group in Text, safely replicated.
	OffsetsCommitted
	// RetentionReached is the first record that an open cluster drops: its store holds Bytes, or has failed with Err.
	RetentionReached
)

var brokerKinds = []kindInfo{
	ClientAccepted:     {"client_accepted", Detail, sayClientAccepted},
	ClientClosed:       {"client_closed", Notice, sayClientClosed},
	RequestRead:        {"request_read", Detail, sayRequestRead},
	RequestHandled:     {"request_handled", Detail, sayRequestHandled},
	RequestHandledLate: {"request_handled_late", Warning, sayRequestHandledLate},
	ResponseSent:       {"response_sent", Detail, sayResponseSent},
	ResponseDropped:    {"response_dropped", Warning, sayResponseDropped},
	ErrorInjected:      {"error_injected", Warning, sayErrorInjected},
	ClientThrottled:    {"client_throttled", Warning, sayClientThrottled},

	LogAppended:         {"log_appended", Info, sayLogAppended},
	FirstBatchSkipped:   {"first_batch_skipped", Warning, sayFirstBatchSkipped},
	DuplicateRecognised: {"duplicate_recognised", Notice, sayDuplicateRecognised},
	AppendRefused:       {"append_refused", Warning, sayAppendRefused},
	ProduceWaiting:      {"produce_waiting", Detail, sayProduceWaiting},
	ProduceAcked:        {"produce_acked", Info, sayProduceAcked},
	ProduceFailed:       {"produce_failed", Warning, sayProduceFailed},

	ReplicaFetched:      {"replica_fetched", Detail, sayReplicaFetched},
	ReplicaFetchDelayed: {"replica_fetch_delayed", Info, sayReplicaFetchDelayed},
	HighWatermarkMoved:  {"high_watermark_moved", Detail, sayHighWatermarkMoved},
	LogTruncated:        {"log_truncated", Failure, sayLogTruncated},
	ISRProposed:         {"isr_proposed", Info, sayISRProposed},
	LeadershipTaken:     {"leadership_taken", Info, sayLeadershipTaken},
	LeadershipGivenUp:   {"leadership_given_up", Info, sayLeadershipGivenUp},

	BrokerStateChanged:    {"broker_state_changed", Notice, sayBrokerStateChanged},
	HeartbeatReceived:     {"heartbeat_received", Detail, sayHeartbeatReceived},
	RegistrationRefused:   {"registration_refused", Info, sayRegistrationRefused},
	BrokerFenced:          {"broker_fenced", Warning, sayBrokerFenced},
	BrokerUnfenced:        {"broker_unfenced", Notice, sayBrokerUnfenced},
	LeaderElected:         {"leader_elected", Notice, sayLeaderElected},
	PartitionOffline:      {"partition_offline", Warning, sayPartitionOffline},
	ISRShrank:             {"isr_shrank", Warning, sayISRShrank},
	ISRExpanded:           {"isr_expanded", Notice, sayISRExpanded},
	ELRChanged:            {"elr_changed", Notice, sayELRChanged},
	ControllerMissing:     {"controller_missing", Warning, sayControllerMissing},
	ControllerActive:      {"controller_active", Notice, sayControllerActive},
	TopicCreated:          {"topic_created", Notice, sayTopicCreated},
	TopicDeleted:          {"topic_deleted", Notice, sayTopicDeleted},
	TopicAltered:          {"topic_altered", Notice, sayTopicAltered},
	TopicGrown:            {"topic_grown", Notice, sayTopicGrown},
	ReassignmentStarted:   {"reassignment_started", Notice, sayReassignmentStarted},
	ReassignmentCompleted: {"reassignment_completed", Notice, sayReassignmentCompleted},

	ProducerIDIssued:       {"producer_id_issued", Info, sayProducerIDIssued},
	CoordinatorLoaded:      {"coordinator_loaded", Notice, sayCoordinatorLoaded},
	CoordinatorLogged:      {"coordinator_logged", Info, sayCoordinatorLogged},
	CoordinatorAborting:    {"coordinator_aborting", Warning, sayCoordinatorAborting},
	TransactionRefused:     {"transaction_refused", Notice, sayTransactionRefused},
	WriteVerified:          {"write_verified", Detail, sayWriteVerified},
	PartitionAddedByWrite:  {"partition_added_by_write", Info, sayPartitionAddedByWrite},
	TransactionalIDExpired: {"transactional_id_expired", Warning, sayTransactionalIDExpired},
	MarkerAppended:         {"marker_appended", Info, sayMarkerAppended},
	MarkerDropped:          {"marker_dropped", Failure, sayMarkerDropped},

	GroupsLoaded:     {"groups_loaded", Notice, sayGroupsLoaded},
	GroupRebalancing: {"group_rebalancing", Notice, sayGroupRebalancing},
	GroupStable:      {"group_stable", Notice, sayGroupStable},
	OffsetsCommitted: {"offsets_committed", Info, sayOffsetsCommitted},
	RetentionReached: {"retention_reached", Warning, sayRetentionReached},
}
