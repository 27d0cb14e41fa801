package sim

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/recordclass"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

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
	Number     int64
	Producer   string
	DueAt      time.Duration // earlier than SentAt if its thread was behind its rate, or it was sent again
	SentAt     time.Duration // the call of send() that gave its outcome
	Outcome    Outcome
	DoneAt     time.Duration // when the application learned the outcome
	Error      string        // the Java exception's simple name
	Copies     []Copy        // in the leaders' logs
	Lost       bool
	Duplicated bool
	Reordered  bool // it comes after a later record of its producer
}

// Copy is one place where a log holds a record.
type Copy struct {
	Topic     string
	Partition int32
	Offset    int64
	Visible   bool          // to a read_committed consumer
	VisibleAt time.Duration // from when on, if it is
}

// Glance is a cheap [World.Record]: it leaves Copies out, and takes Lost and Duplicated from the
// last Snapshot.
func (w *World) Glance(number int64) (Fate, bool) { return w.fate(number, w.auditor.marks) }

// GlanceDuplicated is Duplicated of [World.Glance], for a caller that asks about every record.
func (w *World) GlanceDuplicated(number int64) bool {
	return w.auditor.marks.Of(number)&audit.Duplicated != 0
}

func (w *World) fate(number int64, marks audit.Marks) (Fate, bool) {
	if number < 0 || number >= w.book.Len() {
		return Fate{}, false
	}
	e := w.book.Entry(number)
	fate := Fate{Number: number, Producer: w.apps[e.App].spec.Name, DueAt: e.DueAt, SentAt: e.SentAt, Error: e.Exception}
	mark := marks.Of(number)
	fate.Lost, fate.Duplicated, fate.Reordered = mark&audit.Lost != 0, mark&audit.Duplicated != 0, mark&audit.Reordered != 0
	if e.Outcome != audit.Pending {
		fate.Outcome, fate.DoneAt = OutcomeFailed, e.SentAt+e.Latency
	}
	if e.Outcome == audit.Acked {
		fate.Outcome = OutcomeAcked
	}
	return fate, true
}

// Record tells what has become of a record so far. It reads all logs.
func (w *World) Record(number int64) (Fate, bool) {
	f := w.auditor.compare()
	fate, ok := w.fate(number, f.Marks)
	if !ok {
		return fate, false
	}
	for _, log := range f.Logs {
		stable := log.StableHistory.Reader()
		for batch, visible := range log.Read() {
			for i, n := range batch.Numbers {
				if n == number {
					c := Copy{Topic: log.Topic, Partition: log.Partition, Offset: batch.Offset + int64(i), Visible: visible}
					if at, _ := stable.Passed(c.Offset); visible {
						c.VisibleAt = max(at, batch.AppendedAt)
					}
					fate.Copies = append(fate.Copies, c)
				}
			}
		}
	}
	return fate, true
}

var marksByClass = map[recordclass.Class]audit.Mark{
	recordclass.Lost: audit.Lost, recordclass.Duplicated: audit.Duplicated, recordclass.Reordered: audit.Reordered, recordclass.FailedButWritten: audit.FailedButWritten,
}

// Records lists the numbers of the first records of a class, at most limit of them.
func (w *World) Records(class recordclass.Class, limit int) []int64 {
	if class == recordclass.Slowest {
		return w.book.Slowest(limit)
	}
	belongs := func(number int64) bool { return w.book.Entry(number).Outcome >= audit.Failed }
	if class != recordclass.Failed {
		marks, mark := w.auditor.compare().Marks, marksByClass[class]
		belongs = func(number int64) bool { return marks.Of(number)&mark != 0 }
	}
	var numbers []int64
	for number := int64(0); number < w.book.Len() && len(numbers) < limit; number++ {
		if belongs(number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
