package sim

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
)

// filler supplies what follows the numbers in a step's values.
//
// It writes the letters of many values at a time onto a tape. A value is a stretch of the tape, and its number
// is written over the end of the value before.
type filler struct {
	tape               []byte
	at                 int // where the next value's letters begin
	written, mostAhead int

	pool     []byte `checkpoint:"shallow"` // used round and round; nil: letters are drawn afresh
	position int
	objects  bool // each value begins with a JSON object
	random   *rand.PCG
}

// newFiller picks the source. Random letters come from a pool only where nothing compresses them,
// since a codec would find the pool's repeats.
func newFiller(f Fill, compressed bool, random *rand.PCG) filler {
	var pool []byte
	switch {
	case len(f.Data) > 0:
		return filler{pool: f.Data}
	case f.Kind == FillZeros:
		pool = zeroPool[:]
	case f.Kind == FillText:
		pool = textPool()
	case f.Kind == FillJSON:
		pool = jsonPool()
	case compressed:
		return filler{random: random}
	default:
		pool = letterPool()
	}
	return filler{pool: pool, position: int(random.Uint64() % uint64(len(pool))), objects: f.Kind == FillJSON}
}

// headroom is for the number of the tape's first value.
const headroom = len(numberText{})

func (f *filler) beginTape(memory []byte, mostAhead int) {
	f.tape, f.at = slices.Grow(memory[:0], headroom)[:headroom], headroom
	if f.pool != nil && !f.objects { // else each value's letters depend on its size
		f.mostAhead = mostAhead
	}
}

// wind moves what is left of the tape to its start, and writes on to at least so many letters.
func (f *filler) wind(letters int) {
	left, size := f.tape[f.at:], headroom+letters+min(f.written/8, f.mostAhead)
	f.tape, f.at = slices.Grow(f.tape[:0], size)[:size], headroom
	fresh := f.tape[headroom+copy(f.tape[headroom:], left):]
	f.fill(fresh)
	f.written = min(f.written+len(fresh), 8*f.mostAhead)
}

func (f *filler) fill(dst []byte) {
	if f.pool == nil {
		drawLetters(dst, f.random)
		return
	}
	if f.objects {
		f.position = (f.position + bytes.IndexByte(f.pool[f.position:], '\n') + 1) % len(f.pool)
	}
	for len(dst) > 0 {
		n := copy(dst, f.pool[f.position:])
		dst = dst[n:]
		f.position += n
		if f.position == len(f.pool) {
			f.position = 0
		}
	}
}

// drawLetters turns each random word into eight capital letters, by scaling its bytes to 0..25.
func drawLetters(dst []byte, random *rand.PCG) {
	const evenBytes, letterA = 0x00ff00ff00ff00ff, 0x4141414141414141
	for len(dst) > 0 {
		x := random.Uint64()
		letters := ((x&evenBytes)*26>>8&evenBytes | (x>>8&evenBytes)*26&^evenBytes) + letterA
		if len(dst) < 8 {
			var last [8]byte
			binary.LittleEndian.PutUint64(last[:], letters)
			copy(dst, last[:])
			return
		}
		binary.LittleEndian.PutUint64(dst, letters)
		dst = dst[8:]
	}
}

// The pools are made once, never change, and are shared by all runs. Those that codecs see are
// larger than a request, so that a batch seldom holds the same stretch twice.
const (
	letterPoolSize = 32 << 10
	prosePoolSize  = 2 << 20
)

var zeroPool [4096]byte

var letterPool = sync.OnceValue(func() []byte {
	pool := make([]byte, letterPoolSize)
	drawLetters(pool, rand.NewPCG(1, 1))
	return pool
})

var words = strings.Fields(`the of and to a in is that it for was on with as by at from this be not or have an are but
	order customer payment account service request delivery warehouse invoice product price total address number status
	message system report update change time day week month first last new old open closed ready failed pending shipped
	received sent checked created removed moved paid returned waiting before after because during between without again
	about under over every other some many small large early late local remote morning evening station market river
	window garden letter table ticket engine bridge station north south east west green yellow quickly slowly always never`)

// word favours the front of the list, as prose favours its common words.
func word(random *rand.Rand) string { return words[random.IntN(random.IntN(len(words))+1)] }

var textPool = sync.OnceValue(func() []byte {
	random := rand.New(rand.NewPCG(2, 2))
	pool := make([]byte, 0, prosePoolSize+256)
	for len(pool) < prosePoolSize {
		start := len(pool)
		for range 5 + random.IntN(12) {
			pool = append(append(pool, word(random)...), ' ')
		}
		pool[start] -= 'a' - 'A'
		pool = append(pool[:len(pool)-1], ". "...)
	}
	return pool
})

var jsonPool = sync.OnceValue(func() []byte {
	random := rand.New(rand.NewPCG(3, 3))
	statuses := []string{"created", "paid", "shipped", "returned"}
	pool := make([]byte, 0, prosePoolSize+256)
	for len(pool) < prosePoolSize {
		pool = fmt.Appendf(pool, `{"order":"%08x","customer":%d,"status":%q,"quantity":%d,"price":%d.%02d,"note":"%s %s %s"}`+"\n",
			random.Uint32(), random.IntN(100_000), statuses[random.IntN(len(statuses))], 1+random.IntN(9),
			random.IntN(500), random.IntN(100), word(random), word(random), word(random))
	}
	return pool
})
