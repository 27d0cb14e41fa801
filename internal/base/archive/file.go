//go:build !windows

package archive

import "os"

// createUnnamed makes a temporary file of which even a crash leaves nothing.
func createUnnamed() (*os.File, error) {
	f, err := os.CreateTemp("", "kafkasim-history-")
	if err == nil {
		_ = os.Remove(f.Name()) // at worst it stays, like any temporary file
	}
	return f, err
}
