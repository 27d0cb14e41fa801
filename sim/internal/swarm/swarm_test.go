package swarm

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/internal/testkit/randomscenario"
	"github.com/kafkasim/kafkasim/internal/tools/lab"
	"github.com/kafkasim/kafkasim/scenarios"
	"github.com/kafkasim/kafkasim/sim"
)

var (
	runs  = flag.Int("runs", 2000, "how many scenarios the swarm test draws")
	seed  = flag.Int64("seed", 1, "the seed that it draws them from")
	first = flag.Int("first", 0, "the number of the first run, to split a long search")
	out   = flag.String("out", "", "a folder for the shrunk scenarios of failures and excuses")
)

func TestSwarm(t *testing.T) { profile{}.search(t, *runs) }

// The library writes real data, so it must be free of the Java client's known faults.
func TestSwarmOfTheLibrary(t *testing.T) { profile{library: true}.search(t, *runs/2) }

func TestOnlyJavaStaysOnADeletedTopicsLeaderEpoch(t *testing.T) {
	s, err := scenarios.Load("testdata/hint-for-recreated-topic.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var seen []lab.Symptom
	for s.Seed = 1; s.Seed <= 20 && len(seen) == 0; s.Seed++ { // it takes a race
		if seen, err = (profile{}).judge(t.Context(), s); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.Equal(seen, []lab.Symptom{oldLeaderEpoch}) {
		t.Errorf("the symptoms are %v", seen)
	}
}

func TestRareRunsKeepTheirSymptoms(t *testing.T) {
	for file, want := range map[string]struct{ java, library []lab.Symptom }{
		"../../testdata/conformance/4.4/fenced-producer-takes-epoch.yaml": {java: []lab.Symptom{sharedEpoch}},
		"testdata/rebootstrap-never-starts.yaml":                          {java: []lab.Symptom{noRebootstrap}},
		"testdata/written-batch-fails-late.yaml":                          {java: []lab.Symptom{reusedSequence}},
		"testdata/expired-batch-fails-again.yaml":                         {java: []lab.Symptom{reusedSequence}},
		"testdata/late-end-txn-without-hang-up.yaml":                      {java: []lab.Symptom{lateRequest}},
		"testdata/coordinator-answers-from-lost-entry.yaml":               {java: []lab.Symptom{lostEntry}},
	} {
		s, err := scenarios.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		for p, want := range map[profile][]lab.Symptom{{}: want.java, {library: true}: want.library} {
			if seen, err := p.judge(t.Context(), s); err != nil || !slices.Equal(seen, want) {
				t.Errorf("%s: %+v has the symptoms %v (%v)", file, p, seen, err)
			}
		}
	}
}

func (p profile) search(t *testing.T, runs int) {
	search := lab.Search{Runs: runs, Draw: func(run int) sim.Scenario { return randomscenario.Draw(*seed, *first+run) }, Judge: p.judge}
	tally, err := lab.Runner{}.Search(t.Context(), search, lab.Shard{})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d runs from seed %d", tally.Runs, *seed)
	for _, symptom := range slices.Sorted(maps.Keys(tally.Symptoms)) {
		seen := tally.Symptoms[symptom]
		summary := fmt.Sprintf("%s: %d runs, first in run %d", symptom, seen.Count, *first+seen.First)
		if isExcuse(symptom) {
			t.Log(summary)
			if *out != "" {
				p.shrink(t, search.Draw(seen.Simplest[0].Run), symptom)
			}
			continue
		}
		t.Error(summary) // first, since shrinking a run that does not end is slow
		t.Log(p.shrink(t, search.Draw(seen.Simplest[0].Run), symptom))
	}
}

// shrink returns the evidence and the scenario's file.
func (p profile) shrink(t *testing.T, s sim.Scenario, symptom lab.Symptom) string {
	fairJudge := func(ctx context.Context, s sim.Scenario) ([]lab.Symptom, error) {
		if s.Validate() != nil || symptom == endless && !randomscenario.Heals(s) {
			return nil, nil //nolint:nilerr // a simplification that is not valid shows no symptom
		}
		return p.judge(ctx, s)
	}
	s = lab.Shrink(t.Context(), s, fairJudge, symptom, lab.SimplerTimeline(0, 0), randomscenario.SimplerSetUp)
	v, _ := p.examine(s)
	s.About = v[symptom]
	file, err := scenarios.Marshal(s)
	if err == nil && *out != "" {
		name := strings.ReplaceAll(strings.TrimPrefix(string(symptom), excusePrefix), " ", "-")
		err = os.WriteFile(filepath.Join(*out, t.Name()+"-"+name+".yaml"), file, 0o644)
	}
	if err != nil {
		t.Error(err)
	}
	return string(file)
}

func TestSwarmDrawsEveryKindOfActionAndStep(t *testing.T) {
	actions, steps := map[sim.ActionKind]bool{}, map[sim.StepKind]bool{}
	var walk func([]sim.Step)
	walk = func(list []sim.Step) {
		for _, step := range list {
			steps[step.Do] = true
			walk(step.Steps)
		}
	}
	for run := range 500 {
		s := randomscenario.Draw(1, run)
		if err := s.Validate(); err != nil {
			t.Fatalf("run %d: %v", run, err)
		}
		for _, a := range s.Timeline {
			actions[a.Do] = true
		}
		for _, p := range s.Producers {
			walk(p.Steps)
		}
	}
	for _, form := range sim.ActionForms() {
		if !actions[form.Do] {
			t.Errorf("no run has the action %s", form.Do)
		}
	}
	for _, form := range sim.StepForms() {
		if !steps[form.Do] {
			t.Errorf("no run has the step %s", form.Do)
		}
	}
}
