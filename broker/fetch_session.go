package broker

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// fetchSession is a leader's side of one follower's fetches. An empty fetch is parked until an
// append wakes it or replica.fetch.wait.max.ms is over.
//
// While nothing changes and nothing is wrong, each empty answer would only bring the same fetch
// back. The session is then suspended: it stays parked, and when it is resumed it works out where in
// that cycle it would be. So idle time costs no work.
type fetchSession struct {
	leader      *Broker
	process     int // the leader's incarnation
	incarnation int // the follower's
	fetch       *replicaFetch

	parked     bool
	fetchedAt  time.Duration
	wait       alarm
	queue      []*follower   // that have records or a high watermark to get, or may rejoin the ISR
	rejections []fetchResult // refusals and divergences
	urgent     bool          // there is more to tell than high watermarks
	woken      bool          // it is in leader.woken
	suspended  bool
	listed     bool // it is in cluster.suspended
}

func (b *Broker) newSession(m *replicaFetch) *fetchSession {
	s := &fetchSession{leader: b, process: b.incarnation, incarnation: m.fetcher.broker.incarnation, fetch: m}
	s.wait = b.newAlarm(s.waitOver)
	m.session = s
	return s
}

func (b *Broker) serveReplicaFetch(m *replicaFetch) {
	s := m.session
	if s == nil || s.process != b.incarnation {
		s = b.newSession(m)
	}
	s.fetchedAt = b.cluster.now()
	for i := range m.positions {
		s.notePosition(&m.positions[i])
	}
	for _, f := range s.queue {
		if !f.inSync && f.session == s {
			f.maybeExpandISR()
		}
	}
	s.parked = true
	if s.urgent {
		s.answer()
	} else {
		s.wait.set(timing.Add(s.fetchedAt, b.config.ReplicaFetchWait))
	}
	b.answerWoken()
}

// notePosition is how a leader learns where a follower's log ends, or that it has diverged.
func (s *fetchSession) notePosition(at *position) {
	f := s.find(at)
	if f == nil {
		s.reject(fetchResult{replica: at.replica, leaderEpoch: at.leaderEpoch, outcome: fetchRefused})
		return
	}
	r := f.leader
	if epoch, end := r.log.endOfEpoch(at.lastEpoch); epoch < at.lastEpoch || end < at.end {
		f.session, f.asking = nil, false
		s.reject(fetchResult{replica: at.replica, leaderEpoch: at.leaderEpoch, outcome: fetchDiverged, epoch: epoch, records: span{end: end}})
		return
	}
	if f.session != s {
		f.session, f.queued, f.behindSince, f.highWatermark = s, false, longAgo, -1
	}
	f.remote, f.end, f.size, f.asking = at.replica, at.end, at.size, true
	f.fetched(s.fetchedAt, r.log.end)
	if f.end < r.log.end {
		s.urgent = true
		r.watchLag()
	}
	s.enqueue(f)
	if !f.inSync {
		f.maybeExpandISR()
	}
	r.advanceHighWatermark(f.id)
}

// find returns the leader's entry for a follower, if they agree on who leads in which epoch.
func (s *fetchSession) find(at *position) *follower {
	if f := at.replica.atLeader; f != nil && f.session == s && f.epoch == at.leaderEpoch {
		return f
	}
	r := at.replica.partition.leaderOn(s.leader)
	if r == nil || r.leaderEpoch != at.leaderEpoch {
		return nil
	}
	at.replica.atLeader = r.lead.follower(at.replica.broker.id)
	return at.replica.atLeader
}

// fallBehind notes the first append that a follower which had everything lacks.
func (f *follower) fallBehind(now time.Duration) {
	s := f.session
	s.enqueue(f)
	f.fetched(s.fetchedAt, f.end) // each fetch of the session was one for this partition too
	f.behindSince = now
	s.wake()
}

// endEpoch tells a follower that the epoch in which it fetches is over.
func (f *follower) endEpoch() {
	if s := f.session; s != nil {
		f.session, f.asking = nil, false
		s.reject(fetchResult{replica: f.remote, leaderEpoch: f.epoch, outcome: fetchRefused})
	}
}

