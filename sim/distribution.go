package sim

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/clock"
	"github.com/kafkasim/kafkasim/internal/base/limits"
	"github.com/kafkasim/kafkasim/internal/base/network"
)

// DistKind names the shape of a [Distribution].
type DistKind string

// The shapes. A file writes a constant as the bare value.
const (
	DistConstant    DistKind = "constant"    // Value
	DistUniform     DistKind = "uniform"     // Min, Max
	DistNormal      DistKind = "normal"      // Mean, StdDev
	DistExponential DistKind = "exponential" // Mean
	DistLogNormal   DistKind = "lognormal"   // P50, P99
	DistPareto      DistKind = "pareto"      // Min, Alpha
)

// Quantity is what a distribution yields: a time or a number of bytes.
type Quantity interface{ time.Duration | int }

// Distribution is a constant or a random quantity. The zero value stands for the field's default.
type Distribution[T Quantity] struct {
	Dist   DistKind `yaml:"dist"`
	Value  T        `yaml:"-"`
	Min    T        `yaml:"min,omitempty"`
	Max    T        `yaml:"max,omitempty"`
	Mean   T        `yaml:"mean,omitempty"`
	StdDev T        `yaml:"stddev,omitempty"`
	P50    T        `yaml:"p50,omitempty"`
	P99    T        `yaml:"p99,omitempty"`
	Alpha  float64  `yaml:"alpha,omitempty"`
}

// Delay is a latency or a processing time.
type Delay = Distribution[time.Duration]

// Size is a number of bytes.
type Size = Distribution[int]

// Fixed is the distribution that always yields v.
func Fixed[T Quantity](v T) Distribution[T] { return Distribution[T]{Dist: DistConstant, Value: v} }

// IsZero reports whether the distribution is left to its default.
func (d Distribution[T]) IsZero() bool { return d.Dist == "" }

func (d Distribution[T]) or(fallback T) Distribution[T] {
	if d.IsZero() {
		return Fixed(fallback)
	}
	return d
}

// IsConstant reports whether every draw yields the same.
func (d *Distribution[T]) IsConstant() bool { return d.Dist == DistConstant || d.Dist == "" }

// Draw yields the next quantity. A time is rounded to whole microseconds, which also hides the last
// bits of floating point, in which processors differ.
func (d *Distribution[T]) Draw(source *rand.PCG) T {
	s := d.sampler()
	return T(s.draw(source))
}

// sampler is a distribution that is ready for many draws.
type sampler struct {
	shape         DistKind // empty for a constant
	constant      int64
	first, second float64 // the parameters, as the shape's formula takes them
	unit, most    float64
}

// normalP99 is the 99th percentile of the standard normal distribution.
const normalP99 = 2.3263478740408408

func (d *Distribution[T]) sampler() sampler {
	s := sampler{shape: d.Dist, unit: 1, most: limits.RecordSize}
	if _, isTime := any(d).(*Delay); isTime {
		s.unit, s.most = float64(clock.Tick), float64(limits.Duration)
	}
	switch d.Dist {
	case "", DistConstant:
		s.shape, s.constant = "", int64(d.Value)-int64(d.Value)%int64(s.unit)
	case DistUniform:
		s.first, s.second = float64(d.Min), float64(d.Max)-float64(d.Min)
	case DistNormal, DistExponential:
		s.first, s.second = float64(d.Mean), float64(d.StdDev)
	case DistLogNormal:
		s.first = math.Log(float64(d.P50))
		s.second = (math.Log(float64(d.P99)) - s.first) / normalP99
	default:
		s.first, s.second = float64(d.Min), d.Alpha
	}
	return s
}

func linkLatency(d *Delay) network.Latency {
	if s := d.sampler(); s.shape != "" {
		return &s
	}
	return network.Constant(d.Value.Truncate(clock.Tick))
}

// Draw makes a sampler of times a [network.Latency].
func (s *sampler) Draw(source *rand.PCG) time.Duration { return time.Duration(s.draw(source)) }

func (s *sampler) draw(source *rand.PCG) int64 {
	if s.shape == "" {
		return s.constant
	}
	return s.drawAtRandom(rand.New(source))
}

// drawAtRandom converts each product, so that no processor fuses it with the sum and rounds differently.
func (s *sampler) drawAtRandom(random *rand.Rand) int64 {
	var x float64
	switch s.shape {
	case DistUniform:
		x = float64(random.Float64()*s.second) + s.first
	case DistNormal:
		x = float64(random.NormFloat64()*s.second) + s.first
	case DistExponential:
		x = random.ExpFloat64() * s.first
	case DistLogNormal:
		x = math.Exp(float64(random.NormFloat64()*s.second) + s.first)
	default:
		x = s.first * math.Exp(random.ExpFloat64()/s.second)
	}
	if !(x > 0) {
		return 0
	}
	return round(min(x, s.most)/s.unit) * int64(s.unit)
}

// round is [math.Round] for a number that is not negative, without its branches. It adds the largest number below a half.
func round(x float64) int64 { return int64(float64(x) + 0.49999999999999994) }

// Typical is a value in the middle of the distribution.
func (d Distribution[T]) Typical() T {
	if d.Dist == DistUniform {
		return d.Min + (d.Max-d.Min)/2
	}
	return max(d.Value, d.Mean, d.P50, d.Min)
}
