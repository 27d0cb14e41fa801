package playback

import (
	"cmp"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/lang"
	"github.com/kafkasim/kafkasim/sim"
)

// MarkKind says what a mark on the timeline stands for. Later kinds matter more.
type MarkKind uint8

// The kinds of mark.
const (
	Planned MarkKind = iota // an entry of the timeline that has not been reached yet
	Trouble                 // a retry, a lost connection or the like
	Failure                 // a record failed, was lost or was duplicated
	Fault                   // an entry of the timeline took place
	markKinds
)

// Mark is a notable instant.
type Mark struct {
	At   time.Duration
	Kind MarkKind
}

// Bounds on what the timeline keeps and spends, however long the run.
const (
	maxMarks     = 2048
	maxInstants  = 512
	scoutSlices  = 40
	scoutRecords = 1_000_000 // its audit takes memory for each, though none is on screen yet
)

// timeline is what is known of the whole run, also of the part that lies ahead after a rewind.
type timeline struct {
	horizon  time.Duration // the furthest that has been played
	marks    []Mark
	gap      time.Duration // marks of one kind are at least this far apart
	lastMark [markKinds]time.Duration
	instants []time.Duration // of the latest events, for a step back

	// The scout plays the run unwatched, only to learn how long it is.
	scout   *sim.World
	scouted int
	length  time.Duration
	planned time.Duration // the length if nothing holds the applications up
	exact   bool
}

func (t *timeline) rewind() { t.instants = t.instants[:0] }

func (t *timeline) reach(now time.Duration) { t.horizon = max(t.horizon, now) }

func (t *timeline) see(e *sim.Event) {
	if n := len(t.instants); n == 0 || t.instants[n-1] != e.At {
		if n == maxInstants {
			t.instants = slices.Delete(t.instants, 0, n/2)
		}
		t.instants = append(t.instants, e.At)
	}
	if e.At <= t.horizon && t.horizon > 0 {
		return // a replay of what is marked already
	}
	switch level := e.Kind.Level(); {
	case e.Kind.OfTimeline():
		t.mark(Mark{e.At, Fault})
	case level == sim.LevelFailure:
		t.mark(Mark{e.At, Failure})
	case level == sim.LevelWarning:
		t.mark(Mark{e.At, Trouble})
	}
}

func (t *timeline) mark(m Mark) {
	if last := t.lastMark[m.Kind]; last > 0 && m.At-last <= t.gap {
		return
	}
	t.marks, t.lastMark[m.Kind] = append(t.marks, m), m.At
	if len(t.marks) >= maxMarks {
		t.gap = m.At * time.Duration(2*markKinds) / maxMarks
		t.keep(m.At)
	}
}

// keep marks the instants up to a time afresh, with the present gap.
func (t *timeline) keep(until time.Duration) {
	old := t.marks
	t.marks, t.lastMark = nil, [markKinds]time.Duration{}
	for _, m := range old {
		if m.At <= until {
			t.mark(m)
		}
	}
}

// fork forgets the old future.
func (t *timeline) fork(now time.Duration) {
	t.horizon = now
	t.keep(now)
}

func (p *Player) sendScout() {
	// The world has accepted the same scenario; without a scout the length is only a guess.
	scout, _ := sim.New(p.Scenario(), sim.Options{})
	p.line.scout, p.line.scouted, p.line.exact = scout, 0, false
	if scout != nil {
		scout.Watch([]sim.EventKind{event.BatchOpened}, func(*sim.Event) {
			if _, tooMany := scout.Glance(scoutRecords); tooMany {
				p.line.scouted = scoutSlices
				scout.Interrupt()
			}
		})
	}
	p.scoutAhead(p.slice)
}

// plannedLength is how long the scenario's steps and timeline say that it takes.
func plannedLength(s sim.Scenario) time.Duration {
	var seconds float64
	for _, a := range s.Timeline {
		seconds = max(seconds, a.At.Seconds()+a.For.Seconds()+a.Every.Seconds()*float64(max(a.Times-1, 0)))
	}
	for _, p := range s.Applications() {
		seconds = max(seconds, p.Start.Seconds()+plannedSeconds(p.Steps))
	}
	return time.Duration(min(seconds, s.WithDefaults().Limit.Seconds(), (sim.Never/4).Seconds()) * float64(time.Second))
}

func plannedSeconds(steps []sim.Step) (seconds float64) {
	for _, s := range steps {
		took := max(s.For.Seconds(), float64(s.Times)*plannedSeconds(s.Steps))
		if paced := float64(s.Count) / s.Rate; s.Count > 0 && s.Rate > 0 && (took == 0 || paced < took) {
			took = paced
		}
		for _, t := range s.Threads {
			took = max(took, plannedSeconds(t.Steps))
		}
		seconds += took
	}
	return seconds
}

func (p *Player) scoutAhead(slice time.Duration) {
	t := &p.line
	if t.scout == nil {
		return
	}
	p.playSlice(t.scout, slice)
	t.length, t.exact = max(t.length, t.scout.Now()), t.scout.Done()
	if t.exact {
		t.length = t.scout.Now()
	}
	t.scouted++
	if t.exact || t.scouted >= scoutSlices {
		t.scout = nil
	}
}

// Length is how long the run is. For one that is too long to play ahead, it is a guess that grows.
func (p *Player) Length() time.Duration {
	switch {
	case p.Ended():
		return max(p.Now(), time.Microsecond)
	case p.line.exact:
		return max(p.line.length, p.Now(), time.Microsecond)
	}
	known := max(p.line.length, p.line.horizon)
	guess := max(p.line.planned+p.line.planned/20, 10*time.Second)
	for guess <= known && guess < sim.Never/2 {
		guess *= 2
	}
	return guess
}

// LengthKnown reports whether [Player.Length] is exact.
func (p *Player) LengthKnown() bool { return p.line.exact || p.Ended() }

// Horizon is the furthest instant that has been played.
func (p *Player) Horizon() time.Duration { return p.line.horizon }

// Marks lists the notable instants in order of time. Beyond the horizon it gives away only what
// the scenario plans, not what comes of it.
func (p *Player) Marks() []Mark {
	marks := slices.Clone(p.line.marks)
	for _, a := range p.base.Timeline {
		for i := range min(max(a.Times, 1), maxMarks/len(p.base.Timeline)+1) {
			if at := a.At + time.Duration(i)*a.Every; a.On == nil && at > p.line.horizon {
				marks = append(marks, Mark{at, Planned})
			}
		}
	}
	slices.SortStableFunc(marks, func(a, b Mark) int { return cmp.Compare(a.At, b.At) })
	return marks
}

// Step goes to the instant of the next event.
func (p *Player) Step() {
	p.RunTo(Goal{Name: lang.T("the next event"), Kinds: append(sim.EventKinds(sim.LevelInfo), recordKinds...), Match: inStory})
}

// StepBack goes to the instant of the event before the present one.
func (p *Player) StepBack() {
	before, _ := slices.BinarySearch(p.line.instants, p.Now())
	if before == 0 {
		p.Seek(0)
		return
	}
	p.Seek(p.line.instants[before-1])
}
