package scenarios

import (
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kafkasim/kafkasim/internal/text"
	"github.com/kafkasim/kafkasim/sim"
)

// The limits of a scenario file. Those of what it describes are in package sim.
const (
	MaxFileSize     = 2 << 20  // also of the text that its aliases expand to
	MaxNesting      = 64       // of lists and mappings
	MaxValues       = 250_000  // with aliases expanded
	MaxFillFileSize = 16 << 20 // of all fill files together
)

// parseYAML returns the file's one document, once it is known to be within the limits.
func parseYAML(source string) (*yaml.Node, *sim.Mistake) {
	// The parser's tree is a hundred times the size of a dense list, so count before it is built.
	if strings.Count(source, ",")+strings.Count(source, "\n")+strings.Count(source, "- ") > MaxValues {
		return nil, &sim.Mistake{Cause: "the file holds more than the limit of " + text.Plural(MaxValues, "value")}
	}
	var root *yaml.Node
	for stream := yaml.NewDecoder(strings.NewReader(source)); ; {
		var document yaml.Node
		err := stream.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, &sim.Mistake{Line: 1, Cause: `the file is empty; "kafkasim show first-send" prints a scenario to start from`}
		case errors.Is(err, io.EOF):
			_, mistake := sizes{}.of(root, 1)
			return root, mistake
		case err != nil:
			return nil, syntaxMistake(source, err)
		case isNull(document.Content[0]):
		case root != nil:
			return nil, mistakeAt(&document, `a second document begins here; a file holds one scenario, so remove this "---" or split the file`)
		default:
			root = document.Content[0]
		}
	}
}

func isNull(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null" }

func mistakeAt(n *yaml.Node, cause string) *sim.Mistake {
	return &sim.Mistake{Line: n.Line, Column: n.Column, Cause: cause}
}

var (
	parserMessage = regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`)
	tabIndent     = regexp.MustCompile(`(?m)^ *\t`)
	// A first line that is neither a comment, a key nor any other start of a document.
	title = regexp.MustCompile(`^(?:[ \t]*(?:#.*)?\r?\n)*([^#\s{\[%-](?:[^:\n]|:\S)*)\n`)
	// The parser does not say where it met a character that YAML forbids.
	forbidden = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x{84}\x{86}-\x{9f}]`)
)

// syntaxMistake puts the parser's complaint in terms of what people did.
func syntaxMistake(source string, err error) *sim.Mistake {
	parts := parserMessage.FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	cause := text.Truncate(parts[2], 200)
	lineOf := func(offset int) int { return strings.Count(source[:offset], "\n") + 1 }

	if at := forbidden.FindStringIndex(source); at != nil {
		line, cause = lineOf(at[0]), "the file holds the control character "+text.Quote(source[at[0]:at[1]])+"; save it as UTF-8 text"
	} else if strings.Contains(cause, "max depth") {
		cause = tooDeep
	} else if at := title.FindStringSubmatchIndex(source); at != nil {
		line, cause = lineOf(at[2]), `this line is not "key: value"; a title or a comment starts with #`
	} else if at := tabIndent.FindStringIndex(source); at != nil && (strings.Contains(cause, "tab ") || strings.Contains(cause, "cannot start any token")) {
		line, cause = lineOf(at[0]), "this line is indented with a tab; YAML needs spaces"
	} else if strings.Contains(cause, "mapping values are not allowed") {
		cause = `a ": " is out of place here; check the indentation, or put quotes round text that holds one`
	} else if strings.Contains(cause, "did not find expected key") || strings.Contains(cause, "expected '-'") {
		cause = "the lines from here on are not indented alike, or text that starts with a quote or bracket goes on after it"
	} else {
		cause = "this is not valid YAML: " + cause
	}
	return &sim.Mistake{Line: max(1, line), Cause: cause}
}

var tooDeep = "lists and mappings are nested deeper than the limit of " + strconv.Itoa(MaxNesting)

// size is what a node comes to once its aliases are expanded.
type size struct{ values, bytes, depth int }

// sizes remembers each anchored node, so that an alias bomb is measured without being set off.
// A node that is still being measured has the zero size.
type sizes map[*yaml.Node]size

func (known sizes) of(n *yaml.Node, depth int) (size, *sim.Mistake) {
	total := size{values: 1, bytes: len(n.Value), depth: 1}
	if n.Kind == yaml.AliasNode {
		if total = known[n.Alias]; total.values == 0 {
			return total, mistakeAt(n, "this alias refers to something that holds it")
		}
	}
	if depth+total.depth-1 > MaxNesting {
		return total, mistakeAt(n, tooDeep)
	}
	for _, child := range n.Content {
		s, mistake := known.of(child, depth+1)
		if mistake != nil {
			return total, mistake
		}
		total = size{total.values + s.values, total.bytes + s.bytes, max(total.depth, s.depth+1)}
		if total.values > MaxValues || total.bytes > MaxFileSize {
			return total, mistakeAt(child, "with its aliases expanded, the file passes the limit of "+
				text.Plural(MaxValues, "value")+" or "+text.Bytes(MaxFileSize)+" here")
		}
	}
	if n.Anchor != "" {
		known[n] = total
	}
	return total, nil
}
