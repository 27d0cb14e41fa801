package text

import (
	"bytes"
	"testing"
)

func TestPlainPrefixStopsAtEachOtherByteAnywhere(t *testing.T) {
	const length = 19
	for b := range 256 {
		for at := range length {
			s, want := bytes.Repeat([]byte{'~'}, length), length
			s[at] = byte(b)
			if b < ' ' || b > '~' || b == '"' || b == '\\' {
				want = at
			}
			if got := PlainPrefix(s); got != want {
				t.Fatalf("%q: %d, want %d", s, got, want)
			}
		}
	}
}
