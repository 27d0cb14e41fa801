package producer

import (
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// partitionResponse is what became of one batch of a Produce request.
type partitionResponse = kmsg.ProduceResponseTopicPartition

// handleResponse is Java's handleProduceResponse.
func (s *sender) handleResponse(req *request) error {
	resp := req.response.(*kmsg.ProduceResponse)
	s.metrics.answered(s.now, req)
	for _, b := range req.batches {
		b.partition.unanswered = b
	}
	hinted := false
	for i := range resp.Topics {
		t := req.topicOf(resp, i)
		for j := range resp.Topics[i].Partitions {
			r := &resp.Topics[i].Partitions[j]
			if t == nil || r.Partition < 0 || int(r.Partition) >= len(t.partitions) || t.partitions[r.Partition] == nil {
				continue
			}
			if b := t.partitions[r.Partition].unanswered; b != nil {
				b.partition.unanswered = nil
				s.completeBatch(req, b, r)
				hinted = hinted || namesLeader(r)
			}
		}
	}
	for _, b := range req.batches {
		if pt := b.partition; pt.unanswered == b {
			pt.unanswered = nil
			s.completeBatch(req, b, localResponse(wire.NetworkException, "The response did not mention the partition"))
		}
	}
	if hinted && resp.Version >= 10 {
		s.metadata.updatePartitionLeadership(resp)
	}
	return nil
}

// topicOf finds the topic that a response names, from version 13 on by its id, and fills in the name.
func (r *request) topicOf(resp *kmsg.ProduceResponse, i int) *topic {
	entry := &resp.Topics[i]
	for j := range r.topics {
		sent := r.topics[(i+j)%len(r.topics)] // brokers mostly keep the order
		if (resp.Version >= 13 && sent.id == entry.TopicID) || (resp.Version < 13 && sent.topic.name == entry.Topic) {
			entry.Topic = sent.topic.name
			return sent.topic
		}
	}
	return nil
}

// handleNoResponse gives every batch of a request the same result. With acks=0 that is success, once
// the socket has taken the request.
func (s *sender) handleNoResponse(req *request, code wire.ErrorCode, message string) {
	r := localResponse(code, message)
	for _, b := range req.batches {
		s.completeBatch(req, b, r)
	}
}

func localResponse(code wire.ErrorCode, message string) *partitionResponse {
	return &partitionResponse{ErrorCode: int16(code), ErrorMessage: &message, BaseOffset: -1, LogAppendTime: -1, LogStartOffset: -1}
}

// completeBatch decides between success, a split, a retry and failure.
func (s *sender) completeBatch(req *request, b *batch, r *partitionResponse) {
	a, t := s.accumulator, s.transactions
	pt, code := b.partition, s.release.codeFrom(r.ErrorCode)
	b.lastCode = code
	if code.InvalidatesMetadata() {
		pt.refused = true // see doubtsLeader
		s.metadata.requestUpdate(event.RefreshWrongLeader, pt.topic.name)
	}
	a.leftFlight(b)
	switch {
	case code == wire.NoError || code == wire.DuplicateSequenceNumber:
		s.succeedBatch(req, b, r)
	case b.done && s.release.countsLateFailure: // a known fault: it has failed once already
		t.handleFailedBatch(b, s.errorOf(b, r), b.attempts < s.cfg.Retries)
	case b.done: // it expired or was aborted in flight
	case code == wire.MessageTooLarge && b.count > 1:
		a.splitAndReenqueue(b)
	case s.now >= a.expiry(b).Truncate(time.Millisecond): // Java's clock gives the batches of one millisecond the same age
		s.failWithResponse(b, r, event.FailedExpired)
	case b.attempts >= s.cfg.Retries && (s.release.retriable(code) || isSequenceError(code)):
		s.failWithResponse(b, r, event.FailedNoRetriesLeft)
	case s.release.retriable(code) && t.hasOldProducerID(b):
		err := ErrOutOfOrderSequence.withMessage("Attempted to retry sending a batch but the producer id changed from %d to %d "+
			"in the mean time. This batch will be dropped.", b.producer.id, t.producer.id)
		s.failBatch(b, outcome{err: err}, event.FailedNotRetriable, false)
	case b.attempts >= s.cfg.Retries || !t.canRetry(b, r):
		s.failWithResponse(b, r, event.FailedNotRetriable)
	default:
		s.reenqueueBatch(req, b)
	}
	a.reindex(pt)
}

func (s *sender) succeedBatch(req *request, b *batch, r *partitionResponse) {
	s.transactions.handleCompletedBatch(b, r.BaseOffset)
	if b.done { // the application has already been told that it failed
		return
	}
	if s.bus.Wants(event.BatchAcked) {
		e := b.event(event.BatchAcked)
		e.Node, e.Correlation, e.Offset = req.node.id, req.correlation, r.BaseOffset
		s.emit(e)
	}
	s.accumulator.complete(b, outcome{baseOffset: r.BaseOffset, appendTime: r.LogAppendTime})
}

// reenqueueBatch retries a batch: it goes back to its queue, and is ready again after a backoff.
func (s *sender) reenqueueBatch(req *request, b *batch) {
	backoff := s.retryBackoff(int(b.attempts))
	b.attempts++
	b.requeued, b.backoffUntil, b.newLeader = s.now, s.after(backoff), false
	s.accumulator.reenqueue(b)
	s.accumulator.noteBackoff(b)
	s.metrics.retried(s.now, b)
	if s.bus.Wants(event.BatchRetried) {
		e := b.event(event.BatchRetried)
		e.Node, e.Correlation, e.Code, e.Wait = req.node.id, req.correlation, int16(b.lastCode), backoff
		s.emit(e)
	}
}

// errorOf is the exception for the answer that a batch has got.
func (s *sender) errorOf(b *batch, r *partitionResponse) *Error {
	message := ""
	switch {
	case b.lastCode == wire.TopicAuthorizationFailed:
		message = "Not authorized to access topics: [" + b.partition.topic.name + "]"
	case b.lastCode == wire.ClusterAuthorizationFailed:
		message = "The producer is not authorized to do idempotent sends"
	case r.ErrorMessage != nil && s.release.usesBrokersMessage:
		message = *r.ErrorMessage
	}
	return s.release.errorFor(b.lastCode, message)
}

// failWithResponse fails a batch with the error that it was answered with.
func (s *sender) failWithResponse(b *batch, r *partitionResponse, why event.Reason) {
	out, code, blamed := outcome{err: s.errorOf(b, r)}, b.lastCode, r.ErrorRecords
	if !s.release.blamesSingleRecords {
		blamed = nil
	}
	for _, bad := range blamed {
		err := out.err
		if bad.ErrorMessage != nil {
			err = errorFor(code, *bad.ErrorMessage)
		}
		if len(r.ErrorRecords) > 1 { // the code may be true of only one of them
			err = errorFor(wire.InvalidRecord, err.Message)
		}
		if out.recordErrors == nil {
			out.recordErrors = map[int32]*Error{}
		}
		out.recordErrors[bad.RelativeOffset] = err
	}
	// A batch that ran out of retries may have been written, so its sequence is left alone.
	s.failBatch(b, out, why, b.attempts < s.cfg.Retries)
}

// expireBatch fails a batch that has reached delivery.timeout.ms, in its queue or in flight.
func (s *sender) expireBatch(b *batch) {
	err := ErrTimeout.withMessage(s.release.messages.expiring, b.count, b.partition, s.now.Milliseconds()-b.created.Milliseconds())
	s.failBatch(b, outcome{err: err}, event.FailedExpired, false)
	if b.hasSequence() && b.attempts > 0 {
		s.transactions.markSequenceUnresolved(b)
	}
}

// failBatch ends a batch with an error. With adjustSequences, the producer assumes that it was not
// written, and uses its sequence numbers again.
func (s *sender) failBatch(b *batch, out outcome, why event.Reason, adjustSequences bool) {
	s.metrics.failed(s.now, b)
	out.notYetNoted = s.transactions.transactional && s.release.callsBackBeforeFailure
	s.accumulator.abort(b, out, why)
	s.transactions.handleFailedBatch(b, out.err, adjustSequences)
}
