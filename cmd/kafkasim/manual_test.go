package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// runExamples runs each sh block of a page of the manual. Every command in it must succeed.
func runExamples(t *testing.T, page string) {
	content, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(content, -1)
	if len(blocks) == 0 {
		t.Fatal("no examples")
	}
	script := []byte("[!exec:sh] skip\nexec sh -ex examples\n-- examples --\n")
	for _, block := range blocks {
		script = append(script, block[1]...)
	}
	file := filepath.Join(t.TempDir(), "examples.txtar")
	if err := os.WriteFile(file, script, 0o600); err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{Files: []string{file}})
}

func TestExamplesOfWritingScenarios(t *testing.T) { runExamples(t, "scenarios.md") }
