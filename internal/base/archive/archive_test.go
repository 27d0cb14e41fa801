package archive

import (
	"bytes"
	"path/filepath"
	"testing"
)

func TestPagesAreReadBackWithOrWithoutADisk(t *testing.T) {
	for dir, onDisk := range map[string]bool{t.TempDir(): true, filepath.Join(t.TempDir(), "missing"): false} {
		t.Setenv("TMPDIR", dir)
		t.Setenv("TMP", dir)
		const inMemory = 1 << 10
		a := New(inMemory)
		var pages []Page
		content := func(i int) []byte { return bytes.Repeat([]byte{byte(i)}, inMemory/4+i) }
		for i := range 8 {
			pages = append(pages, a.Put(content(i)))
		}
		var room []byte
		for i, p := range pages {
			if !bytes.Equal(p.Read(&room), content(i)) || (p.file != nil) != (onDisk && i >= 4) {
				t.Errorf("with a disk %t: page %d is wrong, or in the wrong place", onDisk, i)
			}
		}
	}
}

func TestATapeCanBeCutAnywhere(t *testing.T) {
	const length = 3 * PageSize
	var tape Tape
	for i := range uint64(length) {
		tape.Append(nil, i*i)
	}
	for cut := uint64(0); cut <= length; cut += length / 16 {
		r := tape.Reader()
		for range cut {
			r.Next()
		}
		short := r.Passed()
		short.Append(nil, cut*cut)
		r = short.Reader()
		for i := range cut + 2 {
			if u, ok := r.Next(); ok != (i <= cut) || ok && u != i*i {
				t.Fatalf("cut at %d: number %d is %d, %t", cut, i, u, ok)
			}
		}
	}
}
