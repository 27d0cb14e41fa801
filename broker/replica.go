package broker

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// replica is one broker's copy of a partition. It leads, follows, or waits for a leader.
//
// With many partitions the time goes into waiting for memory, so what every fetch reads comes first.
type replica struct {
	fetcher, queuedAt *fetcher
	atLeader          *follower // what a leader last knew it as
	lead              *leadership
	broker            *Broker
	config            *brokerconfig.TopicConfig
	leaderEpoch       int32 // these three repeat what its state says
	inSync, replicas  int16

	highWatermark int64
	flushed       int64 // the offset up to which the log is surely on disk
	log           log

	partition *partition
	producers producerStates

	state      *partitionState // as the broker knows it; nil until a new process has metadata
	slot       int             // in broker.replicas
	lateCopies []lateCopy      // since it was flushed
	cuts       []cut           // the latest few
	truncated  int64
}

// setState takes nil for a partition that is gone.
func (r *replica) setState(s *partitionState) {
	r.state = s
	if s != nil {
		r.leaderEpoch, r.inSync, r.replicas = s.leaderEpoch, int16(len(s.isr)), int16(len(s.replicas))
	}
}

// lateCopy notes that a follower got the offsets from one on well after their leader had them.
// For all others the leader's append time stands for the follower's too.
type lateCopy struct {
	from int64
	at   time.Duration
}

// lateCopyMargin is how far off a power cut may be, in time, about what a follower had.
const lateCopyMargin = 20 * time.Millisecond

// cut is what one truncation removed.
type cut struct {
	at      time.Duration
	why     event.Reason
	from    int64
	removed log // only its last spans
}

const cutsKept = 4

func (r *replica) emit(e event.Event) {
	e.Topic, e.Partition = r.partition.topic.name, r.partition.index
	r.broker.emit(e)
}

// reports reports whether an event about the replica is wanted. For __transaction_state,
// the coordinator's events are reported instead.
func (r *replica) reports(k event.Kind) bool { return r.broker.wants(k) && !r.partition.topic.internal }

// applyState acts on a state from the controller, unless the replica knows a later one.
func (r *replica) applyState(s *partitionState) {
	old := r.state
	if old == nil || s.epoch > old.epoch {
		r.setState(s)
		newEpoch := old == nil || s.leaderEpoch != old.leaderEpoch
		switch {
		case s.leader == r.broker.id && newEpoch:
			r.stopFollowing()
			r.makeLeader()
			r.watchLag()
		case s.leader == r.broker.id:
			r.lead.applyISR()
		case newEpoch:
			r.stopLeading()
			r.stopFollowing()
			if s.leader != noLeader {
				r.broker.fetcherFor(s.leader).add(r)
			}
		}
	}
	if r.lead != nil {
		r.advanceHighWatermark(0)
	}
}

// forget drops what a dead process knew.
func (r *replica) forget() { r.state, r.lead, r.fetcher, r.queuedAt = nil, nil, nil, nil }

func (r *replica) extend(s span) {
	r.log.extend(s)
	if s.end-r.flushed >= int64(r.config.FlushMessages) {
		r.flush()
	}
}

func (r *replica) flush() { r.flushed, r.lateCopies = r.log.end, nil }

// copy appends what a leader sent, which it has had since the given time.
func (r *replica) copy(s span, since time.Duration) {
	if now := r.broker.cluster.now(); now-since > lateCopyMargin {
		r.noteLateCopy(now)
	}
	r.extend(s)
}

func (r *replica) noteLateCopy(now time.Duration) {
	if n := len(r.lateCopies); n == 0 || now-r.lateCopies[n-1].at > lateCopyMargin {
		r.lateCopies = append(r.lateCopies, lateCopy{r.log.end, now})
	}
}

// losePower drops what the replica wrote in the last window and has not flushed.
func (r *replica) losePower(window time.Duration) {
	b := r.broker
	since := b.cluster.now() - window
	if period := b.config.FlushPeriod(r.config); period != timing.Never {
		since = max(since, b.cluster.lastTick(b.id, period))
	}
	keep := r.log.firstAfter(since)
	if i := slices.IndexFunc(r.lateCopies, func(c lateCopy) bool { return c.at > since }); i >= 0 {
		keep = min(keep, r.lateCopies[i].from)
	}
	r.truncate(max(keep, r.flushed), event.PowerLost, noLeader)
}

func (r *replica) truncate(offset int64, why event.Reason, leader int32) {
	oldEnd := r.log.end
	removed := r.log.truncate(offset)
	if removed == nil {
		return
	}
	end := r.log.end
	r.highWatermark, r.flushed = min(r.highWatermark, end), min(r.flushed, end)
	r.lateCopies = slices.DeleteFunc(r.lateCopies, func(c lateCopy) bool { return c.from >= end })
	r.producers.truncate(end)
	r.truncated += oldEnd - end
	r.cuts = append(r.cuts[max(len(r.cuts)-cutsKept+1, 0):], cut{r.broker.cluster.now(), why, end, logOf(removed)})
	for _, s := range removed {
		if from := max(end, s.start()); r.reports(event.LogTruncated) {
			r.emit(event.Event{Kind: event.LogTruncated, Reason: why, Node: leader, Offset: from, Count: int(s.end - from), LeaderEpoch: s.epoch})
		}
	}
}

func (r *replica) belowMinISR() bool { return int(r.inSync) < r.config.MinISR(int(r.replicas)) }
