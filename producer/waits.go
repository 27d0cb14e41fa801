package producer

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// This file says why things wait. The reasons come from the functions that the sender decides by.

// BatchWait says why a batch waits. It reports false once the batch's callbacks have run.
func (p *RawProducer) BatchWait(now time.Duration, id int64) (producerview.Wait, bool) {
	b := p.accumulator.incomplete.find(id)
	if b == nil {
		return producerview.Wait{}, false
	}
	return p.sender.batchWait(now, b), true
}

// HeadWait says why the first batch of a batch's queue waits, which is what a batch behind it waits for too.
func (p *RawProducer) HeadWait(now time.Duration, id int64) (producerview.Wait, bool) {
	b := p.accumulator.incomplete.find(id)
	if b == nil || !b.queued {
		return producerview.Wait{}, false
	}
	return p.sender.batchWait(now, b.partition.queue.first), true
}

// SenderWoken reports whether the sender is about to run.
func (p *RawProducer) SenderWoken() bool { return p.sender.wait().Reason == event.SenderRunning }

// UnreadResponse reports whether a request's response has arrived and waits for the sender, and what
// the sender is doing instead.
func (p *RawProducer) UnreadResponse(correlation int32) (producerview.Wait, bool) {
	for _, e := range p.selector.ioEvents {
		if answers, err := wire.ResponseCorrelation(p.selector.inbox[e.start:e.end]); err == nil && answers == correlation {
			return p.sender.wait(), true
		}
	}
	return producerview.Wait{}, false
}

func waitFor(why event.Reason) producerview.Wait { return producerview.Wait{Reason: why} }

// wait is what the sender does now, and for a sleep what ends it at the latest.
func (s *sender) wait() producerview.Wait {
	timeout := &s.selector.timeout
	switch {
	case s.phase == stopped:
		return waitFor(event.SenderStopped)
	case s.completion.batch != nil:
		return waitFor(event.SenderInCallback)
	case s.phase == sleeping:
		return timedWait(timeout.reason, timeout.since, timeout.until)
	case s.phase != polling || s.selector.woken:
		return waitFor(event.SenderRunning)
	}
	// A far-off timer is not what the sender is really waiting for.
	distant := timeout.reason == 0 || timeout.reason == event.SenderAwaitsExpiry ||
		(timeout.reason == event.SenderAwaitsRefresh && !s.metadata.updateRequested())
	switch {
	case distant && s.client.inFlight+s.client.connecting > 0:
		return producerview.Wait{Reason: event.SenderAwaitsNetwork, Since: timeout.since}
	case distant && s.accumulator.incomplete.size == 0 && s.closing:
		return timedWait(event.SenderOversleeps, timeout.since, timeout.end())
	case distant && s.accumulator.incomplete.size == 0:
		return producerview.Wait{Reason: event.SenderIdle, Since: timeout.since}
	case timeout.reason == 0:
		return producerview.Wait{Reason: event.SenderAwaitsNetwork, Since: timeout.since}
	}
	return timedWait(timeout.reason, timeout.since, timeout.until)
}

// nodeWait is why a node takes no Produce request now.
func (c *networkClient) nodeWait(now time.Duration, n *node) producerview.Wait {
	wait := n.wait(now, &c.cfg)
	isWritten := func(e ioEvent) bool { return e.channel == n.channel && e.kind == ioWritten }
	switch {
	case wait.Reason == event.NodeSocketFull && c.selector.woken && slices.ContainsFunc(c.selector.ioEvents, isWritten):
		return producerview.Wait{} // the socket has it all; the sender is about to see that
	case wait.Reason == 0 && c.updater.wasUpdateDue(now):
		wait.Reason = event.NodeMetadataFirst
	}
	return wait
}

// batchWait names the first thing that keeps a batch where it is. A batch that nothing keeps gets
// the reason for which it is about to leave.
func (s *sender) batchWait(now time.Duration, b *batch) producerview.Wait {
	pt, t := b.partition, s.transactions
	switch {
	case b.done:
		return waitFor(event.HeldCallbacks)
	case b.inFlight:
		return waitFor(event.HeldInFlight)
	case pt.queue.first != b:
		return waitFor(event.HeldBehindBatch)
	case pt.leader == nil:
		return waitFor(event.HeldNoLeader)
	case pt.muted:
		return waitFor(event.HeldMuted)
	}
	ready, why := s.accumulator.ready(now, pt)
	nodeWait := s.client.nodeWait(now, pt.leader)
	switch {
	case why == event.HeldBackoff:
		return timedWait(why, b.requeued, pt.readyAt)
	case !ready:
		return timedWait(why, b.created, pt.readyAt)
	case s.completion.batch != nil:
		return waitFor(event.SenderInCallback)
	case t.idempotent && t.state != fatalError && t.producer == noProducerID:
		return waitFor(event.HeldProducerID)
	case s.coordinator.step != noRequest || s.phase == sleeping:
		return waitFor(event.HeldCoordinator)
	case nodeWait.Reason != 0:
		return nodeWait
	case t.reasonToStopDrain(b) != 0:
		return waitFor(t.reasonToStopDrain(b))
	case s.accumulator.drainStopsAtOnce(now, pt.leader):
		return waitFor(event.HeldBehindPartition)
	}
	return waitFor(why)
}

// drainStopsAtOnce reports whether the node's drain position rests on a partition that is held.
func (a *accumulator) drainStopsAtOnce(now time.Duration, n *node) bool {
	first := n.ready.cluster.used(n.ready.led.items[n.drainIndex%len(n.ready.led.items)])
	if !a.release.drainIndexPerNode || first == nil || !first.indexed {
		return false
	}
	_, why := a.ready(now, first)
	return why != event.HeldBackoff && a.transactions.reasonToStopDrain(first.queue.first) != 0
}
