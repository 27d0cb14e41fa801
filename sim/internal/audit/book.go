// Package audit compares what applications were told with what the logs hold. It trusts nobody: it
// knows only the calls and callbacks that it is shown and the record numbers that were read from the
// logs' bytes, and it shares no bookkeeping with producers or brokers.
package audit

import (
	"fmt"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/archive"
)

// Outcome is what an application has been told about a record.
type Outcome uint8

// The outcomes.
const (
	Pending Outcome = iota
	Acked
	Failed
	// Refused is a failure that send() itself reported. Java may have queued the record all the
	// same, so a second outcome can follow.
	Refused
)

// Counts says what one application has been told. Each call of send() counts once, by its first outcome.
type Counts struct {
	Sent, Resent, Acked, Failed, AnsweredTwice int64
	Errors, CallErrors                         map[string]int64 // by exception
	FirstError                                 time.Duration    // if Failed is above zero
}

// Waiting is the number of calls of send() that have no outcome yet.
func (c *Counts) Waiting() int64 { return c.Sent - c.Acked - c.Failed }

type application struct {
	Counts
	unconfirmed  bool // it is told of success without an answer from a broker: acks=0
	transactions transactions
	lastTopic    *topic // saves a look-up for nearly every record
}

type topic struct {
	name  string
	acked []int64 // by partition
}

// Call names one call of send().
type Call struct {
	Number  int64 // of its record
	Attempt int   // 0 for the record's first call
}

// resent is a record that its application has sent more than once.
type resent struct {
	app      int
	attempts []attempt
}

// attempt is one of the calls for such a record.
type attempt struct {
	sent    int64
	outcome Outcome
}

// Book is the applications' side of the audit.
type Book struct {
	records
	causes
	apps       []application
	topics     map[string]*topic
	resent     map[int64]*resent
	violations []string
}

// NewBook returns an empty book for at most 16,384 applications, which are numbered from 0. The archive may be nil.
func NewBook(applications int, a *archive.Archive) *Book {
	b := &Book{apps: make([]application, applications), topics: map[string]*topic{}, resent: map[int64]*resent{}}
	b.stock, b.archive, b.reader = new(stock), a, &reader{records: &b.records}
	return b
}

// SetUnconfirmed notes that an application's callbacks come before its records reach a broker.
func (b *Book) SetUnconfirmed(app int) { b.apps[app].unconfirmed = true }

// Len is the number of records so far, and so the number of the next.
func (b *Book) Len() int64 { return b.count }

// Counts returns an application's counts. The caller must not change them.
func (b *Book) Counts(app int) *Counts { return &b.apps[app].Counts }

// Send notes the first call of send() for the next record, which was due at or before now.
func (b *Book) Send(app int, due, now time.Duration) Call {
	number, after := b.count, micros(now)-b.base
	b.count++
	b.apps[app].Sent++
	if slot(number)%groupSize == 0 || after >= lateSend || app != 0 || due < now {
		return b.addInFull(app, due, now)
	}
	b.open.record(number).sent = uint32(after)
	return Call{Number: number}
}

// addInFull enters the latest record if that takes more than its time.
func (b *Book) addInFull(app int, due, now time.Duration) Call {
	number, at := b.count-1, micros(now)
	if slot(number)%groupSize == 0 {
		b.addGroup(number, at)
	}
	b.setSent(b.open, number, at)
	if app != 0 {
		put(&b.open.apps, number, uint16(app))
	}
	if due < now {
		b.setBacklog(b.open, number, at-micros(due))
	}
	return Call{Number: number}
}

// Resend notes another call of send() for a record. An earlier call may still wait for its outcome.
func (b *Book) Resend(number int64, now time.Duration) Call {
	c := b.edit(number)
	app, outcome := &b.apps[c.app(number)], c.record(number).outcome()
	app.Sent++
	app.Resent++
	again := b.resent[number]
	if again == nil {
		again = &resent{c.app(number), []attempt{{b.sent(c, number), outcome}}}
		b.resent[number] = again
	}
	again.attempts = append(again.attempts, attempt{sent: micros(now)})
	if outcome != Acked {
		b.restart(c, number, micros(now))
	}
	return Call{number, len(again.attempts) - 1}
}

// Ack notes a callback without an error.
func (b *Book) Ack(call Call, now time.Duration, topicName string, partition int32) {
	c := b.edit(call.Number)
	if app := &b.apps[c.app(call.Number)]; b.answer(app, c, call, Acked, now) {
		b.countAcked(app, 1, topicName, partition)
	}
}

