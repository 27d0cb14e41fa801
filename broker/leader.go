package broker

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/fifo"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// leadership is what a replica keeps while it leads, as Kafka's Partition does.
type leadership struct {
	followers []*follower
	purgatory fifo.Queue[waiting] // by end
	segment   *segment            // made by the epoch's first append
	watched   bool                // it is in broker.lagging
	readers   []*Client           // whose Fetch waits for the high watermark
	replica   *replica

	epochStart  int64
	proposal    *isrProposal // not yet confirmed by the controller
	coordinator *coordinator
	groups      *groupCoordinator
}

// follower is what a leader knows of another replica, all of it learned from fetches.
type follower struct {
	epoch  int32 // the leader epoch in which it follows
	id     int32
	inSync bool // in the ISR, or proposed for it
	asking bool // it has not been sent what follows end
	queued bool

	leader  *replica
	session *fetchSession // nil while it is not fetching this partition
	remote  *replica      // only to address results

	end, size        int64 // end is -1 before its first fetch
	caughtUpAt       time.Duration
	fetchedAt        time.Duration
	leaderEndAtFetch int64 // the leader's, at fetchedAt
	behindSince      time.Duration
	highWatermark    int64 // as last sent
}

// longAgo is when a follower outside the ISR last caught up, as far as a new leader knows.
const longAgo = -timing.Never / 2

// makeLeader begins a leader epoch. A new leader never truncates.
func (r *replica) makeLeader() {
	if r.lead == nil {
		r.lead = &leadership{replica: r}
	}
	l := r.lead
	r.partition.lastLeader = r
	l.dropFollowers()
	l.segment, l.epochStart = nil, r.log.end
	l.applyISR()
	r.producers.catchUp(r)
	if p := r.partition; r.leaderEpoch >= p.stableEpoch {
		p.stableEpoch = r.leaderEpoch
		p.stable.Truncate(r.broker.cluster.archive, r.log.end)
		r.noteStable()
	}
	if r.reports(event.LeadershipTaken) {
		r.emit(event.Event{Kind: event.LeadershipTaken, LeaderEpoch: r.leaderEpoch, Offset: r.log.end})
	}
	switch t := r.partition.topic; {
	case t == r.broker.cluster.offsetsLog:
		l.groups.unload()
		l.groups = loadGroupCoordinator(r)
	case t.internal:
		l.coordinator.unload()
		l.coordinator = loadCoordinator(r)
	}
}

// stopLeading ends the leadership, if there is one. Waiting batches fail, and stay in the log.
func (r *replica) stopLeading() {
	l := r.lead
	if l == nil {
		return
	}
	r.lead = nil
	if r.reports(event.LeadershipGivenUp) && r.partition.topic.exists(r.broker.version) {
		r.emit(event.Event{Kind: event.LeadershipGivenUp, Node: r.state.leader, LeaderEpoch: r.leaderEpoch})
	}
	l.dropFollowers()
	l.coordinator.unload()
	l.groups.unload()
	l.wakeReaders()
	code := wire.NotLeaderOrFollower
	if !r.partition.topic.exists(r.broker.version) {
		code = wire.UnknownTopicOrPartition
	}
	for l.purgatory.Len() > 0 {
		l.purgatory.Pop().waiter.complete(code, 0)
	}
}

func (l *leadership) dropFollowers() {
	for _, f := range l.followers {
		f.endEpoch()
	}
	l.followers = nil
}

func (l *leadership) follower(id int32) *follower {
	for _, f := range l.followers {
		if f.id == id {
			return f
		}
	}
	return nil
}

// append writes a batch at the end of the log and fills in where. payload is its bytes, which
// get their offset and are copied if the payload window is on. Followers hear of it in [Broker.answerWoken].
func (r *replica) append(b *brokerdata.Batch, payload []byte) {
	l, c := r.lead, r.broker.cluster
	if l.segment == nil {
		r.log.last.retire()
		l.segment = newSegment(r.leaderEpoch, r.log.end, r.log.size, c.archive)
	}
	b.Offset, b.LeaderEpoch, b.AppendedAt = r.log.end, r.leaderEpoch, c.now()
	l.segment.append(b)
	if c.window.enabled() && !r.partition.topic.internal {
		wire.PlaceBatch(payload, b.Offset, b.LeaderEpoch)
		c.window.keep(l.segment, b.Offset, payload)
	}
	r.extend(span{l.segment, l.segment.tail.offset, l.segment.tail.size})
	r.producers.apply(b, r.highWatermark)
	for _, f := range l.followers {
		if f.asking && f.end == b.Offset {
			f.fallBehind(b.AppendedAt)
		}
	}
	r.watchLag()
}

