// Package playback steers a run through time: speeds, steps, seeks and actions by hand. It knows
// nothing of terminals.
//
// A run is its scenario and seed, so going back is playing it again: from its start, or in a long run
// from a checkpoint. Watchers go back with it and see the same events again, so whatever they build
// is always the history of the instant on screen.
package playback

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/lang"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/sim"
)

// payloadWindow is how many bytes of recent batches the brokers keep for the inspectors.
const payloadWindow = 4 << 20

// historyInMemory is low, as the screen may stay open for days and is never in a hurry.
const historyInMemory = 4 << 20

var worldOptions = sim.Options{PayloadWindow: payloadWindow, LendEvents: true, HistoryInMemory: historyInMemory}

// actDelay is how long after the present an action by hand takes place; see [sim.World.Act].
const actDelay = time.Microsecond

// Player plays one scenario at a time.
type Player struct {
	ctx   context.Context
	slice time.Duration
	bus   event.Bus // of a live feed
	feed  Feed
	gaps  []Gap

	base     sim.Scenario // as loaded
	acts     []sim.Action // by hand, in order of time
	entered  int          // how many of them the world has been given
	amended  bool
	world    *sim.World
	snapshot *sim.Snapshot
	result   *sim.Result
	watchers []*watcher

	checkpoints checkpoints

	paused bool
	speed  Speed
	pacer  pacer
	job    *job
	line   timeline
}

type watcher struct {
	kinds       []sim.EventKind
	limit, seen int // events in a run; a limit of zero is none
	memory      any
	reset       func()           `checkpoint:"shallow"`
	see         func(*sim.Event) `checkpoint:"shallow"`
}

// New makes a player that simulates for at most slice in one call, so that keys are answered
// during a long seek. With a slice of zero every call finishes its work, and nothing depends on
// the wall clock.
func New(slice time.Duration) *Player {
	p := &Player{ctx: context.Background(), slice: slice}
	p.WatchStory(&p.line.instants, p.line.rewind, p.see)
	return p
}

// NewBatch makes a player that nobody watches as it works. Each call finishes its work unless ctx ends
// first, and reports its progress there.
func NewBatch(ctx context.Context) *Player {
	p := New(0)
	p.ctx = ctx
	return p
}

// Watch calls see for each event of the given kinds, in this and all later runs. Before a run
// begins, or begins again for a rewind, it calls reset. The event is only valid during the call.
//
// memory points to all that see changes, or is nil. A rewind may write an earlier state back into it
// and all that it reaches, in place of a reset; package checkpoint says how to keep a field out.
// Watch is called before [Player.Load].
func (p *Player) Watch(kinds []sim.EventKind, memory any, reset func(), see func(*sim.Event)) {
	p.watchers = append(p.watchers, &watcher{kinds: kinds, memory: memory, reset: reset, see: see})
}

// WatchFirst is [Player.Watch] for the first n events of a run. It is for kinds that come with
// every record: worth telling in a small example, but they would slow a large run many times over.
func (p *Player) WatchFirst(n int, kinds []sim.EventKind, memory any, reset func(), see func(*sim.Event)) {
	p.watchers = append(p.watchers, &watcher{kinds: kinds, limit: n, memory: memory, reset: reset, see: see})
}

// storyRecords is how many records a story follows one by one: all those of a small example.
const storyRecords = 20

var recordKinds = []sim.EventKind{event.RecordAppended, event.CallbackSucceeded}

func inStory(e *sim.Event) bool { return e.Kind.Level() >= sim.LevelInfo || e.Record < storyRecords }

// WatchStory is [Player.Watch] for the events that are told in words, and that [Player.Step] stops
// at: those from the level of information up, and the first records' appends and callbacks.
func (p *Player) WatchStory(memory any, reset func(), see func(*sim.Event)) {
	p.Watch(sim.EventKinds(sim.LevelInfo), memory, reset, see)
	// Many later records may be appended before the first callbacks come.
	p.WatchFirst(50*storyRecords, recordKinds, memory, func() {}, func(e *sim.Event) {
		if inStory(e) {
			see(e)
		}
	})
}

// start resets the watcher and attaches it to a run.
func (w *watcher) start(watch func([]sim.EventKind, func(*sim.Event)) (stop func())) {
	w.reset()
	if w.limit == 0 {
		watch(w.kinds, w.see)
		return
	}
	var stop func()
	w.seen = 0
	stop = watch(w.kinds, func(e *sim.Event) {
		w.see(e)
		w.seen++
		if w.seen == w.limit {
			stop()
		}
	})
}

func (p *Player) see(e *sim.Event) {
	p.line.see(e)
	if p.speed == Auto && p.job.paced() && !p.paused && p.pacer.slowsFor(e) && p.world != nil {
		p.world.Interrupt()
	}
}

