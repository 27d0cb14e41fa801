package sim

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/network"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// What threads cost on a JVM, fitted to the batches that recorded bursts of records formed.
const (
	wakeTime = 50 * time.Microsecond // from being woken to running
	passTime = 70 * time.Microsecond // a pass of the sender that is followed by another at once
	callTime = clock.Tick            // any call to the producer

	bytesPerTick = 100 // of a value that a thread makes and sends
)

// lateWake is how much later than usual a woken thread sometimes gets a processor.
var lateWake = Delay{Dist: DistUniform, Min: clock.Tick, Max: 250 * time.Microsecond}

// application is a process with one producer, its sender thread, and the threads that call it.
type application struct {
	world    *World
	index    int
	producer *producer.RawProducer
	caller   *thread // the one that is inside the producer now
	largest  int     // of the records that it has sent, in bytes
	maxBlock time.Duration
	state    simdata.AppState
	quitting bool // it has been told to give up its steps
	closed   bool

	sender           clock.Timer
	late             bool          // it has just been held up
	busyUntil        time.Duration // when the last call of any thread ends
	races            rand.PCG
	completion       *producer.Completion // the batch whose callbacks are running
	inCallback       *thread              // plays the steps of the callback that the sender is in
	compressor       compressor
	passes, progress int64 // since and at the last checkSpinning

	spec      *Producer
	config    *producer.Config
	transport transport
	remote    RemoteTransport // in its place, to a real cluster
	random    rand.PCG        // for the time of serializers and callbacks

	threads []*thread // those that have not ended
	main    *thread
	started int     // threads so far
	rate    float64 // from set_rate

	stepNumbers map[*Step]int32 // made when a watcher first needs one

	unsent  []Shortfall   // of the steps that have ended
	endedAt time.Duration // when close() returned, or the process died
}

func (w *World) buildApplications() error {
	specs := expandCopies(w.scenario.Producers)
	w.book = audit.NewBook(len(specs), w.archive)
	w.appsByName = make(map[string][]*application, len(specs))
	var config *producer.Config
	for i := range specs {
		spec := &specs[i]
		if i == 0 || spec.CopyOf == "" || spec.CopyOf != specs[i-1].CopyOf || !maps.Equal(spec.Config, specs[i-1].Config) {
			var err error
			if config, err = spec.ParseConfig(); err != nil {
				return fmt.Errorf("producer %s: %w", spec.Name, err)
			}
		}
		a := &application{world: w, index: i, spec: spec, config: config, random: clock.Stream(w.scenario.Seed, "application", spec.Name)}
		a.transport = transport{
			world:      w,
			compressor: &a.compressor,
			node:       network.Node{Name: spec.Name, Group: spec.CopyOf, Role: network.Client, Zone: spec.Zone},
			buffers:    network.Buffers{Send: linuxDoubles(config.SendBufferBytes), Receive: config.ReceiveBufferBytes},
		}
		if config.Acks == 0 {
			w.book.SetUnconfirmed(i)
		}
		a.races = clock.Stream(w.scenario.Seed, "races", spec.Name)
		a.sender.Fire = a.start
		w.clock.Set(&a.sender, spec.Start.Truncate(clock.Tick))
		w.apps = append(w.apps, a)
		w.appsByName[spec.Name] = []*application{a}
		if spec.CopyOf != "" {
			w.appsByName[spec.CopyOf] = append(w.appsByName[spec.CopyOf], a)
		}
	}
	w.openApps = len(w.apps)
	return nil
}

// linuxDoubles is what a socket's send buffer holds when so much is asked for. A receive buffer is
// doubled too, but about half of that goes on bookkeeping.
func linuxDoubles(asked int) int { return 2 * min(asked, 1<<29) }

// start constructs the producer, and starts its sender and the main thread.
func (a *application) start() {
	w := a.world
	env := producer.Env{
		Name:               a.spec.Name,
		Plugins:            w.options.plugins(a.spec),
		WakeSender:         a.wakeSender,
		Epoch:              w.options.Epoch,
		Seed:               clock.Seed(w.scenario.Seed, "producer", a.spec.Name),
		WithoutKnownFaults: w.options.WithoutKnownFaults,
		Process:            &w.process,
		Events:             &w.bus,
	}
	if a.remote != nil {
		env.Bootstrap, env.Transport = w.options.Remote.Bootstrap, a.remote
	} else {
		env.Bootstrap, env.Transport = a.transport.bootstrap(a.spec.Bootstrap), &a.transport
		env.Compressing = a.compress
	}
	if d := &a.spec.SerializerTime; !d.IsZero() {
		env.SerializeTime = func() time.Duration { return d.Draw(&a.random) }
	}
	var err error
	a.producer, err = producer.NewRaw(w.Now(), a.config, env)
	if err != nil {
		a.callFailed(err)
		a.end(simdata.AppDead)
		return
	}
	a.state, a.sender.Fire = simdata.AppRunning, a.runSender
	a.wakeSender()
	a.main = a.spawn("main", a.spec.Steps, nil)
}

