package pipeline_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/tui/internal/canvas"
	"github.com/kafkasim/kafkasim/tui/internal/pipeline"
	"github.com/kafkasim/kafkasim/tui/internal/playback"
	"github.com/kafkasim/kafkasim/tui/internal/ui"
	"github.com/kafkasim/kafkasim/tui/internal/uitest"
)

func open(t *testing.T, scenario string) *uitest.Screen {
	t.Helper()
	return uitest.New(t, uitest.Scenario(t, scenario), pipeline.Install)
}

func TestFirstSendWaitsForMetadata(t *testing.T) {
	open(t, "first-send").At(25*time.Millisecond).
		Shows("Accumulator", "Sender", "in flight", "blocked", "waiting for the topic's metadata").Golden("first-send")
}

func TestBatchesSayThatTheyLinger(t *testing.T) {
	open(t, "linger-10s").At(6500*time.Millisecond).Shows("linger", "sent 7", "acked 0").Golden("linger")
}

func TestStaleMetadataLeadsToARefusal(t *testing.T) {
	s := open(t, "leader-change").Keys("g e")
	s.At(s.Player.Now()+5*time.Millisecond).Shows("stale → b1", "◀✗#60 NOT_LEADER_OR_FOLLOWER").Golden("refused")
	s.Resize(120, 36).Shows("believes b1, is b2 ✗ stale").At(3 * time.Second).Hides("stale").Shows("believes b2, is b2 ✓")
}

func TestOneBatchCanBeFollowedFromItsQueueToTheLogs(t *testing.T) {
	s := open(t, "leader-change").Resize(120, 36).At(2 * time.Second)
	for _, sight := range []string{
		"╭#60──────1 record╮", "╭#60─────5 records╮", "#60 left for b1", "╭p0 #60", "seq 112-118", "◀✗#60", "↻ #60 came back",
		"╮╭p0 #60↻", "[Metadata]▶", "as a refusal said", "[←b2]", "waits for b", "◀[Metadata]", "◀✓[p1 #62][p0 #60↻]", "✓ #60 acknowledged",
	} {
		for !strings.Contains(s.String(), sight) {
			if s.At(s.Player.Now() + time.Millisecond); s.Player.Now() > 2200*time.Millisecond {
				t.Fatalf("%q never shows, or too early", sight)
			}
		}
	}
}

func TestAutomaticSpeedHoldsOnTrouble(t *testing.T) {
	s := open(t, "leader-change")
	var onTheWire, told time.Duration
	for s.Moving() {
		passed, screen := s.Wait(100*time.Millisecond), s.String()
		if strings.Contains(screen, "◀✗#60 NOT_LEADER_OR_FOLLOWER") {
			onTheWire += passed
		}
		if strings.Contains(screen, "b1 refuses a batch of orders-0") {
			told += passed
		}
	}
	if onTheWire < 3*time.Second || told < 3*time.Second {
		t.Errorf("the error is on the wire for %v, and in the caption for %v", onTheWire, told)
	}
}

func TestDialsReplayToTheSameInstant(t *testing.T) {
	s := open(t, "linger-10s").At(6500 * time.Millisecond).Shows("acked 0")
	s.Keys("I").Shows("linger.ms ◂0▸", "acked 7").Keys("(").Shows("linger.ms ◂10000▸", "acked 0")
	s.Keys("R").Shows("rate ◂2/s▸", "sent 10").Keys("home").At(time.Second).Keys("B A").Shows("◂64 KiB▸", "acks ◂0▸")
	s.Gesture(canvas.Click, "◂0▸").Shows("acks ◂all▸")
	if s.Player.Now() != time.Second {
		t.Errorf("the run is at %v", s.Player.Now())
	}
}

func TestWhatLessonsTalkAboutIsDrawn(t *testing.T) {
	open(t, "buffer-memory").Resize(160, 48).At(2500*time.Millisecond).
		Shows("max.block.ms ━", "request.timeout.ms ━", "delivery.timeout.ms ━", "■ full", "▬ 0 queued, ■ 8 in flight", "seq ")
	open(t, "exit-without-close").Keys("end").Shows("The process is gone", "never sent").Hides("linger.ms ━")
}

