package text

import (
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns what r holds as UTF-8, whether it was saved as that or, with a byte order mark,
// as UTF-16. It refuses more than limit bytes without reading the rest.
func Read(r io.Reader, limit int64) (string, error) {
	var decoded strings.Builder
	raw := &io.LimitedReader{R: r, N: limit + 1}
	if _, err := io.Copy(&decoded, transform.NewReader(raw, unicode.BOMOverride(unicode.UTF8.NewDecoder()))); err != nil {
		return "", err
	}
	if raw.N == 0 {
		return "", fmt.Errorf("the file is larger than the limit of %s", Bytes(limit))
	}
	return decoded.String(), nil
}

// ReadFile is [Read] for the named file. Its errors are a [*FileError].
func ReadFile(path string, limit int64) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", &FileError{path, err}
	}
	defer func() { _ = f.Close() }() // nothing was written, so nothing can be lost
	s, err := Read(f, limit)
	if err != nil {
		return "", &FileError{path, err}
	}
	return s, nil
}

// FileError says which file could not be read or written, and why.
type FileError struct {
	Path string
	Err  error
}

// Error names the file once and leaves out the system call.
func (e *FileError) Error() string {
	cause := e.Err
	switch wrapped := cause.(type) { //nolint:errorlint // an outer error's own words must stay
	case *fs.PathError:
		cause = wrapped.Err
	case *os.LinkError:
		cause = wrapped.Err
	}
	return Safe(e.Path) + ": " + cause.Error()
}

func (e *FileError) Unwrap() error { return e.Err }
