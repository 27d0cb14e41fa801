package audit

// stock hands out memory for records. The system gives a process each page only when it is first written,
// which takes longer than the rest of [Book.Send]. So in a long run a second core does that ahead.
type stock struct {
	ready  []*[chunkSize]record
	coming chan []*[chunkSize]record
	taken  int
}

const stockSize = 32

func (s *stock) take() *[chunkSize]record {
	s.taken++
	if s.taken < stockSize {
		return new([chunkSize]record)
	}
	if s.coming == nil {
		s.coming = make(chan []*[chunkSize]record, 1)
		go supply(s.coming)
	}
	if len(s.ready) == 0 {
		select {
		case s.ready = <-s.coming:
			go supply(s.coming)
		default:
			return new([chunkSize]record)
		}
	}
	next := s.ready[0]
	s.ready[0], s.ready = nil, s.ready[1:]
	return next
}

func supply(to chan<- []*[chunkSize]record) {
	ready := make([]*[chunkSize]record, stockSize)
	for i := range ready {
		ready[i] = new([chunkSize]record)
		clear(ready[i][:])
	}
	to <- ready
}
