package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers is the table of docs/architecture.md from the top down. A package belongs to the first
// entry that starts its path.
var layers = [][]string{
	{"cmd", "scripts"},
	{"tui"},
	{"simtest"},
	{"internal/explain", "internal/lesson"},
	{"internal/report"},
	{"internal/lab", "internal/live"},
	{"scenarios"},
	{"sim"},
	{"producer", "broker"},
	{"internal"},
}

func layerOf(path string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
	})
}

func TestImportsPointDown(t *testing.T) {
	const module = "github.com/kafkasim/kafkasim/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "../../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		paths := strings.Fields(line)
		from := strings.TrimPrefix(paths[0], module)
		for _, path := range paths[1:] {
			to, ours := strings.CutPrefix(path, module)
			upwards := ours && (layerOf(to) < layerOf(from) || from+to == "producerbroker" || from+to == "brokerproducer")
			terminal := (strings.Contains(path, "/tview") || strings.Contains(path, "/tcell")) && layerOf(from) != layerOf("tui")
			if peer := strings.HasSuffix(path, "/kgo") || strings.HasSuffix(path, "/kfake"); upwards || terminal || peer {
				t.Errorf("%s imports %s", from, to)
			}
		}
	}
}
