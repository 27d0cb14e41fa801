package sim

import "time"

func (s *sending) mayBurst() bool {
	t := s.thread
	return s.pace.rate == 0 && !s.step.Sync && s.hasNext(t.now()) && t.app.producer.MayJoin(&t.call)
}

// burst sends a record now and after each gap, for as long as they only join open batches and
// nothing else is due. Nobody can look in between, so the books and the clock catch up at the end.
// It leaves the clock at the last record that it made, and reports whether that one is still to send.
func (s *sending) burst(gap time.Duration) (unsent bool) {
	t, w := s.thread, s.world
	a, start, first := t.app, w.clock.Now(), w.book.Len()
	now, last, number := start, min(w.clock.SkipLimit(gap), s.end-1), first
	for length := len(s.record.Value); ; {
		s.compose(&w.nextNumber)
		size := s.weight(&s.record)
		if unsent = len(s.record.Value) != length || w.load.dueWith(size) || !a.producer.Join(now, &t.call, number); unsent {
			break
		}
		a.carry(size)
		w.nextNumber.increment()
		number++
		if s.left--; s.left == 0 || now+gap > last {
			break
		}
		now += gap
	}
	w.book.SendEvery(a.index, start, gap, number-first)
	w.clock.SkipSeveral(now, int((now-start)/gap))
	t.last, s.repeats = number-1, !unsent // Join need not be asked twice
	return unsent
}
