package ui

import (
	"fmt"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/report"
	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/tui/canvas"
	"github.com/kafkasim/kafkasim/tui/playback"
	"github.com/kafkasim/kafkasim/tui/theme"
)

// Clock writes an instant in seconds to a tenth of a millisecond, such as "2.3145".
func Clock(t time.Duration) string {
	return fmt.Sprintf("%d.%04d", t/time.Second, t%time.Second/(100*time.Microsecond))
}

// LevelRole is the role of events at a level, and a glyph that says the same without colour.
func LevelRole(level sim.Level) (role theme.Role, glyph string) {
	switch level {
	case sim.LevelFailure:
		return theme.Bad, "✗"
	case sim.LevelWarning:
		return theme.Warn, "!"
	case sim.LevelNotice:
		return theme.Text, "•"
	default:
		return theme.Muted, "·"
	}
}

// ToneRole is the role of a report's text.
func ToneRole(tone report.Tone) theme.Role {
	return map[report.Tone]theme.Role{report.Good: theme.Good, report.Caution: theme.Warn, report.Bad: theme.Bad, report.Faint: theme.Muted}[tone]
}

// EventRole is [LevelRole] for one event, which sets the timeline's faults apart.
func EventRole(e *sim.Event) (role theme.Role, glyph string) {
	if e.Kind.OfTimeline() {
		return theme.Meta | theme.Bold, "▲"
	}
	return LevelRole(e.Kind.Level())
}

// BriefSource is an event's source for a narrow column; the glyph already says that the timeline speaks.
func BriefSource(e *sim.Event) string {
	switch {
	case e.Kind.OfTimeline():
		return ""
	case e.Source == sim.Controller:
		return "ctl"
	default:
		return e.Source
	}
}

func (s *Shell) drawHeader(c canvas.Canvas) {
	name := canvas.Styled(theme.Text|theme.Bold, " "+s.Player.Name())
	clock := canvas.Styled(theme.Accent|theme.Bold, "  "+Clock(s.Player.Now())+" s ")
	const leastName = 20
	room := c.W - clock.Width() - min(name.Width(), leastName) - 2
	totals := canvas.Fit(room, s.totals("   ", "duplicated", true), s.totals("  ", "dup", true), s.totals(" ", "dup", true), s.totals(" ", "dup", false))
	if room -= totals.Width(); room >= 30 {
		name = canvas.Styled(theme.Accent|theme.Bold, " kafkasim").Add(theme.Muted, " ·").Join(name)
	}
	if room > -leastName/2 {
		c, _ = c.Left(c.LineRight(0, totals.Add(theme.Text, " ")))
	}
	title, c := c.Left(min(name.Width(), c.W-clock.Width()))
	title.Line(0, 0, name)
	// Past the widest clock, so that the summary stands still.
	summary, _, _ := strings.Cut(s.Player.Scenario().About, "\n")
	if _, rest := c.Left(max(c.Line(0, 0, clock), 14)); rest.W > 40 {
		rest.Sub(0, 0, rest.W-2, 1).Text(0, 0, theme.Muted, summary)
	}
}

// motionWidth fits every speed, so that the timeline beside it never moves.
const motionWidth = 16

// motion says whether and how fast time passes.
func (s *Shell) motion() canvas.Line {
	p := s.Player
	badge := func(role theme.Role, words string) canvas.Line {
		return canvas.Styled(role|theme.Inverse|theme.Bold, " "+words+" ")
	}
	_, seeking := p.Job()
	switch {
	case p.Ended():
		return badge(theme.Muted, "ended")
	case seeking:
		return badge(theme.Accent, "seeking")
	case p.Live() && p.Paused():
		return badge(theme.Warn, "frozen")
	case p.Live():
		return badge(theme.Good, "live")
	case p.Paused():
		return badge(theme.Warn, "paused").Add(theme.Muted, " "+strings.TrimSuffix(p.Speed().String(), " out"))
	case p.Speed() == playback.Auto:
		return canvas.Styled(theme.Good, " ▶ auto "+p.Pace().String())
	default:
		return canvas.Styled(theme.Good, " ▶ "+p.Speed().String())
	}
}

// totals are the run's counters. Without zeros, the kinds of harm that have not happened are left out.
func (s *Shell) totals(gap, duplicated string, zeros bool) canvas.Line {
	n := s.Player.Snapshot().Counters
	line := canvas.Styled(theme.Muted, "sent ").Add(theme.Text|theme.Bold, text.Count(n.Sent)).
		Add(theme.Muted, gap+"acked ").Add(theme.Good|theme.Bold, text.Count(n.Acked))
	harm := func(name string, count int64, known bool) {
		switch {
		case known && count > 0:
			line = line.Add(theme.Text, gap).Add(theme.Bad|theme.Bold, name+" "+text.Count(count))
		case known && zeros:
			line = line.Add(theme.Muted, gap+name+" 0")
		case zeros:
			line = line.Add(theme.Muted, gap+name+" ?")
		}
	}
	audited := s.Player.Simulated()
	harm("failed", n.Failed, true)
	harm("lost", n.Lost, audited)
	harm(duplicated, n.Duplicated, audited)
	return line
}

var markGlyphs = [...]canvas.Span{
	playback.Planned: {Text: "△", Role: theme.Meta},
	playback.Trouble: {Text: "!", Role: theme.Warn | theme.Bold},
	playback.Failure: {Text: "✗", Role: theme.Bad | theme.Bold},
	playback.Fault:   {Text: "▲", Role: theme.Meta},
}

func (s *Shell) drawTimeline(c canvas.Canvas) {
	p := s.Player
	if job, busy := p.Job(); busy {
		x := c.Text(0, 0, theme.Accent, fmt.Sprintf("to %s %3.0f%% ", job.Name, 100*job.Progress))
		c.Line(x, 0, canvas.Gauge(c.W-x-1, job.Progress, theme.Accent))
		return
	}
	length, end := p.Length(), "…"
	if p.LengthKnown() {
		end = text.Duration(length)
	}
	track, _ := c.Left(c.LineRight(0, canvas.Styled(theme.Muted, end).Padded()))
	column := func(t time.Duration) int { return int(min(canvas.Ratio(t, length), 1)*float64(track.W-1) + 0.5) }
	track.Fill("┄", theme.Faint)
	track.Sub(0, 0, column(p.Horizon()), 1).Fill("─", theme.Muted)
	track.Sub(0, 0, column(p.Now()), 1).Fill("━", theme.Accent)
	shown := map[int]playback.MarkKind{}
	for _, m := range p.Marks() {
		x := column(m.At)
		// Harm that follows a fault at once stands beside it, rather than under it.
		if shown[x] == playback.Fault && m.Kind != playback.Fault && m.Kind != playback.Planned {
			x++
		}
		shown[x] = max(shown[x], m.Kind)
		track.Set(x, 0, markGlyphs[shown[x]].Text, markGlyphs[shown[x]].Role)
	}
	track.Set(column(p.Now()), 0, "●", theme.Accent|theme.Bold)
	track.OnScrub(func(x int) { p.Seek(time.Duration(canvas.Ratio(x, track.W-1) * float64(length))) })
}
