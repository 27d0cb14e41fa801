package sim

import (
	"fmt"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/limits"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/text"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// ending takes a run from its last step to its audit.
type ending struct {
	world        *World
	phase        simdata.Phase
	timer        clock.Timer // the limit, and then the next check of the cluster
	brokerConfig brokerconfig.Config
	since        time.Duration // when settling began
	reason       Reason        // why the run ended without coming to rest
	waiting      []string
}

func (e *ending) schedule() {
	w := e.world
	if w.options.Open {
		return
	}
	e.timer.Fire = e.hitLimit
	w.clock.Set(&e.timer, w.scenario.Limit.Truncate(clock.Tick))
	e.check()
}

// check is called whenever an application or the timeline may have finished.
func (e *ending) check() {
	w := e.world
	if w.openApps == 0 && w.timeline.pending == 0 && !w.options.Open {
		e.beginSettling()
	}
}

// Finish cuts the run short: applications that are still open die, and the rest of the timeline is
// dropped. The run then settles and ends as usual, in its next steps.
func (w *World) Finish() {
	for _, a := range w.apps {
		if a.state <= simdata.AppRunning && w.Phase() == simdata.Running {
			a.die(event.ProcessKilled)
		}
	}
	w.ending.beginSettling()
}

func (e *ending) beginSettling() {
	w := e.world
	if e.phase != simdata.Running {
		return
	}
	e.phase, e.since = simdata.Settling, w.Now()
	if w.options.Remote != nil {
		e.timer.Fire = func() {
			w.timeline.close()
			e.end(0)
		}
		w.clock.Set(&e.timer, w.Now())
		return
	}
	e.timer.Fire = func() {
		w.emit(Event{Kind: event.RunSettling, Source: "run"})
		w.timeline.close()
		for _, m := range w.brokerMachines(nil) {
			m.broker().ClearFaults()
		}
		e.timer.Fire = e.endIfSettled
		e.endIfSettled()
	}
	w.clock.Set(&e.timer, w.Now())
}

// endIfSettled ends the run once nothing that could change a log is under way. It checks less and
// less often, because a check may visit every partition.
func (e *ending) endIfSettled() {
	w := e.world
	waited := w.Now() - e.since
	switch c := &e.brokerConfig; {
	case w.net.Quiet() && w.cluster.Settled():
		e.end(0)
	case waited > max(w.scenario.Limit, timing.Add(timing.Add(c.TransactionMaxTimeout, c.TransactionCleanup), time.Hour)) || waited > limits.Duration:
		e.giveUpSettling()
	default:
		w.clock.Set(&e.timer, w.Now()+max(time.Millisecond, (waited/4).Truncate(time.Millisecond)))
	}
}

// giveUpSettling blames the scenario if its own network keeps brokers from staying in touch, or its
// settings make them wait for much of the time that they were given.
// Otherwise a cluster that does not come to rest is a bug.
func (e *ending) giveUpSettling() {
	w := e.world
	c, config := &w.scenario.Cluster, &e.brokerConfig
	timeout := min(config.SessionTimeout-config.HeartbeatInterval, config.ReplicaSocketTimeout-config.ReplicaFetchWait, config.ReplicaLagMax)
	longest := max(config.SessionTimeout, config.HeartbeatInterval, config.ReplicaFetchWait, config.ReplicaFetchBackoff,
		config.ReplicaSocketTimeout, config.RequestTimeout, config.TransactionCleanup, c.Processing.Typical())
	switch waited := w.Now() - e.since; {
	case longest > waited/10:
		e.waiting = []string{fmt.Sprintf("the cluster did not come to rest in %s: the brokers' timeouts or intervals are too long", text.Duration(waited))}
	case timeout <= 0:
		e.waiting = []string{"the cluster did not come to rest: the brokers time out before a heartbeat or a fetch is due"}
	case 10*c.ReplicationLatency.Typical() >= timeout || c.Bandwidth < 10*Mbit:
		e.waiting = []string{"the cluster did not come to rest: its network is too slow for the brokers' timeouts"}
	default:
		e.end(event.NeverSettled)
		return
	}
	e.end(event.LimitReached)
}

func (e *ending) hitLimit() {
	w := e.world
	for _, a := range w.apps {
		switch a.state {
		case simdata.AppNotStarted:
			e.waiting = append(e.waiting, a.spec.Name+" had not started")
		case simdata.AppRunning:
			for _, t := range a.threads[:min(len(a.threads), maxThreadViews)] {
				e.waiting = append(e.waiting, t.waitingWords())
			}
		}
	}
	if w.openApps == 0 {
		e.waiting = append(e.waiting, "the timeline had more to do")
	}
	e.end(event.LimitReached)
}

func (t *thread) waitingWords() string {
	who, v := t.app.spec.Name, t.view()
	if t == t.app.inCallback {
		who += "'s callback"
	} else if t != t.app.main {
		who += "'s thread " + t.name
	}
	if t.step == nil {
		return who + " was starting"
	}
	words := fmt.Sprintf("%s was at the step %q", who, t.step.String())
	if t.inCall {
		words = fmt.Sprintf("%s had waited in %s() for %s", who, v.Call.Name, text.Duration(t.now()-v.Call.Started))
		if v.Reason != 0 {
			words += ": " + v.Reason.Phrase()
		}
	}
	if t.call.FromSender && t.inCall {
		return words + "; a callback runs on the sender thread, so the sender was waiting for itself"
	}
	for _, p := range t.app.producer.ShortView(t.now()).Partitions {
		if p.Wait.Reason != 0 {
			return fmt.Sprintf("%s; %s was held: %s", words, event.PartitionName(p.Topic, p.Partition), p.Wait.Reason.Phrase())
		}
	}
	return words
}

func (e *ending) end(reason Reason) {
	w := e.world
	e.phase, e.reason = simdata.Ended, reason
	if w.bus.Wants(event.RecordLost) || w.bus.Wants(event.RecordDuplicated) {
		for number, mark := range w.auditor.compare().Marks.With(audit.Lost | audit.Duplicated) {
			if mark&audit.Lost != 0 {
				w.emit(Event{Kind: event.RecordLost, Source: "audit", Record: number})
			}
			if mark&audit.Duplicated != 0 {
				w.emit(Event{Kind: event.RecordDuplicated, Source: "audit", Record: number})
			}
		}
	}
	w.emit(Event{Kind: event.RunEnded, Source: "run", Reason: reason})
}
