package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/testkit/golden"
	"github.com/kafkasim/kafkasim/tui/internal/canvas"
	"github.com/kafkasim/kafkasim/tui/internal/keys"
	"github.com/kafkasim/kafkasim/tui/internal/ui"
	"github.com/kafkasim/kafkasim/tui/internal/uitest"
)

func open(t *testing.T) *uitest.Screen {
	t.Helper()
	return uitest.New(t, uitest.Scenario(t, "leader-change"), Features()...)
}

func TestManualListsTheLiveKeys(t *testing.T) {
	var table strings.Builder
	table.WriteString("| for | key | what it does |\n| --- | --- | --- |\n")
	for _, g := range open(t).SharedKeys() {
		title := g.Title
		for _, b := range g.Bindings {
			if b.Help != "" {
				fmt.Fprintf(&table, "| %s | `%s` | %s |\n", title, strings.ReplaceAll(b.Label(), " ", "` `"), b.Help)
				title = ""
			}
		}
	}
	golden.Section(t, "../docs/screen.md", "keys", table.String())
}

func TestManualShowsTheRealScreen(t *testing.T) {
	s := open(t).Keys("g e")
	golden.Section(t, "../README.md", "capture", "```text\n"+s.At(s.Player.Now()+4*time.Millisecond).String()+"```")
}

func TestNoKeyIsBoundTwice(t *testing.T) {
	bound := map[keys.Key]string{}
	for _, g := range open(t).SharedKeys() {
		for _, b := range g.Bindings {
			for _, k := range b.Keys {
				if other, ok := bound[k]; ok {
					t.Errorf("%s is bound to %q and to %q", k, other, b.Help)
				}
				bound[k] = b.Help
			}
		}
	}
}

func TestHelpHoldsTheRunAndListsTheKeys(t *testing.T) {
	s := open(t).Keys("?").Shows("Batch 7, with three records").Keys("pgdn").Shows("step to the next event", "rewind")
	if s.Moving() {
		t.Error("the run goes on under the help")
	}
	s.Resize(160, 48).Shows("the next batch in the queue", "quit")
	s.Keys("esc").Hides("step to the next event")
	if !s.Moving() {
		t.Error("the run does not go on")
	}
}

func TestSpeedKeysCoverTheWholeRange(t *testing.T) {
	s := open(t).Shows("▶ auto")
	s.Keys(strings.Repeat("- ", 12)).Shows("▶ 0.001×").Keys("+ + + + + +").Shows("▶ 1×")
	s.Wait(time.Second)
	if (s.Player.Now() - time.Second).Abs() > 40*time.Millisecond {
		t.Errorf("a second at 1× played %v", s.Player.Now())
	}
	s.Keys(strings.Repeat("+ ", 12)).Shows("▶ flat out").Keys("a").Shows("▶ auto")
}

func TestRunToAndMarks(t *testing.T) {
	s := open(t).Shows("△").Hides("▲").Keys("g f").Shows("2.0000 s", "▲")
	s.Keys("g m").Shows("got NOT_LEADER_OR_FOLLOWER").Keys("left g r").Shows("for attempt 2")
	s.Keys("g l").Shows("The run ended before the next failure").Keys("n").Shows("The run has ended")
	s.Keys("home .").Shows("2.0000 s").Keys(". ,").Shows("2.0000 s")
}

func TestHintsAndTimelineTakeClicks(t *testing.T) {
	s := open(t).Gesture(canvas.Click, "space pause").Shows("paused")
	s.Gesture(canvas.Drag, "△")
	if (s.Player.Now() - 2*time.Second).Abs() > 100*time.Millisecond {
		t.Errorf("dragged to %v", s.Player.Now())
	}
	s.Gesture(canvas.Click, "q quit")
	if !s.Quitting() {
		t.Error("did not quit")
	}
}

func TestPastedTextNeverActs(t *testing.T) {
	s := open(t).At(time.Second)
	s.Paste("xq")
	if s.Quitting() || s.Player.Changed() {
		t.Error("a paste acted as keys")
	}
	s.Keys("S").Paste("pasted.yaml")
	s.Shows("pasted.yaml")
}

func TestTinyWindowSaysSo(t *testing.T) {
	open(t).Resize(30, 8).Shows("too small", "80x24").Resize(40, 10).Shows("Accum", "q quit")
}

func TestHelpExplainsEveryPanel(t *testing.T) {
	s := open(t).At(time.Second).Resize(160, 48)
	for _, v := range s.Views() {
		for _, p := range v.Panels {
			explained, ok := p.(ui.Explained)
			if !ok || explained.Legend().About == "" {
				t.Errorf("the panel %s has no legend", p.Name())
			} else if s.Show(p.Name()); s.Focused().Name() == p.Name() {
				s.Keys("?").Shows(explained.Legend().About.String()[:30]).Keys("esc")
			}
		}
	}
}

func TestThroughputOfThePlaygroundIsItsRate(t *testing.T) {
	s := uitest.New(t, uitest.Scenario(t, "playground"), Features()...).At(2 * time.Minute)
	s.Show("throughput")
	if screen := s.String(); !strings.Contains(screen, " 20/s acked") && !strings.Contains(screen, " 19.9/s acked") {
		t.Errorf("20 records a second are shown as\n%s", screen)
	}
}
