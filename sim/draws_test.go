package sim

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

// A rewind puts the draws and the stream back, and leaves the blocks as they are.
func TestDrawsMadeAheadAreThoseMadeOneByOne(t *testing.T) {
	size := Size{Dist: DistLogNormal, P50: 250, P99: 2000}
	rapid.Check(t, func(t *rapid.T) {
		d := draws{most: rapid.SampledFrom([]int{8, worthAGoroutine}).Draw(t, "most"), drawn: 8 * worthAGoroutine}
		d.odds = odds{size: size.sampler(), zipf: 1000}
		stream := *rand.NewPCG(1, 2)
		saved, savedStream, plain := d, stream, dice{odds: d.odds}
		for range 8 {
			switch rapid.IntRange(0, 3).Draw(t, "interruption") {
			case 0:
				d.setPoisson(!d.poisson)
			case 1:
				saved, savedStream = d, stream
			case 2:
				d, stream = saved, savedStream
			}
			plain.odds, plain.stream = d.odds, stream
			for i := range rapid.SampledFrom([]int{1, 1000, 1024, 2500}).Draw(t, "records") {
				want := draw{size: int32(plain.size.draw(&plain.stream))}
				plain.drawRest(&want)
				got := d.next(&stream)
				if got.size != want.size || string(got.key[:got.keySize]) != string(want.key[:want.keySize]) ||
					d.poisson && got.gap != want.gap || stream != plain.stream {
					t.Fatalf("record %d is %+v, want %+v", i, got, want)
				}
			}
		}
	})
}

func TestRoundIsMathRound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		half := float64(rapid.Int64Range(0, 1<<50).Draw(t, "whole")) + 0.5
		for _, x := range []float64{half - 0.5, math.Nextafter(half, 0), half, math.Nextafter(half, 1<<60)} {
			if got, want := round(x), int64(math.Round(x)); got != want {
				t.Fatalf("%v is rounded to %d, want %d", x, got, want)
			}
		}
	})
}
