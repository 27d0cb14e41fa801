package scenarios

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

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

// Get is the counterpart of [Set]: what the scenario gives for a key, as a file would write it, or
// "" if it leaves that to the default. A producer setting is that of the first producer.
func Get(s sim.Scenario, key string) (string, error) {
	parts, isPath := splitPath(key)
	if !isPath {
		if _, err := Set(s, key, ""); err != nil || len(s.Producers) == 0 {
			return "", err
		}
		if key = strings.ToLower(key); key == "version" {
			return s.Producers[0].Version, nil
		}
		return s.Producers[0].Settings()[key], nil
	}
	v := reflect.ValueOf(s)
	for len(parts) > 0 {
		var err error
		switch v.Kind() {
		case reflect.Pointer:
			if v.IsNil() {
				v = reflect.New(v.Type().Elem())
			}
			v = v.Elem()
			continue
		case reflect.Map:
			return v.Interface().(sim.Config)[strings.Join(parts, ".")], nil
		case reflect.Slice:
			var i int
			if i, err = entryIndex(v, parts[0]); err == nil {
				v = v.Index(i)
			}
		default:
			var f field
			if f, err = keyOf(v.Type(), parts[0]); err == nil {
				v = v.FieldByIndex(f.Index)
			}
		}
		if err != nil {
			return "", sim.Mistakes{{Path: key, Cause: err.Error()}}
		}
		parts = parts[1:]
	}
	if v.IsZero() {
		return "", nil
	}
	n := encode(v)
	if n.Kind != yaml.ScalarNode {
		n.Style = yaml.FlowStyle
	}
	written, err := yaml.Marshal(n)
	return strings.TrimSpace(string(written)), err
}