// AckAll is Ack for the first calls of some records of one application.
func (b *Book) AckAll(appIndex int, numbers []int64, now time.Duration, topicName string, partition int32) {
	app, acked := &b.apps[appIndex], int64(len(numbers))
	if app.Resent == 0 {
		numbers = numbers[b.ackWhileUsual(numbers, micros(now)):]
	}
	for _, number := range numbers {
		if !b.answer(app, b.edit(number), Call{Number: number}, Acked, now) {
			acked--
		}
	}
	if acked > 0 {
		b.countAcked(app, acked, topicName, partition)
	}
}

func (b *Book) countAcked(app *application, records int64, topicName string, partition int32) {
	app.Acked += records
	if app.lastTopic == nil || app.lastTopic.name != topicName {
		if b.topics[topicName] == nil {
			b.topics[topicName] = &topic{name: topicName}
		}
		app.lastTopic = b.topics[topicName]
	}
	t := app.lastTopic
	if missing := int(partition) + 1 - len(t.acked); missing > 0 {
		t.acked = append(t.acked, make([]int64, missing)...)
	}
	t.acked[partition] += records
}

// Fail notes a callback with an error, or a send() that threw. The outcome is Failed or Refused.
func (b *Book) Fail(call Call, now time.Duration, outcome Outcome, e Exception) {
	c := b.edit(call.Number)
	app := &b.apps[c.app(call.Number)]
	if !b.answer(app, c, call, outcome, now) {
		return
	}
	if app.Failed == 0 {
		app.FirstError, app.Errors = now, map[string]int64{}
	}
	app.Failed++
	app.Errors[e.Name]++
	cause := b.causeOf(e, now)
	b.groups[cause].Records++
	put(&c.causes, call.Number, uint8(cause))
}

// CallFailed notes an exception from any call but send().
func (b *Book) CallFailed(app int, now time.Duration, e Exception) {
	counts := b.Counts(app)
	if counts.CallErrors == nil {
		counts.CallErrors = map[string]int64{}
	}
	counts.CallErrors[e.Name]++
	cause := b.causeOf(e, now)
	b.groups[cause].Calls++
}

// answer enters an outcome, and reports whether it is the call's first.
// A record that was sent again is acked if any call was, and otherwise has the outcome of its last.
func (b *Book) answer(app *application, c *columns, call Call, outcome Outcome, now time.Duration) bool {
	r := c.record(call.Number)
	earlier := r.outcome()
	var attempts []attempt
	if app.Resent > 0 && b.resent[call.Number] != nil {
		attempts = b.resent[call.Number].attempts
	}
	if attempts != nil {
		earlier = attempts[call.Attempt].outcome
	}
	if earlier != Pending {
		b.secondOutcome(app, call.Number, earlier, now)
		return false
	}
	if attempts != nil {
		attempts[call.Attempt].outcome = outcome
		if r.outcome() == Acked || outcome != Acked && call.Attempt < len(attempts)-1 {
			return true
		}
		b.restart(c, call.Number, attempts[call.Attempt].sent)
	}
	b.finish(c, call.Number, outcome, now)
	return true
}

const maxViolations = 10

func (b *Book) secondOutcome(app *application, number int64, first Outcome, now time.Duration) {
	app.AnsweredTwice++
	if first != Refused && len(b.violations) < maxViolations {
		b.violations = append(b.violations, fmt.Sprintf("record %d had a second outcome at %v", number, now))
	}
}

// Violations lists the first records that got a second outcome although send() had taken them.
func (b *Book) Violations() []string { return b.violations }

// AckedByPartition counts the acked records of each topic. The caller must not change the counts.
func (b *Book) AckedByPartition() map[string][]int64 {
	counts := make(map[string][]int64, len(b.topics))
	for name, t := range b.topics {
		counts[name] = t.acked
	}
	return counts
}

// Entry is what the book knows of one record.
type Entry struct {
	App       int
	DueAt     time.Duration
	SentAt    time.Duration // the call of send() that gave the outcome
	Outcome   Outcome
	Latency   time.Duration // from SentAt to the outcome
	Exception string
}

// Entry looks up a record whose number is below Len.
func (b *Book) Entry(number int64) Entry {
	c := b.reader.read(number)
	e := Entry{
		App:     c.app(number),
		DueAt:   time.Duration(b.due(c, number)) * time.Microsecond,
		SentAt:  time.Duration(b.sent(c, number)) * time.Microsecond,
		Outcome: c.record(number).outcome(),
		Latency: time.Duration(b.latency(c, number)) * time.Microsecond,
	}
	if e.Outcome >= Failed {
		e.Exception = b.groups[c.causes[slot(number)]].Name
	}
	return e
}
