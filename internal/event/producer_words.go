package event

import (
	"fmt"

	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/internal/wire"
)

// batchPhrase names a batch with its place and size.
func (e *Event) batchPhrase() string {
	return fmt.Sprintf("batch %d (%s, %s)", e.Batch, e.TopicPartition(), text.Plural(e.Count, "record"))
}

func (e *Event) requestPhrase() string {
	return fmt.Sprintf("%s #%d", wire.APIName(e.API), e.Correlation)
}

func sizeOrNull(size int) string {
	if size < 0 {
		return "null"
	}
	return text.Bytes(size)
}

func producerCreatedWords(e *Event) string {
	return "producer constructed (" + e.Text + "); its sender thread starts"
}

func sendCalledWords(e *Event) string {
	return fmt.Sprintf("send() of record %d to %s", e.Record, e.Topic)
}

func interceptedWords(e *Event) string {
	return fmt.Sprintf("record %d passes %s", e.Record, text.Plural(e.Count, "interceptor"))
}

func interceptorFailedWords(e *Event) string {
	return fmt.Sprintf("an interceptor failed on record %d and is passed over: %v", e.Record, e.Err)
}

func serializedWords(e *Event) string {
	return fmt.Sprintf("record %d is serialized: key %s, value %s", e.Record, sizeOrNull(e.Count), sizeOrNull(e.Bytes))
}

func recordAppendedWords(e *Event) string {
	return fmt.Sprintf("record %d joins batch %d of %s: %s", e.Record, e.Batch, e.TopicPartition(), e.Reason.Phrase())
}

func sendFailedWords(e *Event) string {
	return fmt.Sprintf("record %d fails and %s: %v", e.Record, e.Reason.Phrase(), e.Err)
}

func callStartedWords(e *Event) string { return e.Text + "() is called" }

func callBlockedWords(e *Event) string { return e.Text + "() blocks: " + e.Reason.Phrase() }

func callUnblockedWords(e *Event) string {
	return e.Text + "() wakes after " + text.Duration(e.Wait)
}

func callReturnedWords(e *Event) string {
	if e.Err != nil {
		return fmt.Sprintf("%s() throws %v", e.Text, e.Err)
	}
	if e.Wait == 0 {
		return e.Text + "() returns at once"
	}
	return e.Text + "() returns after " + text.Duration(e.Wait)
}

func partitionSwitchedWords(e *Event) string {
	s := "records without a key now go to " + e.TopicPartition()
	if e.Bytes > 0 {
		s += " (the last took " + text.Bytes(e.Bytes) + ")"
	}
	return s + ": " + e.Reason.Phrase()
}

func batchOpenedWords(e *Event) string {
	return fmt.Sprintf("batch %d opens for %s and reserves %s", e.Batch, e.TopicPartition(), text.Bytes(e.Bytes))
}

func batchFilledWords(e *Event) string {
	return e.batchPhrase() + " is full at " + text.Bytes(e.Bytes)
}

func senderPassWords(e *Event) string {
	return fmt.Sprintf("the sender makes a pass and sends %s; next: %s", text.Plural(e.Count, "Produce request"), e.Reason.Phrase())
}

func batchDrainedWords(e *Event) string {
	s := e.batchPhrase() + " is drained for " + BrokerName(e.Node)
	if e.Attempt > 1 {
		s += fmt.Sprintf(", attempt %d", e.Attempt)
	}
	return s + ": " + e.Reason.Phrase()
}

func requestSentWords(e *Event) string {
	return fmt.Sprintf("%s goes to %s (%s, %d in flight)", e.requestPhrase(), BrokerName(e.Node), text.Bytes(e.Bytes), e.Count)
}

func requestWrittenWords(e *Event) string {
	return e.requestPhrase() + " is written to the socket"
}

func responseReceivedWords(e *Event) string {
	return fmt.Sprintf("%s answers %s after %s", BrokerName(e.Node), e.requestPhrase(), text.Duration(e.Wait))
}

func batchAckedWords(e *Event) string {
	if e.Offset < 0 {
		return e.batchPhrase() + " counts as sent, with no offset"
	}
	return fmt.Sprintf("%s is acknowledged at offset %d", e.batchPhrase(), e.Offset)
}

