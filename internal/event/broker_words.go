package event

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/internal/wire"
)

func (e *Event) peersRequest() string { return e.Peer + "'s " + e.requestPhrase() }

func (e *Event) codeName() string { return wire.ErrorCode(e.Code).String() }

// offsetsPhrase names Count offsets from Offset on.
func (e *Event) offsetsPhrase() string {
	if e.Count <= 1 {
		return "offset " + strconv.FormatInt(e.Offset, 10)
	}
	return fmt.Sprintf("offsets %d-%d", e.Offset, e.Offset+int64(e.Count)-1)
}

func (e *Event) replicaNames() string { return strings.Join(BrokerNames(e.Replicas), ", ") }

// andWhy ends a sentence with the event's reason, if it has one.
func (e *Event) andWhy() string {
	if e.Reason == 0 {
		return ""
	}
	return ": " + e.Reason.Phrase()
}

func sayClientAccepted(e *Event) string { return "accepts a connection from " + e.Peer }

func sayClientClosed(e *Event) string {
	s := "the connection from " + e.Peer + " ends" + e.andWhy()
	if e.Text != "" {
		s += " (" + e.Text + ")"
	}
	return s
}

func sayRequestRead(e *Event) string {
	s := fmt.Sprintf("reads %s (%s)", e.peersRequest(), text.Bytes(e.Bytes))
	if e.Wait > 0 {
		s += ", which waited " + text.Duration(e.Wait) + " in the socket" + e.andWhy()
	}
	return s
}

func sayRequestHandled(e *Event) string {
	return "takes " + text.Duration(e.Wait) + " over " + e.peersRequest() + e.andWhy()
}

func sayRequestHandledLate(e *Event) string {
	return "handles " + e.peersRequest() + " although the client has given up its connection"
}

func sayResponseSent(e *Event) string {
	s := "answers " + e.peersRequest() + " after " + text.Duration(e.Wait)
	if e.Code != 0 {
		s += " with " + e.codeName()
	}
	return s
}

func sayResponseDropped(e *Event) string {
	return "has handled " + e.peersRequest() + ", but the connection is reset in place of the reply"
}

func sayErrorInjected(e *Event) string {
	return "answers " + e.peersRequest() + " with an injected " + e.codeName() + " and does not apply it"
}

func sayClientThrottled(e *Event) string {
	return "ignores " + e.Peer + " for " + text.Duration(e.Wait) + e.andWhy()
}

func sayLogAppended(e *Event) string {
	return fmt.Sprintf("appends %s to %s at %s", text.Plural(e.Count, "record"), e.TopicPartition(), e.offsetsPhrase())
}

func sayFirstBatchSkipped(e *Event) string {
	return fmt.Sprintf("accepts sequence %d as the first from %s on %s: it knows nothing of that producer, so any sequence will do",
		e.Sequence, e.Peer, e.TopicPartition())
}

func sayDuplicateRecognised(e *Event) string {
	return fmt.Sprintf("recognises sequence %d on %s as a retry of %s and writes nothing", e.Sequence, e.TopicPartition(), e.offsetsPhrase())
}

func sayAppendRefused(e *Event) string {
	s := fmt.Sprintf("refuses a batch for %s with %s%s", e.TopicPartition(), e.codeName(), e.andWhy())
	switch {
	case e.Reason == SequenceGap:
		s += fmt.Sprintf(" (%d, not %d)", e.Sequence, e.Offset)
	case e.Reason == WrongBroker && e.Node > 0:
		s += "; " + BrokerName(e.Node) + " does"
	}
	return s
}

func sayProduceWaiting(e *Event) string {
	if len(e.Replicas) == 0 {
		return fmt.Sprintf("holds %s until the high watermark of %s reaches %d", e.peersRequest(), e.TopicPartition(), e.Offset)
	}
	return fmt.Sprintf("holds %s until %s is copied up to offset %d by %s", e.peersRequest(), e.TopicPartition(), e.Offset-1, e.replicaNames())
}

func sayProduceAcked(e *Event) string {
	return fmt.Sprintf("acknowledges %s of %s%s", e.offsetsPhrase(), e.TopicPartition(), e.andWhy())
}

func sayProduceFailed(e *Event) string {
	return fmt.Sprintf("answers %s for %s of %s, without undoing the append%s", e.codeName(), e.offsetsPhrase(), e.TopicPartition(), e.andWhy())
}

func sayReplicaFetched(e *Event) string {
	return fmt.Sprintf("copies %s of %s from %s; its log ends at %d", text.Plural(e.Count, "offset"), e.TopicPartition(), BrokerName(e.Node), e.Offset)
}

func sayReplicaFetchDelayed(e *Event) string {
	what := ""
	if e.Topic != "" {
		what = e.TopicPartition() + " "
	}
	wait := text.Duration(e.Wait)
	if e.Reason == EarlierFetchWaiting { // which new records may end sooner
		wait = "up to " + wait
	}
	return fmt.Sprintf("waits %s to fetch %sfrom %s%s", wait, what, BrokerName(e.Node), e.andWhy())
}

func sayHighWatermarkMoved(e *Event) string {
	return fmt.Sprintf("the high watermark of %s reaches %d", e.TopicPartition(), e.Offset)
}

