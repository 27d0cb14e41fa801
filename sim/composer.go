package sim

import (
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/kafkasim/kafkasim/producer"
)

// composer makes the records of a send step.
type composer struct {
	record producer.Record // reused: the producer has copied it when send() returns
	filler filler
	random *rand.PCG // the thread's

	keys        *Keys // nil if there are none
	headerBytes int
	latest      draw // where the draws are not made ahead
	draws       draws
	keyTurn     int
}

// lookAhead is for how many records a thread draws and makes values at a time. It is less if there are
// many threads, so that all of it stays in the processor's caches.
func lookAhead(threads int) int { return max(8, min(2048, (8<<10)/threads)) }

// beginStep keeps only the memory of the composer's last step.
func (c *composer) beginStep(step *Step, random *rand.PCG, compressed bool, ahead int) {
	tape, block, size := c.filler.tape, c.draws.current, step.Size.or(defaultValueSize)
	*c = composer{random: random, filler: newFiller(step.Fill, compressed, random)}
	c.record.Topic, c.record.Partition = step.Topic, step.Partition
	c.filler.beginTape(tape, 4*ahead)
	c.draws.odds = odds{size: size.sampler(), uniform: step.Keys.Uniform, zipf: step.Keys.Zipf}
	c.draws.current, c.draws.most, c.latest.size = block, ahead, int32(c.draws.size.constant)
	if k := &step.Keys; k.Number || len(k.List) > 0 || k.Uniform > 0 || k.Zipf > 0 {
		c.keys, c.record.Key = k, c.latest.key[:0]
	}
	if len(step.Headers) > 0 {
		for _, key := range slices.Sorted(maps.Keys(step.Headers)) {
			c.record.Headers = append(c.record.Headers, producer.Header{Key: key, Value: []byte(step.Headers[key])})
			c.headerBytes += len(key) + len(step.Headers[key])
		}
	}
}

// compose makes the key and the value of the record with the given number. The value is the number,
// a space, and letters up to its size. It returns the gap that it has drawn, if it draws one.
func (c *composer) compose(number *decimal) (gap float64) {
	d, f := &c.latest, &c.filler
	drawsLetters := f.pool == nil // between the size and the rest, and as many as the number leaves room for
	switch {
	case drawsLetters:
		d.size = int32(c.draws.size.draw(c.random))
	case c.draws.needed:
		d = c.draws.next(c.random)
	}
	size := max(int(d.size), number.digits)
	letters := size - number.digits - 1
	if f.at+letters >= len(f.tape) {
		f.wind(letters)
	}
	start := f.at - 1 - number.digits
	*(*numberText)(f.tape[f.at-len(number.text):]) = number.text
	c.record.Value = f.tape[start : start+size : start+size]
	f.at += max(letters, 0)
	if drawsLetters {
		c.draws.drawNow(d, c.random)
	}
	if c.keys != nil {
		c.composeKey(number, d)
	}
	return d.gap
}

func (c *composer) composeKey(number *decimal, d *draw) {
	switch keys := c.keys; {
	case keys.Number:
		c.latest.key = number.text
		c.record.Key = c.latest.key[lastDigit+1-number.digits : lastDigit+1]
	case len(keys.List) > 0:
		c.record.Key = append(c.record.Key[:0], keys.List[c.keyTurn]...)
		c.keyTurn = (c.keyTurn + 1) % len(keys.List)
	default:
		c.latest.key = d.key
		c.record.Key = c.latest.key[:d.keySize]
	}
}

// weight is what a record counts for in the run's load.
func (c *composer) weight(r *producer.Record) int {
	return len(r.Key) + len(r.Value) + c.headerBytes + recordOverhead
}

// decimal is a counter kept as text, which is cheaper than formatting each record's number.
type decimal struct {
	text   numberText
	digits int
}

// numberText ends with digits and a space. Its fixed size makes it quick to copy.
type numberText [16]byte

const lastDigit = len(numberText{}) - 2

var decimalZero = decimal{numberText([]byte("000000000000000 ")), 1}

func (d *decimal) increment() {
	i := lastDigit
	for ; d.text[i] == '9'; i-- {
		d.text[i] = '0'
		d.digits = max(d.digits, lastDigit+2-i)
	}
	d.text[i]++
}
