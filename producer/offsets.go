package producer

import (
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// This file makes a consumer's progress part of a transaction. The transaction coordinator learns of
// the group (AddOffsetsToTxn, which transactions v2 leaves out), and the group's coordinator gets the offsets.

// Offset is how far a consumer has come in a partition.
type Offset struct {
	Topic       string
	Partition   int32
	Offset      int64  // of the next record to read
	LeaderEpoch *int32 // of the last record that was read, if known
	Metadata    string
}

// GroupMetadata names a consumer. With its member id and generation, the group refuses the offsets
// of one that has lost its partitions (KIP-447). A consumer that assigns its partitions itself has only a GroupID.
type GroupMetadata struct {
	GroupID         string
	GenerationID    int32
	MemberID        string
	GroupInstanceID string
}

func (p *RawProducer) sendOffsetsToTransaction(now time.Duration, c *Call, offsets []Offset, group GroupMetadata) bool {
	t := p.transactions
	p.begin(now, c, callSendOffsets, awaitingTransaction)
	var err *Error
	switch {
	case group.GroupID == "":
		err = ErrIllegalArgument.withMessage("The group id is empty")
	case group.GenerationID > 0 && group.MemberID == "":
		err = ErrIllegalArgument.withMessage("The group metadata has a generation, but no member id")
	case !t.transactional:
		err = ErrIllegalState.withMessage("Transactional method invoked on a non-transactional producer.")
	case p.sender.closing:
		err = errClosed()
	case t.mustRepeatCall():
		err = t.result.errNotRepeated(callSendOffsets)
	case t.err != nil:
		err = t.errState()
	case t.state != inTransaction:
		err = ErrIllegalState.withMessage("Cannot send offsets if a transaction is not in progress (currentState= %s)", t.state)
	}
	if err != nil || len(offsets) == 0 {
		p.finish(c, err)
		return true
	}
	c.txn = &txnResult{call: callSendOffsets, request: commitOffsets}
	c.txn.waiters.add(c)
	t.offsets = append(t.offsets, offsetCommit{newOffsetCommit(offsets, group), c.txn})
	if len(t.offsets) == 1 {
		t.beginOffsetCommit()
	}
	p.block(c, event.WaitTransaction, p.cfg.MaxBlock)
	p.selector.wakeup()
	return p.Resume(now, c)
}

// offsetCommit is one call's offsets. It stays queued if the call times out, so a commit still waits for it.
type offsetCommit struct {
	request kmsg.TxnOffsetCommitRequest
	result  *txnResult
}

func newOffsetCommit(offsets []Offset, group GroupMetadata) kmsg.TxnOffsetCommitRequest {
	r := kmsg.TxnOffsetCommitRequest{Group: group.GroupID, Generation: -1, MemberID: group.MemberID}
	if group.MemberID != "" {
		r.Generation = group.GenerationID
	}
	if group.GroupInstanceID != "" {
		r.InstanceID = &group.GroupInstanceID
	}
	for _, o := range offsets {
		i := slices.IndexFunc(r.Topics, func(t kmsg.TxnOffsetCommitRequestTopic) bool { return t.Topic == o.Topic })
		if i < 0 {
			i, r.Topics = len(r.Topics), append(r.Topics, kmsg.TxnOffsetCommitRequestTopic{Topic: o.Topic})
		}
		entry := kmsg.TxnOffsetCommitRequestTopicPartition{Partition: o.Partition, Offset: o.Offset, LeaderEpoch: -1, Metadata: &o.Metadata}
		if o.LeaderEpoch != nil {
			entry.LeaderEpoch = *o.LeaderEpoch
		}
		r.Topics[i].Partitions = append(r.Topics[i].Partitions, entry)
	}
	return r
}

// group is the id of the group whose offsets are next.
func (t *transactionManager) group() string { return t.offsets[0].request.Group }

func (t *transactionManager) beginOffsetCommit() {
	if t.endsAsV2 {
		t.started = true
		t.enqueue(commitOffsets)
	} else {
		t.enqueue(addOffsets)
	}
}

func (k requestKind) isForOffsets() bool {
	return k == findGroupCoordinator || k == addOffsets || k == commitOffsets
}

func (t *transactionManager) failOffsetCommits(err *Error) {
	for _, o := range t.offsets {
		o.result.complete(err)
	}
	t.offsets = nil
	for kind := range requestKinds {
		if kind.isForOffsets() {
			t.wanted.remove(kind)
		}
	}
}

func findGroupCoordinatorRequest(t *transactionManager) kmsg.Request {
	return &kmsg.FindCoordinatorRequest{CoordinatorKey: t.group(), CoordinatorKeys: []string{t.group()}}
}

func handleFindGroupCoordinator(c *coordinatorClient, response kmsg.Response) (int16, string) {
	found, group := foundCoordinator(response), c.transactions.group()
	if found.ErrorCode == 0 {
		c.group, c.groupCoordinator = group, c.client.metadata.nodeAt(found.NodeID, found.Host, found.Port, nil)
	}
	return found.ErrorCode, "Could not find the coordinator of group " + group + ": " + wire.ErrorCode(found.ErrorCode).Message()
}

func addOffsetsRequest(t *transactionManager) kmsg.Request {
	return &kmsg.AddOffsetsToTxnRequest{TransactionalID: *t.id, ProducerID: t.producer.id, ProducerEpoch: t.producer.epoch, Group: t.group()}
}

func handleAddOffsets(c *coordinatorClient, response kmsg.Response) (int16, string) {
	code := response.(*kmsg.AddOffsetsToTxnResponse).ErrorCode
	if code == 0 {
		c.transactions.started = true
		c.transactions.enqueue(commitOffsets)
	}
	return code, "Unexpected error in AddOffsetsToTxnResponse: " + wire.ErrorCode(code).Message()
}

const (
	firstOffsetCommitWithMember = 3
	lastOffsetCommitOfV1        = 4
)

func commitOffsetsRequest(t *transactionManager) kmsg.Request {
	r := t.offsets[0].request
	r.Version, r.TransactionalID, r.ProducerID, r.ProducerEpoch = t.highestVersion(lastOffsetCommitOfV1), *t.id, t.producer.id, t.producer.epoch
	return &r
}

// wouldDropMember reports whether a node is too old to check who commits, and would take a zombie's offsets.
func wouldDropMember(body kmsg.Request, n *node) bool {
	r, ok := body.(*kmsg.TxnOffsetCommitRequest)
	return ok && (r.MemberID != "" || r.InstanceID != nil) && n.versionOf(kmsg.TxnOffsetCommit) < firstOffsetCommitWithMember
}

// handleCommitOffsets prefers an error that ends the commit. After any other, all offsets are sent again, which does no harm.
func handleCommitOffsets(c *coordinatorClient, response kmsg.Response) (int16, string) {
	code := wire.NoError
	for _, topic := range response.(*kmsg.TxnOffsetCommitResponse).Topics {
		for _, p := range topic.Partitions {
			if p.ErrorCode != 0 && (code == wire.NoError || code.Retriable()) {
				code = wire.ErrorCode(p.ErrorCode)
			}
		}
	}
	if t := c.transactions; code == wire.NoError {
		t.offsets[0].result.complete(nil)
		t.offsets = t.offsets[1:]
		if len(t.offsets) > 0 {
			t.beginOffsetCommit()
		}
	}
	return int16(code), "Unexpected error in TxnOffsetCommitResponse: " + code.Message()
}

// groupError is the exception for a group's refusal that an abort mends, or nil for any other code.
func groupError(code wire.ErrorCode) *Error {
	switch code {
	case wire.UnknownMemberID, wire.IllegalGeneration, wire.GroupIDNotFound, wire.StaleMemberEpoch:
		return ErrCommitFailed.withMessage("Transaction offset Commit failed due to consumer group metadata mismatch: %s", code.Message())
	case wire.GroupAuthorizationFailed, wire.FencedInstanceID:
		return errorFor(code, "")
	}
	return nil
}
