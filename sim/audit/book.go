// Package audit compares what applications were told with what the logs hold. It trusts nobody: it
// knows only the calls and callbacks that it is shown and the record numbers that were read from the
// logs' bytes, and it shares no bookkeeping with producers or brokers.
package audit

import (
	"fmt"
	"math"
	"slices"
	"time"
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

// record is kept for every record of a run, so it is packed into 12 bytes. Times are in microseconds.
type record struct {
	sentLow  uint32
	latency  uint32 // longLatency: see Book.long
	sentHigh uint16
	tag      uint16 // the producer, above two bits of outcome
}

const (
	longLatency = math.MaxUint32
	chunkBits   = 14
	chunkSize   = 1 << chunkBits
)

func (r *record) outcome() Outcome { return Outcome(r.tag & 3) }
func (r *record) producer() int    { return int(r.tag >> 2) }
func (r *record) sent() int64      { return int64(r.sentHigh)<<32 | int64(r.sentLow) }

func newRecord(producer int, now time.Duration) record {
	at := now.Microseconds()
	return record{sentLow: uint32(at), sentHigh: uint16(at >> 32), tag: uint16(producer) << 2}
}

// chunk holds consecutive records, so that a growing book never copies them.
type chunk struct {
	records []record
	errors  []uint8 // indexes into Book.errorNames; nil until one of the records fails
}

// Told counts what one application has been told.
type Told struct {
	Sent, Resent, Acked, Failed int64
	Errors                      map[string]int64
	FirstError                  time.Duration // if Failed is above zero
}

type application struct {
	Told
	unconfirmed  bool // it is told of success without a broker's word: acks=0
	transactions []transaction
}

// transaction covers an application's records from first up to the next transaction's.
type transaction struct {
	first     int64
	committed bool
}

// Book is the applications' side of the audit.
type Book struct {
	apps       []application
	chunks     []chunk
	count      int64
	long       map[int64]int64 // latencies that do not fit a record
	resent     map[int64]bool
	errorNames []string
	violations []string
}

// NewBook returns an empty book for at most 16,384 applications, which are numbered from 0.
func NewBook(applications int) *Book { return &Book{apps: make([]application, applications)} }

// SetUnconfirmed notes that an application's callbacks come before its records reach a broker.
func (b *Book) SetUnconfirmed(app int) { b.apps[app].unconfirmed = true }

// Len is the number of records so far, and so the number of the next.
func (b *Book) Len() int64 { return b.count }

// Told returns an application's counts. The caller must not change them.
func (b *Book) Told(app int) *Told { return &b.apps[app].Told }

func (b *Book) at(number int64) *record {
	return &b.chunks[number>>chunkBits].records[number&(chunkSize-1)]
}

// Send notes the first call of send() for the next record.
func (b *Book) Send(app int, now time.Duration) {
	if b.count&(chunkSize-1) == 0 {
		b.addChunk()
	}
	c := &b.chunks[len(b.chunks)-1]
	c.records = append(c.records, newRecord(app, now))
	b.count++
	b.apps[app].Sent++
}

func (b *Book) addChunk() {
	size := chunkSize
	if b.count == 0 {
		size = 64 // most runs are small
	}
	b.chunks = append(b.chunks, chunk{records: make([]record, 0, size)})
}

// Resend notes another call of send() for a record that has failed.
func (b *Book) Resend(number int64, now time.Duration) {
	r := b.at(number)
	app := &b.apps[r.producer()]
	app.Sent++
	app.Resent++
	if b.resent == nil {
		b.resent = map[int64]bool{}
	}
	b.resent[number] = true
	if r.outcome() != Acked {
		*r = newRecord(r.producer(), now)
	}
}

// Ack notes a callback without an error.
func (b *Book) Ack(number int64, now time.Duration) {
	r := b.at(number)
	b.apps[r.producer()].Acked++
	b.settle(number, r, Acked, now)
}

// Fail notes a callback with an error, or a send() that threw. The outcome is Failed or Refused.
func (b *Book) Fail(number int64, now time.Duration, outcome Outcome, exception string) {
	r := b.at(number)
	app := &b.apps[r.producer()]
	if app.Failed == 0 {
		app.FirstError, app.Errors = now, map[string]int64{}
	}
	app.Failed++
	app.Errors[exception]++
	b.settle(number, r, outcome, now)

	name := slices.Index(b.errorNames, exception)
	if name < 0 {
		name, b.errorNames = len(b.errorNames), append(b.errorNames, exception)
	}
	c, i := &b.chunks[number>>chunkBits], int(number&(chunkSize-1))
	if i >= len(c.errors) {
		c.errors = append(c.errors, make([]uint8, cap(c.records)-len(c.errors))...)
	}
	c.errors[i] = uint8(name)
}

func (b *Book) settle(number int64, r *record, outcome Outcome, now time.Duration) {
	if before := r.outcome(); before != Pending {
		if before != Refused && !b.resent[number] && len(b.violations) < maxViolations {
			b.violations = append(b.violations, fmt.Sprintf("record %d had a second outcome at %v", number, now))
		}
		if before == Acked {
			return
		}
	}
	r.tag = r.tag&^3 | uint16(outcome)
	latency := now.Microseconds() - r.sent()
	r.latency = uint32(min(latency, longLatency))
	if latency >= longLatency {
		if b.long == nil {
			b.long = map[int64]int64{}
		}
		b.long[number] = latency
	}
}

const maxViolations = 10

// Violations lists the first records that were given more than one outcome.
func (b *Book) Violations() []string { return b.violations }

// Begin notes that an application has begun a transaction.
func (b *Book) Begin(app int) {
	a := &b.apps[app]
	if n := len(a.transactions); n > 0 && a.transactions[n-1].first == b.count {
		a.transactions = a.transactions[:n-1] // it was empty
	}
	a.transactions = append(a.transactions, transaction{first: b.count})
}

// Commit notes that commitTransaction() has returned without an error.
func (b *Book) Commit(app int) {
	if all := b.apps[app].transactions; len(all) > 0 {
		all[len(all)-1].committed = true
	}
}

func (b *Book) latency(number int64, r *record) int64 {
	if r.latency == longLatency {
		return b.long[number]
	}
	return int64(r.latency)
}

// Entry is the book's knowledge of one record.
type Entry struct {
	App       int
	SentAt    time.Duration
	Outcome   Outcome
	Latency   time.Duration // to its outcome
	Exception string
}

// Entry looks up a record whose number is below Len.
func (b *Book) Entry(number int64) Entry {
	r := b.at(number)
	e := Entry{
		App:     r.producer(),
		SentAt:  time.Duration(r.sent()) * time.Microsecond,
		Outcome: r.outcome(),
		Latency: time.Duration(b.latency(number, r)) * time.Microsecond,
	}
	if e.Outcome >= Failed {
		e.Exception = b.errorNames[b.chunks[number>>chunkBits].errors[number&(chunkSize-1)]]
	}
	return e
}

// all yields every record with its number.
func (b *Book) all(yield func(int64, *record) bool) {
	for i := range b.chunks {
		records := b.chunks[i].records
		for j := range records {
			if !yield(int64(i<<chunkBits+j), &records[j]) {
				return
			}
		}
	}
}
