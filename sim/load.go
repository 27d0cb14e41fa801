package sim

import (
	"fmt"

	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/text"
)

// load keeps a run within its limits.
type load struct {
	maxRecords, maxBuffered, mostPasses int64
	unweighed                           int // bytes sent since the last check
}

// A check visits every application, so one is made only for each bytesPerCheck that are sent.
const (
	bytesPerCheck  = 32 << 20
	recordOverhead = 32
)

// carry notes that an application sends a record of so many bytes, its overhead included. It reports whether a check is due.
func (a *application) carry(size int) bool {
	l := &a.world.load
	a.largest = max(a.largest, size)
	l.unweighed += size
	return l.unweighed >= bytesPerCheck
}

func (w *World) weigh() {
	l := &w.load
	l.unweighed = 0
	var sent, buffered int64
	for _, a := range w.apps {
		told := w.book.Counts(a.index)
		sent += told.Sent
		if a.state == simdata.AppRunning {
			// A batch is charged its whole batch.size, but takes only the memory that it fills.
			m := a.producer.Memory()
			buffered += min(m.Total-m.Available, told.Waiting()*int64(a.largest))
		}
	}
	switch {
	case sent > l.maxRecords:
		w.overload(fmt.Sprintf("the applications had sent more than the limit of %s", text.Plural(l.maxRecords, "record")))
	case buffered > l.maxBuffered:
		w.overload(fmt.Sprintf("the producers' buffers held more than the limit of %s; lower buffer.memory", text.Bytes(l.maxBuffered)))
	}
}

// checkSpinning is called each time that the sender has made the most passes.
func (a *application) checkSpinning() {
	w := a.world
	told := w.book.Counts(a.index)
	progress := told.Sent + told.Acked + told.Failed
	if progress == a.progress {
		w.overload(fmt.Sprintf("%s's sender had gone round more than the limit of %s with no record sent or answered; raise its backoffs or lower its timeouts",
			a.spec.Name, text.Plural(a.passes, "time")))
	}
	a.passes, a.progress = 0, progress
}

// overload stops the run in this instant. An open run is left to whoever drives it.
func (w *World) overload(why string) {
	if e := &w.ending; e.phase == simdata.Running && e.waiting == nil && !w.options.Open {
		e.waiting = []string{why}
		w.clock.Set(&e.timer, w.Now())
	}
}