// Load starts to play a scenario at the automatic speed.
func (p *Player) Load(s *sim.Scenario) error { return p.load(*s, nil) }

// Amend changes the scenario that was loaded, keeps the actions by hand, and replays up to the
// present; a run that has ended plays from its start. If the change is refused, nothing happens.
func (p *Player) Amend(change func(sim.Scenario) (sim.Scenario, error)) error {
	if reason := p.WhyNoReplay(); reason != "" {
		return errors.New(reason)
	}
	now, speed, ended := p.Now(), p.speed, p.Ended()
	changed, err := change(p.base)
	if err == nil {
		err = withActs(changed, p.acts).Validate()
	}
	if err == nil {
		err = p.load(changed, p.acts)
	}
	if err != nil {
		return err
	}
	p.speed, p.amended = speed, true
	if !ended {
		p.Seek(now)
	}
	return nil
}

// Changed reports whether the run differs from the scenario as it was loaded.
func (p *Player) Changed() bool { return p.amended || len(p.acts) > 0 }

func (p *Player) load(s sim.Scenario, acts []sim.Action) error {
	world, err := sim.New(s, worldOptions)
	if err != nil {
		return err
	}
	p.base, p.acts, p.feed, p.amended = s, acts, nil, false
	p.paused, p.speed, p.job, p.line = false, Auto, nil, timeline{planned: plannedLength(s)}
	p.pacer = newPacer(s)
	p.begin(world)
	p.sendScout()
	return nil
}

func (p *Player) begin(world *sim.World) {
	p.world, p.entered, p.snapshot, p.result, p.checkpoints = world, 0, nil, nil, checkpoints{}
	for _, w := range p.watchers {
		w.start(world.Watch)
	}
}

// Loaded reports whether there is a run. Until then, only Watch, Load and Follow may be called.
func (p *Player) Loaded() bool { return p.world != nil || p.feed != nil }

// Scenario is the loaded scenario with every action by hand, also those that lie ahead after a
// rewind. Run without a screen, it gives the digest that this run will end on.
func (p *Player) Scenario() sim.Scenario { return *withActs(p.base, p.acts) }

func withActs(s sim.Scenario, acts []sim.Action) *sim.Scenario {
	s.Timeline = slices.Concat(s.Timeline, acts)
	return &s
}

// Name is the scenario's name.
func (p *Player) Name() string { return p.base.Name }

// Now is the simulated time on screen.
func (p *Player) Now() time.Duration {
	if p.Live() {
		return p.snapshot.Now
	}
	return p.world.Now()
}

// Snapshot is the state on screen. It is made once for each instant.
func (p *Player) Snapshot() *sim.Snapshot {
	if p.snapshot == nil {
		p.snapshot = p.world.Snapshot()
	}
	return p.snapshot
}

// Inspect lends the world for details that a snapshot lacks; look must only read. Against a real
// cluster there is no world, and look is not called.
func (p *Player) Inspect(look func(*sim.World)) {
	if p.Live() {
		p.feed.Inspect(look)
	} else {
		look(p.world)
	}
}

// Ended reports whether the run has reached its end.
func (p *Player) Ended() bool {
	if p.Live() {
		return p.snapshot.Phase == simdata.Ended
	}
	return p.world.Done()
}

// Result is the report, or nil until the run has ended.
func (p *Player) Result() *sim.Result {
	switch {
	case p.result != nil || !p.Ended():
	case p.Live():
		p.result = p.feed.Result()
	default:
		p.result = p.world.Result()
	}
	return p.result
}

// Act does something to the run at the present instant. After a rewind, that drops the actions by
// hand that lay ahead: a new future begins. The scenario's own timeline stays.
func (p *Player) Act(a sim.Action) error {
	if p.Live() {
		return p.feed.Act(a)
	}
	if reason := p.WhyNoAct(); reason != "" {
		return errors.New(reason)
	}
	if err := p.world.Act(a); err != nil {
		return err
	}
	a.At = p.Now() + actDelay
	p.acts = append(p.acts[:p.entered:p.entered], a)
	p.entered++
	p.line.fork(p.Now())
	// The action takes place at once, so that a paused screen shows it.
	p.advance(a.At, 0)
	p.sendScout()
	return nil
}

// Ahead is the number of actions by hand that [Player.Act] would drop.
func (p *Player) Ahead() int { return len(p.acts) - p.entered }

// WhyNoAct says why nothing can be done to the run now, or is empty.
func (p *Player) WhyNoAct() string {
	switch {
	case p.Snapshot().Phase == simdata.Running:
		return ""
	case p.Live():
		return lang.T("The run is over")
	default:
		return lang.T("The run is over: rewind with ← to act in its past")
	}
}
