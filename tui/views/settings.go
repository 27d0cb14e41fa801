package views

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/tui/canvas"
	"github.com/kafkasim/kafkasim/tui/keys"
	"github.com/kafkasim/kafkasim/tui/theme"
	"github.com/kafkasim/kafkasim/tui/ui"
	"github.com/kafkasim/kafkasim/tui/widget"
)

func configView(r run) ui.View {
	ours := &settings{run: r, name: "settings", gather: r.producerSettings}
	cluster := &settings{run: r, name: "cluster-settings", gather: r.clusterSettings}
	r.shell.AddKeys("Views", func() []keys.Binding {
		return []keys.Binding{keys.Bind("c", "", "the configuration in effect", func() { r.shell.Show("Config") })}
	})
	return ui.View{Name: "Config", Panels: []ui.Panel{ours, cluster}, Layout: func(c canvas.Canvas) []canvas.Canvas {
		first, second := c.Top(c.H * 2 / 3)
		switch {
		case r.app() == nil:
			first, second = c.Top(3)
		case r.snapshot().Cluster == nil:
			second, first = c.Bottom(3)
		case c.W >= wide:
			first, second = c.Left(c.W / 2)
		}
		return []canvas.Canvas{first, second}
	}}
}

// origin says how a setting came by its value. The most surprising comes first.
type origin int

const (
	changedSilently origin = iota
	given
	givenInVain
	byDefault
	idleDefault
)

var origins = [...]struct {
	glyph, words string
	role         theme.Role
}{
	changedSilently: {"!", "changed silently", theme.Warn | theme.Bold},
	given:           {"●", "set", theme.Data | theme.Bold},
	givenInVain:     {"○", "set, no effect", theme.Meta},
	byDefault:       {" ", "default", theme.Text},
	idleDefault:     {" ", "not simulated", theme.Muted},
}

// setting is one line of a configuration.
type setting struct {
	key, value, usual string
	origin            origin
	why               string
}

// settings lists a configuration as it is in effect.
type settings struct {
	run
	filter
	name string
	// gather returns a title and the settings, or why they are unknown.
	gather func() (title string, rows []setting, unknown string)
	table  widget.Table
}

func (p *settings) Name() string { return p.name }

func (p *settings) Title() (string, canvas.Line) {
	title, rows, _ := p.gather()
	var counts [len(origins)]int
	for _, s := range rows {
		counts[s.origin]++
	}
	var note canvas.Line
	for o, n := range counts[:byDefault] {
		if n > 0 {
			note = note.Addf(origins[o].role, " %s %d %s", origins[o].glyph, n, origins[o].words)
		}
	}
	if note != nil {
		note[0].Text = note[0].Text[1:]
	}
	return title, note
}

func (p *settings) Keys() []keys.Binding { return p.keysBefore(p.table.Keys()...) }

func shownValue(value string) string { return cmp.Or(value, "(none)") }

func (p *settings) Draw(c canvas.Canvas, focused bool) {
	_, rows, unknown := p.gather()
	if unknown != "" {
		explain(c, unknown)
		return
	}
	rows = slices.DeleteFunc(rows, func(s setting) bool { return !p.query.matches(s.key, s.value, origins[s.origin].words) })
	slices.SortStableFunc(rows, func(a, b setting) int { return cmp.Compare(a.origin, b.origin) })
	note, c := footnote(p.draw(c, "filter", "timeout"), 2+c.H/30)
	p.table.Columns = []widget.Column{
		{Width: 1}, {Title: "key", Width: 38, Flex: true}, {Title: "in effect", Width: 15, Flex: true}, {Title: "default", Width: 13, Optional: true},
	}
	p.table.Draw(c.Inset(1, 0), len(rows), focused, func(i int) []canvas.Line {
		s, look := &rows[i], origins[rows[i].origin]
		cells := []canvas.Line{canvas.Styled(look.role, look.glyph), p.query.highlight(look.role&^theme.Bold, s.key), canvas.Styled(look.role, shownValue(s.value))}
		if s.origin < byDefault && s.value != s.usual {
			cells = append(cells, muted(shownValue(s.usual)))
		}
		return cells
	})
	if len(rows) > 0 {
		s := &rows[p.table.Cursor]
		words := canvas.Styled(theme.Text|theme.Bold, s.key+"="+s.value+" ").Add(origins[s.origin].role, origins[s.origin].words)
		if s.why != "" {
			words = words.Add(theme.Text, ": "+s.why)
		}
		note.Paragraph(0, words)
	}
}

func (r run) producerSettings() (title string, rows []setting, unknown string) {
	switch app := r.app(); {
	case app == nil:
		return "Producer", nil, "Unknown: the clients are other programs."
	case app.Producer == nil:
		return r.whose("Producer"), nil, "The producer has not been constructed yet."
	}
	config := r.app().Producer.Config
	for _, s := range config.Settings() {
		rows = append(rows, setting{s.Key, s.Value, s.Default, originOf(s), cmp.Or(s.Changed, s.Ignored)})
	}
	return r.whose("Producer") + ", client " + string(config.Version), rows, ""
}

func originOf(s producer.Setting) origin {
	switch {
	case s.Changed != "":
		return changedSilently
	case s.Set && s.Ignored != "":
		return givenInVain
	case s.Set:
		return given
	case s.Ignored != "":
		return idleDefault
	default:
		return byDefault
	}
}

// listedTopics bounds the topics whose settings are listed.
const listedTopics = 200

func (r run) clusterSettings() (title string, rows []setting, unknown string) {
	const heading = "Brokers and topics"
	cluster := r.snapshot().Cluster
	if cluster == nil {
		return heading, nil, "Unknown: the brokers are real."
	}
	values := r.shell.Player.Scenario().Cluster.Config
	config, _ := broker.ParseConfig(values) // the run has accepted them
	inherited, docs := topicValues(&config.Topic), map[string]string{}
	for _, key := range broker.TopicConfigKeys() {
		docs[key.Name] = key.Doc
	}
	for _, t := range cluster.Topics[:min(len(cluster.Topics), listedTopics)] {
		for i, v := range topicValues(&t.Config) {
			s := setting{text.Truncate(text.Safe(t.Name), 24) + ": " + v[0], v[1], inherited[i][1], byDefault, docs[v[0]]}
			if s.value != s.usual {
				s.origin = given
			}
			if !t.Internal {
				rows = append(rows, s)
			}
		}
	}
	for _, key := range broker.ConfigKeys() {
		s := setting{key.Name, key.Default, key.Default, byDefault, key.Doc}
		if value, ok := values[key.Name]; ok {
			s.value, s.origin = value, given
		}
		rows = append(rows, s)
	}
	return heading, rows, ""
}

// topicValues are the keys and values of those settings of a topic that a producer feels.
func topicValues(c *broker.TopicConfig) [][2]string {
	compression, cleanup, timestamps := "producer", "delete", "CreateTime"
	if c.Recompress {
		compression = c.Codec.String()
	}
	if c.Compact {
		cleanup = "compact"
	}
	if c.LogAppendTime {
		timestamps = "LogAppendTime"
	}
	return [][2]string{
		{"min.insync.replicas", strconv.Itoa(c.MinInSyncReplicas)},
		{"unclean.leader.election.enable", strconv.FormatBool(c.UncleanElection)},
		{"max.message.bytes", strconv.Itoa(c.MaxMessageBytes)},
		{"compression.type", compression},
		{"cleanup.policy", cleanup},
		{"message.timestamp.type", timestamps},
	}
}
