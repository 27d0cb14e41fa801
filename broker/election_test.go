package broker

import (
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
)

func withBrokers(n int) func(*Options) { return func(o *Options) { o.Brokers = n } }

func (w *testWorld) stopInTurn(ids ...int32) {
	for _, id := range ids {
		w.Broker(id).Stop()
		w.run(5 * time.Second)
	}
}

func TestALeaderStopsOnlyOnceTheOthersKnowItsSuccessor(t *testing.T) {
	w := newWorld(t, withBrokers(4))
	w.stopInTurn(4) // a fenced broker is not waited for
	w.pause(3)
	w.Broker(1).Stop()
	w.run(4 * time.Second)
	equal(t, "its state", w.Broker(1).State(), brokerdata.Stopping)
	equal(t, "the ISR, which it may not rejoin", w.partition().ISR, []int32{2, 3})
	w.resume(3)
	w.run(2200 * ms)
	equal(t, "its state afterwards", w.Broker(1).State(), brokerdata.Stopped)
}

func TestOnTheNewestReleaseEvenAStoppedBrokerWaitsForItsSession(t *testing.T) {
	w := newWorld(t, newest)
	w.Broker(3).Stop()
	w.Broker(3).Start()
	w.await(event.RegistrationRefused)
	w.runUntil(time.Minute, w.Broker(3).Rejoined)
	between(t, "its return", w.clock, 9*time.Second, 12*time.Second)
}

func TestTheNewestControllerWorksAtFixedTimes(t *testing.T) {
	w := newWorld(t, newest)
	w.run(100 * time.Second)
	w.Broker(1).Crash(0)
	fenced := w.await(event.BrokerFenced).At
	between(t, "the fencing within its period", (fenced-w.controller.since)%(9*time.Second/8), 0, 100*time.Microsecond)
	w.startFor(1, time.Minute)
	equal(t, "the preferred leader's return", w.await(event.LeaderElected).At, w.controller.since+300*time.Second)
}

func TestThePreferredLeaderReturnsOnceItIsInSync(t *testing.T) {
	for rebalance, want := range map[string]int32{"true": 1, "false": 2} {
		w := newWorld(t, configured("auto.leader.rebalance.enable", rebalance))
		w.stopInTurn(1)
		w.run(400 * time.Second)
		w.startFor(1, 300*time.Second)
		equal(t, "the leader with rebalancing "+rebalance, w.Leader("t", 0), want)
	}
}

func TestANewControllerDoesWhatCameDueWithoutOne(t *testing.T) {
	w := newWorld(t, func(o *Options) { o.Topics = append(o.Topics, Topic{Name: "u", Replicas: [][]int32{{3, 2}}}) })
	w.stopInTurn(2, 3)
	w.startFor(2, 5*time.Second)
	w.must(w.MoveLeader("t", 0, 2))
	w.must(w.AlterTopic("u", map[string]string{"unclean.leader.election.enable": "true"}))
	w.run(time.Second)
	start := w.CrashControllers(2)
	w.run(400 * time.Second)
	equal(t, "the leaders without a controller", []int32{w.Leader("t", 0), w.Leader("u", 0)}, []int32{2, noLeader})
	start()
	w.run(305 * time.Second)
	equal(t, "the leaders afterwards", []int32{w.Leader("t", 0), w.Leader("u", 0)}, []int32{1, 2})
}

func TestAClusterWithoutAControllerHasNotSettled(t *testing.T) {
	w := newWorld(t)
	w.CrashControllers(1)
	equal(t, "settled", w.Settled(), false)
	equal(t, "the reason", w.seen(event.ControllerMissing)[0].Reason, event.ControllerFailover)
	between(t, "the failover", w.await(event.ControllerActive).At, 2*time.Second, 4*time.Second)
}

func TestAVoterHandsOverQuicklyWhenItStopsAndKeepsItsPlaceThroughAShortPause(t *testing.T) {
	w := newWorld(t, func(o *Options) { o.Controllers = []int32{1, 2, 3} })
	active := w.View().Quorum.Active
	w.pause(active)
	w.run(time.Second)
	equal(t, "a controller during the pause", w.HasController(), false)
	w.resume(active)
	w.run(5 * time.Second)
	equal(t, "the active controller", w.View().Quorum.Active, active)
	w.Broker(active).Stop()
	gone := w.await(event.ControllerMissing).At
	equal(t, "the handover", w.await(event.ControllerActive).At-gone, handoverTime)
}

func TestABrokerThatIsCutOffFromTheVotersIsFenced(t *testing.T) {
	w := newWorld(t, withBrokers(4), func(o *Options) { o.Controllers = []int32{2, 3, 4} })
	w.cut(1, 2, 3, 4)
	equal(t, "the fenced broker", w.await(event.BrokerFenced).Node, 1)
	w.heal()
	w.settle()
}

func TestAnElectedReplicaIsTheWholeISR(t *testing.T) {
	w := lastStanding(t)
	w.Broker(3).Start()
	w.await(event.LeaderElected)
	equal(t, "the ISR and the ELR", [][]int32{w.partition().ISR, w.partition().ELR}, [][]int32{{3}, {1}})
	equal(t, "events about the ELR", len(w.seen(event.ELRChanged)) > 0, true)

	w = newWorld(t, newest, func(o *Options) { o.Topics[0].Replication = 1 })
	w.Broker(1).Crash(0)
	w.Broker(1).Start()
	equal(t, "whom it waits for", w.await(event.PartitionOffline).Replicas, []int32{1})
	e := w.await(event.LeaderElected)
	equal(t, "the reason", e.Reason, event.LastKnownLeader)
	equal(t, "the ISR", e.Replicas, []int32{1})
}

