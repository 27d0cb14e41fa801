package brokerdata

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/kafkasim/kafkasim/internal/testkit/seeded"
)

func TestStableHistoryMatchesAList(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var history StableHistory
		var want []time.Duration
		for i, offset := range rapid.SliceOf(rapid.IntRange(0, 300)).Draw(t, "offsets") {
			now := time.Duration(i*i) * time.Millisecond
			if rapid.Bool().Draw(t, "truncate") {
				history.Truncate(nil, int64(offset))
				want = want[:min(offset, len(want))]
				continue
			}
			history.Advance(nil, int64(offset), now)
			for len(want) < offset {
				want = append(want, now)
			}
		}
		r := history.Reader()
		for offset := range len(want) + 1 {
			if at, ok := r.Passed(int64(offset)); ok != (offset < len(want)) || ok && at != want[offset] {
				t.Fatalf("offset %d: %v, %t; want %v", offset, at, ok, want)
			}
		}
	})
}