func TestFullWindowHoldsBatchesBack(t *testing.T) {
	open(t, "in-flight-limit").At(time.Second).Shows("■■■■■", "in-flight limit", "batches wait").Golden("in-flight").Resize(120, 36).Shows("round trip 10")
}

func TestCrashShowsOnBothSides(t *testing.T) {
	s := open(t, "broker-crash").Keys("g f")
	s.At(s.Player.Now()+time.Second).Shows("crashed", "reconnect", "is fenced in", "waits for b1").Golden("crash")
}

func TestIncidentsShowTheirCause(t *testing.T) {
	for name, cause := range map[string]string{
		"slow-callback": "1 unread", "brokers-replaced": "at an old address", "idle-connection": "no way through",
		"sick-broker": "buffer.memory is used up", "missing-topic": "not in the cache", "lost-unclean-election": "is fenced in",
	} {
		s := open(t, name).Resize(120, 36)
		for !strings.Contains(s.String(), cause) {
			if s.Player.Ended() {
				t.Fatalf("%s never shows %q", name, cause)
			}
			s.Keys("right")
		}
	}
}

func TestSeveralProducers(t *testing.T) {
	s := open(t, `
cluster: {latency: 5ms}
topics: [{name: orders, partitions: 2}, {name: audit, partitions: 1}]
producers:
  - {name: "[red]订单", config: {linger.ms: 50}, steps: [{do: send, topic: orders, rate: 300, for: 1s, keys: ["[b]\e键"]}]}
  - {name: auditor, config: {acks: 1}, steps: [{do: send, topic: audit, count: 100, sync: true}]}
  - {name: late, start: 2s, steps: [{do: send, topic: audit, count: 1}]}
`).At(530 * time.Millisecond)
	s.Shows("[red]订单: Acc", "orders-0").Golden("producers")
	s.Keys("]").Shows("auditor: Accumulator").Keys("]").Shows("The producer has not")
	s.Keys("]").Gesture(canvas.Click, "auditor").Shows("auditor: Accumulator")
}

func TestLargeClusterPutsTroubleFirst(t *testing.T) {
	s := open(t, `
cluster: {brokers: 30, latency: 5ms}
topics: [{name: events, partitions: 1000}]
producers: [{config: {linger.ms: 20}, steps: [{do: send, topic: events, rate: 2000, for: 1s, keys: {uniform: 100000}}]}]
timeline: [{at: 300ms, do: crash, broker: 23, for: 1s}]
`).At(800 * time.Millisecond)
	s.Shows("b23 crashed", "p22 ").Golden("large")
	s.Keys("p p z pgdn pgdn").Hides("b23", "Accumulator").Keys("esc").Shows("Accumulator")
}

func TestMouseAndKeysSelectTheSameThings(t *testing.T) {
	s := open(t, "in-flight-limit").At(time.Second).Resize(160, 48)
	var inspected []ui.Selection
	for _, subject := range []ui.Subject{ui.Batch, ui.Request, ui.Broker} {
		s.AddInspector(subject, func(sel ui.Selection) { inspected = append(inspected, sel) })
	}
	s.Keys("enter p l l enter").Gesture(canvas.DoubleClick, "Broker b2")
	p := s.Player.Snapshot().Apps[0].Producer
	if len(inspected) != 3 || inspected[0].Batch != p.Partitions[0].Batches[0].ID ||
		inspected[1].Correlation != p.Nodes[0].InFlight[1].Correlation {
		t.Errorf("inspected %+v", inspected)
	}
}

func TestWhatKafka4BringsIsDrawn(t *testing.T) {
	for name, sights := range map[string][]string{
		"last-replica-standing-fixed": {"◇ eligible", "ISR 1 < min 2"},
		"zone-outage":                 {"zone a", "zone c"},
		"quorum-lost":                 {"voter", "no controller"},
		"torn-transaction-fixed":      {"coordinator", "asks coordinator", "(v2, epoch 0)", "[EndTxn]", "[◆", "(v2, epoch 1)"},
	} {
		s := open(t, name).Resize(120, 36)
		for _, sight := range sights {
			for !strings.Contains(s.String(), sight) {
				if s.Player.Ended() {
					t.Fatalf("%s never shows %q, or too early", name, sight)
				}
				s.Player.RunTo(playback.Goal{Kinds: event.BatchKinds()})
			}
		}
	}
}