func sayLogTruncated(e *Event) string {
	return fmt.Sprintf("drops %s of %s, written in leader epoch %d%s", e.offsetsPhrase(), e.TopicPartition(), e.LeaderEpoch, e.andWhy())
}

func sayISRProposed(e *Event) string {
	return fmt.Sprintf("asks the controller to make the ISR of %s [%s], because of %s%s", e.TopicPartition(), e.replicaNames(), BrokerName(e.Node), e.andWhy())
}

func sayLeadershipTaken(e *Event) string {
	return fmt.Sprintf("learns that it leads %s in epoch %d, from offset %d", e.TopicPartition(), e.LeaderEpoch, e.Offset)
}

func sayLeadershipGivenUp(e *Event) string {
	if e.Node < 0 {
		return "learns that it no longer leads " + e.TopicPartition()
	}
	return fmt.Sprintf("learns that %s now leads %s", BrokerName(e.Node), e.TopicPartition())
}

func sayBrokerStateChanged(e *Event) string {
	switch e.Text {
	case "starting":
		return "starts, and refuses clients until the controller has taken it back"
	case "running":
		return "is running and accepts clients"
	case "stopping":
		return "begins a controlled shutdown"
	}
	return "has " + e.Text
}

func sayHeartbeatReceived(e *Event) string { return "hears a heartbeat from " + BrokerName(e.Node) }

func sayRegistrationRefused(e *Event) string {
	return fmt.Sprintf("turns the restarted %s away: its old session lasts another %s", BrokerName(e.Node), text.Duration(e.Wait))
}

func sayBrokerFenced(e *Event) string {
	if e.Reason == ControlledShutdown {
		return "lets " + BrokerName(e.Node) + " shut down, now that it leads nothing"
	}
	return "fences " + BrokerName(e.Node) + e.andWhy()
}

func sayBrokerUnfenced(e *Event) string {
	return "takes " + BrokerName(e.Node) + " back into the cluster"
}

func sayLeaderElected(e *Event) string {
	return fmt.Sprintf("makes %s the leader of %s (epoch %d)%s", BrokerName(e.Node), e.TopicPartition(), e.LeaderEpoch, e.andWhy())
}

func sayPartitionOffline(e *Event) string {
	return fmt.Sprintf("%s has no leader until %s is back%s", e.TopicPartition(), e.replicaNames(), e.andWhy())
}

func sayISRShrank(e *Event) string {
	s := fmt.Sprintf("drops %s from the ISR of %s, leaving [%s]", BrokerName(e.Node), e.TopicPartition(), e.replicaNames())
	if len(e.Replicas) < e.Count {
		s += ", below min.insync.replicas"
	}
	return s + e.andWhy()
}

func sayISRExpanded(e *Event) string {
	return fmt.Sprintf("adds %s to the ISR of %s, now [%s]%s", BrokerName(e.Node), e.TopicPartition(), e.replicaNames(), e.andWhy())
}

func sayTopicCreated(e *Event) string {
	return fmt.Sprintf("creates topic %s with %s%s", e.Topic, text.Plural(e.Count, "partition"), e.andWhy())
}

func sayTopicDeleted(e *Event) string { return "deletes topic " + e.Topic + " with all its records" }

func sayTopicAltered(e *Event) string { return "sets " + e.Text + " on topic " + e.Topic }

func sayTopicGrown(e *Event) string {
	return "grows topic " + e.Topic + " to " + text.Plural(e.Count, "partition")
}

func sayReassignmentStarted(e *Event) string {
	return fmt.Sprintf("begins to move %s to [%s]", e.TopicPartition(), e.replicaNames())
}

func sayReassignmentCompleted(e *Event) string {
	return fmt.Sprintf("has moved %s to [%s]", e.TopicPartition(), e.replicaNames())
}

func sayProducerIDIssued(e *Event) string {
	return fmt.Sprintf("gives %s producer id %d, epoch %d", e.Peer, e.ProducerID, e.ProducerEpoch)
}

func sayCoordinatorLoaded(e *Event) string {
	return fmt.Sprintf("becomes the coordinator of %s, read back from %s", text.Plural(e.Count, "transactional id"), e.TopicPartition())
}

func sayCoordinatorLogged(e *Event) string {
	return fmt.Sprintf("as coordinator, has logged %s (epoch %d)", e.Text, e.ProducerEpoch)
}

func sayCoordinatorAborting(e *Event) string {
	return "as coordinator, aborts the transaction of " + e.Text + " and fences its producer" + e.andWhy()
}

func sayTransactionRefused(e *Event) string {
	return fmt.Sprintf("answers %s about %s with %s", e.peersRequest(), e.Text, e.codeName())
}

func sayWriteVerified(e *Event) string {
	if e.Code != 0 {
		return fmt.Sprintf("cannot confirm that %s is in %s's transaction: %s", e.TopicPartition(), e.Peer, e.codeName())
	}
	return fmt.Sprintf("hears from the coordinator, %s, that %s is in %s's transaction", BrokerName(e.Node), e.TopicPartition(), e.Peer)
}

func sayMarkerAppended(e *Event) string {
	return fmt.Sprintf("appends the %s marker of producer %d to %s at offset %d", e.Text, e.ProducerID, e.TopicPartition(), e.Offset)
}