// advanceHighWatermark raises the high watermark to the lowest log end among the ISR and those about to rejoin
// it. Below the minimum ISR it stands still (KIP-966). by is the follower that has just fetched.
func (r *replica) advanceHighWatermark(by int32) {
	l := r.lead
	if r.belowMinISR() {
		return
	}
	mark := r.log.end
	for _, f := range l.followers {
		if f.end < mark && (f.inSync || !f.lags() && f.eligible()) {
			mark = f.end
		}
	}
	if mark <= r.highWatermark {
		return
	}
	r.highWatermark = mark
	r.noteStable()
	if r.reports(event.HighWatermarkMoved) {
		r.emit(event.Event{Kind: event.HighWatermarkMoved, Offset: mark, Node: by})
	}
	for _, f := range l.followers {
		if f.session != nil {
			f.session.enqueue(f)
		}
	}
	l.wakeReaders()
	l.release(by)
}

func (l *leadership) wakeReaders() {
	for _, c := range l.readers {
		c.wakeFetch()
	}
}

// lastStable is the offset below which no transaction is open.
func (r *replica) lastStable() int64 { return r.producers.lastStable(r.highWatermark) }

// noteStable enters the last stable offset into the partition's history, unless there is a later leader.
func (r *replica) noteStable() {
	if p := r.partition; r.leaderEpoch == p.stableEpoch {
		c := r.broker.cluster
		p.stable.Advance(c.archive, r.lastStable(), c.now())
	}
}

// followersBehind lists the in-sync followers that lack offsets below end.
func (l *leadership) followersBehind(end int64) []int32 {
	var ids []int32
	for _, f := range l.followers {
		if f.inSync && f.end < end {
			ids = append(ids, f.id)
		}
	}
	return ids
}

// waiter is an acks=all write in purgatory.
type waiter interface {
	// complete gives its outcome, and the follower whose fetch brought it, if one did.
	complete(code wire.ErrorCode, by int32)
}

type waiting struct {
	end    int64
	waiter waiter
}

// await completes w once the high watermark reaches end, which may be at once.
func (r *replica) await(end int64, w waiter) {
	l := r.lead
	place := l.purgatory.Add()
	for i := l.purgatory.Len() - 2; i >= 0 && l.purgatory.At(i).end > end; i-- { // only a recognised duplicate goes before others
		*place, place = *l.purgatory.At(i), l.purgatory.At(i)
	}
	place.end, place.waiter = end, w
	if end <= r.highWatermark {
		l.release(0)
	}
}

// withdraw takes a write that has timed out from purgatory.
func (r *replica) withdraw(w waiter) {
	for i := 0; r.lead != nil && i < r.lead.purgatory.Len(); i++ {
		if r.lead.purgatory.At(i).waiter == w {
			r.lead.purgatory.Remove(i)
			return
		}
	}
}

// release completes the writes that the high watermark has passed. A waiter may append again.
func (l *leadership) release(by int32) {
	r := l.replica
	for l.purgatory.Len() > 0 && l.purgatory.At(0).end <= r.highWatermark {
		w := l.purgatory.At(0).waiter
		l.purgatory.Drop()
		code := wire.NoError
		if r.belowMinISR() {
			code = wire.NotEnoughReplicasAfterAppend
		}
		w.complete(code, by)
	}
}

// internalWrite is an acks=all write that the broker makes itself: a marker or a transaction's state.
type internalWrite struct {
	replica *replica
	timeout alarm
	// A checkpoint cannot see into done. So done may change only what the broker reaches, and the author.
	done   func(wire.ErrorCode) `checkpoint:"shallow"`
	author author
}

// author is who makes an internal write, and may be gone before it ends. At most one field is set.
type author struct {
	coordinator *coordinator
	markers     *markerRequest
}

// awaitInternal calls done when all that the log holds now is replicated, or cannot be.
func (r *replica) awaitInternal(timeout time.Duration, by author, done func(wire.ErrorCode)) {
	w := &internalWrite{replica: r, done: done, author: by}
	w.timeout = r.broker.newAlarm(w.timeOut)
	w.timeout.after(timeout)
	r.await(r.log.end, w)
	r.advanceHighWatermark(0)
}

func (w *internalWrite) timeOut() {
	w.replica.withdraw(w)
	w.done(wire.RequestTimedOut)
	w.replica.broker.answerWoken()
}

func (w *internalWrite) complete(code wire.ErrorCode, _ int32) {
	w.timeout.release()
	w.done(code)
}
