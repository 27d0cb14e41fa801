package broker

import (
	"iter"
	"slices"
	"sort"
	"time"
)

// log is one replica's copy of a partition: a part of each leader's segment, from offset 0 on.
type log struct {
	spans     []span // none is empty
	end, size int64
}

// span is a segment from its start up to end. size is that of the log up to there.
type span struct {
	*segment
	end, size int64
}

// extend adds the batches of s that the log lacks. s starts at or before the log's end.
func (l *log) extend(s span) {
	if n := len(l.spans); n > 0 && l.spans[n-1].segment == s.segment {
		l.spans[n-1] = s
	} else {
		l.spans = append(l.spans, s)
	}
	l.end, l.size = s.end, s.size
}

// spanOf returns the index of the span that holds offset, or len(l.spans) past the end.
func (l *log) spanOf(offset int64) int {
	if n := len(l.spans); n > 0 && offset < l.end && offset >= l.spans[n-1].start() {
		return n - 1
	}
	return sort.Search(len(l.spans), func(i int) bool { return l.spans[i].end > offset })
}

// lastEpoch is the leader epoch of the last batch, or -1.
func (l *log) lastEpoch() int32 {
	if len(l.spans) == 0 {
		return -1
	}
	return l.spans[len(l.spans)-1].epoch
}

// epochAt is the leader epoch in which offset was written, or -1 if the log does not hold it.
func (l *log) epochAt(offset int64) int32 {
	if offset < 0 || offset >= l.end {
		return -1
	}
	return l.spans[l.spanOf(offset)].epoch
}

// endOfEpoch finds the latest epoch in the log that is not above the given one, and its end.
func (l *log) endOfEpoch(epoch int32) (found int32, end int64) {
	for i := len(l.spans) - 1; i >= 0; i-- {
		if s := &l.spans[i]; s.epoch <= epoch {
			return s.epoch, s.end
		}
	}
	return -1, 0
}

// after returns what follows the given end and size of a copy of the log: at least one batch, and
// no more than limit bytes otherwise.
func (l *log) after(end, size int64, limit int) span {
	s := l.spans[l.spanOf(end)]
	if s.size-size > int64(limit) {
		c := s.seek(func(c cursor) bool { return c.size-size > int64(limit) })
		if c.offset == end {
			s.read(&c, new(Batch), false)
		}
		s.end, s.size = c.offset, c.size
	}
	return s
}

// truncate removes the batch that holds offset and all later ones. It returns the spans that lost
// batches, as they were.
func (l *log) truncate(offset int64) []span {
	i := l.spanOf(offset)
	if i == len(l.spans) {
		return nil
	}
	removed := slices.Clone(l.spans[i:])
	l.spans = slices.Delete(l.spans, i, len(l.spans))
	c := removed[0].seekOffset(offset)
	l.end, l.size = c.offset, c.size
	if c.at > 0 {
		l.spans = append(l.spans, span{removed[0].segment, c.offset, c.size})
	}
	return removed
}

// firstAfter is the offset of the first batch that its leader appended after t, or the log's end.
func (l *log) firstAfter(t time.Duration) int64 {
	for _, s := range l.spans {
		if c := s.seek(func(c cursor) bool { return c.time > t }); c.offset < s.end {
			return c.offset
		}
	}
	return l.end
}

// batches yields one reused Batch for each batch from the one that holds offset from. Numbers and
// payloads are filled in only if full is set.
func (l *log) batches(from int64, full bool) iter.Seq[*Batch] {
	return func(yield func(*Batch) bool) {
		var b Batch
		for _, s := range l.spans[l.spanOf(from):] {
			for c := s.seekOffset(from); c.offset < s.end; {
				s.read(&c, &b, full)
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
