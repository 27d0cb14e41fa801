package sim

import "time"

// Lesson turns a scenario into a guided tour of its run. It has no effect on the run itself.
type Lesson struct {
	Title string       `yaml:"title,omitempty" doc:"default: the scenario's name"`
	Steps []LessonStep `yaml:"steps" doc:"what the learner is shown, in order"`
}

// LessonStep plays the run on from the step before, stops, and says something. Without On, When,
// At, After or End it stays where the step before stopped. Its texts may hold figures, written
// {{expression}}; they and Expect are worked out from the [LessonFacts] at the stop.
type LessonStep struct {
	Set Config `yaml:"set,omitempty" doc:"starts a new run of the scenario with these changes, written as for --set"`

	Belief  string   `yaml:"belief,omitempty" doc:"a common belief that the step puts to the test"`
	Ask     string   `yaml:"ask,omitempty" doc:"a prediction to ask for before the step plays"`
	Choices []string `yaml:"choices,omitempty" doc:"the possible predictions, from 2 to 6"`
	Answer  int      `yaml:"answer,omitempty" doc:"the right choice, counted from 1; expect must prove it"`

	Challenge string   `yaml:"challenge,omitempty" doc:"a task: the learner changes settings until a whole new run meets expect"`
	MayChange []string `yaml:"may_change,omitempty" doc:"the settings that the learner may change, as for --set"`
	Hint      string   `yaml:"hint,omitempty" doc:"shown after a failed try"`
	Solution  Config   `yaml:"solution,omitempty" doc:"values that meet the challenge"`

	At    time.Duration `yaml:"at,omitempty" doc:"plays until this time; with on or when, they count only from then"`
	On    *Trigger      `yaml:"on,omitempty" doc:"plays until this event; nth counts from the step before"`
	When  string        `yaml:"when,omitempty" doc:"plays until this expression is true; with on, it is tested at those events"`
	After time.Duration `yaml:"after,omitempty" doc:"then plays on for this long"`
	End   bool          `yaml:"end,omitempty" doc:"plays to the end of the run"`

	Panel   string   `yaml:"panel,omitempty" doc:"the panel or view to point at"`
	Explain string   `yaml:"explain,omitempty" doc:"shows one record's life: its number, or slowest, lost, duplicated or failed"`
	Expect  []string `yaml:"expect,omitempty" doc:"expressions that are true at the stop: the proof of what the step says"`
	Say     string   `yaml:"say" doc:"two or three sentences; {{expression}} is a figure from the run"`
}

// LessonPanels lists the panels and views of the screen that a lesson can point at.
func LessonPanels() []string {
	return []string{
		"application", "accumulator", "sender", "brokers", "metadata", "events", "throughput",
		"threads", "calls", "passes", "verdicts", "sequence", "diagram", "logs", "replicas",
		"charts", "latency", "fill", "buffer", "in-flight", "retries", "spread", "histogram", "share",
		"event-log", "config", "settings", "cluster-settings",
	}
}

// LessonFacts is what a lesson's expressions can name: the report so far, and more.
type LessonFacts struct {
	Result
	NowMs     float64           `expr:"now_ms"`
	Event     EventFacts        `expr:"event"` // that ended the latest step with On
	First     EventsByKind      `expr:"first"`
	Last      EventsByKind      `expr:"last"`
	Events    CountsByKind      `expr:"events"`
	Reasons   CountsByReason    `expr:"reasons"`
	Callbacks []int             `expr:"callbacks"` // the numbers of the first records to succeed, in that order
	Settings  map[string]string `expr:"settings"`  // of the first producer, as they take effect
	Explained RecordFacts       `expr:"explained"`
	Before    *LessonFacts      `expr:"before"` // at the last stop of the run before this one
}

type (
	// EventsByKind holds an event under the name of its kind.
	EventsByKind map[string]EventFacts
	// CountsByKind counts events under the names of their kinds.
	CountsByKind map[string]int64
	// CountsByReason counts events under the names of their reasons.
	CountsByReason map[string]int64
)

// EventFacts is an [Event] for expressions. The event's kind says which fields mean something.
type EventFacts struct {
	AtMs      float64 `expr:"at_ms"`
	Source    string  `expr:"source"`
	Reason    string  `expr:"reason"`
	Broker    string  `expr:"broker"`
	Partition string  `expr:"partition"`
	Record    int64   `expr:"record"`
	Batch     int64   `expr:"batch"`
	Count     int     `expr:"count"`
	Bytes     int     `expr:"bytes"`
	Offset    int64   `expr:"offset"`
	Sequence  int32   `expr:"sequence"`
	Attempt   int     `expr:"attempt"`
	WaitMs    float64 `expr:"wait_ms"`
	Code      string  `expr:"code"`
	Words     string  `expr:"words"`
}

// RecordFacts is the life of the record that a step explains.
type RecordFacts struct {
	Record    int64     `expr:"record"`
	SentMs    float64   `expr:"sent_ms"`
	LatencyMs float64   `expr:"latency_ms"`
	Parts     PartFacts `expr:"parts"`
}

// PartFacts is a record's latency by the kind of part, in milliseconds.
type PartFacts struct {
	Metadata    float64 `expr:"metadata"`
	Serializing float64 `expr:"serializing"`
	Buffer      float64 `expr:"buffer"`
	Linger      float64 `expr:"linger"`
	Queue       float64 `expr:"queue"`
	Coordinator float64 `expr:"coordinator"`
	Connection  float64 `expr:"connection"`
	Throttling  float64 `expr:"throttling"`
	Wire        float64 `expr:"wire"`
	Broker      float64 `expr:"broker"`
	Replication float64 `expr:"replication"`
	Backoff     float64 `expr:"backoff"`
	Callbacks   float64 `expr:"callbacks"`
}
