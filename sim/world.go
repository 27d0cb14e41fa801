// Package sim plays a [Scenario]: real producers and in-memory brokers exchange Kafka's bytes over
// a simulated network, on virtual time.
//
// A run is a value: the same scenario and seed give the same [Result], however the run is stepped
// or watched. [Run] plays a scenario to its end, and [New] gives a [World] to step through.
package sim

import (
	"context"
	"errors"
	"math"
	"time"
)

// Never is the time of something that will not happen.
const Never time.Duration = math.MaxInt64

// Options are what a run takes from Go code, beside its scenario.
type Options struct {
	// RecordNumber reads a record's number back from its bytes in a log.
	RecordNumber func(key, value []byte) (number int64, ok bool)
	// PayloadWindow is how many bytes of recent batches the brokers keep for inspection.
	PayloadWindow int
}

// World is a run in progress. It is not safe for concurrent use.
type World struct{}

var errUnfinished = errors.New("sim: not built yet")

// Run plays the scenario to its end.
func Run(ctx context.Context, s Scenario, o Options) (*Result, error) { return nil, errUnfinished }

// New sets a run up at time 0.
func New(s Scenario, o Options) (*World, error) { return nil, errUnfinished }

// CheckExpectation reports why an expect line cannot be compiled, if it cannot.
func CheckExpectation(line string) error { return nil }

// Now is the simulated time.
func (w *World) Now() time.Duration { return 0 }

// NextAt is when the next thing happens, or Never.
func (w *World) NextAt() time.Duration { return Never }

// Step plays the next thing that happens. It reports false once the run has ended.
func (w *World) Step() bool { return false }

// RunUntil plays everything up to and including time t, and leaves Now at t unless the run ends
// before. It returns early after Interrupt, or with the context's error.
func (w *World) RunUntil(ctx context.Context, t time.Duration) error { return nil }

// Interrupt, called by a watcher, makes RunUntil return once the current instant is played out.
func (w *World) Interrupt() {}

// Done reports whether the run has ended.
func (w *World) Done() bool { return true }

// Watch calls see for each later event of the given kinds, until stop is called.
func (w *World) Watch(kinds []EventKind, see func(*Event)) (stop func()) { return func() {} }

// Act enters the action into the timeline at Now plus one microsecond.
func (w *World) Act(a Action) error { return errUnfinished }

// Scenario is the scenario as given, with the entries that Act has added.
func (w *World) Scenario() Scenario { return Scenario{} }

// Snapshot gathers the state of the run.
func (w *World) Snapshot() *Snapshot { return nil }

// FrameBytes copies a frame that is still on its way, or returns nil.
func (w *World) FrameBytes(id uint64) []byte { return nil }

// Result is the report. Before the run has ended it is provisional.
func (w *World) Result() *Result { return nil }

// Record tells what has become of a record so far.
func (w *World) Record(number int64) (Fate, bool) { return Fate{}, false }

// Records lists the numbers of the first records of a class, at most limit of them.
func (w *World) Records(class RecordClass, limit int) []int64 { return nil }
