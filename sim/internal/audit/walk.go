package audit

import (
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
)

// walk looks up the logs' records in the book, and marks them.
//
// It reads all logs side by side, each as far as the same record number. So the part of the book in use
// stays in the processor's caches, an archived part is read once, and the marks behind can be dropped.
type walk struct {
	*Findings
	book    *Book
	reader  reader
	samples *samples // of the times until records were visible; nil if they are not wanted

	// From an earlier walk that found duplicates.
	copies  map[int64]copies
	earlier Marks

	// For [Running].
	stopsAtNews, skipsSound bool
	firstRound              int64 // the record number at which it begins
	batches                 int64 // read so far

	chunk   int64 // the index of the one in hand
	columns *columns
	page    *markPage
	touched []int64 // the chunks of this round
	inRound []bool  // by chunk
	owned   []bool  // by chunk: no other marks share its page
	spare   []*markPage
}

// copies is what the logs hold of a duplicated record.
type copies struct {
	firstLog  int   // whose first copy counts as the original
	visibleAt int64 // the earliest, or never
}

const never = math.MaxInt64

// logWalk is the walk's place in one log.
type logWalk struct {
	consumer
	index int
	last  batchID // that it has read
	order
}

// order is the highest number among each application's acked records so far in a log.
type order struct {
	app    int // of the last batch
	latest int64
	others map[int]int64
}

// A round takes so many records, and more if that would leave too few for each log.
const (
	leastRound  = 16 * chunkSize
	roundPerLog = 64
)

func (w *walk) readLogs() {
	all := make([]logWalk, len(w.Logs))
	for i := range all {
		all[i] = logWalk{consumer: w.Logs[i].consumer(0), index: i}
		all[i].next()
	}
	w.read(all)
}

func (w *walk) read(all []logWalk) {
	unread := make([]*logWalk, len(all))
	for i := range all {
		unread[i] = &all[i]
	}
	for end := w.firstRound; len(unread) > 0; {
		end += max(leastRound, roundPerLog*int64(len(unread)))
		unread = slices.DeleteFunc(unread, func(l *logWalk) bool { return w.readUntil(l, end) })
		w.dropSoundPages()
	}
}

// readUntil reads the batches that begin below a record number, and reports whether it is done with the log.
func (w *walk) readUntil(l *logWalk, end int64) bool {
	for ; l.batch != nil && (!w.stopsAtNews || !w.isNews(l)); l.next() {
		if l.batch.Marker != brokerdata.NoMarker {
			l.last = l.id()
			continue
		}
		numbers := l.batch.Numbers
		for len(numbers) > 0 && !w.book.knows(numbers[0]) {
			numbers = numbers[1:]
		}
		unknown := int64(l.batch.Count)
		if len(numbers) > 0 {
			if numbers[0] >= end {
				return false
			}
			unknown -= w.markBatch(l, numbers)
		}
		l.last = l.id()
		w.batches++
		w.InLog[l.index] += int64(l.batch.Count)
		w.Unknown += unknown
		if l.visible {
			w.Foreign += unknown
		}
	}
	return true
}

// markBatch returns how many of the numbers the book knows. The first is one of them.
func (w *walk) markBatch(l *logWalk, numbers []int64) (known int64) {
	w.turnTo(numbers[0])
	l.turnTo(w.columns.app(numbers[0])) // a batch comes from one producer
	s := sighting{mark: Written}
	if l.visible {
		s.mark |= Visible
	}
	if w.samples != nil {
		s.visibleAt, s.timed = l.visibleAt()
	}
	known = int64(len(numbers))
	for numbers = w.markUsual(l, numbers, s); len(numbers) > 0; numbers = w.markUsual(l, numbers[1:], s) {
		if w.book.knows(numbers[0]) {
			w.mark(l, numbers[0], s)
		} else {
			known--
		}
	}
	if l.visible {
		w.Apps[l.app].Visible += known
	}
	return known
}

// sighting is what holds for all records of a batch.
type sighting struct {
	mark      Mark
	timed     bool // it is known when they became visible, and wanted
	visibleAt int64
}

