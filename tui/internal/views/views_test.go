package views

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/tui/internal/canvas"
	"github.com/kafkasim/kafkasim/tui/internal/pipeline"
	"github.com/kafkasim/kafkasim/tui/internal/ui"
	"github.com/kafkasim/kafkasim/tui/internal/uitest"
)

const (
	transactions = "testdata/transactions.yaml"
	large        = "testdata/large.yaml"
	leaderChange = "testdata/leader-change.yaml"
	// retried is a moment of leader-change at which the refused batch is on its second attempt.
	retried = 2060 * time.Millisecond
)

// tellRecord stands in for the explanation of a record.
func tellRecord(s *ui.Shell) {
	s.AddInspector(ui.Record, func(sel ui.Selection) { s.Say("explain " + strconv.FormatInt(sel.Record, 10) + " of " + sel.Producer) })
}

func open(t *testing.T, scenario string) *uitest.Screen {
	t.Helper()
	return uitest.New(t, uitest.Scenario(t, scenario), pipeline.Install, Install, tellRecord)
}

func TestThreadsSayWhoWaitsForWhom(t *testing.T) {
	s := open(t, "first-send").At(30 * time.Millisecond).Keys("2")
	s.Shows("blocked  30 ms in send()", "only the sender can fetch", "gives up in 60 s (max.block.ms)", "asleep  until a connection is ready")
	open(t, "slow-callback").At(3*time.Second).Keys("2").Shows("in the application's callbacks", "thread-2")

	s = open(t, leaderChange).At(2039 * time.Millisecond).Keys("2 d")
	s.Shows("▶ drained", "■ left there", "1 batch: linger.ms is over").Golden("threads")
	s.Keys("down enter").Shows("for orders-1", "waiting for the response")
}

func TestBlockedSendNamesTheMemoryItNeeds(t *testing.T) {
	s := open(t, `
cluster: {latency: 50ms}
topics: [{name: orders, partitions: 1}]
producers: [{config: {buffer.memory: 32768}, steps: [{do: send, topic: orders, count: 2000}]}]`)
	s.At(time.Second).Keys("2").Shows("buffer.memory is used up", "0 B of 32 KiB is free").Golden("blocked")
}

func TestDiagramFollowsARefusalToTheNewLeader(t *testing.T) {
	s := open(t, leaderChange).At(retried).Keys("3").Shows("fetched").Golden("sequence")
	s.Keys("u").Hides("fetched").Keys("u").Shows("▲ move", "you lead", "NOT_LEADER_OR_FOLLOWER").Golden("sequence-trouble")
	s.Gesture(canvas.DoubleClick, "✗").Shows("from app to b1", "Meaning")
}

func TestDiagramDrawsBootstrapConnectionsToTheirBroker(t *testing.T) {
	open(t, "first-send").At(65*time.Millisecond).Keys("3").Shows("─ bootstrap ─", "ApiVersions #0", "─ Metadata #")
}

func TestLogsMarkWhatWasLost(t *testing.T) {
	s := open(t, "lost-acks-1").At(13*time.Second).Keys("4").Shows("b1 ✗ crashed", "#98 e0 LOST", "the leader does not have it")
	s.Keys("end").Shows("✂#98 LOST", "#98 was acknowledged and is lost").Golden("logs-lost")
	if sel := s.Selection(); sel.Subject != ui.Record || sel.Record != 98 {
		t.Errorf("the lost record is not selected: %+v", sel)
	}
	s.Keys("l").Shows("b2, offset 98: #149").Keys("G").Hides("LOST").Keys("{ {").Shows("offset 98")
}

func TestLogsMarkDuplicatesAndTransactions(t *testing.T) {
	open(t, "duplicates").Keys("end 4").Shows("= orders-0", "#197 e0 DUP", "also at offset 227").Golden("logs-duplicated")
	s := open(t, transactions).At(3 * time.Second).Keys("4")
	s.Shows("◆COMMIT", "#3 e0 aborted", "◆ABORT", "#5 e0 open ◀LSO").Golden("logs-transactions")
	s.Gesture(canvas.Click, "#4").Shows("read_committed skips it").Keys("end").Hides("open", "undecided").Keys("J").Shows("__transaction_state")
}

