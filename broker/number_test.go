package broker

import (
	"regexp"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestLeadingNumberAgreesWithStrconv(t *testing.T) {
	leading := regexp.MustCompile(`^[0-9]*`)
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.SliceOfN(rapid.ByteRange('0', '9'), 20, 20).Draw(t, "digits")
		rest := rapid.SliceOfN(rapid.OneOf(rapid.Byte(), rapid.ByteRange('/', ':')), 0, 10).Draw(t, "rest")
		for n := range len(digits) + 1 {
			value := slices.Concat(digits[:n], rest)
			text := leading.Find(value)
			want, err := strconv.ParseInt(string(text), 10, 64)
			if err != nil || len(text) > 18 {
				want = -1
			}
			if got := LeadingNumber(nil, value); got != want {
				t.Fatalf("%q gives %d", value, got)
			}
		}
	})
}
