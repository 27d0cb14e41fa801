package sim

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
)

// draw is what chance decides of one record.
type draw struct {
	key     [16]byte
	keySize int32
	size    int32
	gap     float64  // to the next record, in mean gaps
	after   rand.PCG // the thread's random stream, once all this is drawn
}

// odds says what is drawn for each record of a send step, in this order.
type odds struct {
	size          sampler
	uniform, zipf int  // the number of keys; at most one is above zero
	poisson       bool // and there is a rate
}

// zipfExponent is as near to 1 as math/rand allows without losing precision.
const zipfExponent = 1.0001

// dice draw records. They touch nothing of the run, so they can be thrown on another goroutine.
type dice struct {
	odds
	stream rand.PCG
	keys   *rand.Zipf // on the stream; made when first needed
}

// drawRest draws what follows the size.
func (d *dice) drawRest(r *draw) {
	switch {
	case d.uniform > 0:
		r.setKey(d.stream.Uint64() % uint64(d.uniform))
	case d.zipf > 0:
		if d.keys == nil {
			d.keys = rand.NewZipf(rand.New(&d.stream), zipfExponent, 1, uint64(d.zipf-1))
		}
		r.setKey(d.keys.Uint64())
	}
	if d.poisson {
		r.gap = rand.New(&d.stream).ExpFloat64()
	}
	r.after = d.stream
}

// setKey writes a key such as key-17.
func (r *draw) setKey(n uint64) {
	r.keySize = int32(len(strconv.AppendUint(append(r.key[:0], "key-"...), uint64(uint32(n)), 10)))
}

// draws hands out the draws of a send step, which it makes many at a time. They follow from the odds and
// the thread's stream alone, so a long step has the next ones made on another core meanwhile.
type draws struct {
	needed bool // anything is left to chance
	// Checkpoints leave the blocks alone, so after a rewind they may hold the draws of another time.
	current, ahead *drawBlock `checkpoint:"shallow"`
	serial         int        // of current, when it was taken up
	left           int        // in current

	drawn int // in this step
	most  int // at a time
	dice
}

// drawBlock is the draws of records in a row.
type drawBlock struct {
	serial  int // counts its uses
	records []draw
	from    rand.PCG
	finish  func() // throws the dice, or waits for the goroutine that does; nil if none was started
	dice
}

// A step draws an eighth as many records as it has drawn so far, so that a short one wastes few.
// Fewer than worthAGoroutine are drawn sooner than another core wakes up.
const worthAGoroutine = 1024

// next gives the next record's draw, and moves the thread's stream past it.
func (d *draws) next(stream *rand.PCG) *draw {
	if d.left == 0 || d.current.serial != d.serial {
		d.refill(*stream)
	}
	r := &d.current.records[len(d.current.records)-d.left]
	d.left--
	*stream = r.after
	return r
}

// drawNow draws the rest of a record whose letters come from the stream too.
func (d *draws) drawNow(r *draw, stream *rand.PCG) {
	d.stream = *stream
	d.drawRest(r)
	*stream = d.stream
}

// setPoisson says whether gaps are drawn from now on. It must come before the first draw.
func (d *draws) setPoisson(poisson bool) {
	d.poisson, d.needed, d.left = poisson, poisson || d.size.shape != "" || d.uniform > 0 || d.zipf > 0, 0
}

func (d *draws) refill(stream rand.PCG) {
	count := min(1+d.drawn/8, d.most)
	d.drawn += count
	if b := d.ahead; b != nil && b.from == stream && b.odds == d.odds {
		d.current, d.ahead = b, d.current
		b.wait()
	} else {
		d.current = d.current.prepare(d.odds, stream, count)
		d.current.throw()
	}
	records := d.current.records
	d.serial, d.left = d.current.serial, len(records)
	if count >= worthAGoroutine {
		d.ahead = d.ahead.prepare(d.odds, records[len(records)-1].after, count)
		d.ahead.finish = sync.OnceFunc(d.ahead.throw)
		go d.ahead.finish() // it ends by itself, and if no core is free for it, wait does its work
	}
}

// prepare makes a block, which may be nil, ready for another throw.
func (b *drawBlock) prepare(o odds, from rand.PCG, count int) *drawBlock {
	if b == nil {
		b = new(drawBlock)
	}
	b.wait()
	if o.zipf != b.zipf {
		b.keys = nil
	}
	b.serial++
	b.odds, b.from, b.stream, b.records = o, from, from, slices.Grow(b.records[:0], count)[:count]
	return b
}

func (b *drawBlock) throw() {
	for i := range b.records {
		b.records[i].size = int32(b.size.draw(&b.stream))
		b.drawRest(&b.records[i])
	}
}

func (b *drawBlock) wait() {
	if b.finish != nil {
		b.finish()
		b.finish = nil
	}
}
