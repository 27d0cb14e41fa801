package archive

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// createUnnamed makes a temporary file of which even a crash leaves nothing.
func createUnnamed() (*os.File, error) {
	const deleteOnClose = 0x04000000 // FILE_FLAG_DELETE_ON_CLOSE
	return os.OpenFile(filepath.Join(os.TempDir(), "kafkasim-history-"+rand.Text()), os.O_RDWR|os.O_CREATE|os.O_EXCL|deleteOnClose, 0o600)
}