func TestLogsMarkARetryThatWasOvertaken(t *testing.T) {
	s := open(t, `
topics: [{name: orders, partitions: 1}]
producers: [{config: {enable.idempotence: false}, steps: [{do: send, topic: orders, rate: 1000, count: 2}, {do: sleep, for: 1s}, {do: send, topic: orders, rate: 1000, count: 2}]}]
timeline: [{at: 500ms, do: error, broker: 1, code: NOT_ENOUGH_REPLICAS}]`)
	s.Keys("end 4").Shows("#2 e0 LATE").Hides("#3 e0 LATE").Gesture(canvas.Click, "#2 e0").Shows("behind")
}

func TestEnterOnAPartitionShowsItsLogs(t *testing.T) {
	open(t, leaderChange).At(retried).Keys("6 down down enter").Shows("┏ orders-2", "b3 ★ leader")
}

func TestChartsShowAnOutageAndLeadBackToIt(t *testing.T) {
	s := open(t, "duplicates").Keys("end 5").Shows("▲", "peak 5", "(log)").Golden("charts")
	s.Gesture(canvas.Click, "┊").Shows("go there").Keys("l l l").Shows(" 0/s acked").Keys("} }").Golden("charts-zoomed")
	s.Keys("enter")
	if s.Player.Now() < 2*time.Second || s.Player.Now() > 5*time.Second {
		t.Errorf("the run is at %v, outside the outage", s.Player.Now())
	}
}

func TestChartsShowOneProducerAlone(t *testing.T) {
	s := open(t, transactions).Keys("end 6").Shows("share: all", "   7 100.0%")
	s.Keys("u").Shows("share: [red]订单", "   5 100.0%").Keys("]").Shows("share: audit", "   2 100.0%")
	s.Keys("5").Shows("Throughput: all", "of 64 MiB").Keys("u").Shows("Throughput: audit", "of 32 MiB")
}

func TestSpreadShowsPercentilesAndShares(t *testing.T) {
	s := open(t, leaderChange).Keys("end 6").Golden("spread")
	s.Shows("p50 " + strconv.FormatFloat(s.Player.Result().LatencyMs.P50, 'g', 3, 64) + " ms")
	open(t, "slow-broker-gets-more").Keys("end 6").Shows("× the mean")
}

func TestEventLogFiltersSearchesAndSeeks(t *testing.T) {
	s := open(t, leaderChange).At(retried).Keys("7").Golden("events")
	s.Keys("/").Type("BATCH 169 !opens").Keys("enter").Shows("attempt 2").Hides("opens for", "batch 170").Golden("events-filtered")
	s.Keys("u").Shows("search", "batch 172", "»").Keys("{ { { esc").Shows("G follows").Hides("»")
	s.Keys("T")
	if s.Player.Now() >= 2030*time.Millisecond {
		t.Errorf("the run is at %v, after the batch first left", s.Player.Now())
	}
	s.Keys("h h").Shows("trouble", "move").Hides("appends")
}

func TestEventCursorStaysWhileTheRunGoesOn(t *testing.T) {
	s := open(t, leaderChange).At(retried).Keys("7 {")
	before := s.Selection()
	s.At(3 * time.Second)
	if s.Selection() != before || before.Subject != ui.Batch {
		t.Errorf("the cursor went from %+v to %+v", before, s.Selection())
	}
	s.Keys("G").Shows("2.99")
}

func TestRecordsAreSelectedInTheEventLog(t *testing.T) {
	open(t, "lost-acks-1").Keys("end 7 h h h").Shows("no log holds it").Keys("enter").Shows("explain 148")
	open(t, "first-send").Keys("end 7 l /").Type("callback").Keys("enter enter").Shows("explain 0 of app")
}

func TestConfigPutsSilentChangesFirst(t *testing.T) {
	s := open(t, "lost-acks-1").At(time.Second).Keys("c")
	s.Shows("! enable.idempotence", "└ acks=1 rules it out", "33554432 (32 MiB)", "● orders: min.insync.replicas").Golden("config")
	s.Keys("/").Type("timeout").Shows("request.timeout.ms").Hides("buffer.memory").Keys("esc").Shows("buffer.memory")
}

func TestConfigNeverShowsASecret(t *testing.T) {
	s := open(t, `
topics: [{name: t}]
producers: [{config: {ssl.key.password: hunter2}, steps: [{do: send, topic: t, count: 1}]}]`)
	s.At(time.Second).Keys("c").Shows("ssl.key.password", "[hidden]", "no effect").Hides("hunter2")
}

