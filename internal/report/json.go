package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/kafkasim/kafkasim/internal/text"
)

// safeJSON escapes the control characters that JSON allows raw and terminals obey, such as the
// one-byte form of ESC [. Each write must hold whole characters, as those of an encoder do.
type safeJSON struct{ io.Writer }

func (w safeJSON) Write(encoded []byte) (int, error) {
	var safe strings.Builder
	safe.Grow(len(encoded))
	for _, r := range string(encoded) {
		if r > '~' && text.IsControl(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	_, err := io.WriteString(w.Writer, safe.String())
	return len(encoded), err
}
