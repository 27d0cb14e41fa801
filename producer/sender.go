package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// sender is Java's Sender thread, as a loop that can be left and entered between its phases.
type sender struct {
	*common
	selector     *selector
	client       *networkClient
	metadata     *metadata
	accumulator  *accumulator
	transactions *transactionManager
	coordinator  coordinatorClient

	phase         phase
	completion    Completion
	failureToNote *Error // of the batch whose callbacks have just run
	produce       produceBuffers

	closing, forced  bool
	needsAnotherPass bool // the last runOnce left work that nothing will wake it for
	closers          callSet

	runs         int64 // of runOnce
	requestsSent int   // by the last one
	lastRun      time.Duration
	lastDrain    producerview.Drain
}

// phase is where in its loop the sender is. Callbacks that are due run before it moves on.
type phase uint8

const (
	beforeRunOnce phase = iota
	beforePoll
	polling  // until the network, a call or a deadline wakes it
	sleeping // in Thread.sleep, before it repeats a request to a coordinator; nothing wakes it
	stopping // it is failing what a forced close leaves
	stopped
)

func newSender(c *common, client *networkClient, a *accumulator, interceptors []Interceptor) *sender {
	return &sender{
		common: c, selector: client.selector, client: client, metadata: client.metadata, accumulator: a, transactions: a.transactions,
		coordinator: coordinatorClient{common: c, client: client, accumulator: a, transactions: a.transactions},
		completion:  Completion{common: c, interceptors: interceptors},
	}
}

// run is the loop. It returns callbacks for the driver to run, or else when to go on.
func (s *sender) run() (*Completion, time.Duration) {
	if (s.completion.batch != nil || s.failureToNote != nil) && s.endCompletion() {
		return nil, s.now
	}
	finished := &s.accumulator.finished
	for finished.Len() == 0 {
		switch s.phase {
		case beforeRunOnce:
			if (s.closing || s.forced) && s.mayStop() {
				s.phase = stopping
			} else {
				s.runOnce()
			}
		case beforePoll:
			return nil, s.poll()
		case polling:
			if end := s.selector.timeout.end(); !s.selector.woken && s.now < end {
				return nil, end
			}
			s.phase = beforeRunOnce
			s.measure(&s.metrics.pollWait, float64(s.now-s.lastRun))
			s.client.endPoll()
		case sleeping:
			if end := s.selector.timeout.until; s.now < end {
				return nil, end
			}
			s.phase = beforeRunOnce
		case stopping:
			s.stop()
		case stopped:
			return nil, timing.Never
		}
	}
	s.completion.begin(finished.Pop())
	return &s.completion, s.now
}

// runOnce is the work between two polls. While the producer id or a transaction needs a request,
// the sender does nothing else: it does not even expire batches.
func (s *sender) runOnce() {
	s.phase, s.runs, s.lastRun, s.requestsSent = beforePoll, s.runs+1, s.now, 0
	timeout := &s.selector.timeout
	*timeout = pollTimeout{until: timing.Never, overdue: timing.Never, interval: s.cfg.RequestTimeout}
	wasCompleting := s.transactions.isCompleting()
	busy, sleep := s.coordinator.maybeSendRequest()
	if sleep > 0 {
		s.phase = sleeping
		*timeout = pollTimeout{since: s.now, until: s.after(sleep), reason: event.SenderBacksOff}
	}
	if !busy {
		s.sendProducerData()
	}
	_, due := s.transactions.dueRequest(s.accumulator.incomplete.size > 0)
	canFailRequest := due && s.transactions.state == abortableError && s.coordinator.step == noRequest
	canStop := s.forced || (s.closing && wasCompleting && !s.transactions.isCompleting())
	s.needsAnotherPass = s.accumulator.finished.Len() > 0 || canFailRequest || canStop
	if s.needsAnotherPass && !s.release.oversleeps {
		s.selector.wakeup()
	}
}

