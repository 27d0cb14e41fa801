// Package checkpoint saves all memory that some values reach, and later writes it back in place.
// That takes a run back to an earlier instant without playing it again from its start. No part of
// the run has to know how to copy itself, and every pointer and callback stays valid.
//
// Two things limit what is saved:
//
//   - A struct field with the tag `checkpoint:"shallow"` is saved, but not what it points to. That is
//     for what never changes, only grows at its end, or is reached on another path too.
//   - Reflection cannot see what a function literal has captured. A checkpoint is therefore refused
//     while one is in use, unless its field has that tag. A method's receiver is followed, if some
//     field leads to its type; `_ [0]*T` is enough.
package checkpoint

import (
	"bytes"
	"reflect"
	"unsafe"
)

// Checkpoint is saved memory.
type Checkpoint struct {
	// Bytes is about how much memory it holds.
	Bytes int

	arrays []savedArray
	maps   []savedMap
}

// savedArray is a variable or the items of a slice.
type savedArray struct {
	place
	saved unsafe.Pointer
}

type savedMap struct{ live, keys, values reflect.Value }

// Finisher is a type that can tell when nothing that it points to will change again.
type Finisher interface{ Final() bool }

// Take saves what the roots, which are pointers, reach. It fails if that holds a function literal, or
// more than mostBytes.
func Take(mostBytes int, roots ...any) (*Checkpoint, error) {
	w := walker{mostBytes: mostBytes, seen: map[place]struct{}{}, layouts: map[reflect.Type]*layout{}, types: map[string]reflect.Type{}}
	for _, root := range roots {
		v := reflect.ValueOf(root)
		w.array(place{v.UnsafePointer(), w.layoutOf(v.Type().Elem()), 1})
	}
	w.followMethods()
	if w.err != nil {
		return nil, w.err
	}
	return new(w.Checkpoint), nil
}

// Restore puts the memory back. It writes only what differs, because the constants that a run points
// to are shared with other runs.
func (c *Checkpoint) Restore() {
	for _, a := range c.arrays {
		if saved := (place{a.saved, a.of, a.count}); !bytes.Equal(a.bytes(), saved.bytes()) {
			reflect.Copy(a.slice(), saved.slice())
		}
	}
	for _, m := range c.maps {
		if m.changed() {
			m.live.Clear()
			for i := range m.keys.Len() {
				m.live.SetMapIndex(m.keys.Index(i), m.values.Index(i))
			}
		}
	}
}

func (m savedMap) changed() bool {
	if m.live.Len() != m.keys.Len() {
		return true
	}
	values := reflect.MakeSlice(m.values.Type(), m.values.Len(), m.values.Len())
	for i := range m.keys.Len() {
		value := m.live.MapIndex(m.keys.Index(i))
		if !value.IsValid() {
			return true
		}
		values.Index(i).Set(value)
	}
	return !bytes.Equal(bytesOf(values), bytesOf(m.values))
}

func bytesOf(slice reflect.Value) []byte {
	return unsafe.Slice((*byte)(slice.UnsafePointer()), uintptr(slice.Len())*slice.Type().Elem().Size())
}
