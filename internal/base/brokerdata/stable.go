package brokerdata

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/archive"
)

// StableHistory says when a partition's last stable offset passed each offset: from then on a
// read_committed consumer could read it. A step takes about 4 bytes.
type StableHistory struct {
	offset int64
	at     time.Duration
	steps  archive.Tape // for each: the offsets gained, and the microseconds since the step before
}

// Advance notes the last stable offset. One that is not higher than before changes nothing.
func (h *StableHistory) Advance(a *archive.Archive, offset int64, now time.Duration) {
	if offset <= h.offset {
		return
	}
	waited := (now - h.at) / time.Microsecond
	h.steps.Append(a, uint64(offset-h.offset))
	h.steps.Append(a, uint64(waited))
	h.offset, h.at = offset, h.at+waited*time.Microsecond
}

// Truncate forgets the offsets from end on, because a new leader writes other records there.
func (h *StableHistory) Truncate(a *archive.Archive, end int64) {
	if end >= h.offset {
		return
	}
	r, steps := h.Reader(), 0
	for ; r.offset <= end; steps++ {
		r.step()
	}
	cutAt := r.at // of the step that passed end
	r = h.Reader()
	for range steps - 1 {
		r.step()
	}
	*h = StableHistory{r.offset, r.at, r.steps.Passed()}
	h.Advance(a, end, cutAt)
}

// StableReader reads a history from its start.
type StableReader struct {
	offset int64
	at     time.Duration
	steps  archive.TapeReader
}

// Reader returns a reader of the history so far.
func (h *StableHistory) Reader() StableReader { return StableReader{steps: h.steps.Reader()} }

// Passed says when the offset became stable, if it has. The offsets of successive calls must not fall.
func (r *StableReader) Passed(offset int64) (at time.Duration, ok bool) {
	for r.offset <= offset {
		if !r.step() {
			return r.at, false
		}
	}
	return r.at, true
}

func (r *StableReader) step() bool {
	gained, ok := r.steps.Next()
	waited, _ := r.steps.Next()
	r.offset, r.at = r.offset+int64(gained), r.at+time.Duration(waited)*time.Microsecond
	return ok
}
