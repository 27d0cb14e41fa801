package report

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/event"
	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/sim"
)

// LevelNames names the levels of events, from the most frequent to the most alarming.
var LevelNames = []string{event.Detail: "detail", event.Info: "info", event.Notice: "notice", event.Warning: "warning", event.Failure: "failure"}

// StoryKinds returns the kinds of event at the named level or above. Info includes the start and
// the end of each record's way, without which a story has no characters.
func StoryKinds(levelName string) ([]sim.EventKind, error) {
	level := slices.Index(LevelNames, levelName)
	if level < 0 {
		return nil, fmt.Errorf("unknown level %s%s", text.Quote(levelName), text.Suggest(levelName, LevelNames))
	}
	kinds := event.Kinds(event.Level(level))
	if event.Level(level) == event.Info {
		kinds = append(kinds, event.RecordAppended, event.CallbackSucceeded, event.CallbackFailed)
	}
	return kinds, nil
}

// Narrator tells a run's events in words, one to a line.
type Narrator struct {
	out     *Terminal
	sources map[string]string // padded and safe
	width   int
	last    time.Duration
	line    []byte
}

// NewNarrator lays its columns out for the scenario's names.
func NewNarrator(out *Terminal, s sim.Scenario) *Narrator {
	n := &Narrator{out: out, sources: map[string]string{}, width: len(sim.Controller)}
	for _, p := range s.Producers {
		n.width = min(max(n.width, text.Width(text.Safe(p.Name))), 24)
	}
	return n
}

// pause is the silence after which a blank line sets the next event apart.
const pause = 500 * time.Millisecond

// Tell writes one event. It fails once the output has.
func (n *Narrator) Tell(e *sim.Event) error {
	n.line = n.line[:0]
	if e.At-n.last >= pause {
		n.line = append(n.line, '\n')
	}
	n.last = e.At
	source, ok := n.sources[e.Source]
	if !ok {
		source = text.Pad(text.Safe(e.Source), n.width)
		n.sources[e.Source] = source
	}
	mark, tone := markOf(e)
	for _, part := range [...]string{n.out.Paint(Faint, text.PadLeft(Clock(e.At), 11)), "  ", source, " ", n.out.Paint(tone, mark), " ", n.out.Paint(tone, e.Describe()), "\n"} {
		n.line = append(n.line, part...)
	}
	_, err := n.out.Write(n.line)
	return err
}

func markOf(e *sim.Event) (string, Tone) {
	switch level := e.Kind.Level(); {
	case e.Kind.OfTimeline():
		return "▶", Strong
	case level == event.Failure || e.Kind == event.CallbackFailed:
		return "✗", Bad
	case level == event.Warning:
		return "!", Caution
	case e.Kind == event.CallbackSucceeded:
		return "✓", Good
	case level == event.Detail:
		return " ", Faint
	default:
		return " ", Plain
	}
}

// Clock gives a time in a run as seconds, to the microsecond.
func Clock(at time.Duration) string {
	micros := strconv.FormatInt(int64(at%time.Second/time.Microsecond)+1e6, 10)
	return strconv.FormatInt(int64(at/time.Second), 10) + "." + micros[1:]
}
