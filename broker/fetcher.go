package broker

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// fetcher is a follower's ReplicaFetcherThread: it pulls all partitions that one other broker leads,
// with one fetch at a time. A partition that is added waits for the fetch in flight to return.
//
// A real cluster has other topics, its internal ones at least, so that every pair of brokers has a
// fetch waiting. A fetcher therefore goes on when it has no partitions, and the first one between two
// brokers that have run since time 0 first waits for such a fetch to return.
type fetcher struct {
	broker     *Broker
	leader     int32
	partitions int
	fetch      *replicaFetch // nil without a connection
	inFlight   bool
	queue      []*replica // whose position the leader must be told
	delayed    []delayed  // by until
	notBefore  time.Duration
	resume     alarm
	timeout    alarm
}

// delayed is a partition that backs off after an error.
type delayed struct {
	replica     *replica
	leaderEpoch int32
	until       time.Duration
}

// replicaFetch goes back and forth between a fetcher and its leader. It stands for their connection
// and its incremental fetch session (KIP-227), so it names only partitions that have changed.
type replicaFetch struct {
	fetcher   *fetcher
	session   *fetchSession // the leader's side
	abandoned bool
	positions []position
	results   []fetchResult
}

// position is where a follower's log ends.
type position struct {
	replica     *replica
	leaderEpoch int32
	lastEpoch   int32
	end, size   int64
}

type fetchOutcome uint8

const (
	fetchedOK fetchOutcome = iota
	fetchRefused
	fetchDiverged
)

type fetchResult struct {
	replica       *replica
	leaderEpoch   int32
	epoch         int32 // the last that diverged logs may share; it ends at records.end
	outcome       fetchOutcome
	highWatermark int64
	records       span          // none if its segment is nil
	since         time.Duration // when the leader got the first of them, or earlier
}

// The sizes on the wire of a fetch without partitions, and of each partition in it.
const (
	fetchSize          = 60
	fetchPartitionSize = 40
)

func (b *Broker) fetcherFor(leader int32) *fetcher {
	for _, f := range b.fetchers {
		if f.leader == leader {
			return f
		}
	}
	f := &fetcher{broker: b, leader: leader}
	f.resume = b.newAlarm(f.send)
	f.timeout = b.newAlarm(f.timeOut)
	b.fetchers = append(b.fetchers, f)
	if b.incarnation == 0 && b.peer(leader).incarnation == 0 {
		wait := b.config.ReplicaFetchWait
		f.notBefore = nextTick(b.cluster.now(), b.cluster.phase(b.id, fetchPhase+int(leader), wait), wait)
	}
	return f
}

// startInSync adds a partition at time 0, when a fetch for it is already waiting at the leader.
func (f *fetcher) startInSync(r *replica, known *follower) {
	if f.fetch == nil {
		f.fetch, f.inFlight = &replicaFetch{fetcher: f}, true
		s := known.leader.broker.newSession(f.fetch)
		s.parked, s.fetchedAt = true, f.notBefore-f.broker.config.ReplicaFetchWait
		f.notBefore = 0
		s.suspend()
	}
	r.fetcher = f
	f.partitions++
	known.session, known.remote, known.asking, known.end = f.fetch.session, r, true, 0
}

func (f *fetcher) add(r *replica) {
	r.fetcher = f
	f.partitions++
	f.enqueue(r)
	next := f.notBefore
	if !f.inFlight {
		f.resume.set(next)
	} else if s := f.fetch.session; s != nil {
		s.resume()
		next = s.wait.due
	}
	if wait := next - f.broker.cluster.now(); wait > 0 && next != timing.Never && r.reports(event.ReplicaFetchDelayed) {
		r.emit(event.Event{Kind: event.ReplicaFetchDelayed, Node: f.leader, Wait: wait, Reason: event.EarlierFetchWaiting})
	}
}

func (r *replica) stopFollowing() {
	if f := r.fetcher; f != nil {
		r.fetcher = nil
		f.partitions--
		if f.partitions == 0 && f.fetch == nil {
			f.notBefore = 0
			f.resume.cancel()
		}
	}
}

