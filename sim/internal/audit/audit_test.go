package audit

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	_ "github.com/kafkasim/kafkasim/internal/testkit/seeded"
)

func plain(numbers ...int64) *brokerdata.Batch {
	return &brokerdata.Batch{Count: int32(len(numbers)), Numbers: numbers}
}

func transactional(numbers ...int64) *brokerdata.Batch {
	b := plain(numbers...)
	b.Transactional = true
	return b
}

func marker(m brokerdata.Marker) *brokerdata.Batch { return &brokerdata.Batch{Count: 1, Marker: m} }

func logOf(batches ...*brokerdata.Batch) Log {
	var end int64
	var listed []brokerdata.Batch
	for _, b := range batches {
		b.Offset = end
		listed = append(listed, *b)
		end += int64(b.Count)
	}
	return Log{Stable: end, Open: Listed(listed)}
}

func sendAcked(b *Book, app, n int) {
	for range n {
		b.Ack(b.Send(app, 0, 0), time.Millisecond, "t", 0)
	}
}

func TestEachFindingIsCounted(t *testing.T) {
	b := NewBook(1, nil)
	sendAcked(b, 0, 5)
	for range 3 {
		b.Send(0, 0, 0)
	}
	b.Fail(Call{Number: 5}, time.Second, Failed, Exception{Name: "TimeoutException"})
	b.Fail(Call{Number: 6}, time.Second, Failed, Exception{Name: "NetworkException"})
	f := b.Compare([]Log{logOf(plain(0, 3), plain(1, 5), plain(3, 3, -1)), logOf(plain(2))}, true)
	want := Found{Lost: 1, Duplicated: 2, Reordered: 1, FailedButWritten: 1, Visible: 7, Unanswered: 1}
	if f.Apps[0] != want || f.Unknown != 1 || !slices.Equal(f.InLog, []int64{7, 1}) {
		t.Errorf("found %+v, %d unknown, %v in the logs", f.Apps[0], f.Unknown, f.InLog)
	}
	if f.Marks.Of(4) != Lost || f.Marks.Of(1)&Reordered == 0 || b.Entry(6).Exception != "NetworkException" {
		t.Errorf("marks %v, record 6 %+v", f.Marks, b.Entry(6))
	}
}

func TestOrderIsJudgedForEachProducer(t *testing.T) {
	b := NewBook(2, nil)
	sendAcked(b, 0, 1)
	sendAcked(b, 1, 1)
	if f := b.Compare([]Log{logOf(plain(1, 0))}, true); f.Apps[0].Reordered != 0 {
		t.Error("another producer's record counts as a reordering")
	}
}

func TestTransactions(t *testing.T) {
	b := NewBook(1, nil)
	for _, commit := range []bool{true, false, true} {
		b.Begin(0)
		sendAcked(b, 0, 2)
		if commit {
			b.Commit(0)
		}
	}
	// Record 3 is missing but was aborted; record 5 is missing from a committed transaction.
	log := logOf(transactional(0, 1), marker(brokerdata.CommitMarker), transactional(2), marker(brokerdata.AbortMarker),
		transactional(4), marker(brokerdata.CommitMarker))
	if got, want := b.Compare([]Log{log}, true).Apps[0], (Found{Visible: 3, Lost: 1, TornTransactions: 1}); got != want {
		t.Errorf("found %+v, want %+v", got, want)
	}
}

func TestUnconfirmedRecordsAreLostOnlyAtRest(t *testing.T) {
	b := NewBook(1, nil)
	b.SetUnconfirmed(0)
	sendAcked(b, 0, 1)
	if b.Compare(nil, false).Apps[0].Lost != 0 || b.Compare(nil, true).Apps[0].Lost != 1 {
		t.Error("a record with acks=0 may be on its way until the run is at rest")
	}
}

func TestASecondOutcomeIsAViolationUnlessSendRefusedTheRecord(t *testing.T) {
	b := NewBook(1, nil)
	b.Send(0, 0, 0)
	b.Fail(Call{Number: 0}, 0, Refused, Exception{Name: "KafkaException"})
	b.Ack(Call{}, time.Second, "t", 0)
	if c := b.Counts(0); b.Violations() != nil || c.Acked != 0 || c.Failed != 1 || c.AnsweredTwice != 1 {
		t.Errorf("violations %q, counts %+v", b.Violations(), c)
	}
	sendAcked(b, 0, 1)
	b.Ack(Call{Number: 1}, time.Second, "t", 0)
	if len(b.Violations()) != 1 {
		t.Errorf("violations %q", b.Violations())
	}
}

func TestTheDigestSeesOutcomesTimesAndLogs(t *testing.T) {
	digest := func(sent, done time.Duration, acked bool, log Log) uint64 {
		b := NewBook(1, nil)
		b.Send(0, sent, sent)
		if acked {
			b.Ack(Call{}, done, "t", 0)
		} else {
			b.Fail(Call{Number: 0}, done, Failed, Exception{Name: ""})
		}
		return b.Report([]Log{log}, true).Digest
	}
	one, s := logOf(plain(0)), time.Second
	digests := []uint64{digest(0, s, true, one), digest(s, s, true, one), digest(0, 2*s, true, one), digest(0, s, false, one), digest(0, s, true, logOf())}
	slices.Sort(digests)
	if len(slices.Compact(digests)) != 5 {
		t.Error("two different runs have one digest")
	}
}