func TestBatchInspectorTellsAttemptsRecordsAndBytes(t *testing.T) {
	s := open(t, leaderChange).At(retried).Keys("7 { enter")
	s.Shows("Attempt 1    Produce #175 to b1: ✗ NOT_LEADER_OR_FOLLOWER", "Attempt 2").Golden("batch")
	s.Keys("tab").Shows("#401").Keys("enter").Shows("explain 401 of app")
	s.Keys("tab").Shows("matches").Golden("batch-header").Keys("tab").Golden("batch-bytes")
	// Once it has finished, its bytes come from the frame of its last request.
	s.Keys("esc").At(3*time.Second).Keys("enter").Shows("✓ acknowledged", "at offset 111").Keys("tab").Shows("#401      111")
}

func TestStoredBatchIsDecompressed(t *testing.T) {
	s := open(t, transactions).At(3*time.Second).Keys("4").Gesture(canvas.DoubleClick, "#1 ").Shows("with gzip")
	s.Keys("tab").Shows("键", "[trace=abc]").Golden("batch-stored").Keys("down enter").Shows("explain 1")
	s.Keys("esc").Gesture(canvas.DoubleClick, "ABORT").Shows("abort: read_committed").Keys("tab tab").Shows("control")
}

func TestRequestInspectorDecodesBothFrames(t *testing.T) {
	s := open(t, leaderChange).At(retried).Keys("7 { enter").Gesture(canvas.DoubleClick, "Attempt 1")
	s.Shows("Where the time went").Golden("request").Keys("tab").Shows("Acks: -1 all", "a batch of 1 record")
	s.Keys("end enter").Shows("Batch for orders-0 in Produce #175").Keys("esc")
	s.Keys("tab").Shows("ErrorCode: 6 NOT_LEADER_OR_FOLLOWER", "LeaderID: 2").Golden("response")
	s.Keys("tab").Shows("00 00 00 b1", "correlation id").Keys("esc")
	s.Gesture(canvas.DoubleClick, "Attempt 2").Shows("the response is on the wire").Keys("tab tab").Shows("still on its way", "BaseOffset: 111")
}

func TestConnectionAndBrokerInspectors(t *testing.T) {
	s := open(t, "sick-broker").At(8 * time.Second)
	s.Inspect(ui.Selection{Subject: ui.Connection, Producer: "app", Broker: 1})
	s.Shows("5 of 5", "the in-flight limit is reached", "Its side     the broker is slow").Hides("idle").Golden("connection")
	s.Gesture(canvas.DoubleClick, "b1, running").Shows("▲ slow b1").Golden("broker")
	s.Keys("tab").Shows("★ leader").Keys("enter").Shows("┏ clicks-0").Hides("Purgatory")
}

func TestLargeClusterPutsTheTroubledFirst(t *testing.T) {
	s := open(t, large).At(1400 * time.Millisecond)
	s.Keys("2").Shows("b17").Golden("large-threads")
	s.Keys("3").Shows("b17 crashed", "3 of 30 brokers").Golden("large-sequence").Keys("l").Hides("b17 crashed")
	s.Keys("4").Shows("b17 ✗ crashed").Golden("large-logs")
	s.Keys("6").Golden("large-spread")
}

func TestShortWindowGivesItsRoomToTheFocusedPanel(t *testing.T) {
	s := open(t, leaderChange).At(retried).Resize(80, 17)
	s.Point("buffer")
	s.Shows("Buffer").Hides("Latency").Keys("6").Shows("orders-2").Hides("p50").Keys("p").Shows("p50")
}

func TestEveryPanelCanBePointedAtAndFillsAnySize(t *testing.T) {
	s := open(t, transactions)
	for _, at := range []time.Duration{0, 200 * time.Millisecond, time.Hour} {
		s.At(at)
		for _, v := range s.Views()[1:] {
			for _, p := range v.Panels {
				s.Point(p.Name())
				if s.Focused() != p {
					t.Errorf("the name %s leads to another panel", p.Name())
				}
				for _, size := range [][2]int{{40, 10}, {61, 13}, {250, 70}} {
					if screen := s.Resize(size[0], size[1]).String(); !strings.Contains(screen, "▶ ") {
						t.Errorf("%s is not drawn:\n%s", p.Name(), screen)
					}
				}
			}
		}
	}
}

func TestEverySettingSaysWhatItDoes(t *testing.T) {
	for _, key := range producer.Keys() {
		if meanings[key] == "" {
			t.Errorf("%s has no meaning in meanings.go", key)
		}
	}
	if len(meanings) != len(producer.Keys()) {
		t.Errorf("%d meanings for %d keys", len(meanings), len(producer.Keys()))
	}
	open(t, leaderChange).At(time.Second).Keys("c").Shows("linger.ms: how long a batch that is not full waits")
}
