package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/kafkasim/kafkasim/internal/lab"
	"github.com/kafkasim/kafkasim/internal/text"
)

// runner shows its progress if standard error is a terminal, until clearProgress is called.
func (e *experiment) runner() (r lab.Runner, clearProgress func()) {
	var bar *progressbar.ProgressBar
	// Nothing depends on the bar, so its errors are dropped.
	clearProgress = func() {
		if bar != nil {
			_ = bar.Clear()
			_ = bar.Exit()
		}
	}
	r.Workers = e.workers
	if !term.IsTerminal(int(os.Stderr.Fd())) || os.Getenv("TERM") == "dumb" {
		return r, clearProgress
	}
	var shown string
	r.Progress = func(stage string, done, total int) {
		if stage != shown {
			clearProgress()
			if total == lab.MaxRuns {
				total = -1 // the clock ends this search
			}
			shown, bar = stage, progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr),
				progressbar.OptionSetDescription(text.Truncate(stage, 32)), progressbar.OptionSetWidth(16), progressbar.OptionShowCount(),
				progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish(), progressbar.OptionSetSpinnerChangeInterval(0))
		}
		_ = bar.Set(done)
	}
	return r, clearProgress
}
