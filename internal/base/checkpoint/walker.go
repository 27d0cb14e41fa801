package checkpoint

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"runtime"
	"time"
	"unsafe"
)

// walker visits memory once, and saves it.
type walker struct {
	Checkpoint
	mostBytes int
	err       error

	seen    map[place]struct{}
	layouts map[reflect.Type]*layout
	types   map[string]reflect.Type // the structs met so far, by their full names
	methods []method
}

// place is so many values in a row.
type place struct {
	at    unsafe.Pointer
	of    *layout
	count int
}

func (p place) bytes() []byte        { return unsafe.Slice((*byte)(p.at), uintptr(p.count)*p.of.size) }
func (p place) slice() reflect.Value { return reflect.SliceAt(p.of.Type, p.at, p.count) }

// clone returns a copy, in memory of the same type so that the collector sees its pointers.
func (p place) clone() unsafe.Pointer {
	if p.count == 1 {
		saved := reflect.New(p.of.Type)
		saved.Elem().Set(reflect.NewAt(p.of.Type, p.at).Elem())
		return saved.UnsafePointer()
	}
	live := p.slice()
	saved := reflect.MakeSlice(live.Type(), p.count, p.count)
	reflect.Copy(saved, live)
	return saved.UnsafePointer()
}

// layout is what the walk needs of a type. Reflection is too slow to ask for each value.
type layout struct {
	reflect.Type
	size     uintptr
	finishes bool
	links    []link
}

// link is a part of a value that points to other memory.
type link struct {
	offset uintptr
	of     reflect.Type
	kind   reflect.Kind
	target *layout // of a pointer or a slice, once it has been followed
}

// method is a method value, such as timer.fire.
type method struct {
	code    uintptr
	closure unsafe.Pointer
}

// ErrTooLarge says that there is more to save than was allowed.
var ErrTooLarge = errors.New("checkpoint: too much to save")

// bookkeeping is what each saved variable costs beside its bytes.
const bookkeeping = 100

func (w *walker) admit(p place, size uintptr) bool {
	known := len(w.seen)
	if w.err == nil {
		w.seen[p] = struct{}{}
	}
	if len(w.seen) == known {
		return false
	}
	w.Bytes += int(size) + bookkeeping
	if w.Bytes > w.mostBytes {
		w.err = ErrTooLarge
	}
	return w.err == nil
}

func (w *walker) array(p place) {
	if size := uintptr(p.count) * p.of.size; p.at != nil && size > 0 && w.admit(p, size) {
		w.arrays = append(w.arrays, savedArray{p, p.clone()})
		w.items(p)
	}
}

func (w *walker) table(m reflect.Value) {
	t, n := m.Type(), m.Len()
	if !w.admit(place{at: m.UnsafePointer(), of: w.layoutOf(t)}, uintptr(n)*(t.Key().Size()+t.Elem().Size())) {
		return
	}
	live := reflect.New(t).Elem() // m itself may be a variable that later holds another map
	live.Set(m)
	saved := savedMap{live, reflect.MakeSlice(reflect.SliceOf(t.Key()), n, n), reflect.MakeSlice(reflect.SliceOf(t.Elem()), n, n)}
	for i, entries := 0, m.MapRange(); entries.Next(); i++ {
		saved.keys.Index(i).SetIterKey(entries)
		saved.values.Index(i).SetIterValue(entries)
	}
	w.maps = append(w.maps, saved)
	w.items(place{saved.keys.UnsafePointer(), w.layoutOf(t.Key()), n})
	w.items(place{saved.values.UnsafePointer(), w.layoutOf(t.Elem()), n})
}

// items follows the links of each value in a row.
func (w *walker) items(p place) {
	links := p.of.links
	for i := 0; i < p.count && len(links) > 0; i++ {
		item := unsafe.Add(p.at, uintptr(i)*p.of.size)
		if p.of.finishes && reflect.NewAt(p.of.Type, item).Interface().(Finisher).Final() {
			continue
		}
		for j := range links {
			// The first word of every kind of link is zero if it is nil.
			if at := unsafe.Add(item, links[j].offset); *(*unsafe.Pointer)(at) != nil {
				w.follow(&links[j], at)
			}
		}
	}
}