func (a *application) wakeSender() {
	if a.completion == nil && a.state == simdata.AppRunning {
		a.world.clock.SetBy(&a.sender, max(a.world.Now()+wakeTime, a.compressor.nextPass))
	}
}

// runSender is the sender thread, from waking to sleeping.
func (a *application) runSender() {
	c := &a.world.clock
	if a.completion == nil && a.losesRace() {
		c.Set(&a.sender, c.Now()+lateWake.Draw(&a.races))
		return
	}
	for {
		if a.completion != nil && !a.runCallbacks() {
			return
		}
		now := c.Now()
		completion, next := a.producer.RunSender(now)
		if completion != nil {
			a.completion = completion
			continue
		}
		a.passes++
		if a.passes == a.world.load.mostPasses {
			a.checkSpinning()
		}
		if next <= now {
			next = now + passTime
		}
		// A real poll ends a little late, so a record that is due just as a linger ends is still in time.
		if next = max(next, a.compressor.nextPass); next < c.When(&a.sender) {
			c.SetLast(&a.sender, next)
		}
		return
	}
}

// losesRace reports whether the sender is held up as it is woken. That can matter only
// while a thread is in the middle of a burst of calls, so all other runs keep their round figures.
func (a *application) losesRace() bool {
	a.late = !a.late && a.world.Now() <= a.busyUntil && a.producer.SenderWoken() && a.races.Uint64()%2 == 0
	return a.late
}

// senderOvertakes reports whether a sender that has just been woken runs before a step that would take
// its batches away. Real ones did so one time in twelve: hardly ever on an idle machine, and often on a busy one.
// So the seed first says how busy the machine is.
func (a *application) senderOvertakes(step *Step) bool {
	drops := step.Do == StepAbort || step.Do == StepExit || step.Do == StepClose && step.Timeout != nil
	if !drops || !a.producer.SenderWoken() {
		return false
	}
	machine := clock.Stream(a.world.scenario.Seed, "load", a.spec.Name)
	return a.races.Uint64()%24 < machine.Uint64()%5
}

// quit has the threads give up their steps, and another one close the producer.
func (a *application) quit(timeout *time.Duration) {
	a.quitting = true
	for _, t := range a.threads {
		t.interrupt()
	}
	a.spawn("closer", []Step{{Do: StepClose, Timeout: timeout}}, nil).obliged = true
}

func (a *application) setRate(rate float64) {
	a.rate = rate
	for _, t := range a.threads {
		if t.sending != nil && !t.obliged {
			t.sending.setRate(rate)
			t.interrupt()
		}
	}
}

func (a *application) threadEnded(t *thread) {
	last := a.threads[len(a.threads)-1]
	a.threads[t.index], last.index = last, t.index
	a.threads = a.threads[:len(a.threads)-1]
	if t == a.inCallback {
		a.callbackReturned()
	}
	if len(a.threads) == 0 {
		a.end(simdata.AppClosed)
	}
}

// die ends the process with whatever its producer holds.
func (a *application) die(reason event.Reason) {
	w := a.world
	told := w.book.Counts(a.index)
	w.emit(Event{Kind: event.ApplicationDied, Source: a.spec.Name, Reason: reason, Count: int(told.Waiting())})
	for _, t := range a.threads {
		t.endSending()
		t.enter(simdata.ThreadDone)
		w.clock.Stop(&t.timer)
	}
	a.threads = nil
	a.end(simdata.AppDead)
}

func (a *application) end(state simdata.AppState) {
	w := a.world
	a.state = state
	if !a.closed {
		a.endedAt = w.Now()
	}
	w.clock.Stop(&a.sender)
	a.transport.closeAll()
	if a.remote != nil {
		a.remote.CloseAll()
	}
	w.openApps--
	w.ending.check()
}
