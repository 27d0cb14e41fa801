package views

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/lang"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/text"
	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/tui/internal/canvas"
	"github.com/kafkasim/kafkasim/tui/internal/history"
	"github.com/kafkasim/kafkasim/tui/internal/inspect"
	"github.com/kafkasim/kafkasim/tui/internal/keys"
	"github.com/kafkasim/kafkasim/tui/internal/theme"
	"github.com/kafkasim/kafkasim/tui/internal/ui"
	"github.com/kafkasim/kafkasim/tui/internal/widget"
)

// passes shows what the sender thread is doing, and its latest turns through its loop.
type passes struct {
	run
	table widget.Table
}

func newPasses(r run) *passes {
	return &passes{run: r, table: widget.Table{Columns: []widget.Column{
		{Title: lang.T("pass"), Width: 5, Right: true}, {Title: lang.T("at"), Right: true}, {Title: lang.T("answers"), Right: true},
		{Title: lang.T(" drained"), Width: 30, Flex: true}, {Title: lang.T("then slept until"), Width: 22},
	}}}
}

func (p *passes) Name() string { return "passes" }

func (p *passes) Title() (string, canvas.Line) {
	return p.whose(lang.T("Sender thread")), muted(lang.T("d steps to its next pass"))
}

func (p *passes) Keys() []keys.Binding { return p.table.Keys() }

func (p *passes) Draw(c canvas.Canvas, focused bool) {
	view := p.producer(c)
	if view == nil {
		return
	}
	state, c := c.Inset(1, 0).Top(1 + min(c.H/12, 1))
	state.Line(0, 0, p.doing(view.Sender.Wait))
	past := &p.producerPast().Passes
	if last := past.Back(0); last != nil {
		p.table.Columns[0].Width, p.table.Columns[1].Width = len(text.Count(last.Number)), len(ui.Clock(last.At))
	}
	p.table.Draw(c, past.Len(), focused, func(i int) []canvas.Line {
		pass := past.Back(i)
		read, drained := muted("·"), muted(lang.T(" nothing"))
		if pass.Responses > 0 {
			read = canvas.Styled(theme.Good, text.Count(pass.Responses))
		}
		if pass.Batches > 0 {
			drained = canvas.Styled(theme.Data, " "+text.Plural(pass.Batches, "batch")).Add(theme.Text, ": "+pass.Cause.Phrase())
		}
		return []canvas.Line{muted(text.Count(pass.Number)), muted(ui.Clock(pass.At)), read, drained, plain(wakesFor(pass.Next))}
	})
}

// timerEnds end the sentence "the sender sleeps until", where a timer ends the sleep.
var timerEnds = map[event.Reason]lang.Text{
	event.HeldLinger: "linger.ms is over", event.HeldBackoff: "a backoff is over", event.SenderBacksOff: "a backoff is over",
	event.NodeBackoff: "it may reconnect", event.NodeThrottled: "a throttle is over",
	event.SenderAwaitsExpiry: "a batch expires", event.SenderAwaitsRefresh: "a refresh is due", event.SenderOversleeps: "its poll times out",
}

// wakesFor ends that sentence for any sleep.
func wakesFor(r event.Reason) string {
	switch r {
	case event.SenderRunning:
		return lang.T("(no sleep)")
	case event.SenderIdle:
		return lang.T("send() wakes it")
	case event.NodeConnecting, event.NodeNotConnected, event.NodeCheckingVersions, event.HeldCoordinator:
		return lang.T("a connection is ready")
	default:
		return cmp.Or(timerEnds[r], "the network has news").String()
	}
}

func (p *passes) doing(w producerview.Wait) canvas.Line {
	switch {
	case p.app().State == simdata.AppDead:
		return canvas.LeadingBadge(theme.Bad, lang.T("gone")).Add(theme.Bad, lang.T("it died with its process"))
	case w.Reason == event.SenderStopped:
		return canvas.LeadingBadge(theme.Muted, lang.T("stopped")).Add(theme.Text, lang.T("the producer is closed"))
	case w.Reason == event.SenderInCallback:
		return canvas.LeadingBadge(theme.Warn, lang.T("busy")).Add(theme.Warn, lang.T("in the application's callbacks, so nothing is sent or read"))
	case w.Reason == event.SenderRunning:
		return canvas.LeadingBadge(theme.Data, lang.T("awake")).Add(theme.Text, lang.T("about to make a pass"))
	}
	words := canvas.LeadingBadge(theme.Good, lang.T("asleep")).Add(theme.Text, lang.F("until %s", wakesFor(w.Reason)))
	if timerEnds[w.Reason] != "" && w.Until > p.now() && w.Until != sim.Never {
		words = words.Add(theme.Text, lang.F(", in %s", text.Duration(w.Until-p.now()))).Add(theme.Muted, lang.T(", unless woken sooner"))
	}
	return words
}

// queues shows what the sender's last pass did with each partition, and what keeps it now.
type queues struct {
	run
	table widget.Table
	rows  []*producerview.Partition
}

func newQueues(r run) *queues {
	p := &queues{run: r}
	p.table.Open = func(int) { r.shell.Inspect(p.Selection()) }
	return p
}

func (p *queues) Name() string { return "verdicts" }

