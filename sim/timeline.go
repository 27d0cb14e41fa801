package sim

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/limits"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/text"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// timeline fires the scenario's actions and undoes them.
type timeline struct {
	world   *World
	entries []*entry
	pending int // firings and undoings that are due at a known time; the run waits for them
	fired   []firing
	actions map[firingKey]*Action // those of fired
	active  []*fault
	skipped []string
}

// entry is an action in the timeline.
type entry struct {
	action  *Action
	index   int
	matches int    // events that its trigger has seen
	fired   bool   // its trigger has
	unwatch func() `checkpoint:"shallow"` // nil unless it waits for an event
}

// At one instant the timeline goes before everything else: first what it undoes, then what it does.
// Ranks keep that order the same whether an entry was in the file or came from [World.Act].
const (
	firingRanks = 1 << 39
	maxSkipped  = 20
)

func (tl *timeline) add(a *Action) {
	e := &entry{action: a, index: len(tl.entries)}
	tl.entries = append(tl.entries, e)
	if a.On == nil {
		tl.schedule(e, *a, a.At, max(1, a.Times))
		return
	}
	kind, _ := event.ParseKind(a.On.Event)
	e.unwatch = tl.world.bus.Watch([]EventKind{kind}, func(seen *Event) { tl.see(e, seen) })
}

// see counts an event towards an entry's trigger. Without every, times takes that many events in a row.
func (tl *timeline) see(e *entry, seen *Event) {
	a := *e.action
	if e.unwatch == nil || seen.At < a.At || !a.On.MatchesFields(seen) {
		return
	}
	e.matches++
	repeat := e.matches - max(1, a.On.Nth)
	if repeat < 0 {
		return
	}
	times := 1
	if a.Every > 0 {
		times = a.Times
	}
	if a.Every > 0 || repeat+1 >= a.Times {
		e.stopWatching()
	}
	if a.takesBroker() && a.Broker == 0 && a.LeaderOf == "" && a.Zone == "" {
		a.Broker = seen.Broker()
	}
	if (a.Do == MoveLeader || a.Do == Reassign) && a.Partition == "" && seen.Topic != "" && seen.Partition >= 0 {
		a.Partition = seen.TopicPartition()
	}
	e.fired = true
	tl.schedule(e, a, timing.Add(seen.At, max(a.After, clock.Tick)), times)
}

func (e *entry) stopWatching() {
	if e.unwatch != nil {
		e.unwatch()
		e.unwatch = nil
	}
}

// appointment is something that the timeline has to do at a known time.
type appointment struct {
	clock.Timer
	timeline *timeline
	do       func() `checkpoint:"shallow"` // what it captures is the timeline's, or never changes
}

// after calls do at the given time, ahead of all that is not the timeline's, and keeps the run going
// until then.
func (tl *timeline) after(at time.Duration, rank int64, do func()) *appointment {
	tl.pending++
	a := &appointment{timeline: tl, do: do}
	a.Fire = a.keep
	tl.world.clock.SetFirst(&a.Timer, min(at, 2*limits.Duration).Truncate(clock.Tick), rank)
	return a
}

func (a *appointment) keep() {
	w := a.timeline.world
	if w.Phase() == simdata.Running {
		a.do()
	}
	a.timeline.pending--
	w.ending.check()
}

// rank orders the timers of an entry. One trigger can fire several times in an instant.
func (e *entry) rank() int64 { return int64(e.index)<<20 | int64(e.matches)&(1<<20-1) }

func (tl *timeline) schedule(e *entry, a Action, at time.Duration, times int) {
	rank := e.rank()
	tl.after(at, firingRanks+rank, func() {
		tl.fire(e.index, rank, a)
		if times > 1 {
			tl.schedule(e, a, timing.Add(at, max(a.Every, clock.Tick)), times-1)
		}
	})
}

