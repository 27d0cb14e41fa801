// Package film plays a run or a lesson on a screen of its own, and records that as a GIF or an asciicast.
package film

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/text"
	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/tui/internal/canvas"
	"github.com/kafkasim/kafkasim/tui/internal/learn"
	"github.com/kafkasim/kafkasim/tui/internal/playback"
	"github.com/kafkasim/kafkasim/tui/internal/theme"
	"github.com/kafkasim/kafkasim/tui/internal/ui"
)

const (
	frameTime = 60 * time.Millisecond // a GIF counts in hundredths of a second
	lastFrame = 3 * time.Second       // before it begins again
	longest   = 10 * time.Minute
)

// Script says what to film.
type Script struct {
	Scenario      sim.Scenario
	Features      []ui.Feature
	Width, Height int

	// Of a run.
	From, To time.Duration // To is zero for the end
	Speed    playback.Speed
	View     string

	// Of a lesson, counted from 1. LastStep is zero for the end.
	FirstStep, LastStep int
}

// Camera records frames.
type Camera interface {
	// Add records a frame that stays for some time. The frame is only valid during the call.
	Add(f *canvas.Frame, stays time.Duration) error
	// Close writes what is left.
	Close() error
}

// Shoot films the script, and returns how long the film is.
func Shoot(ctx context.Context, s Script, camera Camera) (time.Duration, error) {
	// A rehearsal draws nothing, so it finds a mistake or a film that is too long in a moment.
	if _, err := s.direct(ctx, nil); err != nil {
		return 0, err
	}
	length, err := s.direct(ctx, camera)
	if err != nil {
		return 0, err
	}
	return length, camera.Close()
}

type director struct {
	Script
	shell  *ui.Shell
	camera Camera
	length time.Duration
}

func (s Script) direct(ctx context.Context, camera Camera) (time.Duration, error) {
	d := director{Script: s, shell: ui.New(playback.NewBatch(ctx), theme.Dark, s.Features...), camera: camera}
	if err := d.shell.Load(&s.Scenario); err != nil {
		return 0, err
	}
	play := d.run
	if s.Scenario.Lesson != nil {
		play = d.lesson
	}
	err := play(ctx)
	return d.length, err
}

func (d *director) run(ctx context.Context) error {
	player := d.shell.Player
	if d.View != "" && !d.shell.Show(d.View) {
		return fmt.Errorf("there is no view or panel %s%s", text.Quote(d.View), text.Suggest(d.View, d.names()))
	}
	player.Seek(d.From)
	if player.Ended() && d.From > 0 {
		return fmt.Errorf("the run ends at %s, so nothing happens from %s on", text.Duration(player.Now()), text.Duration(d.From))
	}
	player.SetSpeed(d.Speed)
	player.RunTo(playback.Goal{By: d.To, Paced: true})
	return cmp.Or(d.watch(ctx), d.hold(lastFrame))
}

func (d *director) names() (names []string) {
	for _, v := range d.shell.Views() {
		names = append(names, string(v.Name))
		for _, p := range v.Panels {
			names = append(names, p.Name())
		}
	}
	return names
}

// lesson goes through the steps as a reader would who gives no answers.
func (d *director) lesson(ctx context.Context) error {
	steps := len(d.Scenario.Lesson.Steps)
	first, last := max(d.FirstStep, 1), cmp.Or(d.LastStep, steps)
	if first > last || last > steps {
		return fmt.Errorf("the lesson has steps 1 to %d", steps)
	}
	for step := first; step <= last; step++ {
		if err := d.finishWork(ctx); err != nil {
			return err
		}
		if !learn.Begin(d.shell, step-1) {
			return errors.New(`the lesson cannot be played; "kafkasim learn --check" says why`)
		}
		for more := true; more; more = learn.GoOn(d.shell) {
			if err := cmp.Or(d.finishWork(ctx), d.watch(ctx), d.hold(learn.ReadingTime(d.shell))); err != nil {
				return err
			}
		}
	}
	return nil
}

// finishWork waits, off camera, for what a dialog works on.
func (d *director) finishWork(ctx context.Context) error {
	for d.shell.Top() != nil && d.shell.Moving() && ctx.Err() == nil {
		d.shell.Tick(0)
	}
	return ctx.Err()
}

// watch films until nothing moves.
func (d *director) watch(ctx context.Context) error {
	for d.shell.Moving() {
		if err := cmp.Or(ctx.Err(), d.hold(frameTime)); err != nil {
			return err
		}
		d.shell.Tick(frameTime)
	}
	return nil
}

func (d *director) hold(stays time.Duration) error {
	d.length += stays
	switch {
	case d.length > longest:
		return fmt.Errorf("the film would be longer than %s; choose a stretch with --from and --to, or a higher --speed", text.Duration(longest))
	case d.camera == nil:
		return nil
	default:
		return d.camera.Add(d.shell.Draw(d.Width, d.Height), stays)
	}
}

// changes calls visit for each cell of a frame that differs from the last frame, which it brings up to date.
func changes(last *[]canvas.Cell, f *canvas.Frame, visit func(x, y int)) {
	if *last == nil {
		*last = make([]canvas.Cell, f.W*f.H)
	}
	for y := range f.H {
		changed := false
		for x, cell := range f.Row(y) {
			// The second half of a wide glyph changes with the first.
			changed = cell != (*last)[y*f.W+x] || changed && cell.Text == ""
			if changed {
				(*last)[y*f.W+x] = cell
				visit(x, y)
			}
		}
	}
}
