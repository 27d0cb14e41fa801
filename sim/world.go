// Package sim plays a [Scenario]: real producers and in-memory brokers exchange Kafka's bytes over
// a simulated network, on virtual time.
//
// A run is a value: the same scenario and seed give the same [Result], however the run is stepped
// or watched. [Run] plays a scenario to its end, and [New] gives a [World] to step through.
package sim

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/base/archive"
	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/limits"
	"github.com/kafkasim/kafkasim/internal/base/meter"
	"github.com/kafkasim/kafkasim/internal/base/network"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// Never is the time of something that will not happen.
const Never = timing.Never

// ErrOver is the answer to an action that comes after the applications and the timeline are done.
var ErrOver = errors.New("the run is over")

// World is a run in progress. It is not safe for concurrent use.
type World struct {
	given    Scenario // with what Act has added
	scenario Scenario // as given at first, with its defaults
	options  Options

	clock          clock.Clock
	bus            event.Bus
	net            *network.Network
	cluster        *broker.Cluster
	machines       []*machine // by node id: the controller's, then the brokers'
	addresses      map[string]*address
	outsideClients map[string]*network.Node

	apps       []*application
	appsByName map[string][]*application // the name of an entry with copies stands for them all
	openApps   int
	process    producer.Process
	book       *audit.Book
	archive    *archive.Archive
	nextNumber decimal
	recompress bool // a broker may compress what producers did not

	timeline timeline
	ending   ending
	load     load
	expect   []*expectation `checkpoint:"shallow"`
	auditor  auditor
}

// Run plays the scenario to its end.
func Run(ctx context.Context, s Scenario, o Options) (*Result, error) {
	w, err := New(s, o)
	if err != nil {
		return nil, err
	}
	if err := w.RunUntil(ctx, Never); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

// New sets a run up at time 0. If the scenario is wrong, the error is its [Mistakes].
// The run reads the scenario's slices and maps as it goes, so the caller must leave them alone.
func New(s Scenario, o Options) (*World, error) {
	err := s.validateStructure()
	w := &World{given: s, options: o, nextNumber: decimalZero}
	w.load = load{maxRecords: limits.Records, maxBuffered: limits.Buffered, mostPasses: limits.IdlePasses}
	w.ending.world, w.auditor.world = w, w
	w.bus.Lend = o.LendEvents
	w.archive = archive.New(cmp.Or(o.HistoryInMemory, defaultHistoryInMemory))
	if err == nil {
		err = w.build()
	}
	if err != nil {
		if mistakes := s.Validate(); mistakes != nil {
			return nil, mistakes // they say where, and there may be more
		}
		return nil, err
	}
	return w, nil
}

func (w *World) build() (err error) {
	w.scenario = w.given.WithDefaults()
	w.given.Timeline = slices.Clip(w.given.Timeline)
	if w.options.Epoch.IsZero() {
		w.options.Epoch = defaultEpoch
	}
	if w.expect, err = compileExpectations(w.scenario.Expect); err != nil {
		return err
	}
	c := &w.scenario.Cluster
	links := network.Config{
		Seed:           w.scenario.Seed,
		BitsPerSecond:  int64(c.Bandwidth),
		ClientLatency:  linkLatency(&c.Latency),
		ClusterLatency: linkLatency(&c.ReplicationLatency),
		Forgotten:      w.reportForgotten,
	}
	if !c.ZoneLatency.IsZero() {
		links.ZoneLatency = &c.ZoneLatency
	}
	w.net = network.New(&w.clock, links)
	if err := w.buildApplications(); err != nil {
		return err
	}
	buildCluster := w.buildCluster
	if w.options.Remote != nil {
		buildCluster = w.connectRemote
	}
	if err := buildCluster(); err != nil {
		return err
	}
	w.timeline = timeline{world: w, actions: map[firingKey]*Action{}}
	for i := range w.scenario.Timeline {
		w.timeline.add(&w.scenario.Timeline[i])
	}
	w.ending.schedule()
	return nil
}

// Now is the simulated time.
func (w *World) Now() time.Duration { return w.clock.Now() }

// NextAt is when the next thing happens, or Never.
func (w *World) NextAt() time.Duration {
	if w.Done() {
		return Never
	}
	return w.clock.Next()
}

// Done reports whether the run has ended.
func (w *World) Done() bool { return w.ending.phase == simdata.Ended }

// Phase says how far the run has come.
func (w *World) Phase() simdata.Phase { return w.ending.phase }

// Step plays the next thing that happens. It reports false if there is none.
func (w *World) Step() bool {
	at := w.NextAt()
	if at == Never {
		return false
	}
	w.clock.SetHorizon(at)
	w.clock.Step()
	return true
}

// stepsPerCheck is how many steps RunUntil makes between two checks of its context. A skip counts as
// the step that it saves.
const stepsPerCheck = 64

// RunUntil plays everything up to and including time t, and leaves Now at t unless the run ends
// before. It returns early after [World.Interrupt], or with the context's error.
func (w *World) RunUntil(ctx context.Context, t time.Duration) error {
	if t != Never {
		t -= t % clock.Tick
	}
	w.clock.SetHorizon(t)
	progress := meter.From(ctx)
	for steps := stepsPerCheck; !w.Done(); steps += 1 + w.clock.Skips() {
		if at := w.clock.Next(); at > w.clock.Horizon() || at == Never {
			w.clock.Idle()
			break
		}
		if steps >= stepsPerCheck {
			steps = 0
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if progress != nil {
				progress.Now.Store(int64(w.Now()))
				progress.Records.Store(w.book.Len())
			}
		}
		w.clock.Step()
	}
	return nil
}

// Interrupt is for watchers: it makes RunUntil return once the current instant is played out.
func (w *World) Interrupt() { w.clock.SetHorizon(w.Now()) }

// Watch calls see for each later event of the given kinds, until stop is called. The watcher may
// call Act and Interrupt, but must not step the run.
func (w *World) Watch(kinds []EventKind, see func(*Event)) (stop func()) {
	return w.bus.Watch(kinds, see)
}

// Act enters the action into the timeline: at Now plus one microsecond, unless its At is later.
func (w *World) Act(a Action) error {
	if w.Phase() != simdata.Running {
		return ErrOver
	}
	a.At = max(a.At, w.Now()+clock.Tick)
	s := w.given
	s.Timeline = append(s.Timeline, a)
	checked := s
	if w.options.Open { // outside clients create and delete topics too
		checked.Topics, checked.Timeline = w.presentTopics(), []Action{a}
	}
	if err := checked.validateStructure(); err != nil {
		return err
	}
	if err := w.checkTopicConfig(a.Config); err != nil {
		return err
	}
	if err := w.checkRemoteAction(&a); err != nil {
		return err
	}
	w.given = s
	w.timeline.add(&a)
	return nil
}

// Scenario is the scenario as given, with the entries that Act has added. It replays to the same digest.
func (w *World) Scenario() Scenario {
	s := w.given
	s.Timeline = slices.Clone(s.Timeline)
	return s
}

// Cluster gives the brokers, for reading their logs between steps. To change them, use Act.
// It is nil under [Options.Remote].
func (w *World) Cluster() *broker.Cluster { return w.cluster }

// Producer gives an application's producer, for reading between steps; nil before it is constructed.
func (w *World) Producer(name string) *producer.RawProducer {
	if apps := w.appsByName[name]; len(apps) == 1 {
		return apps[0].producer
	}
	return nil
}

// emit reports one of the simulator's own events.
func (w *World) emit(e Event) {
	e.At = w.Now()
	if e.Topic == "" {
		e.Partition = -1
	}
	w.bus.Emit(e)
}
