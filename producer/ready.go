package producer

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// ready says whether the first batch of a partition is ready to be sent, and why or why not. One
// ready batch makes its leader ready. The partition has a batch and a leader, and is not muted.
func (a *accumulator) ready(now time.Duration, pt *partition) (ready bool, why event.Reason) {
	first := pt.queue.first
	retrying := first.attempts > 0
	switch {
	case retrying && first.newLeader:
		return true, event.ReadyNewLeader
	case retrying && now < pt.readyAt:
		return false, event.HeldBackoff
	case retrying:
		return true, event.ReadyBackoffOver
	case first.full() || pt.queue.size > 1:
		return true, event.ReadyFull
	case a.cfg.Linger == 0:
		return true, event.ReadyNoLinger
	case now >= pt.readyAt:
		return true, event.ReadyLingerOver
	}
	if why := a.reasonNotToLinger(); why != 0 {
		return true, why
	}
	return false, event.HeldLinger
}

// readyAt is when a partition's first batch becomes ready by itself.
func (a *accumulator) readyAt(first *batch) time.Duration {
	switch {
	case first.attempts > 0 && !first.newLeader:
		return first.backoffUntil
	case first.full() || first.partition.queue.size > 1:
		return 0
	}
	return timing.Add(first.created, a.cfg.Linger)
}

// reasonNotToLinger is why no batch waits for linger.ms just now, or zero.
func (a *accumulator) reasonNotToLinger() event.Reason {
	switch {
	case len(a.pool.waiters) > 0:
		return event.ReadyMemory
	case a.closed:
		return event.ReadyClose
	case len(a.flushes) > 0 || a.flushNeverEnds: // the latter is a known fault of 2.3
		return event.ReadyFlush
	case a.transactions.isCompleting():
		return event.ReadyTransactionEnd
	}
	return 0
}

// nodeIsReady reports whether any partition that the node leads is ready.
func (a *accumulator) nodeIsReady(n *node) bool {
	index := &n.ready
	return index.count > 0 && (index.earliest().readyAt <= a.now || (index.firstAttempts > 0 && a.reasonNotToLinger() != 0))
}

// leadersWithBatches lists the nodes that lead a partition which has a batch and is not muted.
func (a *accumulator) leadersWithBatches() []*node {
	nodes, kept := a.nodesWithBatches, 0
	for _, n := range nodes {
		n.ready.listed = n.ready.count > 0
		if n.ready.listed {
			nodes[kept] = n
			kept++
		}
	}
	a.nodesWithBatches = a.nodesWithBatches[:kept]
	return a.nodesWithBatches
}

// unknownLeaderTopics lists the topics that have a batch with nowhere to go.
func (a *accumulator) unknownLeaderTopics() []*topic {
	a.leaderless = slices.DeleteFunc(a.leaderless, func(t *topic) bool { return t.leaderless == 0 })
	return a.leaderless
}

// reindex must follow every change to a partition's first batch, leader or muting.
func (a *accumulator) reindex(pt *partition) {
	first, n := pt.queue.first, pt.leader
	a.countLeaderless(pt, first != nil && n == nil)
	if first != nil && pt.leaderEpoch > first.leaderEpoch {
		first.leaderEpoch, first.newLeader = pt.leaderEpoch, first.attempts > 0 && a.release.retriesNewLeaderAtOnce
	}
	switch {
	case n == nil:
	case first == nil || pt.muted:
		n.ready.unset(pt)
	default:
		n.ready.set(pt, a.readyAt(first), first.attempts == 0)
		if !n.ready.listed {
			n.ready.listed = true
			a.nodesWithBatches = append(a.nodesWithBatches, n)
		}
	}
}

func (a *accumulator) countLeaderless(pt *partition, leaderless bool) {
	t := pt.topic
	switch {
	case leaderless == pt.leaderless:
	case leaderless:
		t.leaderless++
		if t.leaderless == 1 && !slices.Contains(a.leaderless, t) {
			a.leaderless = append(a.leaderless, t)
		}
	default:
		t.leaderless--
	}
	pt.leaderless = leaderless
}