func (s *fetchSession) reject(result fetchResult) {
	if !s.fetch.abandoned {
		s.resume()
		s.rejections = append(s.rejections, result)
		s.wake()
	}
}

func (s *fetchSession) enqueue(f *follower) {
	if !f.queued {
		s.resume()
		f.queued = true
		s.queue = append(s.queue, f)
	}
}

func (s *fetchSession) wake() {
	s.urgent = true
	if s.parked && !s.woken {
		s.woken = true
		s.leader.woken = append(s.leader.woken, s)
	}
}

// answerWoken answers the fetches that appends have woken. Like Kafka's ActionQueue it runs after
// each request, so that one response carries all of that request's batches.
func (b *Broker) answerWoken() {
	for _, s := range b.woken {
		s.woken = false
		if s.parked && s.urgent {
			s.answer()
		}
	}
	b.woken = b.woken[:0]
}

func (s *fetchSession) answer() {
	s.parked, s.urgent = false, false
	s.wait.cancel()
	m, config := s.fetch, s.leader.config
	if m.abandoned {
		return
	}
	m.results, s.rejections = append(m.results, s.rejections...), s.rejections[:0]
	size, kept := 0, s.queue[:0]
	for _, f := range s.queue {
		if f.session != s {
			continue
		}
		if size == 0 || size < config.ReplicaResponseBytes {
			size += f.addResult(m, min(config.ReplicaFetchMaxBytes, config.ReplicaResponseBytes-size))
		}
		behind := f.asking && f.end < f.leader.log.end
		s.urgent = s.urgent || behind
		f.queued = behind || f.asking && !f.inSync && f.eligible()
		if f.queued {
			kept = append(kept, f)
		}
	}
	s.queue = kept
	s.leader.host.Send(m.fetcher.broker.id, fetchSize+fetchPartitionSize*len(m.results)+size, m)
}

// addResult gives the follower what it lacks, and returns the size of the records.
func (f *follower) addResult(m *replicaFetch, limit int) int {
	r := f.leader
	behind := f.asking && f.end < r.log.end
	if !behind && f.highWatermark == r.highWatermark {
		return 0
	}
	f.highWatermark = r.highWatermark
	result := extend(&m.results)
	result.replica, result.leaderEpoch, result.highWatermark = f.remote, f.epoch, r.highWatermark
	if !behind {
		return 0
	}
	result.records, result.since = r.log.after(f.end, f.size, limit), f.behindSince
	f.asking = false
	if result.records.end == r.log.end {
		f.behindSince = r.broker.cluster.now()
	}
	return int(result.records.size - f.size)
}

func (s *fetchSession) waitOver() {
	f := s.fetch.fetcher
	idle := !s.urgent && len(s.queue) == 0 && len(f.queue) == 0 && len(f.delayed) == 0
	if idle && !s.fetch.abandoned && !f.broker.paused && !s.leader.cluster.networkCut {
		s.suspend()
	} else {
		s.answer()
	}
}

func (s *fetchSession) suspend() {
	s.suspended = true
	s.fetch.fetcher.timeout.cancel()
	if c := s.leader.cluster; !s.listed {
		s.listed = true
		c.suspended = append(c.suspended, s)
	}
}

func (s *fetchSession) resume() {
	if !s.suspended {
		return
	}
	s.suspended = false
	if s.fetch.abandoned {
		return
	}
	config := s.leader.config
	next := nextTick(s.leader.cluster.now(), s.fetchedAt, config.ReplicaFetchWait)
	s.fetchedAt = next - config.ReplicaFetchWait
	s.wait.set(next)
	s.fetch.fetcher.timeout.set(timing.Add(s.fetchedAt, config.ReplicaSocketTimeout))
}

// resumeFetches comes before anything that could keep a fetch or its answer from arriving.
func (c *Cluster) resumeFetches() {
	for _, s := range c.suspended {
		s.listed = false
		s.resume()
	}
	c.suspended = c.suspended[:0]
}
