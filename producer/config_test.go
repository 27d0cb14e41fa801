package producer

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/testkit/golden"
)

// settingsOf turns "a=1 b=2" into properties.
func settingsOf(line string) map[string]string {
	props := map[string]string{}
	for pair := range strings.FieldsSeq(line) {
		key, value, _ := strings.Cut(pair, "=")
		props[key] = value
	}
	return props
}

func settingOf(c *Config, key string) Setting {
	settings := c.Settings()
	return settings[slices.IndexFunc(settings, func(s Setting) bool { return s.Key == key })]
}

func TestKeysMatchJava(t *testing.T) {
	recorded := golden.JSON[struct {
		Configs []struct {
			Name, Type string
			Default    any
			Min, Max   *float64
			OneOf      []string `json:"one_of"`
			AnyCase    []string `json:"one_of_ignoring_case"`
		}
	}](t, "testdata/producer-configs.json").Configs
	defaults, _ := ParseConfig(V39, nil)
	if got := len(defaults.Settings()); got != len(recorded) {
		t.Errorf("%d keys, Java has %d", got, len(recorded))
	}
	for _, want := range recorded {
		text := func(v any) string {
			if x, ok := v.(float64); ok && x == math.Trunc(x) {
				v = int64(x)
			}
			return strings.NewReplacer("<nil>", "", "[", "", "]", "", " ", ",").Replace(fmt.Sprint(v))
		}
		if got := settingOf(defaults, want.Name); got.Type != want.Type || got.Default != text(want.Default) {
			t.Errorf("%s is %s %q, want %s %v", want.Name, got.Type, got.Default, want.Type, want.Default)
		}
		try := func(value string, valid bool) {
			_, err := ParseConfig(V39, map[string]string{want.Name: value})
			if invalid := err != nil && strings.HasPrefix(err.Error(), "Invalid value"); invalid == valid {
				t.Errorf("%s=%s gives %v", want.Name, value, err)
			}
		}
		if want.Min != nil {
			try(text(*want.Min), true)
			try(text(*want.Min-1), false)
		}
		if want.Max != nil {
			try(text(*want.Max), true)
			try(text(*want.Max+1), false)
		}
		for _, value := range want.OneOf {
			try(value, true)
			try(value+"x", false)
		}
		for _, value := range want.AnyCase {
			try(strings.ToLower(value), true)
			try(value+"x", false)
		}
	}
}

type recordedConfigCase struct {
	Name       string
	Properties map[string]string
	Effective  map[string]any
	Error      *struct{ Exception, Message string }
}

func recordedConfigCases(t *testing.T) []recordedConfigCase {
	return golden.JSON[struct{ Cases []recordedConfigCase }](t, "testdata/config-cases.json").Cases
}

func TestConfigCasesMatchJava(t *testing.T) {
	for _, tc := range recordedConfigCases(t) {
		if _, ok := tc.Properties["bootstrap.servers"]; ok {
			continue // addresses are checked where they are used: TestBootstrapErrorsMatchJava
		}
		c, err := ParseConfig(V39, tc.Properties)
		if tc.Error != nil {
			mistakes := ConfigErrors(err)
			if len(mistakes) != 1 || err.Error() != tc.Error.Message || ExceptionName(err) != tc.Error.Exception || !errors.Is(err, ErrConfig) {
				t.Errorf("%s: got %v, want %v", tc.Name, err, *tc.Error)
			} else if _, given := tc.Properties[mistakes[0].Key]; !given {
				t.Errorf("%s: blames %s, which was not given", tc.Name, mistakes[0].Key)
			}
			continue
		}
		if err != nil {
			t.Fatalf("%s: %v", tc.Name, err)
		}
		got := map[string]any{
			"acks": float64(c.Acks), "enable.idempotence": c.EnableIdempotence, "transactional": c.TransactionalID != "",
			"retries": float64(c.Retries), maxInFlightKey: float64(c.MaxInFlight),
			"delivery.timeout.ms":      float64(c.DeliveryTimeout.Milliseconds()),
			"reconnect.backoff.max.ms": float64(c.ReconnectBackoffMax.Milliseconds()),
		}
		if diff := cmp.Diff(tc.Effective, got); diff != "" {
			t.Errorf("%s (-Java +ours):\n%s", tc.Name, diff)
		}
	}
}