func (w *walker) follow(l *link, at unsafe.Pointer) {
	if l.target == nil && (l.kind == reflect.Pointer || l.kind == reflect.Slice) {
		l.target = w.layoutOf(l.of.Elem())
	}
	switch first := *(*unsafe.Pointer)(at); l.kind {
	case reflect.Pointer:
		w.array(place{first, l.target, 1})
	case reflect.Slice:
		header := (*[]struct{})(at)
		p := place{first, l.target, len(*header)}
		if len(p.of.links) > 0 { // the spare room may hold buffers that wait to be used again
			p.count = cap(*header)
		}
		w.array(p)
	case reflect.Map:
		w.table(reflect.NewAt(l.of, at).Elem())
	case reflect.Interface:
		v := reflect.NewAt(l.of, at).Elem().Elem()
		held := reflect.New(v.Type())
		held.Elem().Set(v)
		w.items(place{held.UnsafePointer(), w.layoutOf(v.Type()), 1})
	case reflect.Func:
		// A func points to its code's address, and what it has captured follows that.
		w.methods = append(w.methods, method{reflect.NewAt(l.of, at).Elem().Pointer(), first})
	default:
		w.err = fmt.Errorf("checkpoint: cannot save a %v", l.of)
	}
}

func (w *walker) layoutOf(t reflect.Type) *layout {
	l := w.layouts[t]
	if l == nil {
		w.learn(t)
		l = &layout{t, t.Size(), reflect.PointerTo(t).Implements(reflect.TypeFor[Finisher]()), w.appendLinks(nil, t, 0)}
		w.layouts[t] = l
	}
	return l
}

func (w *walker) appendLinks(links []link, t reflect.Type, offset uintptr) []link {
	switch t.Kind() {
	case reflect.Struct:
		for field := range t.Fields() {
			if field.Tag.Get("checkpoint") != "shallow" && field.Type != reflect.TypeFor[*time.Location]() {
				links = w.appendLinks(links, field.Type, offset+field.Offset)
			}
		}
	case reflect.Array:
		for i := 0; i < t.Len() && len(w.layoutOf(t.Elem()).links) > 0; i++ {
			links = w.appendLinks(links, t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Interface, reflect.Func, reflect.Chan, reflect.UnsafePointer:
		links = append(links, link{offset: offset, of: t, kind: t.Kind()})
	}
	return links
}

// learn notes the structs that a type can lead to, since a method's name is all that tells its receiver.
func (w *walker) learn(t reflect.Type) {
	switch name := t.PkgPath() + "." + t.Name(); t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map:
		w.learn(t.Elem())
	case reflect.Struct:
		if w.types[name] != t {
			w.types[name] = t
			for field := range t.Fields() {
				w.learn(field.Type)
			}
		}
	}
}

// The names that the compiler gives to a method value with a pointer receiver, and to a plain function.
var (
	methodName   = regexp.MustCompile(`^(.*)\.\(\*(\w+)\)\.\w+-fm$`)
	functionName = regexp.MustCompile(`^(.*/)?\w+\.\w+$`)
)

// followMethods comes last, when the types of the receivers have been met.
func (w *walker) followMethods() {
	receivers := map[uintptr]reflect.Type{}
	for i := 0; i < len(w.methods) && w.err == nil; i++ {
		m := w.methods[i]
		t, known := receivers[m.code]
		if !known {
			t = w.receiverType(runtime.FuncForPC(m.code).Name())
			receivers[m.code] = t
		}
		if t != nil {
			w.array(place{(*[2]unsafe.Pointer)(m.closure)[1], w.layoutOf(t), 1})
		}
	}
}

// receiverType is nil for a plain function.
func (w *walker) receiverType(name string) (t reflect.Type) {
	if parts := methodName.FindStringSubmatch(name); parts != nil {
		t = w.types[parts[1]+"."+parts[2]]
	}
	if t == nil && !functionName.MatchString(name) {
		w.err = fmt.Errorf("checkpoint: cannot see what %s has captured", name)
	}
	return t
}
