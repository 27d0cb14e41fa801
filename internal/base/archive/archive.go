// Package archive moves the old history of a long run out of memory, into a temporary file.
//
// That history cannot be summed up and dropped. A fault at any later time may take old records out of
// a log, the digest covers each record after the final logs, and the screen can show any offset.
package archive

import (
	"fmt"
	"os"
	"slices"
)

// Archive takes pages that never change. A nil archive leaves them all in memory.
//
// A checkpoint saves only its end. So after a rewind, the run writes over the future that it has left.
type Archive struct {
	end  int64 // of the file; below zero by what may still stay in memory
	file *file `checkpoint:"shallow"`
}

// file is closed by the collector, together with the last page that is in it.
type file struct{ *os.File }

// New returns an archive that leaves its first bytes in memory, so that most runs need no file.
func New(inMemory int) *Archive { return &Archive{end: -int64(inMemory), file: new(file)} }

// Page is bytes in memory or in an archive's file.
type Page struct {
	bytes []byte   `checkpoint:"shallow"`
	file  *os.File `checkpoint:"shallow"`
	at    int64
	size  int
}

// InMemory makes a page of the bytes, which must not change any more.
func InMemory(b []byte) Page { return Page{bytes: b} }

// Allows reports whether so many more bytes may stay in memory, and counts them if they may.
func (a *Archive) Allows(bytes int) bool {
	switch {
	case a == nil:
		return true
	case a.end >= 0:
		return false
	}
	a.end = min(a.end+int64(bytes), 0)
	return true
}

// Put makes a page of the bytes, which must not change any more. They stay in memory where there is no
// disk, as in a browser, or no room on it.
func (a *Archive) Put(b []byte) Page {
	if a.Allows(len(b)) || a.file.write(b, a.end) != nil {
		return InMemory(b)
	}
	a.end += int64(len(b))
	return Page{file: a.file.File, at: a.end - int64(len(b)), size: len(b)}
}

func (f *file) write(b []byte, at int64) (err error) {
	if f.File == nil {
		if f.File, err = createUnnamed(); err != nil {
			return err
		}
	}
	_, err = f.WriteAt(b, at)
	return err
}

// Read returns the page's bytes, which the caller must not change. Those from the file go into *room.
// Several goroutines may read at once.
func (p *Page) Read(room *[]byte) []byte {
	if p.file == nil {
		return p.bytes
	}
	*room = slices.Grow((*room)[:0], p.size)[:p.size]
	if _, err := p.file.ReadAt(*room, p.at); err != nil { // like broken memory: any result would be wrong
		panic(fmt.Errorf("the disk has lost the run's history: %w", err))
	}
	return *room
}