func (w *walk) mark(l *logWalk, number int64, s sighting) {
	w.turnTo(number)
	c, mark := w.columns, &w.page[slot(number)]
	switch single := *mark == 0; {
	case !single && (*mark&Written != 0 || w.copies[number].firstLog != l.index):
		w.Apps[l.app].Duplicated++
		*mark |= Duplicated | s.mark&Visible
	case c.record(number).outcome() != Acked:
		*mark |= s.mark
	default:
		*mark |= s.mark | Acknowledged
		if number < l.latest {
			w.Apps[l.app].Reordered++
			*mark |= Reordered
		}
		l.latest = max(l.latest, number)
		if s.timed && single {
			w.samples.add(c.app(number), s.visibleAt-w.book.due(c, number))
		}
	}
}

// markUsual does what mark would, for as long as the records are in the chunk in hand, acked, new and in
// order, which nearly all are. It returns the other numbers.
func (w *walk) markUsual(l *logWalk, numbers []int64, s sighting) []int64 {
	c, page, counts := w.columns, w.page, w.samples.counts()
	latest, end := max(l.latest, w.chunk*chunkSize), (w.chunk+1)*chunkSize
	for i, number := range numbers {
		r := *c.record(number)
		if number < latest || number >= end || page[slot(number)] != 0 || r.outcome() != Acked || r.sent == lateSend {
			return numbers[i:]
		}
		page[slot(number)], latest, l.latest = s.mark|Acknowledged, number, number
		if !s.timed {
			continue
		}
		if after := s.visibleAt - c.base(number) - int64(r.sent); c.backlogs == nil && uint64(after) < uint64(len(counts)) {
			counts[after]++
		} else {
			w.samples.add(c.app(number), after+w.book.backlog(c, number))
		}
	}
	return nil
}

func (l *logWalk) id() batchID { return batchID{l.batch.End(), l.batch.LeaderEpoch} }

func (o *order) turnTo(app int) {
	if app == o.app {
		return
	}
	if o.others == nil {
		o.others = map[int]int64{}
	}
	o.others[o.app] = o.latest
	o.app, o.latest = app, o.others[app]
}

// turnTo takes a record's chunk in hand.
func (w *walk) turnTo(number int64) {
	if chunkOf(number) != w.chunk {
		w.takeChunk(number)
	}
}

func (w *walk) takeChunk(number int64) {
	w.chunk, w.columns = chunkOf(number), w.reader.read(number)
	if !w.inRound[w.chunk] {
		w.inRound[w.chunk], w.touched = true, append(w.touched, w.chunk)
		w.ownPage(w.chunk)
	}
	w.page = w.Marks.pages[w.chunk]
}

// ownPage gives a chunk a page that may be written. A new one starts with the duplicates that are known.
func (w *walk) ownPage(chunk int64) {
	if w.owned[chunk] {
		return
	}
	old := w.Marks.pages[chunk]
	w.owned[chunk] = true
	if len(w.spare) == 0 {
		w.spare = append(w.spare, new(markPage))
	}
	page := w.spare[len(w.spare)-1]
	w.Marks.pages[chunk], w.spare = page, w.spare[:len(w.spare)-1]
	if old != nil {
		*page = *old
		return
	}
	clear(page[:])
	if w.copies == nil {
		return
	}
	if earlier := w.earlier.pages[chunk]; earlier != nil && earlier != soundPage {
		for i, mark := range earlier {
			page[i] = mark & Duplicated
		}
	}
}

func (w *walk) dropSoundPages() {
	for _, chunk := range w.touched {
		w.inRound[chunk] = false
		if page := w.Marks.pages[chunk]; *page == *soundPage {
			w.Marks.pages[chunk], w.owned[chunk], w.spare = soundPage, false, append(w.spare, page)
		}
	}
	w.chunk, w.touched = -1, w.touched[:0]
}

// findCopies reads the logs once more for the records that are marked as duplicated.
func findCopies(logs []Log, marks Marks) map[int64]copies {
	all := map[int64]copies{}
	for i := range logs {
		for c := logs[i].consumer(0); c.next(); {
			for _, number := range c.batch.Numbers {
				if marks.Of(number)&Duplicated == 0 {
					continue
				}
				found, known := all[number]
				if !known {
					found = copies{firstLog: i, visibleAt: never}
				}
				if at, visible := c.visibleAt(); visible {
					found.visibleAt = min(found.visibleAt, at)
				}
				all[number] = found
			}
		}
	}
	return all
}
