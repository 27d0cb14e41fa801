package control

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/event"
	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/tui/canvas"
	"github.com/kafkasim/kafkasim/tui/keys"
	"github.com/kafkasim/kafkasim/tui/theme"
	"github.com/kafkasim/kafkasim/tui/ui"
	"github.com/kafkasim/kafkasim/tui/widget"
)

// comparison is the overlay that plays two runs to their ends and sets them side by side.
type comparison struct {
	control
	changes []change
	sides   [2]side // as it is, and what if
	pager   widget.Pager
}

type side struct {
	scenario sim.Scenario
	world    *sim.World // until the run has ended
	result   *sim.Result
	length   time.Duration
	acked    widget.Tally
}

func (s *side) start(scenario sim.Scenario) (err error) {
	s.scenario = scenario
	if s.world, err = sim.New(scenario, sim.Options{}); err != nil {
		return err
	}
	s.world.Watch([]sim.EventKind{event.BatchAcked}, func(e *sim.Event) { s.acked.Add(e.At, e.Count) })
	return nil
}

func (p *comparison) Working() bool { return p.sides[1].result == nil }

func (p *comparison) Work() {
	s := &p.sides[0]
	if s.result != nil {
		s = &p.sides[1]
	}
	p.Player.PlayAside(s.world)
	if s.length = s.world.Now(); s.world.Done() {
		s.result, s.world = s.world.Result(), nil
	}
}

func (p *comparison) Keys() []keys.Binding {
	return append([]keys.Binding{
		keys.Bind("enter", "watch the changed run", "", p.adopt),
		keys.Bind("w", "change more", "", func() { p.chooseChange(p.sides[1].scenario, p.changes) }),
	}, p.pager.Keys()...)
}

func (p *comparison) adopt() {
	if err := p.Player.Amend(func(s sim.Scenario) (sim.Scenario, error) { return applied(s, p.changes) }); err != nil {
		p.Warn(plainly(err).Error())
		return
	}
	p.Producer = min(p.Producer, len(p.Player.Snapshot().Apps)-1)
	p.Close()
	p.Say("The run now has " + p.changed())
}

func (p *comparison) changed() string {
	words := make([]string, len(p.changes))
	for i, c := range p.changes {
		words[i] = c.key + "=" + c.value
	}
	return strings.Join(words, ", ")
}

func (p *comparison) Draw(c canvas.Canvas) {
	title := "What if " + p.changed()
	if p.Working() {
		inside := ui.Window(c, title, 56, 2)
		for i, name := range sideNames {
			s, progress := &p.sides[i], 1.0
			if s.result == nil {
				progress = min(canvas.Ratio(s.length, p.Player.Length()), 0.99)
			}
			inside.Line(0, i, canvas.Styled(theme.Muted, text.Pad(name, 10)).Join(canvas.Gauge(30, progress, theme.Accent)).
				Add(theme.Text, " "+text.Duration(s.length)))
		}
		return
	}
	width := min(c.W-4, 120)
	lines := p.table(width - 1)
	charts := min(max(c.H-2-len(lines)-1, 3), 9)
	inside := ui.Window(c, title, width, len(lines)+charts+1)
	top, inside := inside.Top(charts + 1)
	p.drawCharts(top.Sub(0, 0, top.W, charts))
	p.pager.Draw(inside, lines)
}

var sideNames = [2]string{"as it is", "what if"}

// drawCharts shows both runs' acknowledgements on the same scales.
func (p *comparison) drawCharts(c canvas.Canvas) {
	left, right := c.Left(c.W / 2)
	length := max(p.sides[0].length, p.sides[1].length)
	rates := [2][]float64{p.sides[0].acked.Rates(left.W-2, length), p.sides[1].acked.Rates(left.W-2, length)}
	peak := slices.Max(slices.Concat(rates[0], rates[1], []float64{0}))
	for i, area := range []canvas.Canvas{left.Sub(0, 0, left.W-2, left.H), right.Sub(0, 0, left.W-2, right.H)} {
		legend, chart := area.Top(1)
		name := canvas.Styled(theme.Series(i)|theme.Bold, sideNames[i])
		legend.Line(0, 0, canvas.Fit(legend.W,
			canvas.Concat(name, canvas.Styledf(theme.Muted, ": acked over %s, up to %s a second", text.Duration(length), text.Number(peak))),
			canvas.Concat(name, canvas.Styled(theme.Muted, ": acked over "+text.Duration(length)))))
		// The peak stands just outside the canvas, where it sets the scale unseen.
		chart.Columns(append(rates[i], peak), theme.Series(i))
	}
}

