package main

import (
	"embed"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/text"
)

// waitsTable sets each long wait against a short one of its kind.
func waitsTable() table {
	const plain, heavy = "check default.properties", "check default.properties --rate 20000 --size 1000"
	checks := map[string]job{"plain": command(plain), "heavy": command(heavy + " --workers 16")}
	return table{
		header: []string{"wait", "takes", "against", "ratio"},
		around: sharingBinary,
		rows: []row{
			{"wait-check", "`check --rate 20000 --size 1000` on 16 workers", checks, func(costs map[string]cost) []string {
				p, h := costs["plain"], costs["heavy"]
				return []string{
					text.Duration(h.CPU) + " of CPU, " + text.Bytes(h.Memory), "the default `check`: " + text.Duration(p.CPU),
					fmt.Sprintf("%.1f", ratio(h.CPU, p.CPU)) + verdict("15, in 1 GiB", ratio(h.CPU, p.CPU) <= 15 && h.Memory <= 1<<30),
				}
			}},
			{"wait-rewind", "a step back, and a rewind, after ten minutes of `play`", map[string]job{"ours": longPlay}, func(costs map[string]cost) []string {
				f := costs["ours"].Figures
				play, step, rewind := time.Duration(f["play"]), time.Duration(f["step"]), time.Duration(f["rewind"])
				return []string{
					text.Duration(step) + " and " + text.Duration(rewind), "playing it flat out: " + text.Duration(play),
					fmt.Sprintf("1/%.0f and 1/%.0f", ratio(play, step), ratio(play, rewind)) + verdict("1/50", ratio(play, max(step, rewind)) >= 50),
				}
			}},
		},
	}
}

// longPlay runs a benchmark of the screen, whose packages only tui may import.
func longPlay(timed timer) error {
	cmd := exec.Command("go", "test", "-run", "^$", "-bench", "LongPlay", "-benchtime", "1x", "github.com/kafkasim/kafkasim/tui/internal/playback")
	cmd.Stderr = os.Stderr
	return timed(func() error {
		out, err := cmd.Output()
		for _, m := range regexp.MustCompile(`(\d+) ns/(\w+)`).FindAllStringSubmatch(string(out), -1) {
			figures[m[2]], _ = strconv.ParseInt(m[1], 10, 64) // it is digits
		}
		return err
	})
}

//go:embed load
var loads embed.FS

// loadTable runs the files that are hardest on memory or time.
func loadTable() table {
	t := table{header: []string{"`run` of a file in `bench/load`", "CPU", "peak memory"}, around: sharingBinary}
	for _, l := range []struct{ name, about string }{
		{"fleet-outage", "60 producers fill 1.9 GiB of buffers"},
		{"fleet-wide-topic", "2,000 producers learn of 5,000 partitions at once"},
		{"tiny-records-large-buffer", "100 million records of 8 B, and 1 GiB of buffer"},
		{"million-actions", "an action fires a million times"},
		{"many-leader-moves", "100,000 leader moves"},
		{"split", "batches are split until they expire"},
	} {
		jobs := map[string]job{"ours": command("run load/" + l.name + ".yaml")}
		t.rows = append(t.rows, row{"load-" + l.name, "`" + l.name + "`: " + l.about, jobs, func(costs map[string]cost) []string {
			return []string{text.Duration(costs["ours"].CPU), text.Bytes(costs["ours"].Memory)}
		}})
	}
	return t
}
