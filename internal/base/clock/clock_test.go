package clock

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/base/timing"
	_ "github.com/kafkasim/kafkasim/internal/testkit/seeded"
)

func TestTimersFireByTimeThenInsertion(t *testing.T) {
	type setting struct {
		timer int
		at    time.Duration
	}
	rapid.Check(t, func(t *rapid.T) {
		var c Clock
		var timers [48]Timer
		var want, got []setting
		for i := range timers {
			timers[i].Fire = func() { got = append(got, setting{i, c.Now()}) }
		}
		for range 200 {
			s := setting{rapid.IntRange(0, len(timers)-1).Draw(t, "timer"), time.Duration(rapid.IntRange(0, 6).Draw(t, "at"))}
			want = slices.DeleteFunc(want, func(o setting) bool { return o.timer == s.timer })
			if s.at == 6 {
				c.Stop(&timers[s.timer])
				continue
			}
			c.Set(&timers[s.timer], s.at)
			want = append(want, s)
		}
		for c.Next() != timing.Never {
			c.Step()
		}
		slices.SortStableFunc(want, func(a, b setting) int { return cmp.Compare(a.at, b.at) })
		if !slices.Equal(got, want) {
			t.Fatalf("fired %v, want %v", got, want)
		}
	})
}

func TestTimersThatSetAndStopOthersKeepTheOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var c Clock
		var timers [48]Timer
		var due []int // by insertion
		var at [len(timers)]time.Duration
		var goesLast [len(timers)]int // 0 or 1
		crowd := rapid.SampledFrom([]int{0, 256}).Draw(t, "timers far off")
		for range crowd {
			c.Set(new(Timer), time.Hour)
		}
		ticks := rapid.OneOf(rapid.IntRange(-1, 4), rapid.IntRange(0, 8000))
		change := func() {
			i, after := rapid.IntRange(0, len(timers)-1).Draw(t, "timer"), time.Duration(ticks.Draw(t, "after"))*Tick
			due = slices.DeleteFunc(due, func(o int) bool { return o == i })
			if after < 0 {
				c.Stop(&timers[i])
				return
			}
			at[i], due = c.Now()+after, append(due, i)
			goesLast[i] = rapid.IntRange(0, 1).Draw(t, "last")
			[]func(*Timer, time.Duration){c.Set, c.SetLast}[goesLast[i]](&timers[i], at[i])
		}
		for i := range timers {
			timers[i].Fire = func() {
				if want := slices.MinFunc(due, func(a, b int) int { return cmp.Or(cmp.Compare(at[a], at[b]), goesLast[a]-goesLast[b]) }); i != want || c.Now() != at[i] {
					t.Fatalf("timer %d fired at %v, want %d at %v", i, c.Now(), want, at[want])
				}
				due = slices.DeleteFunc(due, func(o int) bool { return o == i })
				for range rapid.IntRange(0, 3).Draw(t, "changes") {
					change()
				}
			}
		}
		for range rapid.SampledFrom([]int{0, 16, 96}).Draw(t, "at first") {
			change()
		}
		for range 50 {
			change()
			if len(due) > 0 {
				next := c.Next()
				c.Step()
				if c.Now() != next {
					t.Fatalf("a timer fired at %v, but the next was for %v", c.Now(), next)
				}
			}
		}
	})
}

func TestRankedTimersGoFirst(t *testing.T) {
	for _, crowd := range []int{0, 512} {
		var c Clock
		for range crowd {
			c.Set(new(Timer), time.Hour)
		}
		var order string
		timer := func(name string) *Timer { return &Timer{Fire: func() { order += name }} }
		c.SetLast(timer("d"), Tick)
		c.Set(timer("c"), Tick)
		c.SetFirst(timer("b"), Tick, 2)
		c.SetFirst(timer("a"), Tick, 1)
		for range 4 {
			c.Step()
		}
		if order != "abcd" {
			t.Errorf("among %d timers the order is %s", crowd, order)
		}
	}
}

func TestSkipPassesNeitherATimerNorTheHorizon(t *testing.T) {
	var c Clock
	c.Set(&Timer{}, 10*Tick)
	c.SetHorizon(5 * Tick)
	if c.Skip(6*Tick) || !c.Skip(5*Tick) {
		t.Error("the horizon is not the last instant that Skip reaches")
	}
	c.SetHorizon(timing.Never)
	if c.Skip(10*Tick) || !c.Skip(9*Tick) || c.Now() != 9*Tick {
		t.Error("a timer that was set earlier must go first at its instant")
	}
}

func TestStreamsDifferBySeedAndConcern(t *testing.T) {
	first := func(seed int64, concern ...string) uint64 {
		stream := Stream(seed, concern...)
		return stream.Uint64()
	}
	draws := []uint64{first(1, "a", "b"), first(2, "a", "b"), first(1, "ab"), first(1, "b", "a")}
	if draws[0] != first(1, "a", "b") {
		t.Error("a stream does not repeat")
	}
	slices.Sort(draws)
	if len(slices.Compact(draws)) != 4 {
		t.Error("two streams begin alike")
	}
}