func (f *fetcher) enqueue(r *replica) {
	if r.queuedAt != f {
		r.queuedAt = f
		f.queue = append(f.queue, r)
	}
}

func (f *fetcher) send() {
	b := f.broker
	now := b.cluster.now()
	if f.fetch == nil { // a new session starts with every partition
		f.fetch, f.delayed = &replicaFetch{fetcher: f}, nil
		for _, r := range b.replicas {
			if r.fetcher == f {
				f.enqueue(r)
			}
		}
	}
	for ; len(f.delayed) > 0 && f.delayed[0].until <= now; f.delayed = f.delayed[1:] {
		if d := f.delayed[0]; f.follows(d.replica, d.leaderEpoch) {
			f.enqueue(d.replica)
		}
	}
	m := f.fetch
	m.positions = m.positions[:0]
	for _, r := range f.queue {
		if r.queuedAt != f {
			continue
		}
		r.queuedAt = nil
		if r.fetcher == f {
			at := extend(&m.positions)
			at.replica, at.leaderEpoch, at.lastEpoch, at.end, at.size = r, r.leaderEpoch, r.log.lastEpoch, r.log.end, r.log.size
		}
	}
	f.queue, f.inFlight = f.queue[:0], true
	f.timeout.set(timing.Add(now, b.config.ReplicaSocketTimeout))
	b.host.Send(f.leader, fetchSize+fetchPartitionSize*len(m.positions), m)
}

func (f *fetcher) follows(r *replica, leaderEpoch int32) bool {
	return r.fetcher == f && r.leaderEpoch == leaderEpoch
}

func (m *replicaFetch) deliver(c *Cluster, _, to int32) {
	switch {
	case m.abandoned:
	case to == m.fetcher.leader:
		c.Broker(to).serveReplicaFetch(m)
	default:
		m.fetcher.answered()
	}
}

func (f *fetcher) answered() {
	m := f.fetch
	for i := range m.results {
		if result := &m.results[i]; f.follows(result.replica, result.leaderEpoch) {
			f.apply(result)
		}
	}
	m.results = m.results[:0]
	f.send()
}

func (f *fetcher) apply(result *fetchResult) {
	r := result.replica
	switch result.outcome {
	case fetchRefused:
		backoff := f.broker.config.ReplicaFetchBackoff
		f.delayed = append(f.delayed, delayed{r, result.leaderEpoch, timing.Add(f.broker.cluster.now(), backoff)})
		if r.reports(event.ReplicaFetchDelayed) {
			r.emit(event.Event{Kind: event.ReplicaFetchDelayed, Node: f.leader, Wait: backoff, Reason: event.LeaderDisagrees})
		}
	case fetchDiverged:
		_, ownEnd := r.log.endOfEpoch(result.epoch)
		r.truncate(min(ownEnd, result.records.end), event.LogDiverged, f.leader)
		f.enqueue(r)
	case fetchedOK:
		if result.records.segment != nil {
			if r.reports(event.ReplicaFetched) {
				end := result.records.end
				r.emit(event.Event{Kind: event.ReplicaFetched, Node: f.leader, Offset: end, Count: int(end - r.log.end), Bytes: int(result.records.size - r.log.size)})
			}
			r.copy(result.records, result.since)
			f.enqueue(r)
		}
		r.highWatermark = min(result.highWatermark, r.log.end)
	}
}

// abandon closes the connection, so that nothing on its way over it arrives.
func (f *fetcher) abandon() {
	if f.fetch != nil {
		f.fetch.abandoned = true
	}
	f.fetch, f.inFlight = nil, false
	f.timeout.cancel()
}

func (f *fetcher) timeOut() { f.fail(event.LeaderSilent) }

func (f *fetcher) fail(why event.Reason) {
	b := f.broker
	f.abandon()
	if f.partitions > 0 {
		f.notBefore = timing.Add(b.cluster.now(), b.config.ReplicaFetchBackoff)
		f.resume.set(f.notBefore)
		b.emit(event.Event{Kind: event.ReplicaFetchDelayed, Node: f.leader, Wait: b.config.ReplicaFetchBackoff, Reason: why})
	}
}
