package producer

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/base/wire"
)

func TestPackedRecordsComeBackAsTheyWere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		called := -1
		callbacks := []Callback{nil}
		for i := range 2 { // these share their code
			callbacks = append(callbacks, func(RecordMetadata, error) { called = i })
		}
		field := rapid.OneOf(rapid.Just([]byte(nil)), rapid.SliceOfN(rapid.Byte(), 0, 200))
		b := new(spareBatches).take(nil)
		var wantCallbacks []int
		for i := range rapid.IntRange(1, 20).Draw(t, "records") {
			body := wire.RecordBody{Key: field.Draw(t, "key"), Value: field.Draw(t, "value")}
			timestamp := rapid.Int64Range(0, 1<<50).Draw(t, "timestamp")
			wantCallbacks = append(wantCallbacks, rapid.IntRange(0, 2).Draw(t, "callback")-1)
			b.hasRoomFor(body.Measure(), timestamp)
			b.add(&body, timestamp, rapid.Int64().Draw(t, "id"), time.Duration(rapid.Int64Min(0).Draw(t, "sent")), callbacks[wantCallbacks[i]+1])
		}
		want := append([]pendingRecord(nil), b.records...)
		b.pack(new([]byte))
		got := b.pending(new([]pendingRecord))
		if b.firstID() != want[0].id {
			t.Fatalf("the first id is %d, want %d", b.firstID(), want[0].id)
		}
		for i, w := range want {
			called = -1
			if callback := b.callbacks.of(i); callback != nil {
				callback(RecordMetadata{}, nil)
			}
			if got[i] != w || called != wantCallbacks[i] {
				t.Fatalf("record %d is %+v with callback %d, want %+v with %d", i, got[i], called, w, wantCallbacks[i])
			}
		}
	})
}
