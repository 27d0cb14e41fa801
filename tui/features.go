package tui

import (
	"github.com/kafkasim/kafkasim/tui/control"
	"github.com/kafkasim/kafkasim/tui/learn"
	"github.com/kafkasim/kafkasim/tui/life"
	"github.com/kafkasim/kafkasim/tui/pipeline"
	"github.com/kafkasim/kafkasim/tui/ui"
	"github.com/kafkasim/kafkasim/tui/views"
)

// Features lists every part of the screen. Views come in this order, and of two docks the later wins.
func Features() []ui.Feature {
	return []ui.Feature{
		pipeline.Install,
		views.Install,
		life.Install,
		control.Install,
		learn.Install,
	}
}
