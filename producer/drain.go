package producer

import (
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// drain goes once round the partitions that a ready node leads, and takes the first batch of each
// into req, whether or not that batch is ready itself. It returns why the node was ready.
func (a *accumulator) drain(req *request) (cause event.Reason) {
	index, position := &req.node.ready, &req.node.drainIndex
	if !a.release.drainIndexPerNode {
		position = &a.drainIndex
	}
	// The next drain starts where this one stops: at the partition that stops it, or else at the last.
	start := *position % len(index.led.items)
	*position = (start + len(index.led.items) - 1) % len(index.led.items)
	bytes := 0
	cause = event.ReadyRideAlong
	for pt := range index.from(start) {
		ready, why := a.ready(a.now, pt)
		if why == event.HeldBackoff {
			continue
		}
		b := pt.queue.first
		tooLarge := bytes > 0 && bytes+b.size > a.cfg.MaxRequestSize
		if tooLarge || a.transactions.reasonToStopDrain(b) != 0 {
			if bytes == 0 && !a.release.drainIndexPerNode {
				continue // the old client moves past it in its next runOnce, which follows at once
			}
			*position = int(pt.slot)
			break
		}
		if !ready {
			why = event.ReadyRideAlong
		}
		if cause == event.ReadyRideAlong {
			cause = why
		}
		a.drainBatch(req, b, why)
		bytes += b.size
	}
	if !a.release.drainIndexPerNode {
		*position++
	}
	return cause
}

// drainBatch moves a batch from its queue into a request.
func (a *accumulator) drainBatch(req *request, b *batch, why event.Reason) {
	pt := b.partition
	// With one request in flight, muting keeps the order even when a retry goes to another leader.
	pt.muted = a.cfg.MaxInFlight == 1
	a.dequeue(b)
	if a.transactions.idempotent && !b.hasSequence() {
		a.transactions.setSequence(b)
	}
	a.stream(b, 1) // compresses what the sends have left
	b.encode(a.cfg.CompressionLevel)
	if b.codec != wire.None {
		a.process.ratio(pt.topic, b.codec).observe(b.ratio)
	}
	b.inFlight, b.sequenceReset = true, false
	pt.inFlight++
	req.batches = append(req.batches, b)
	a.metrics.drained(a.now, b)
	if a.bus.Wants(event.BatchDrained) {
		e := b.event(event.BatchDrained)
		e.Node, e.Correlation, e.Reason, e.Wait = req.node.id, req.correlation, why, a.now-max(b.created, b.requeued)
		a.emit(e)
	}
}

// leftFlight follows the end of a batch's request, and unmutes its partition.
func (a *accumulator) leftFlight(b *batch) {
	b.inFlight = false
	b.partition.inFlight--
	b.partition.muted = false
	if b.deallocated { // it failed in flight, and its request has held it until now
		a.pool.deallocate(b.allocated)
		a.spare.put(b, a.cfg.BufferMemory)
	}
}
