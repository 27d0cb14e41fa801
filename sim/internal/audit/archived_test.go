package audit

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/base/archive"
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
)

func TestAnArchiveChangesNoFinding(t *testing.T) {
	const count = 3 * residentChunks * chunkSize
	report := func(a *archive.Archive) (*Book, *Findings) {
		b := NewBook(2, a)
		var numbers [2][]int64
		for n := range int64(count) {
			now := time.Duration(n) * time.Millisecond
			call := b.Send(int(n/100%2), now-time.Duration(n/5000%2)*time.Second, now)
			switch {
			case n == 70_000: // stays pending
			case n%9001 == 0:
				b.Fail(call, now+time.Second, Failed, Exception{Name: "TimeoutException"})
			default:
				b.AckAll(int(n/100%2), []int64{n}, now+time.Duration(n%977)*time.Microsecond, "t", 0)
				numbers[n/100%2] = append(numbers[n/100%2], n)
			}
		}
		b.Ack(b.Resend(9001, time.Hour), 2*time.Hour, "t", 0)
		logs := []Log{logOf(plain(numbers[0][5:]...), plain(9001, 7)), logOf(plain(numbers[1]...))}
		logs[0].StableHistory.Advance(a, count, 3*time.Hour)
		f := b.Report(logs, true)
		f.Logs = nil
		return b, f
	}
	plainBook, want := report(nil)
	b, got := report(archive.New(0))
	if b.resident.Len() > residentChunks+3 || want.Apps[0].Lost != 5 || want.Apps[0].Duplicated != 1 {
		t.Errorf("%d chunks are in memory; found %+v", b.resident.Len(), want.Apps)
	}
	if !reflect.DeepEqual(got, want) || !slices.Equal(b.Slowest(5), plainBook.Slowest(5)) {
		t.Errorf("with an archive %+v %+v, without %+v %+v", got.Apps, got.Summary, want.Apps, want.Summary)
	}
	for n := int64(0); n < count; n += 9001 / 3 {
		if b.Entry(n) != plainBook.Entry(n) {
			t.Errorf("record %d is %+v, want %+v", n, b.Entry(n), plainBook.Entry(n))
		}
	}
}

// The walk takes the logs side by side. Its findings must be those of reading one after the other.
func TestTheWalkFindsWhatAPlainReadingDoes(t *testing.T) {
	const count = 3 * leastRound
	b := NewBook(1, nil)
	sendAcked(b, 0, count)
	b.Resend(0, time.Second)
	rapid.Check(t, func(t *rapid.T) {
		var logs []Log
		var want Found
		written := map[int64]bool{}
		number := rapid.Map(rapid.Int64Range(0, 11), func(n int64) int64 { return n * count / 12 })
		for _, batches := range rapid.SliceOfN(rapid.SliceOf(rapid.SliceOfN(number, 1, 3)), 1, 4).Draw(t, "logs") {
			var listed []*brokerdata.Batch
			var latest int64
			for _, numbers := range batches {
				listed = append(listed, plain(numbers...))
				for _, n := range numbers {
					switch want.Visible++; {
					case written[n]:
						want.Duplicated++
					case n < latest:
						want.Reordered++
					default:
						latest = n
					}
					written[n] = true
				}
			}
			logs = append(logs, logOf(listed...))
		}
		want.Lost, want.Unanswered = count-int64(len(written)), 1
		if got := b.Compare(logs, true).Apps[0]; got != want {
			t.Fatalf("found %+v, want %+v", got, want)
		}
	})
}
