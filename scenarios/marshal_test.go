package scenarios

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"
	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/sim"
)

func marshalled(t rapid.TB, s sim.Scenario) string {
	file, err := Marshal(s)
	if err != nil {
		t.Fatal(err)
	}
	return string(file)
}

func TestASavedScenarioRunsAlikeFromAnyFolder(t *testing.T) {
	s := mustParse(t, everyKey, fileText(t, everyKey))
	file := marshalled(t, s)
	if strings.Contains(file, "config_file") || strings.Contains(file, "secret") || !strings.Contains(file, "compression.type: lz4") {
		t.Errorf("the settings of config_file should be written out, without its secrets:\n%s", file)
	}
	t.Chdir(t.TempDir())
	again := mustParse(t, "saved.yaml", file)
	if a, b := play(t, s).Digest, play(t, again).Digest; a != b {
		t.Errorf("the digest went from %s to %s", a, b)
	}
	if diff := cmp.Diff(file, marshalled(t, again)); diff != "" {
		t.Error(diff)
	}
}

func TestAnyTextAndNumberSurviveSaving(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"", "null", "~", "<<", "true", "1.0", " a", "a ", "a\n", "\na", "a\n\n b\n", "a \nb", "a: b", "#", "- a", "a=b", "a:b", "\xff", "\ufeff", "[red]订单"})
	words := rapid.OneOf(rapid.StringN(0, 20, 100), awkward)
	rapid.Check(t, func(t *rapid.T) {
		micros := func(label string) time.Duration {
			return time.Duration(rapid.Int64Range(0, 1e12).Draw(t, label)) * time.Microsecond
		}
		step := sim.Step{
			Do: sim.StepSend, Topic: "t" + words.Draw(t, "topic"), Count: 1, Rate: rapid.Float64Range(0.001, 1e6).Draw(t, "rate"),
			Keys:    sim.Keys{List: rapid.SliceOfN(words, 1, 3).Draw(t, "keys")},
			Headers: rapid.MapOfN(words.Filter(func(s string) bool { return s != "\xff" }), words, 1, 5).Draw(t, "headers"),
			Fill:    sim.Fill{Data: rapid.SliceOfN(rapid.Byte(), 1, 200).Draw(t, "fill")},
			Size:    sim.Size{Dist: sim.DistUniform, Max: rapid.IntRange(0, 1e6).Draw(t, "size")},
		}
		want := sim.Scenario{
			Name: "n" + words.Draw(t, "name"), About: words.Draw(t, "about"), Seed: rapid.Int64().Draw(t, "seed"),
			Cluster:   sim.Cluster{Latency: sim.Fixed(micros("latency")), Bandwidth: sim.Bandwidth(rapid.Int64Range(1000, 1e15).Draw(t, "bandwidth"))},
			Producers: []sim.Producer{{Steps: []sim.Step{step}}},
			Timeline:  []sim.Action{{At: micros("at"), Do: sim.Send, Topic: "t", Key: new(words.Draw(t, "key"))}},
		}
		file := marshalled(t, want)
		got, err := Parse("saved.yaml", []byte(file))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%v\n%s\n%s", err, diff, file)
		}
	})
}

func TestTheSchemaFitsTheFiles(t *testing.T) {
	var schema jsonschema.Schema
	encoded, err := Schema()
	if err == nil {
		err = json.Unmarshal(encoded, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	check := func(source string) error {
		var document any
		if err := yaml.Unmarshal([]byte(source), &document); err != nil {
			t.Fatal(err)
		}
		return resolved.Validate(document)
	}
	for _, source := range append(embeddedSources(), fileText(t, everyKey)) {
		if err := check(source); err != nil {
			t.Errorf("%v\nin\n%s", err, source)
		}
	}
	for _, bad := range []string{"timline: []", "limit: 60", "producers: [{config: {linger_ms: 1}}]", "producers: [{steps: [{do: flush, topic: a}]}]", "timeline: [{do: slow}]"} {
		if check(bad) == nil {
			t.Errorf("the schema accepts %q", bad)
		}
	}
}