// sendProducerData sends a request to each node that is ready, and expires old batches.
func (s *sender) sendProducerData() {
	a := s.accumulator
	if len(a.builtIn.changed) > 0 {
		a.builtIn.updateLoadStats()
	}
	if len(a.backingOff.retries) > 0 {
		a.redrawBackoffs()
	}
	if len(a.leaderless) > 0 {
		for _, t := range a.unknownLeaderTopics() {
			s.metadata.add(t)
			s.metadata.requestUpdate(event.RefreshNoLeader, t.name)
		}
	}
	for _, n := range a.leadersWithBatches() {
		s.sendToNode(n)
	}
	due := s.now
	for b := range a.incomplete.withoutOutcome {
		if due < a.expiry(b) {
			s.selector.timeout.atLatest(a.expiry(b), event.SenderAwaitsExpiry)
			break
		}
		s.expireBatch(b)
		due = s.now.Truncate(time.Millisecond) + time.Millisecond - 1 // Java's clock cannot tell the batches of one millisecond apart
	}
}

// sendToNode drains for a node if it has a ready batch and can take a request.
func (s *sender) sendToNode(n *node) {
	a, timeout := s.accumulator, &s.selector.timeout
	if !a.nodeIsReady(n) {
		s.wakeWhenReady(n.ready.earliest())
		return
	}
	canSend := s.client.ready(n, event.DialForBatches)
	n.latency.update(s.now, canSend)
	if !canSend {
		s.client.wakeWhenUsable(n)
		return
	}
	req := s.client.newRequest(n, s)
	cause := a.drain(req)
	if len(req.batches) > 0 {
		s.lastDrain = producerview.Drain{At: s.now, Node: n.id, Batches: len(req.batches), Reason: cause}
		s.sendProduceRequest(req)
		s.requestsSent++
		timeout.atLatest(s.now, event.SenderRunning)
		return
	}
	// Java spins here. Nothing changes before the network or another batch's timer says so.
	s.client.recycle(req)
	timeout.returnEvery(0)
	for pt := range n.ready.all {
		s.wakeWhenReady(pt)
	}
}

func (s *sender) wakeWhenReady(pt *partition) {
	if ready, why := s.accumulator.ready(s.now, pt); !ready {
		s.selector.timeout.atLatest(pt.readyAt, why)
	}
}

// poll goes to sleep in the network client, and returns until when.
func (s *sender) poll() time.Duration {
	s.phase = polling
	if s.needsAnotherPass {
		s.selector.timeout.noticeAfter(s.after(time.Microsecond)) // when the poll next returns, for whatever reason
	}
	next := s.client.beginPoll()
	if s.cfg.PartitionerAvailabilityTimeout > 0 {
		s.selector.endQuiet() // each runOnce measures how long the nodes have been unable to take a batch
	}
	if s.bus.Wants(event.SenderPass) {
		s.emit(event.Event{Kind: event.SenderPass, Count: s.requestsSent, Reason: s.wait().Reason, Wait: next - s.now})
	}
	return next
}

func (s *sender) initiateClose() {
	s.closing = true
	s.accumulator.close()
	s.selector.wakeup()
}

func (s *sender) forceClose() {
	s.forced = true
	s.selector.wakeup()
}

// mayStop reports whether a close has nothing left to wait for, or may wait no longer.
func (s *sender) mayStop() bool {
	switch {
	case s.forced:
		s.transactions.close()
		s.accumulator.abortBatches(ErrKafka.withMessage("Producer is closed forcefully."), event.ClosedForcefully)
		return true
	case s.accumulator.queued > 0 || s.client.inFlight > 0:
		return false
	case s.coordinator.step != noRequest && s.transactions.state != fatalError: // Java's wait for a node does not look for a close
		return false
	}
	if s.transactions.cannotAbortForClose() {
		s.forced = true
		return false // Java notices that only after one more poll
	}
	return !s.transactions.abortForClose()
}

func (s *sender) stop() {
	s.phase = stopped
	s.client.close()
	for _, n := range s.metadata.nodes {
		for i := range n.inFlight.Len() {
			for _, b := range (*n.inFlight.At(i)).batches {
				s.accumulator.leftFlight(b)
			}
		}
	}
	why := event.ClosedCleanly
	if s.forced {
		why = event.ClosedForcefully
	}
	s.emit(event.Event{Kind: event.ProducerClosed, Reason: why})
	if !s.release.leavesCallWaiting {
		s.transactions.close()
	}
	s.metadata.close()
	s.closers.wakeAll()
}