func TestLatenciesMatchASort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := NewBook(2, nil)
		micros := rapid.SliceOfN(rapid.Int64Range(0, (3*time.Hour).Microseconds()), 1, 100).Draw(t, "latencies")
		var sorted []time.Duration
		for i, us := range micros {
			sorted = append(sorted, time.Duration(us)*time.Microsecond)
			sent := 300*24*time.Hour + time.Duration(i)*time.Hour
			backlog := time.Duration(rapid.Int64Range(0, us).Draw(t, "backlog")) * time.Microsecond
			b.Ack(b.Send(i%2, sent-backlog, sent), sent-backlog+sorted[i], "t", 0)
			if e := b.Entry(int64(i)); e.SentAt != sent || e.DueAt != sent-backlog || e.App != i%2 {
				t.Fatalf("record %d reads back as %+v", i, e)
			}
		}
		slices.Sort(sorted)
		n := len(sorted)
		if l := b.Report(nil, true).FromDue; l.All.Min != sorted[0] || l.All.Max != sorted[n-1] || l.All.P50 != sorted[(n-1)/2] {
			t.Fatalf("%+v from %v", l, sorted)
		}
		for i, number := range b.Slowest(3) {
			if e := b.Entry(number); e.SentAt+e.Latency-e.DueAt != sorted[n-1-i] {
				t.Fatalf("slowest %d is %+v of %v", i, e, sorted)
			}
		}
	})
}

func TestManyLatenciesAreRightToThreeDigits(t *testing.T) {
	for _, count := range []int64{100_000, 2 * 1 << 17} {
		b := NewBook(1, nil)
		for i := range count {
			b.Ack(b.Send(0, 0, 0), time.Duration(i+1)*time.Microsecond, "t", 0)
		}
		l := b.Report(nil, true).FromDue.All
		most := time.Duration(count) * time.Microsecond
		if (l.P99-most*99/100).Abs() > most/1000 || (l.P50-most/2).Abs() > most/2000 ||
			l.Min != time.Microsecond || l.Mean != most/2+time.Microsecond || l.Max != most {
			t.Errorf("of %d: %+v", count, l)
		}
	}
}

func TestEachCallOfAResentRecordCountsOnce(t *testing.T) {
	const s = time.Second
	b := NewBook(1, nil)
	first := b.Send(0, 0, s)
	second := b.Resend(0, 2*s)
	b.Resend(0, 3*s)
	b.Fail(second, 4*s, Failed, Exception{Name: "NetworkException"})
	b.Ack(first, 5*s, "t", 0)
	if got, want := b.Entry(0), (Entry{SentAt: s, Outcome: Acked, Latency: 4 * s}); got != want {
		t.Errorf("the record is %+v, want %+v", got, want)
	}
	if c, found := b.Counts(0), b.Compare(nil, false).Apps[0]; c.Sent != 3 || c.Acked != 1 || c.Failed != 1 || found.Unanswered != 1 {
		t.Errorf("counts %+v, found %+v", c, found)
	}
}

func TestErrorsAreGroupedByTheirWords(t *testing.T) {
	b := NewBook(1, nil)
	fail := func(message string) { b.Fail(b.Send(0, 0, 0), 0, Failed, Exception{"TimeoutException", message}) }
	fail("Expiring 1 record(s) for t-0")
	fail("Topic t not present")
	fail("Expiring 20 record(s) for t-11")
	if c := b.Causes(); len(c) != 2 || c[0].Records != 2 || c[0].Message != "Expiring 1 record(s) for t-0" {
		t.Errorf("%+v", c)
	}
	for i := range 1000 {
		fail(strings.Repeat("x", i+1))
	}
	if c := b.Causes(); len(c) != maxCauses+1 || c[maxCauses].Records != 1002-maxCauses || b.Entry(1002).Exception != "TimeoutException" {
		t.Errorf("%d causes, the last being %+v", len(c), c[len(c)-1])
	}
}

func TestARecordIsVisibleFromItsEarliestCopy(t *testing.T) {
	b := NewBook(1, nil)
	sendAcked(b, 0, 2)
	late, early := logOf(plain(0), plain(1)), logOf(plain(1))
	late.StableHistory.Advance(nil, 1, 3*time.Second)
	late.StableHistory.Advance(nil, 2, 9*time.Second)
	early.StableHistory.Advance(nil, 1, 5*time.Second)
	logs := []Log{late, early}
	if got := b.Report(logs, true).VisibleAfter.All; got.Min != 3*time.Second || got.Max != 5*time.Second {
		t.Errorf("%+v", got)
	}
}

func TestEachRecordKeepsItsApplicationAndTimes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := NewBook(3, nil)
		var want []Entry
		var now time.Duration
		for range rapid.IntRange(1, 6).Draw(t, "bursts") {
			app, count := rapid.IntRange(0, 2).Draw(t, "app"), rapid.SampledFrom([]int64{1, 40, groupSize, chunkSize - 50}).Draw(t, "count")
			gap := rapid.SampledFrom([]time.Duration{time.Microsecond, 2 * time.Minute}).Draw(t, "gap")
			var calls []Call
			done := now + time.Duration(count)*gap
			for ; now < done; now += gap {
				calls = append(calls, b.Send(app, now, now))
				want = append(want, Entry{App: app, DueAt: now, SentAt: now, Outcome: Acked, Latency: done - now})
			}
			for _, call := range calls {
				b.Ack(call, done, "t", 0)
			}
		}
		var seen int64
		for s := range b.spans {
			for number := s.first; number < s.end; number++ {
				if got := b.Entry(seen); got != want[seen] || s.app(number) != got.App {
					t.Fatalf("record %d of application %d is %+v, want %+v", seen, s.app(number), got, want[seen])
				}
				seen++
			}
		}
		if seen != int64(len(want)) {
			t.Fatalf("walked %d of %d records", seen, len(want))
		}
	})
}
