package sim

import "time"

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
