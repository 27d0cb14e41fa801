package playback

import (
	"context"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/lang"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/sim"
)

// Goal is where the player stops: after the instant of the first event that matches.
type Goal struct {
	Name  string // fits after "to", such as "the next retry"
	Kinds []sim.EventKind
	// Match narrows the events of those kinds, and may look at the world. Nil takes any.
	Match func(*sim.Event) bool
	// By, if not zero, is the time at which the goal counts as reached without an event.
	By time.Duration
	// Paced plays there at the chosen speed. Otherwise the player gets there as fast as it can.
	Paced bool
	// Done, if set, is called when the player stops: at the goal, or without it at the run's end.
	// It is not called if the user steers elsewhere first. Pausing only suspends a paced goal.
	Done func(reached bool)
}

// job is a goal that is being pursued.
type job struct {
	Goal
	from    time.Duration
	reached bool
	unwatch func()
}

// paced holds for no job too: the player then plays at its speed.
func (j *job) paced() bool { return j == nil || j.Paced }

// Job describes a seek or run-to that is taking more than a frame.
type Job struct {
	Name     string
	Progress float64 // from 0 to 1
}

// Job reports the seek or run-to that is under way. [Player.Pause] cancels it.
func (p *Player) Job() (Job, bool) {
	if p.job.paced() {
		return Job{}, false
	}
	span := max(min(p.job.By, p.Length())-p.job.from, 1)
	return Job{p.job.Name, min(float64(p.Now()-p.job.from)/float64(span), 1)}, true
}

// RunTo plays until the goal and pauses there. It does nothing in a live run.
func (p *Player) RunTo(g Goal) {
	if p.Live() {
		return
	}
	if g.By == 0 {
		g.By = sim.Never
	}
	p.pursue(g)
}

func (p *Player) pursue(g Goal) {
	p.dropJob()
	j := &job{Goal: g, from: p.Now()}
	p.watchJob(j)
	p.job, p.paused = j, false
	if !g.Paced || p.Ended() {
		p.playTo(g.By)
	}
}

func (p *Player) watchJob(j *job) {
	j.unwatch = p.world.Watch(j.Kinds, func(e *sim.Event) {
		if !j.reached && (j.Match == nil || j.Match(e)) {
			j.reached = true
			p.world.Interrupt()
		}
	})
}

func (p *Player) dropJob() {
	if p.job != nil {
		p.job.unwatch()
		p.job = nil
	}
}

// Seek goes to a time, or to the run's end if that comes first, and pauses there. It does nothing
// in a live run.
func (p *Player) Seek(t time.Duration) {
	if p.Live() {
		return
	}
	t = max(t, 0).Truncate(time.Microsecond)
	if t < p.Now() {
		p.rewind(t)
	}
	p.pursue(Goal{Name: lang.T("the chosen time"), By: t})
}

// rewind goes back to before a time.
func (p *Player) rewind(t time.Duration) {
	p.dropJob()
	if p.checkpoints.restore(t) {
		p.snapshot, p.result = nil, nil
		return
	}
	world, err := sim.New(p.base, worldOptions)
	if err != nil {
		panic("playback: a scenario that was played once is refused: " + err.Error())
	}
	p.begin(world)
}

// Restart plays the run again from its start, with the actions by hand.
func (p *Player) Restart() {
	p.Seek(0)
	p.pacer = newPacer(p.base)
	p.Play()
}

// Paused reports whether the user or a goal has stopped the run.
func (p *Player) Paused() bool { return p.paused }

// Pause stops the run where it is, and cancels a seek.
func (p *Player) Pause() {
	if !p.job.paced() {
		p.dropJob()
	}
	p.paused = true
}

// Play goes on at the chosen speed.
func (p *Player) Play() { p.paused = false }

// Moving reports whether [Player.Tick] has anything to do.
func (p *Player) Moving() bool { return p.Loaded() && !p.paused && !p.Ended() }

// longestTick keeps a stall of the machine from making the run jump.
const longestTick = 200 * time.Millisecond

// Tick lets wall time pass.
func (p *Player) Tick(elapsed time.Duration) {
	switch {
	case !p.Moving():
	case p.Live():
		p.poll()
	case !p.job.paced():
		p.playTo(p.job.By)
	default:
		to := timing.Add(p.Now(), p.stride(min(elapsed, longestTick)))
		if p.job != nil {
			to = min(to, p.job.By)
		}
		p.playTo(to)
		p.scoutAhead(p.slice / 4)
	}
}

// playTo plays for one slice towards a time, and ends the job if that completes it.
func (p *Player) playTo(t time.Duration) {
	p.advance(t, p.slice)
	j := p.job
	if j == nil {
		return
	}
	if reached := j.reached || p.Now() >= j.By; reached || p.Ended() {
		p.dropJob()
		p.paused = true
		if j.Done != nil {
			j.Done(reached)
		}
	}
}

// advance plays towards a time until a watcher interrupts or the slice is used up. It gives the
// world each action by hand at the instant at which it was first given, so that none lies ahead in
// the world's queue and a new future costs no replay.
func (p *Player) advance(t, slice time.Duration) {
	ctx := p.within(slice)
	p.snapshot = nil
	began := time.Now()
	defer func() {
		// After Amend, a run may be over before an action by hand is due, or refuse it.
		p.line.reach(p.Now())
		if p.world.Done() {
			p.acts = p.acts[:p.entered]
		}
		p.saveIfDue(time.Since(began))
	}()
	for !p.world.Done() {
		stop := t
		if p.Ahead() > 0 {
			stop = min(t, p.acts[p.entered].At-actDelay)
		}
		if err := p.world.RunUntil(ctx, stop); err != nil {
			// Out of time, perhaps in the middle of an instant. The screen shows only whole ones.
			_ = p.world.RunUntil(context.Background(), p.Now())
			return
		}
		if p.Now() < stop || stop == t || (p.job != nil && p.job.reached) {
			return
		}
		if err := p.world.Act(p.acts[p.entered]); err != nil {
			p.acts = p.acts[:p.entered]
			continue
		}
		p.entered++
	}
}

// PlayAside plays a world of the caller's own towards its end, for as long as a frame allows.
func (p *Player) PlayAside(w *sim.World) { p.playSlice(w, p.slice) }

func (p *Player) playSlice(w *sim.World, slice time.Duration) {
	_ = w.RunUntil(p.within(slice), sim.Never) // running out of time is expected
}

// within is a context that ends after the slice, or for a slice of zero only with the player's.
func (p *Player) within(slice time.Duration) context.Context {
	if slice == 0 {
		return p.ctx
	}
	return &timeSlice{p.ctx, time.Now(), slice}
}

// timeSlice reads the clock whenever a run asks whether it has ended. A timer would not do: in a
// browser none fires while a goroutine is at work.
type timeSlice struct {
	context.Context
	began  time.Time
	length time.Duration
}

func (s *timeSlice) Err() error {
	if time.Since(s.began) >= s.length {
		return context.DeadlineExceeded
	}
	return s.Context.Err()
}
