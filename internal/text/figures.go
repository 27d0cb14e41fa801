package text

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// Integer is any of the types in which things are counted.
type Integer interface {
	~int | ~int16 | ~int32 | ~int64
}

// Count groups thousands: "1,234,567".
func Count[T Integer](n T) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Plural counts a regular noun: "1 record", "2,000 records", "3 batches", "0 retries".
func Plural[T Integer](n T, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"), strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "ry"), strings.HasSuffix(noun, "py"):
		noun = noun[:len(noun)-1] + "ies"
	default:
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Number rounds to three significant digits, but never a whole part: "0.125", "12.5", "1,250".
func Number(x float64) string {
	switch size := math.Abs(x); {
	case size >= 99.95 && size < 1e18:
		return Count(int64(math.Round(x)))
	default:
		return strconv.FormatFloat(x, 'g', 3, 64)
	}
}

// Duration gives about three digits in a fitting unit: "250 µs", "1.8 ms", "45 s", "2 min 5 s".
// The longest duration is "for ever".
func Duration(d time.Duration) string {
	switch {
	case d == math.MaxInt64:
		return "for ever"
	case d == 0:
		return "0 ms"
	case d < 0:
		return "-" + Duration(-max(d, -math.MaxInt64))
	case d < time.Millisecond:
		return Number(float64(d)/float64(time.Microsecond)) + " µs"
	case d.Round(time.Millisecond) < time.Second:
		return Number(float64(d)/float64(time.Millisecond)) + " ms"
	case d <= 2*time.Minute:
		return Number(d.Seconds()) + " s"
	case d.Round(time.Second) < time.Hour:
		return twoUnits(int64(d.Round(time.Second)/time.Second), " min", " s")
	default:
		return twoUnits(int64(d.Round(time.Minute)/time.Minute), " h", " min")
	}
}

func twoUnits(n int64, large, small string) string {
	if n%60 == 0 {
		return Count(n/60) + large
	}
	return Count(n/60) + large + " " + Count(n%60) + small
}

// Millis is [Duration] for a figure in milliseconds, as reports hold them.
func Millis(ms float64) string {
	if ms >= math.MaxInt64/float64(time.Millisecond) {
		return Duration(math.MaxInt64)
	}
	return Duration(time.Duration(math.Round(ms * float64(time.Millisecond))))
}

// Bytes gives a size in binary units: "100 B", "16 KiB", "1.5 MiB".
func Bytes[T Integer](n T) string {
	size := float64(n)
	for _, unit := range []string{" B", " KiB", " MiB", " GiB"} {
		if math.Abs(size) < 1024 {
			return Number(size) + unit
		}
		size /= 1024
	}
	return Number(size) + " TiB"
}
