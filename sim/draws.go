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

func (d *dice) throw(records []draw) {
	for i := range records {
		records[i].size = int32(d.size.draw(&d.stream))
		d.drawRest(&records[i])
	}
}

// draws hands out the draws of a send step, which it makes many at a time. They follow from the odds and
// the thread's stream alone, so a long step has the next ones made on another core meanwhile.
type draws struct {
	needed bool // anything is left to chance
	ready  []draw
	used   int
	dice
	drawn int // in this step
	most  int // at a time

	// Checkpoints leave it alone, so after a rewind it may have been made for another time.
	ahead *drawsAhead `checkpoint:"shallow"`
}

type drawsAhead struct {
	dice
	from    rand.PCG
	records []draw
	finish  func() // throws the dice, or waits for the goroutine that does
}

// A step draws an eighth as many records as it has drawn so far, so that a short one wastes few.
// Fewer than worthAGoroutine are drawn sooner than another core wakes up.
const worthAGoroutine = 1024

// next gives the next record's draw, and moves the thread's stream past it.
func (d *draws) next(stream *rand.PCG) *draw {
	if d.used == len(d.ready) {
		d.refill(*stream)
	}
	r := &d.ready[d.used]
	d.used++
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
	d.poisson, d.needed = poisson, poisson || d.size.shape != "" || d.uniform > 0 || d.zipf > 0
	d.ready, d.used = d.ready[:0], 0
}

func (d *draws) refill(stream rand.PCG) {
	count := min(1+d.drawn/8, d.most)
	d.drawn += count
	d.ready, d.used = d.ready[:0], 0
	if a := d.ahead; a != nil {
		a.finish()
		if a.from == stream && a.odds == d.odds {
			d.ready = append(d.ready, a.records...)
		}
	}
	if len(d.ready) == 0 {
		d.stream, d.ready = stream, slices.Grow(d.ready, count)[:count]
		d.throw(d.ready)
	}
	if count >= worthAGoroutine {
		d.drawAhead(count)
	}
}

// drawAhead starts a goroutine that ends by itself. If no core is free for it, refill does its work.
func (d *draws) drawAhead(count int) {
	if d.ahead == nil {
		d.ahead = new(drawsAhead)
	}
	a := d.ahead
	a.from = d.ready[len(d.ready)-1].after
	a.odds, a.stream, a.records = d.odds, a.from, slices.Grow(a.records[:0], count)[:count]
	a.finish = sync.OnceFunc(func() { a.throw(a.records) })
	go a.finish()
}
