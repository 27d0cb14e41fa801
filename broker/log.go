package broker

import (
	"iter"
	"slices"
	"sort"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
)

// log is one replica's copy of a partition: a part of each leader's segment, from offset 0 on.
// It holds all that a fetch asks about its last part, so that fetches stay out of the segment.
type log struct {
	end, size int64
	last      *segment // nil while it is empty
	lastStart int64
	lastEpoch int32  // of the last batch, or -1
	earlier   []span // none is empty
}

var emptyLog = log{lastEpoch: -1}

// span is a segment from its start up to end. size is that of the log up to there.
type span struct {
	*segment
	end, size int64
}

func logOf(spans []span) log {
	l := emptyLog
	for _, s := range spans {
		l.extend(s)
	}
	return l
}

// parts counts the spans.
func (l *log) parts() int {
	if l.last == nil {
		return 0
	}
	return len(l.earlier) + 1
}

func (l *log) span(i int) span {
	if i < len(l.earlier) {
		return l.earlier[i]
	}
	return span{l.last, l.end, l.size}
}

// spansFrom yields the spans from the one that holds offset.
func (l *log) spansFrom(offset int64) iter.Seq[span] {
	return func(yield func(span) bool) {
		for i := l.spanOf(offset); i < l.parts() && yield(l.span(i)); {
			i++
		}
	}
}

// extend adds the batches of s that the log lacks. s starts at or before the log's end.
func (l *log) extend(s span) {
	if s.segment != l.last {
		l.startSegment(s.segment)
	}
	l.end, l.size = s.end, s.size
}

func (l *log) startSegment(s *segment) {
	if l.last != nil {
		l.earlier = append(l.earlier, span{l.last, l.end, l.size})
	}
	l.last, l.lastStart, l.lastEpoch = s, s.start(), s.epoch
}

// spanOf returns the index of the span that holds offset, or the number of spans past the end.
func (l *log) spanOf(offset int64) int {
	if offset >= l.end {
		return l.parts()
	}
	return sort.Search(len(l.earlier), func(i int) bool { return l.earlier[i].end > offset })
}

// epochAt is the leader epoch in which offset was written, or -1 if the log does not hold it.
func (l *log) epochAt(offset int64) int32 {
	if offset < 0 || offset >= l.end {
		return -1
	}
	return l.span(l.spanOf(offset)).epoch
}

// endOfEpoch finds the latest epoch in the log that is not above the given one, and its end.
func (l *log) endOfEpoch(epoch int32) (found int32, end int64) {
	if l.lastEpoch <= epoch {
		return l.lastEpoch, l.end
	}
	for i := len(l.earlier) - 1; i >= 0; i-- {
		if s := &l.earlier[i]; s.epoch <= epoch {
			return s.epoch, s.end
		}
	}
	return -1, 0
}

// after returns what follows the given end and size of a copy of the log: at least one batch, and
// no more than limit bytes otherwise.
func (l *log) after(end, size int64, limit int) span {
	s := span{l.last, l.end, l.size}
	if end < l.lastStart {
		s = l.span(l.spanOf(end))
	}
	if s.size-size > int64(limit) {
		return s.first(end, size, limit)
	}
	return s
}

func (s span) first(end, size int64, limit int) span {
	c := s.seek(func(c cursor) bool { return c.size-size > int64(limit) })
	if c.offset == end {
		c.read(new(brokerdata.Batch), false)
	}
	return span{s.segment, c.offset, c.size}
}

// truncate removes the batch that holds offset and all later ones. It returns the spans that lost
// batches, as they were.
func (l *log) truncate(offset int64) []span {
	removed := slices.Collect(l.spansFrom(offset))
	if removed == nil {
		return nil
	}
	kept := l.earlier[:l.spanOf(offset)]
	*l = emptyLog
	if n := len(kept); n > 0 {
		l.earlier = kept[:n-1]
		l.extend(kept[n-1])
	}
	if c := removed[0].seekOffset(offset); c.offset > removed[0].start() {
		l.extend(span{removed[0].segment, c.offset, c.size})
	}
	return removed
}

// firstAfter is the offset of the first batch that its leader appended after t, or the log's end.
func (l *log) firstAfter(t time.Duration) int64 {
	for s := range l.spansFrom(0) {
		if c := s.seek(func(c cursor) bool { return c.time > t }); c.offset < s.end {
			return c.offset
		}
	}
	return l.end
}

// batches yields one reused Batch for each batch from the one that holds offset from. Numbers and
// payloads are filled in only if full is set.
func (l *log) batches(from int64, full bool) iter.Seq[*brokerdata.Batch] {
	return func(yield func(*brokerdata.Batch) bool) {
		var b brokerdata.Batch
		for i := l.spanOf(from); i < l.parts(); i++ {
			s := l.span(i)
			for c := s.seekOffset(from); c.offset < s.end; {
				c.read(&b, full)
				if full {
					b.Payload = s.payloadAt(b.Offset)
				}
				if !yield(&b) {
					return
				}
			}
		}
	}
}

// logReader is a [brokerdata.BatchReader] that leaves payloads out.
type logReader struct {
	entries  entryReader
	end      int64 // of the current span
	batch    brokerdata.Batch
	log      *log
	from     int64
	nextSpan int
}

func (r *logReader) Next() *brokerdata.Batch {
	if r.entries.offset == r.end {
		if r.nextSpan == r.log.parts() {
			return nil
		}
		s := r.log.span(r.nextSpan)
		r.entries, r.end, r.nextSpan = s.seekOffset(r.from), s.end, r.nextSpan+1
	}
	r.entries.read(&r.batch, true)
	return &r.batch
}
