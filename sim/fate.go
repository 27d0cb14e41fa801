package sim

import "time"

// Outcome is what the application was told about a record.
type Outcome uint8

// The outcomes.
const (
	OutcomePending Outcome = iota
	OutcomeAcked
	OutcomeFailed
)

// Fate is what has become of one record.
type Fate struct {
	Number   int64
	Producer string
	SentAt   time.Duration // the last call of send() for it
	Outcome  Outcome
	DoneAt   time.Duration // when the application learned the outcome
	Error    string        // the Java exception's simple name
	Copies   []Copy        // in the leaders' logs
	Lost     bool
}

// Copy is one place where a log holds a record.
type Copy struct {
	Topic     string
	Partition int32
	Offset    int64
	Visible   bool // to a read_committed consumer
}

// RecordClass picks records by their fate.
type RecordClass string

// The classes of records. Slowest lists acked records, the highest latency first.
const (
	Slowest          RecordClass = "slowest"
	Lost             RecordClass = "lost"
	Duplicated       RecordClass = "duplicated"
	Reordered        RecordClass = "reordered"
	Failed           RecordClass = "failed"
	FailedButWritten RecordClass = "failed_but_written"
)