func TestAnUncleanElectionNeedsALiveReplica(t *testing.T) {
	w := newWorld(t, withBrokers(4), configured("unclean.leader.election.enable", "true"))
	w.stopInTurn(3, 2, 1)
	equal(t, "the leader", w.Leader("t", 0), noLeader)
	equal(t, "a move", w.MoveLeader("t", 0, 1) != nil && w.MoveLeader("t", 0, 0) != nil, true)
}

func TestAFollowerThatWasFencedMeanwhileDoesNotJoinTheISR(t *testing.T) { // KIP-903
	w := newWorld(t)
	w.stopInTurn(3)
	w.Broker(3).Start()
	w.await(event.ISRProposed)
	w.controller.fence(3, event.SessionExpired)
	w.Broker(3).Crash(0)
	equal(t, "a write, which must not wait for it", w.connect(1).produce(acksAll, anonymous, 0), at(0))
	equal(t, "the ISR", w.partition().ISR, []int32{1, 2})
}

func TestReassignments(t *testing.T) {
	w := newWorld(t, withBrokers(5))
	w.stopInTurn(3)
	w.must(w.Reassign("t", 0, []int32{3, 2, 1}))
	equal(t, "a new order waits for nobody", w.partition().Reassigning, false)
	epoch := w.partition().LeaderEpoch
	w.must(w.Reassign("t", 0, []int32{1, 2}))
	equal(t, "the epoch after a replica has gone", w.partition().LeaderEpoch, epoch+1)
	w.must(w.MoveLeader("t", 0, 1))
	equal(t, "the epoch after a move to the leader itself", w.partition().LeaderEpoch, epoch+1)
	w.must(w.Reassign("t", 0, []int32{4, 5}))
	w.run(5 * time.Second)
	_, kept := w.Log("t", 0, 1)
	equal(t, "the old leader has a log", kept, false)
	equal(t, "an unknown partition or broker", w.Reassign("t", 1, []int32{1}) != nil && w.Reassign("t", 0, []int32{6}) != nil, true)
}

func TestANewLeaderRefusesAndThenHoldsBatchesUntilItHasTheLog(t *testing.T) {
	w := newWorld(t, withBrokers(1), func(o *Options) { o.Topics, o.TransactionalIDs = nil, nil })
	w.must(w.CreateTopic(Topic{Name: "t", Partitions: 2, Replication: 1}))
	w.run(metadataApplyTime + 2*ms)
	equal(t, "settled", w.Settled(), false)
	c, second := w.connect(1), produceRequest(1, batchOf(anonymous, 0))
	second.Topics[0].Partitions[0].Partition = 1
	c.send(second)
	equal(t, "a partition whose turn has not come", c.outcome().Offset, -1)
	equal(t, "the reason", w.seen(event.AppendRefused)[0].Reason, event.LogNotCreated)
	equal(t, "the partition in work", c.produce(1, anonymous, 1), at(0))
	between(t, "its answer", w.clock-metadataApplyTime, firstLogCreationTime, 2*firstLogCreationTime+ms)
}

func TestAnUncleanElectionFollowsItsPermissionAtTheNextCheck(t *testing.T) {
	w := newWorld(t, func(o *Options) { o.Topics[0].Replication = 2 })
	w.stopInTurn(2, 1)
	w.startFor(2, time.Minute)
	w.must(w.AlterTopic("t", map[string]string{"unclean.leader.election.enable": "true"}))
	w.run(301 * time.Second)
	equal(t, "the leader", w.Leader("t", 0), 2)
}

func TestAFollowerDropsAnEpochThatItsLeaderNeverSaw(t *testing.T) { // KIP-279
	w := newWorld(t, configured("unclean.leader.election.enable", "true"), func(o *Options) { o.Topics[0].Replication = 2 })
	alone := func(id int32, numbers ...int64) {
		w.stopInTurn(3 - id)
		w.startFor(id, 5*time.Second)
		w.connect(id).produce(1, anonymous, numbers...)
	}
	alone(1, 0, 1)
	alone(2, 2)
	alone(1, 3)
	w.startFor(2, time.Second)
	w.settle()
	equal(t, "the follower's log", w.numbers(2), []int64{0, 1, 3})
}

func TestASecondReassignmentStillWaitsForTheFirstOnesNewReplica(t *testing.T) {
	w := newWorld(t, newest, withBrokers(4))
	w.stopInTurn(4)
	w.must(w.Reassign("t", 0, []int32{1, 2, 4}))
	w.must(w.Reassign("t", 0, []int32{2, 1, 4}))
	equal(t, "it waits", w.partition().Reassigning, true)
}

func TestWhatWaitedForAControllerArrivesOnce(t *testing.T) {
	w := newWorld(t)
	for range 2 {
		start := w.CrashControllers(3)
		w.run(time.Minute)
		start()
		w.settle()
	}
	equal(t, "messages that wait", len(w.quorum.held), 0)
}

func TestOfSessionsThatEndTogetherEitherCanBeFencedFirst(t *testing.T) {
	first := map[int32]bool{}
	for seed := range uint64(10) {
		w := newWorld(t, newest)
		w.seed = seed
		w.Broker(1).Crash(0)
		w.Broker(2).Crash(0)
		w.controller.activate()
		first[w.await(event.BrokerFenced).Node] = true
	}
	equal(t, "the brokers that were first", first, map[int32]bool{1: true, 2: true})
}
