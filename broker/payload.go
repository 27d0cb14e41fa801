package broker

import "sort"

// payload is the bytes of one batch, as a consumer gets them.
type payload struct {
	offset int64
	bytes  []byte
}

// payloadOverhead is what keeping a batch costs besides its bytes.
const payloadOverhead = 64

// payloadWindow keeps the bytes of the cluster's latest batches. It is the only retention there is.
// The bytes never change, so views may hold on to them.
type payloadWindow struct {
	limit, used int
	owners      []*segment // of each payload, oldest first
}

func (w *payloadWindow) enabled() bool { return w.limit > 0 }

// keep takes over the bytes of the batch that s has just got. The latest batch stays, however large.
func (w *payloadWindow) keep(s *segment, offset int64, bytes []byte) {
	s.payloads = append(s.payloads, payload{offset, bytes})
	w.owners = append(w.owners, s)
	w.used += len(bytes) + payloadOverhead
	for w.used > w.limit && len(w.owners) > 1 {
		oldest := w.owners[0]
		w.used -= len(oldest.payloads[0].bytes) + payloadOverhead
		w.owners[0], oldest.payloads[0] = nil, payload{}
		w.owners, oldest.payloads = w.owners[1:], oldest.payloads[1:]
		if len(oldest.payloads) == 0 {
			oldest.payloads = nil // or the segment of a past epoch would keep the array for ever
		}
	}
}

// payloadAt returns the bytes of the batch that starts at offset, or nil if they are gone.
func (s *segment) payloadAt(offset int64) []byte {
	i := sort.Search(len(s.payloads), func(i int) bool { return s.payloads[i].offset >= offset })
	if i == len(s.payloads) || s.payloads[i].offset != offset {
		return nil
	}
	return s.payloads[i].bytes
}

// retainedFrom is the first offset from which the log's payloads are all there.
func (l *log) retainedFrom() int64 {
	from := l.end
	for i := l.parts() - 1; i >= 0; i-- {
		s := l.span(i)
		if len(s.payloads) > 0 {
			from = min(from, s.payloads[0].offset)
		}
		if from > s.start() {
			break
		}
	}
	return from
}