func (tl *timeline) fire(index int, rank int64, a Action) {
	w := tl.world
	if zone := a.Zone; zone != "" && a.takesBroker() {
		for _, id := range w.scenario.Cluster.Zones[zone] {
			a.Zone, a.Broker = "", id
			tl.fire(index, rank, a)
		}
		return
	}
	if err := w.resolveTargets(&a); err != nil {
		tl.skip(index, &a, err)
		return
	}
	tl.report(event.ActionFired, index, &a)
	f := &fault{action: a, entry: index, rank: rank, logged: len(tl.fired)}
	tl.fired = append(tl.fired, firing{tl.shared(index, &a), w.Now(), w.Now()})
	if err := w.apply(f); err != nil {
		tl.withdraw(f, err)
	}
}

// withdraw skips an action that turned out to have no effect, so that nothing is blamed on it.
func (tl *timeline) withdraw(f *fault, cause error) {
	tl.fired[f.logged].action = nil
	tl.skip(f.entry, &f.action, cause)
}

func (tl *timeline) report(kind EventKind, index int, a *Action) {
	if tl.world.bus.Wants(kind) {
		e := Event{Kind: kind, Source: "timeline", Node: a.Broker, Entry: int32(index), Text: a.String(), Wait: a.For}
		e.Topic, e.Partition, _ = event.SplitPartitionName(a.Partition)
		tl.world.emit(e)
	}
}

func (tl *timeline) skip(index int, a *Action, cause error) {
	w := tl.world
	words := fmt.Sprintf("%s: %v", a, cause)
	w.emit(Event{Kind: event.ActionSkipped, Source: "run", Entry: int32(index), Text: words})
	if len(tl.skipped) < maxSkipped {
		tl.skipped = append(tl.skipped, fmt.Sprintf("at %s, %s", text.Duration(w.Now()), words))
	}
}

// close ends the timeline: triggers are given up and every fault is healed.
func (tl *timeline) close() {
	for _, e := range tl.entries {
		if e.action.On != nil && !e.fired && len(tl.skipped) < maxSkipped {
			tl.skipped = append(tl.skipped, fmt.Sprintf("%s: its event, %s, came %s", e.action, e.action.On.Event, text.Plural(e.matches, "time")))
		}
		e.stopWatching()
	}
	tl.lift(func(*Action) bool { return true })
}

// resolveTargets fills in the broker and the producer that an action leaves open.
func (w *World) resolveTargets(a *Action) error {
	if topic, partition, ok := event.SplitPartitionName(a.LeaderOf); ok {
		a.Broker = w.cluster.Leader(topic, partition)
		if a.Broker < 1 {
			a.Broker = 0
			return errors.New("the partition has no leader")
		}
		a.LeaderOf = ""
	}
	switch a.Do {
	case KillProducer, Send, SetRate, Flush, Close:
		a.Producer = cmp.Or(a.Producer, w.scenario.Producers[0].Name)
	case RollingRestart, ChangeAddress:
		if a.Zone != "" {
			a.Zone, a.Brokers = "", w.scenario.Cluster.Zones[a.Zone]
		}
	case MoveLeader, Reassign:
		if a.Partition == "" {
			return errors.New("the event names no partition")
		}
	}
	if a.takesBroker() && a.Broker == 0 {
		return errors.New("the event names no broker")
	}
	return nil
}

func (a *Action) takesBroker() bool {
	return slices.ContainsFunc(actionForms, func(f Form[ActionKind]) bool {
		return f.Do == a.Do && slices.Contains(f.Required, "broker")
	})
}

// Faults lists the entries of the timeline that have fired so far, with their targets filled in.
func (w *World) Faults() []Fault {
	faults := make([]Fault, 0, len(w.timeline.fired))
	for _, f := range w.timeline.fired {
		if f.action != nil {
			faults = append(faults, f.fault())
		}
	}
	return faults
}

// Skipped lists the entries of the timeline that had no effect, each with the cause.
func (w *World) Skipped() []string { return slices.Clone(w.timeline.skipped) }