func (p *queues) Title() (string, canvas.Line) {
	title := lang.T("Each partition's queue")
	if last := p.producerPast().Passes.Back(0); last != nil {
		return title, muted(lang.F("pass %s was %s", text.Count(last.Number), inspect.Ago(last.At, p.now())))
	}
	return title, nil
}

func (p *queues) Keys() []keys.Binding { return p.table.Keys() }

func (p *queues) Selection() ui.Selection {
	if p.table.Cursor >= len(p.rows) || p.app() == nil {
		return ui.Selection{}
	}
	row := p.rows[p.table.Cursor]
	sel := ui.Selection{Subject: ui.Partition, Producer: p.app().Name, Topic: row.Topic, Partition: row.Partition, Broker: row.Leader, Record: -1}
	if len(row.Batches) > 0 {
		sel.Subject, sel.Batch, sel.Record = ui.Batch, row.Batches[0].ID, row.Batches[0].FirstRecord
	} else if d := p.lastDrain(row); d != nil {
		sel.Subject, sel.Batch = ui.Batch, d.Batch
	}
	return sel
}

func (p *queues) lastDrain(row *producerview.Partition) *history.Drain {
	return p.producerPast().LastDrain(history.Partition{Topic: row.Topic, Index: row.Partition})
}

func mayLeave(r event.Reason) bool { return r >= event.ReadyFull && r <= event.ReadyRideAlong }

// urgency puts the partitions that are held up first, and the empty ones last.
func urgency(row *producerview.Partition) int {
	switch r := row.Wait.Reason; {
	case r == 0:
		return 3 - min(row.InFlight, 1)
	case r == event.HeldLinger || mayLeave(r):
		return 1
	default:
		return 0
	}
}

func (p *queues) Draw(c canvas.Canvas, focused bool) {
	p.rows = p.rows[:0]
	view := p.producer(c)
	if view == nil {
		return
	}
	if len(view.Partitions) == 0 {
		explain(c, lang.T("None: the producer knows of no partition yet."))
		return
	}
	names := 0
	for i := range view.Partitions {
		row := &view.Partitions[i]
		p.rows = append(p.rows, row)
		if i+1 == len(view.Partitions) || view.Partitions[i+1].Topic != row.Topic {
			names = max(names, canvas.Width(event.PartitionName(row.Topic, row.Partition)))
		}
	}
	if len(p.rows) >= c.H {
		slices.SortStableFunc(p.rows, func(a, b *producerview.Partition) int { return cmp.Compare(urgency(a), urgency(b)) })
	}
	p.table.Columns = []widget.Column{
		{Title: lang.T("partition"), Width: min(names, c.W/5)}, {Title: lang.T("to"), Width: 4}, {Title: lang.T("queue "), Right: true},
		{Title: lang.T("last pass"), Width: 13}, {Title: lang.T("the first in the queue, now"), Width: 34, Flex: true},
		{Title: lang.T("in flight"), Right: true, Optional: true}, {Title: lang.T(" last to leave"), Width: 56, Optional: true},
	}
	p.table.Draw(c.Inset(1, 0), len(p.rows), focused, func(i int) []canvas.Line { return p.cells(p.rows[i], min(names, c.W/5)) })
}

func (p *queues) cells(row *producerview.Partition, names int) []canvas.Line {
	leader := canvas.Styled(theme.Bad, lang.T("none"))
	if row.Leader >= 0 {
		leader = plain(event.BrokerName(row.Leader))
	}
	var passed time.Duration
	last, drain := p.producerPast().Passes.Back(0), p.lastDrain(row)
	if last != nil {
		passed = last.At
	}
	lastPass := muted(lang.T("· was empty"))
	switch {
	case drain != nil && last != nil && drain.Pass >= last.Number:
		lastPass = canvas.Styled(theme.Data|theme.Bold, lang.T("▶ drained"))
	case len(row.Batches) > 0 && row.Batches[0].Created <= passed:
		lastPass = plain(lang.T("■ left there"))
	}
	head, role := muted(lang.T("nothing")), theme.Warn
	if row.InFlight > 0 {
		head = muted(lang.F("nothing; %s in flight", text.Plural(row.InFlight, "batch")))
	}
	if r := row.Wait.Reason; r != 0 {
		words := strings.Replace(inspect.WaitWords(row.Wait, p.now()), event.HeldLinger.Phrase(), lang.T("lingering"), 1)
		switch {
		case mayLeave(r):
			role, words = theme.Good, lang.F("may leave: %s", words)
		case r == event.HeldLinger:
			role = theme.Text
		}
		head = canvas.Styled(role, words)
	}
	var left canvas.Line
	if drain != nil {
		left = canvas.Styledf(theme.Data, " batch %d", drain.Batch).Addf(theme.Text, ", %s: %s", inspect.Ago(drain.At, p.now()), drain.Reason.Phrase())
	}
	return []canvas.Line{plain(partitionName(row.Topic, row.Partition, names)), leader, plain(text.Count(row.Queued) + " "), lastPass, head, plain(text.Count(row.InFlight)), left}
}

// partitionName fits a partition's name into w cells, cutting the topic and never the index.
func partitionName(topic string, partition int32, w int) string {
	index := event.PartitionName("", partition)
	return text.Truncate(text.Safe(topic), max(w-len(index), 1)) + index
}
