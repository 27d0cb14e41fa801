// Command demo makes the README's animation by pressing keys on the real screen. From the
// project's root:
//
//	go run ./scripts/demo
package main

import (
	"image/gif"
	"io"
	"log"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/event"
	"github.com/kafkasim/kafkasim/internal/safefile"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/tui"
	"github.com/kafkasim/kafkasim/tui/keys"
	"github.com/kafkasim/kafkasim/tui/playback"
	"github.com/kafkasim/kafkasim/tui/theme"
	"github.com/kafkasim/kafkasim/tui/ui"
)

const (
	width, height = 120, 36
	frameTime     = 100 * time.Millisecond
)

func main() {
	scenario, err := scenarios.Load("leader-change")
	if err != nil {
		log.Fatal(err)
	}
	d := director{shell: ui.New(playback.New(0), theme.Dark, tui.Features()...), film: newFilm(theme.Dark)}
	if err := d.shell.Load(&scenario); err != nil {
		log.Fatal(err)
	}
	d.direct()
	if err := safefile.Write("docs/demo.gif", func(w io.Writer) error { return gif.EncodeAll(w, &d.film.GIF) }); err != nil {
		log.Fatal(err)
	}
}

type director struct {
	shell *ui.Shell
	film  *film
}

// direct is the story: a leader moves and the producer recovers; then a crash by hand, and a what-if.
func (d *director) direct() {
	p := d.shell.Player
	p.Seek(1950 * time.Millisecond)
	p.SetSpeed(0.02)
	p.RunTo(playback.Goal{Kinds: []sim.EventKind{event.BatchRetried}, Paced: true})
	d.watch(time.Minute)
	d.hold(1500 * time.Millisecond)
	d.press("space", 0)
	d.watch(2 * time.Second)
	d.press("f", 1800*time.Millisecond)
	d.press("esc x a", 0)
	d.watch(9 * time.Second)
	d.press("end", 2*time.Second)
	d.press("w", time.Second)
	d.press("a 1", 700*time.Millisecond)
	d.press("enter", 0)
	d.watch(time.Minute)
	d.hold(4 * time.Second)
}

func (d *director) hold(t time.Duration) { d.film.add(d.shell.Draw(width, height), t) }

func (d *director) press(pressed string, hold time.Duration) {
	for k := range strings.FieldsSeq(pressed) {
		d.shell.Draw(width, height)
		d.shell.Press(keys.Key(k))
	}
	if hold > 0 {
		d.hold(hold)
	}
}

// watch films until the time is up or nothing moves.
func (d *director) watch(limit time.Duration) {
	for t := time.Duration(0); t < limit && d.shell.Moving(); t += frameTime {
		d.shell.Tick(frameTime)
		d.hold(frameTime)
	}
}
