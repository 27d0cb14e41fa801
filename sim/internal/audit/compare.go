package audit

import (
	"slices"
	"sync"
)

// Found counts the findings about one application's records.
type Found struct {
	Lost, Duplicated, Reordered, FailedButWritten, Visible int64
	Unanswered                                             int64
	TornTransactions                                       int64
}

// Findings is the outcome of an audit.
type Findings struct {
	Logs    []Log
	Apps    []Found
	InLog   []int64 // records in each log
	Marks   Marks
	Unknown int64 // records in the logs whose number is none of the book's
	Foreign int64 // those of them that are visible

	// Only [Book.Report] fills in the rest.

	Summary
	// VisibleAfter is the times from when acked records were due until a read_committed consumer
	// could read them. Records that never became visible are left out.
	VisibleAfter Summaries
}

// Compare audits the logs. Unless the cluster has settled, records whose acknowledgement needed no
// broker may still be on their way, and are not taken for lost.
func (b *Book) Compare(logs []Log, settled bool) *Findings { return b.compare(logs, settled, false) }

// worthASecondCore is from how many records the two halves of a report are made side by side.
const worthASecondCore = 10_000

// Report is [Book.Compare] with the digest and the latencies.
func (b *Book) Report(logs []Log, settled bool) *Findings {
	var summary Summary
	var aside sync.WaitGroup
	if b.count < worthASecondCore {
		summary = b.sumUp(logs)
	} else {
		aside.Go(func() { summary = b.sumUp(logs) })
	}
	f := b.compare(logs, settled, true)
	aside.Wait()
	f.Summary = summary
	return f
}

func (b *Book) compare(logs []Log, settled, timed bool) *Findings {
	w := b.newWalk(logs, timed)
	w.readLogs()
	// Which copy is the original, and which was visible first, is known only afterwards. Unless an
	// application has sent a record again, its copies are in one log, and the first is the original.
	if (timed || len(b.resent) > 0) && slices.ContainsFunc(w.Apps, func(f Found) bool { return f.Duplicated > 0 }) {
		marks := w.Marks
		w = b.newWalk(logs, timed)
		w.earlier, w.copies = marks, findCopies(logs, marks)
		w.readLogs()
	}
	if timed {
		for number, mark := range w.Marks.With(Duplicated) {
			if at := w.copies[number].visibleAt; mark&Acknowledged != 0 && at != never {
				c := w.reader.read(number)
				w.samples.add(c.app(number), at-b.due(c, number))
			}
		}
		w.VisibleAfter = w.samples.summaries()
	}
	w.checkRecords(settled)
	for _, again := range b.resent {
		for _, a := range again.attempts {
			if a.outcome == Pending {
				w.Apps[again.app].Unanswered++
			}
		}
	}
	return w.Findings
}

func (b *Book) newWalk(logs []Log, timed bool) *walk {
	f := &Findings{Logs: logs, Apps: make([]Found, len(b.apps)), InLog: make([]int64, len(logs)), Marks: Marks{make([]*markPage, len(b.chunks))}}
	w := &walk{Findings: f, book: b, reader: reader{records: &b.records}, chunk: -1, inRound: make([]bool, len(b.chunks)), owned: make([]bool, len(b.chunks))}
	if timed {
		w.samples = b.newSamples()
	}
	return w
}

func (b *Book) knows(number int64) bool { return uint64(number) < uint64(b.count) }

// checkRecords looks for what is missing from the logs, and for what should not be there.
func (w *walk) checkRecords(settled bool) {
	b := w.book
	open, transactional := make([]*openTransaction, len(b.apps)), false
	for i := range b.apps {
		if t := &b.apps[i].transactions; t.begun {
			open[i], transactional = t.follow(), true
		}
	}
	for index := range int64(len(b.chunks)) {
		if w.Marks.pages[index] == soundPage && (!transactional || w.skipsSound) {
			continue
		}
		c := w.reader.read(index * chunkSize)
		for number := index * chunkSize; number < min((index+1)*chunkSize, b.count); number++ {
			app, mark := c.app(number), w.Marks.Of(number)
			switch found := &w.Apps[app]; c.record(number).outcome() {
			case Pending:
				if b.resent[number] == nil { // else each of its calls is counted
					found.Unanswered++
				}
			case Acked:
				mustExist := open[app] == nil || open[app].add(number, mark, found)
				if mark&Written == 0 && mustExist && (settled || !b.apps[app].unconfirmed) {
					found.Lost++
					w.addMark(number, Lost)
				}
			default:
				if mark&Written != 0 {
					found.FailedButWritten++
					w.addMark(number, FailedButWritten)
				}
			}
		}
	}
}

func (w *walk) addMark(number int64, mark Mark) {
	w.ownPage(chunkOf(number))
	w.Marks.pages[chunkOf(number)][slot(number)] |= mark
}
