// Package lessondef holds the "lesson" section of a scenario file, as data.
package lessondef

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
)

// The limits of a lesson.
const (
	MaxSteps   = 200
	MaxText    = 2000 // bytes of one text
	MaxChoices = 6
	MaxClaims  = 20 // expect lines, or settings that may change, of one step
)

// Lesson turns a scenario into a guided tour of its run. It has no effect on the run itself.
type Lesson struct {
	Title string       `yaml:"title,omitempty" doc:"default: the scenario's name"`
	Steps []LessonStep `yaml:"steps" doc:"what the learner is shown, in order"`
}

// LessonStep plays the run on from the step before, stops, and says something. Without On, When,
// At, After or End it stays where the step before stopped. Its texts may hold figures, written
// {{expression}}; they and Expect are worked out from the facts of the run at the stop.
type LessonStep struct {
	Set map[string]string `yaml:"set,omitempty" doc:"starts a new run of the scenario with these changes, written as for --set"`

	Belief  string   `yaml:"belief,omitempty" doc:"a common belief that the step puts to the test"`
	Myth    string   `yaml:"myth,omitempty" doc:"a belief that the step disproves; it is shown after the answer"`
	Ask     string   `yaml:"ask,omitempty" doc:"a prediction to ask for before the step plays"`
	Choices []string `yaml:"choices,omitempty" doc:"the possible predictions, from 2 to 6"`
	Answer  int      `yaml:"answer,omitempty" doc:"the right choice, counted from 1; expect must prove it"`

	Challenge string            `yaml:"challenge,omitempty" doc:"a task: the learner changes settings until a whole new run meets expect"`
	MayChange []string          `yaml:"may_change,omitempty" doc:"the settings that the learner may change, as for --set"`
	Hint      string            `yaml:"hint,omitempty" doc:"shown after a failed try"`
	Solution  map[string]string `yaml:"solution,omitempty" doc:"values that meet the challenge"`

	At    time.Duration  `yaml:"at,omitempty" doc:"plays until this time; with on or when, they count only from then"`
	On    *event.Trigger `yaml:"on,omitempty" doc:"plays until this event; nth counts from the step before"`
	When  string         `yaml:"when,omitempty" doc:"plays until this expression is true; with on, it is tested at those events"`
	After time.Duration  `yaml:"after,omitempty" doc:"then plays on for this long"`
	End   bool           `yaml:"end,omitempty" doc:"plays to the end of the run"`

	Panel   string   `yaml:"panel,omitempty" doc:"the panel or view to point at"`
	Explain string   `yaml:"explain,omitempty" doc:"shows one record's life: its number, or slowest, lost, duplicated, reordered, failed or failed_but_written"`
	Expect  []string `yaml:"expect,omitempty" doc:"expressions that are true at the stop: the proof of what the step says"`
	Say     string   `yaml:"say" doc:"two or three sentences; {{expression}} is a figure from the run"`
}

// Panels lists the panels and views of the screen that a lesson can point at.
func Panels() []string {
	return []string{
		"application", "accumulator", "sender", "brokers", "metadata", "events",
		"code", "program", "console", "outline",
		"threads", "calls", "passes", "verdicts", "sequence", "diagram", "logs", "replicas",
		"charts", "throughput", "latency", "fill", "buffer", "in-flight", "retries", "spread", "histogram", "share",
		"event-log", "config", "settings", "cluster-settings",
	}
}
