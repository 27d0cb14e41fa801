package scenarios

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/kafkasim/kafkasim/sim"
)

// Vary returns the run that a lesson's step plays: the scenario without its lesson and expectations,
// and with each set of changes in turn. The keys are those of [Set].
func Vary(s sim.Scenario, changes ...sim.Config) (_ sim.Scenario, err error) {
	s.Lesson, s.Expect = nil, nil
	for _, set := range changes {
		for _, key := range slices.Sorted(maps.Keys(set)) {
			if s, err = Set(s, key, set[key]); err != nil {
				return s, err
			}
		}
	}
	s.Lesson = nil
	return s, s.Validate()
}

// checkLesson tries the changes that the steps of a valid scenario's lesson make.
func (d *decoder) checkLesson(s sim.Scenario) {
	report := func(path string, err error) bool {
		found, _ := errors.AsType[sim.Mistakes](err)
		for _, m := range found {
			d.adopt(sim.Mistake{Path: path, Cause: m.Error()})
		}
		return err != nil
	}
	for i, step := range s.Lesson.Steps {
		path := fmt.Sprintf("lesson.steps[%d]", i)
		if len(step.Set)+len(step.Solution) == 0 {
			continue
		}
		run, err := Vary(s, step.Set)
		if report(path+".set", err) || step.Challenge == "" {
			continue
		}
		for j, key := range step.MayChange {
			_, err := Get(run, key)
			report(fmt.Sprintf("%s.may_change[%d]", path, j), err)
		}
		_, err = Vary(run, step.Solution)
		report(path+".solution", err)
	}
}