func TestVersionsReadConfigDifferently(t *testing.T) {
	for _, tc := range []struct {
		version     Version
		given, want string // want is settings in effect, or part of an error
	}{
		{V23, "", "acks=1 enable.idempotence=false linger.ms=0"},
		{V23, "enable.idempotence=true", "acks=all"},
		{V28, "transactional.id=t", "acks=all enable.idempotence=true"},
		{V28, "transactional.id=t acks=1", "Must set acks to all"},
		{V28, "transactional.id=t enable.idempotence=false", "Cannot set a transactional.id"},
		{V28, "client.dns.lookup=default", "client.dns.lookup=default"},
		{V23, "retry.backoff.max.ms=nonsense", "acks=1"},
		{V23, "partitioner.class=" + roundRobinClass, "could not be found"},
		{V39, "partitioner.class=RoundRobinPartitioner", "partitioner.class=" + roundRobinClass},
		{V39, "partitioner.class=RoundRobin", "could not be found"},
		{V40, "partitioner.class=" + defaultClass, "could not be found"},
		{V40, "", "linger.ms=5 metadata.recovery.strategy=rebootstrap"},
		{V40, maxInFlightKey + "=6", "Current value is 6"},
		{V40, maxInFlightKey + "=6 enable.idempotence=false", maxInFlightKey + "=6"},
		{"2.2", "", "unknown client version"},
	} {
		c, err := ParseConfig(tc.version, settingsOf(tc.given))
		if err != nil || !strings.Contains(tc.want, "=") {
			if !strings.Contains(fmt.Sprint(err), tc.want) {
				t.Errorf("%v: got error %v", tc, err)
			}
			continue
		}
		for key, want := range settingsOf(tc.want) {
			if got := settingOf(c, key).Value; got != want {
				t.Errorf("%v: %s is %s", tc, key, got)
			}
		}
	}
}

func TestKeysThatAVersionLacksHaveNoEffect(t *testing.T) {
	c, err := ParseConfig(V23, settingsOf("retry.backoff.ms=7 retry.backoff.max.ms=900 partitioner.ignore.keys=true max.block.ms=9223372036854775807"))
	if err != nil {
		t.Fatal(err)
	}
	if c.RetryBackoffMax != 7*time.Millisecond || c.PartitionerIgnoreKeys || c.EnableMetricsPush ||
		c.ConnectionSetupTimeout != timing.Never || c.MaxBlock != timing.Never || c.PartitionerClass != "" {
		t.Errorf("got %+v", c)
	}
	if got := settingOf(c, "retry.backoff.max.ms").Ignored; got != "client 2.3 has no such key" {
		t.Errorf("ignored because %q", got)
	}
}

func TestSettingsExplainAndKeepSecrets(t *testing.T) {
	c, err := ParseConfig(V39, settingsOf("acks=1 sasl.jaas.config=hunter2 basic.auth.user.info=me:hunter2 partitioner.class=com.example.ByRegion"))
	if err != nil {
		t.Fatal(err)
	}
	if s := settingOf(c, "enable.idempotence"); s.Set || s.Value != "false" || s.Changed != "acks=1 rules it out" {
		t.Errorf("got %+v", s)
	}
	if settingOf(c, "partitioner.class").Ignored == "" || c.PartitionerClass != "" {
		t.Error("a class that cannot run must be listed as ignored")
	}
	_, err = ParseConfig(V39, map[string]string{"acks": `1 password="hunter2"`, "retries": "x"})
	if len(ConfigErrors(err)) != 2 {
		t.Errorf("want both mistakes, got %v", err)
	}
	if all := fmt.Sprint(c.Settings(), *c.values, err); strings.Contains(all, "hunter2") {
		t.Errorf("a secret shows in %s", all)
	}
}

func TestVersionFor(t *testing.T) {
	for release, want := range map[string]Version{
		"2.1.1": V23, "2.4.0": V28, "3.6.1": V39, "4.1.0": V44, "5.3.1-ccs": V23, "6.2.0-ce": V28, "7.6.0-ccs": V39, "8.0.0-ccs": V40, "unknown": "",
	} {
		if got, ok := VersionFor(release); got != want || ok != (want != "") {
			t.Errorf("%s gives %q, want %q", release, got, want)
		}
	}
}

func TestOnlyReleasesFrom33PartitionAdaptively(t *testing.T) {
	for release, want := range map[Version]string{"3.0": defaultClass, "3.2.3": defaultClass, "7.2.0-ccs": defaultClass, "3.3": ""} {
		if c, err := ParseConfig(release, nil); err != nil || c.PartitionerClass != want {
			t.Errorf("%s gives %+v (%v), want the class %q", release, c, err, want)
		}
	}
}

func BenchmarkParseConfig(b *testing.B) {
	props := settingsOf("acks=1 linger.ms=20 compression.type=lz4")
	for b.Loop() {
		if _, err := ParseConfig(V39, props); err != nil {
			b.Fatal(err)
		}
	}
}
