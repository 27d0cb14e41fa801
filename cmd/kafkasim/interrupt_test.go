//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

func TestCtrlCEndsACommandWhosePipeIsFullAndLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.CommandContext(t.Context(), "kafkasim", "run", "leader-change", "--log=detail", "--html", filepath.Join(dir, "report.html"))
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = stdout.Read(make([]byte, 1))
	}
	if err == nil {
		err = cmd.Process.Signal(os.Interrupt)
	}
	if err != nil {
		t.Fatal(err)
	}
	err = cmd.Wait()
	if left, _ := os.ReadDir(dir); cmd.ProcessState.ExitCode() != statusInterrupted || len(left) > 0 {
		t.Errorf("%v, and it left %v", err, left)
	}
}

func TestAnOutputThatIsStandardOutputDoesNotReplaceIt(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	log, err := os.Create(path)
	if err == nil {
		_, err = log.WriteString("#")
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "kafkasim", "run", "first-send", "--csv", "/dev/stdout")
	cmd.Stdout = log
	err = errors.Join(cmd.Run(), log.Close())
	if got, _ := os.ReadFile(path); err != nil || len(got) < 2 || got[0] != '#' {
		t.Errorf("%v: the file holds %q", err, got)
	}
}
