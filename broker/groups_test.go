package broker

import (
	"runtime"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/archive"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

const testGroup = "g"

func open(o *Options) { o.Open = true }

// consumer is a member of testGroup, on its own connection to the coordinator.
type consumer struct {
	*testConn
	id         string
	instance   *string
	generation int32
}

func (w *testWorld) groupCoordinator() int32 { return w.groupPartition(testGroup).current().leader }

func (w *testWorld) newConsumer() *consumer {
	return &consumer{testConn: w.connect(w.groupCoordinator()), generation: -1}
}

func (m *consumer) sendJoin() {
	request := func() kmsg.Request {
		return &kmsg.JoinGroupRequest{
			Version: 9, Group: testGroup, MemberID: m.id, InstanceID: m.instance, SessionTimeoutMillis: 45_000, RebalanceTimeoutMillis: 60_000,
			ProtocolType: "consumer", Protocols: []kmsg.JoinGroupRequestProtocol{{Name: "range", Metadata: []byte("t")}},
		}
	}
	if m.id == "" && m.instance == nil {
		refusal := ask[*kmsg.JoinGroupResponse](m.testConn, request())
		equal(m.world.t, "the first answer", wire.ErrorCode(refusal.ErrorCode), wire.MemberIDRequired)
		m.id = refusal.MemberID
	}
	m.send(request())
}

func (m *consumer) joined() *kmsg.JoinGroupResponse {
	r := m.receive().(*kmsg.JoinGroupResponse)
	equal(m.world.t, "the join", wire.ErrorCode(r.ErrorCode), wire.NoError)
	m.id, m.generation = r.MemberID, r.Generation
	return r
}

// rebalance has the members join, and gives each its own id as its assignment.
func rebalance(members ...*consumer) {
	for _, m := range members {
		m.sendJoin()
	}
	for _, m := range members {
		sync := &kmsg.SyncGroupRequest{Version: 5, Group: testGroup, InstanceID: m.instance}
		for _, other := range m.joined().Members {
			sync.GroupAssignment = append(sync.GroupAssignment, kmsg.SyncGroupRequestGroupAssignment{MemberID: other.MemberID, MemberAssignment: []byte(other.MemberID)})
		}
		sync.MemberID, sync.Generation = m.id, m.generation
		m.send(sync)
	}
	for _, m := range members {
		equal(m.world.t, "the assignment", string(m.receive().(*kmsg.SyncGroupResponse).MemberAssignment), m.id)
	}
}

func (m *consumer) heartbeat() wire.ErrorCode {
	r := &kmsg.HeartbeatRequest{Version: 4, Group: testGroup, MemberID: m.id, InstanceID: m.instance, Generation: m.generation}
	return wire.ErrorCode(ask[*kmsg.HeartbeatResponse](m.testConn, r).ErrorCode)
}

func (m *consumer) commit(offset int64) wire.ErrorCode {
	r := &kmsg.OffsetCommitRequest{Version: 9, Group: testGroup, MemberID: m.id, Generation: m.generation, Topics: []kmsg.OffsetCommitRequestTopic{
		{Topic: "t", Partitions: []kmsg.OffsetCommitRequestTopicPartition{{Offset: offset}}},
	}}
	return wire.ErrorCode(ask[*kmsg.OffsetCommitResponse](m.testConn, r).Topics[0].Partitions[0].ErrorCode)
}

func (m *consumer) committed(stable bool) written {
	r := &kmsg.OffsetFetchRequest{Version: 7, Group: testGroup, RequireStable: stable, Topics: []kmsg.OffsetFetchRequestTopic{{Topic: "t", Partitions: []int32{0}}}}
	p := ask[*kmsg.OffsetFetchResponse](m.testConn, r).Topics[0].Partitions[0]
	return written{wire.ErrorCode(p.ErrorCode), p.Offset}
}

func TestANewMemberStartsARebalanceAndASilentOneIsRemoved(t *testing.T) {
	w := newWorld(t, open)
	first, second := w.newConsumer(), w.newConsumer()
	rebalance(first)
	between(t, "the first rebalance", w.clock, 3*time.Second, 3*time.Second+20*ms)
	second.sendJoin()
	w.run(ms)
	equal(t, "the first member's heartbeat", first.heartbeat(), wire.RebalanceInProgress)
	equal(t, "its last commit", first.commit(5), wire.NoError)
	stale := *first
	first.sendJoin()
	equal(t, "the members that the leader sees", len(first.joined().Members), 2)
	equal(t, "those that the other sees", len(second.joined().Members), 0)
	equal(t, "a commit of the old generation", stale.commit(6), wire.IllegalGeneration)
	equal(t, "a commit before the assignment", first.commit(6), wire.RebalanceInProgress)

	began := w.clock
	for first.heartbeat() == wire.NoError {
		w.run(time.Second)
	}
	between(t, "the silent member's session", w.clock-began, 45*time.Second, 47*time.Second)
	rebalance(first)
	equal(t, "the silent member's heartbeat", second.heartbeat(), wire.UnknownMemberID)
	equal(t, "the offset", first.committed(false), at(5))
}

func TestAGroupOutlivesItsCoordinator(t *testing.T) {
	w := newWorld(t, open)
	first, second := w.newConsumer(), w.newConsumer()
	rebalance(first, second)
	equal(t, "the commit", first.commit(7), wire.NoError)
	w.Broker(w.groupCoordinator()).Crash(0)
	w.await(event.GroupsLoaded)
	first.testConn = w.connect(w.groupCoordinator())
	equal(t, "a heartbeat at the next one", first.heartbeat(), wire.NoError)
	equal(t, "the offset", first.committed(true), at(7))
	equal(t, "rebalances", len(w.seen(event.GroupRebalancing)), 1)
}

func TestACommitWaitsForTheReplicas(t *testing.T) {
	w := newWorld(t, open)
	m := w.newConsumer()
	w.pause(w.groupCoordinator()%3 + 1)
	equal(t, "the commit", m.commit(1), wire.CoordinatorNotAvailable)
	between(t, "its time", w.clock, 5*time.Second, 5*time.Second+ms)
	equal(t, "the offset", m.committed(false), at(-1))
}

func TestAStaticMemberComesBackWithoutARebalanceAndFencesItsOldProcess(t *testing.T) {
	w := newWorld(t, open)
	old, next := w.newConsumer(), w.newConsumer()
	old.instance, next.instance = new("pod-1"), new("pod-1")
	rebalance(old)
	next.sendJoin()
	equal(t, "it skips the assignment", next.joined().SkipAssignment, true)
	equal(t, "the generation", next.generation, old.generation)
	equal(t, "heartbeats", []wire.ErrorCode{old.heartbeat(), next.heartbeat()}, []wire.ErrorCode{wire.FencedInstanceID, wire.NoError})
}

func TestOffsetsInATransactionCountOnlyOnceItCommits(t *testing.T) {
	for commit, want := range map[bool]int64{true: 9, false: 2} {
		w, coordinator, _, p := openTransaction(t, open)
		m := w.newConsumer()
		m.commit(2)
		send := func() wire.ErrorCode {
			r := &kmsg.TxnOffsetCommitRequest{
				Version: 4, TransactionalID: "tx", Group: testGroup, ProducerID: p.id, ProducerEpoch: p.epoch, Generation: -1,
				Topics: []kmsg.TxnOffsetCommitRequestTopic{{Topic: "t", Partitions: []kmsg.TxnOffsetCommitRequestTopicPartition{{Offset: 9}}}},
			}
			return wire.ErrorCode(ask[*kmsg.TxnOffsetCommitResponse](m.testConn, r).Topics[0].Partitions[0].ErrorCode)
		}
		equal(t, "before AddOffsetsToTxn", send(), wire.TransactionAbortable)
		ask[*kmsg.AddOffsetsToTxnResponse](coordinator, &kmsg.AddOffsetsToTxnRequest{Version: 4, TransactionalID: "tx", Group: testGroup, ProducerID: p.id, ProducerEpoch: p.epoch})
		equal(t, "after it", send(), wire.NoError)
		equal(t, "while it is open", []written{m.committed(false), m.committed(true)}, []written{at(2), failed(wire.UnstableOffsetCommit)})
		coordinator.end(p, commit)
		w.settle()
		equal(t, "at the end", m.committed(true), at(want))
	}
}

func TestAConsumerLearnsOfATruncation(t *testing.T) {
	w := newWorld(t, open, keepingPayloads, configured("unclean.leader.election.enable", "true"))
	w.connect(1).produce(acksAll, anonymous, 0)
	w.cut(1, 2, 3)
	w.connect(1).produce(1, anonymous, 1, 2)
	w.Broker(1).Crash(0)
	leader := w.await(event.LeaderElected).Node
	w.run(time.Second)
	c := w.connect(leader)
	c.produce(1, anonymous, 3, 4, 5)

	want := []kmsg.OffsetForLeaderEpochRequestTopicPartition{{CurrentLeaderEpoch: -1}}
	end := ask[*kmsg.OffsetForLeaderEpochResponse](c, &kmsg.OffsetForLeaderEpochRequest{Version: 4, Topics: []kmsg.OffsetForLeaderEpochRequestTopic{{Topic: "t", Partitions: want}}})
	equal(t, "the end of epoch 0", end.Topics[0].Partitions[0].EndOffset, 1)
	fetch := fetchRequest(3, 0)
	fetch.Topics[0].Partitions[0].LastFetchedEpoch = 0
	c.send(fetch)
	answer, offsets := c.fetched()
	equal(t, "where the fetch diverges", answer.DivergingEpoch.EndOffset, 1)
	equal(t, "its batches", offsets, nil)
}

func TestEachOpenClusterHasItsOwnIDs(t *testing.T) {
	first, second := newWorld(t, open), newWorld(t, open, func(o *Options) { o.Epoch = o.Epoch.Add(1) })
	describe := func(w *testWorld) *kmsg.MetadataResponse {
		return ask[*kmsg.MetadataResponse](w.connect(1), &kmsg.MetadataRequest{Version: 12})
	}
	a, b := describe(first), describe(second)
	if *a.ClusterID == *b.ClusterID || a.Topics[0].TopicID == b.Topics[0].TopicID || first.newProducerID() == second.newProducerID() {
		t.Errorf("two clusters share an id: %+v and %+v", a, b)
	}
}

func TestOldCommitsLeaveTheMemory(t *testing.T) {
	const commits = 20_000
	w := newWorld(t, open, func(o *Options) { o.Archive = archive.New(0) })
	m := w.newConsumer()
	liveAfterCommits := func() int64 {
		for offset := range int64(commits) {
			m.commit(offset)
			w.events, w.frames = nil, nil
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := liveAfterCommits()
	if each := (liveAfterCommits() - before) / commits; each > 5 {
		t.Errorf("a commit keeps %d bytes", each)
	}
	w.Broker(w.groupCoordinator()).Crash(0)
	w.await(event.GroupsLoaded)
	equal(t, "the offset at the next coordinator", w.newConsumer().committed(true), at(commits-1))
}
