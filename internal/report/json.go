package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/sim"
)

// JSON writes a value as indented JSON.
func JSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(safeJSON{w})
	encoder.SetEscapeHTML(false) // expectations are full of < and &&
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// ResultJSON writes a result as JSON, with null for what cannot be known of a real cluster.
func ResultJSON(w io.Writer, r *sim.Result) error {
	if !r.RealCluster {
		return JSON(w, r)
	}
	encoded, err := json.Marshal(r)
	if err != nil {
		return err
	}
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		return err
	}
	objects := []any{fields}
	for _, byName := range []string{"producers", "partitions"} {
		objects = slices.AppendSeq(objects, maps.Values(fields[byName].(map[string]any)))
	}
	for _, o := range objects {
		for _, name := range sim.ClusterFields() {
			if o := o.(map[string]any); o[name] != nil {
				o[name] = nil
			}
		}
	}
	return JSON(w, fields)
}

// safeJSON escapes the control characters that JSON allows raw and terminals obey, such as the
// one-character form of ESC [. Each write must hold whole characters, as those of an encoder do.
type safeJSON struct{ io.Writer }

func (w safeJSON) Write(encoded []byte) (int, error) {
	safe := make([]byte, 0, len(encoded))
	for _, r := range string(encoded) {
		if r > '~' && text.IsControl(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = append(safe, string(r)...)
		}
	}
	_, err := w.Writer.Write(safe)
	return len(encoded), err
}

// object is a JSON object under construction, without its closing brace. Exports write millions
// of them, for which encoding/json is several times too slow.
type object []byte

func (o object) key(name string) object {
	if o[len(o)-1] != '{' {
		o = append(o, ',')
	}
	return append(append(append(o, '"'), name...), `":`...)
}

func (o object) int(name string, n int64) object { return strconv.AppendInt(o.key(name), n, 10) }

func (o object) text(name, s string) object {
	o = append(o.key(name), '"')
	plain := 0
	for i, r := range s {
		if r < ' ' || r == '"' || r == '\\' || r > '~' && (r == '\ufffd' || text.IsControl(r)) {
			o = fmt.Appendf(append(o, s[plain:i]...), `\u%04x`, r)
			_, size := utf8.DecodeRuneInString(s[i:])
			plain = i + size
		}
	}
	return append(append(o, s[plain:]...), '"')
}