// figure is one row of the comparison.
type figure struct {
	name   string
	of     func(*sim.Result) float64
	format func(float64) string
	good   int // 1 if more is better, -1 if less is, 0 if neither
}

func count(n float64) string { return text.Count(int64(n)) }

var figures = []figure{
	{"acknowledged", func(r *sim.Result) float64 { return float64(r.Acked) }, count, 1},
	{"failed", func(r *sim.Result) float64 { return float64(r.Failed) }, count, -1},
	{"lost", func(r *sim.Result) float64 { return float64(r.Lost) }, count, -1},
	{"duplicated", func(r *sim.Result) float64 { return float64(r.Duplicated) }, count, -1},
	{"reordered", func(r *sim.Result) float64 { return float64(r.Reordered) }, count, -1},
	{"retried", func(r *sim.Result) float64 { return float64(r.Retried) }, count, -1},
	{"median latency", func(r *sim.Result) float64 { return r.LatencyMs.P50 }, text.Millis, -1},
	{"p99 latency", func(r *sim.Result) float64 { return r.LatencyMs.P99 }, text.Millis, -1},
	{"longest send()", func(r *sim.Result) float64 { return r.MaxBlockMs }, text.Millis, -1},
	{"Produce requests", func(r *sim.Result) float64 { return float64(r.Requests["Produce"]) }, count, 0},
	{"records per batch", func(r *sim.Result) float64 { return r.RecordsPerBatch }, text.Number, 0},
	{"bytes per batch", func(r *sim.Result) float64 { return r.BatchBytes }, count, 0},
	{"time to close()", func(r *sim.Result) float64 { return r.DurationMs }, text.Millis, -1},
}

func (p *comparison) table(width int) []canvas.Line {
	const values = 12
	names := min(max(width-2*values-26, 18), 40)
	row := func(role theme.Role, name, before, after string) canvas.Line {
		cell := func(s string) string { return text.PadLeft(text.Truncate(text.Safe(s), values-1), values) }
		return canvas.Styled(role, text.Pad(text.Truncate(name, names), names)+cell(before)+cell(after)+"  ")
	}
	lines := []canvas.Line{row(theme.Text|theme.Bold, "", sideNames[0], sideNames[1])}
	index := min(p.Producer, len(p.sides[1].scenario.Producers)-1)
	before := settingsOf(p.sides[0].scenario, p.Producer)
	for _, s := range settingsOf(p.sides[1].scenario, index) {
		if was := settingNamed(before, s.Key).Value; was != s.Value && was != "" && s.Ignored == "" {
			lines = append(lines, row(theme.Meta, s.Key, was, s.Value))
			if s.Changed != "" {
				lines = append(lines, canvas.Styled(theme.Warn, "  ! silently, as "+s.Changed))
			}
		}
	}
	a, b := p.sides[0].result, p.sides[1].result
	if a.Digest == b.Digest {
		lines = append(lines, canvas.Styled(theme.Warn, "No difference: every record meets the same end at the same time."))
	}
	if b.HitLimit {
		lines = append(lines, canvas.Styled(theme.Bad, "The changed run had not ended by its limit."))
	}
	for _, f := range figures {
		x, y := f.of(a), f.of(b)
		if f.format(x) == f.format(y) {
			lines = append(lines, row(theme.Muted, f.name, f.format(x), f.format(y)))
		} else {
			lines = append(lines, row(theme.Text|theme.Bold, f.name, f.format(x), f.format(y)).Join(f.difference(x, y)))
		}
	}
	return lines
}

// noticeable is the least relative change that is called better or worse.
const noticeable = 0.05

func (f figure) difference(x, y float64) canvas.Line {
	words, sign := "▲ ", 1
	if y < x {
		words, sign = "▼ ", -1
	}
	switch ratio := max(x, y) / min(x, y); {
	case math.IsInf(ratio, 0):
		words += f.format(math.Abs(y - x))
	case ratio >= 2:
		words += text.Number(ratio) + " times"
	default:
		words += fmt.Sprintf("%.2g%%", 100*math.Abs(y-x)/x)
	}
	switch judged := math.Abs(y-x) >= noticeable*x; {
	case judged && f.good == sign:
		return canvas.Styled(theme.Good, words+", better")
	case judged && f.good == -sign:
		return canvas.Styled(theme.Bad, words+", worse")
	default:
		return canvas.Styled(theme.Text, words)
	}
}