func batchRetriedWords(e *Event) string {
	return fmt.Sprintf("%s got %s and goes back for attempt %d", e.batchPhrase(), wire.ErrorCode(e.Code), e.Attempt)
}

func batchSplitWords(e *Event) string {
	return fmt.Sprintf("batch %d of %s is too large for the broker and is repacked into %d", e.Batch, e.TopicPartition(), e.Count)
}

func batchFailedWords(e *Event) string {
	return fmt.Sprintf("%s fails, as %s: %v", e.batchPhrase(), e.Reason.Phrase(), e.Err)
}

func callbackSucceededWords(e *Event) string {
	return fmt.Sprintf("callback for record %d: topic %s, partition %d, offset %d, timestamp %s",
		e.Record, e.Topic, e.Partition, e.Offset, e.Text)
}

func callbackFailedWords(e *Event) string {
	return fmt.Sprintf("callback for record %d: %v", e.Record, e.Err)
}

func batchReleasedWords(e *Event) string {
	return e.batchPhrase() + " is done with and frees " + text.Bytes(e.Bytes)
}

func connectStartedWords(e *Event) string {
	return fmt.Sprintf("connecting to %s at %s: %s", BrokerName(e.Node), e.Text, e.Reason.Phrase())
}

func connectionReadyWords(e *Event) string {
	return "the connection to " + BrokerName(e.Node) + " is ready after " + text.Duration(e.Wait)
}

func connectionLostWords(e *Event) string {
	s := "no connection to " + BrokerName(e.Node) + ": " + e.Reason.Phrase()
	if e.Err != nil {
		s += " (" + e.Err.Error() + ")"
	}
	if e.Count > 0 {
		s += "; " + text.Plural(e.Count, "request") + " unanswered"
	}
	return s
}

func producerThrottledWords(e *Event) string {
	return "nothing goes to " + BrokerName(e.Node) + " for " + text.Duration(e.Wait) + ": it reports a quota"
}

func metadataRequestedWords(e *Event) string {
	s := "metadata refresh: " + e.Reason.Phrase()
	if e.Topic != "" {
		s += " (" + e.Topic + ")"
	}
	return s
}

func metadataUpdatedWords(e *Event) string {
	return fmt.Sprintf("metadata version %d arrives from %s", e.Count, BrokerName(e.Node))
}

func metadataFailedWords(e *Event) string { return "the metadata refresh failed: " + e.Reason.Phrase() }

func topicUnavailableWords(e *Event) string {
	return fmt.Sprintf("metadata has no topic %s: %s", e.Topic, wire.ErrorCode(e.Code))
}

func topicForgottenWords(e *Event) string {
	return "topic " + e.Topic + " is forgotten: unused for metadata.max.idle.ms"
}

func leaderLearnedWords(e *Event) string {
	if e.Node < 0 {
		return "learns that " + e.TopicPartition() + " has no leader"
	}
	return fmt.Sprintf("learns %s that %s leads %s", e.Reason.Phrase(), BrokerName(e.Node), e.TopicPartition())
}

func rebootstrappedWords(e *Event) string {
	return "back to the bootstrap addresses: " + e.Reason.Phrase()
}

func producerIDReceivedWords(e *Event) string {
	return fmt.Sprintf("gets producer id %d, epoch %d", e.ProducerID, e.ProducerEpoch)
}

func epochBumpedWords(e *Event) string {
	if e.ProducerID < 0 {
		return "gives up its producer id: " + e.Reason.Phrase()
	}
	return fmt.Sprintf("raises its epoch to %d: %s", e.ProducerEpoch, e.Reason.Phrase())
}

func batchRenumberedWords(e *Event) string {
	return fmt.Sprintf("%s is renumbered to epoch %d, sequence %d", e.batchPhrase(), e.ProducerEpoch, e.Sequence)
}

func coordinatorFoundWords(e *Event) string {
	return BrokerName(e.Node) + " is the transaction coordinator"
}

func coordinatorRefusedWords(e *Event) string {
	return fmt.Sprintf("%s got %s and will be sent again", wire.APIName(e.API), wire.ErrorCode(e.Code))
}

func transactionMovedWords(e *Event) string {
	if e.Err != nil {
		return fmt.Sprintf("transaction state %s: %v", e.Text, e.Err)
	}
	return "transaction state " + e.Text
}

func producerClosedWords(e *Event) string { return "the sender stops: " + e.Reason.Phrase() }
