package sim

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/kafkasim/kafkasim/internal/event"
	"github.com/kafkasim/kafkasim/internal/fifo"
	"github.com/kafkasim/kafkasim/internal/timing"
	"github.com/kafkasim/kafkasim/internal/wire"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim/audit"
	"github.com/kafkasim/kafkasim/sim/clock"
)

// sending is a send step in progress.
type sending struct {
	thread *thread
	world  *World
	step   *Step
	left   int64
	end    time.Duration
	pace   pace

	record            producer.Record // reused: the producer has copied it when send() returns
	size              Size
	sizeVaries, keyed bool
	number            *numberText // the start of the value, and of what lies behind a short one
	digits            int
	letters           []byte // the rest of the value
	filler            filler
	key               numberText
	zipf              *rand.Zipf
	keyTurn           int
	headerBytes       int

	calledAt time.Duration
	awaiting bool

	// A step that resends lasts until each of its records is acked or given up.
	current *kept
	open    int
	failed  fifo.Queue[*kept]
}

// kept is a record that the application holds on to, so as to send it again.
type kept struct {
	record   producer.Record
	number   int64
	attempts int
	waiting  bool // for the outcome of its last attempt
}

// zipfExponent is as near to 1 as math/rand allows without losing precision.
const zipfExponent = 1.0001

func newSending(t *thread, step *Step) *sending {
	a, now := t.app, t.now()
	s := &sending{
		thread: t, world: a.world, step: step,
		left:   cmp.Or(step.Count, math.MaxInt64),
		end:    timing.Add(now, cmp.Or(step.For.Truncate(clock.Tick), Never)),
		pace:   pace{rate: step.Rate, poisson: step.Arrivals == ArrivalsPoisson, start: now, due: now},
		record: producer.Record{Topic: step.Topic, Partition: step.Partition},
		size:   step.Size.or(defaultValueSize),
		filler: newFiller(step.Fill, a.config.Compression != wire.None || a.world.recompress, &t.random),
	}
	s.sizeVaries = !s.size.IsConstant()
	if k := &step.Keys; k.Number || len(k.List) > 0 || k.Uniform > 0 || k.Zipf > 0 {
		s.keyed, s.record.Key = true, make([]byte, 0, 16)
	}
	if a.rate > 0 && !t.obliged {
		s.pace.rate = a.rate
	}
	if len(step.Headers) > 0 {
		for _, key := range slices.Sorted(maps.Keys(step.Headers)) {
			s.record.Headers = append(s.record.Headers, producer.Header{Key: key, Value: []byte(step.Headers[key])})
			s.headerBytes += len(key) + len(step.Headers[key])
		}
	}
	if n := step.Keys.Zipf; n > 0 {
		s.zipf = rand.NewZipf(rand.New(&t.random), zipfExponent, 1, uint64(n-1))
	}
	return s
}

// proceed sends the next record and any burst behind it, waits for it to be due, or ends the step.
func (s *sending) proceed() bool {
	t, w := s.thread, s.world
	now := w.clock.Now()
	if !s.hasNext(now) {
		return s.interlude(now)
	}
	s.compose(&w.nextNumber)
	for {
		number := w.book.Send(t.app.index, now)
		w.nextNumber.increment()
		s.left--
		if s.pace.rate > 0 {
			s.pace.advance(&t.random)
		}
		if s.step.Resend > 0 {
			return s.sendKept(s.keep(number))
		}
		if goesOn := s.send(&s.record, number, t.app.callback); !goesOn || !s.mayBurst() {
			return goesOn
		}
		gap := w.clock.Now() - now
		if !s.burst(gap) {
			return t.pass(w.clock.Now()+gap, ThreadRunning)
		}
		now = w.clock.Now()
	}
}

func (s *sending) hasNext(now time.Duration) bool {
	return s.failed.Len() == 0 && s.left > 0 && now < s.end && now >= s.pace.due
}

func (s *sending) mayBurst() bool {
	t := s.thread
	return s.pace.rate == 0 && !s.step.Sync && s.hasNext(t.now()) && t.app.producer.MayJoin(&t.call)
}

// burst sends a record now and after each gap, for as long as they only join open batches and
// nothing else is due. Nobody can look in between, so the books and the clock catch up at the end.
// It leaves the clock at the last record that it made, and reports whether that one is still to send.
func (s *sending) burst(gap time.Duration) (unsent bool) {
	t, w := s.thread, s.world
	a, start, first := t.app, w.clock.Now(), w.book.Len()
	now, last, number := start, min(w.clock.SkipLimit(gap), s.end-1), first
	for {
		s.compose(&w.nextNumber)
		size := s.weight(&s.record)
		if unsent = w.load.unweighed+size >= bytesPerLook || !a.producer.Join(now, &t.call, number); unsent {
			break
		}
		a.carry(size)
		w.nextNumber.increment()
		number++
		if s.left--; s.left == 0 || now+gap > last {
			break
		}
		now += gap
	}
	w.book.SendEvery(a.index, start, gap, number-first)
	w.clock.SkipSeveral(now, int((now-start)/gap))
	t.last.Number = number - 1
	return unsent
}

func (s *sending) weight(r *producer.Record) int {
	return len(r.Key) + len(r.Value) + s.headerBytes + recordOverhead
}

// interlude is all but a new record: sending one again, ending the step, or waiting for the next.
func (s *sending) interlude(now time.Duration) bool {
	t, w := s.thread, s.world
	switch {
	case s.failed.Len() > 0:
		k := s.failed.Pop()
		w.book.Resend(k.number, now)
		w.emit(Event{Kind: event.RecordResent, Source: t.app.spec.Name, Record: k.number, Topic: k.record.Topic, Partition: -1, Attempt: k.attempts + 1})
		return s.sendKept(k)
	case s.left > 0 && now < s.end:
		return t.pass(min(s.pace.due, s.end), ThreadSleeping)
	case s.open > 0:
		t.enter(ThreadAwaiting)
		return false
	}
	t.sending = nil
	return true
}

func (s *sending) keep(number int64) *kept {
	k := &kept{record: s.record, number: number}
	k.record.Key, k.record.Value = slices.Clone(s.record.Key), slices.Clone(s.record.Value)
	s.open++
	s.thread.app.resends = true
	return k
}

func (s *sending) send(r *producer.Record, number int64, callback producer.Callback) bool {
	t := s.thread
	a, now := t.app, t.now()
	s.calledAt, t.last.Number, a.caller = now, number, t
	t.busy = time.Duration(uint(max(len(r.Value), 1)-1)/bytesPerTick) * clock.Tick
	t.enter(ThreadRunning)
	if a.carry(s.weight(r)); a.world.load.unweighed >= bytesPerLook {
		a.world.weigh()
	}
	return t.called(a.producer.Send(now, &t.call, r, number, callback))
}

func (s *sending) sendKept(k *kept) bool {
	s.current, k.waiting = k, true
	k.attempts++
	return s.send(&k.record, k.number, func(m producer.RecordMetadata, err error) {
		s.thread.app.callback(m, err)
		s.resolve(k, err != nil && k.attempts <= s.step.Resend)
	})
}

func (s *sending) resolve(k *kept, again bool) {
	if !k.waiting {
		return
	}
	k.waiting = false
	if again {
		s.failed.Push(k)
	} else {
		s.open--
	}
	if t := s.thread; t.sending == s && t.app.caller != t && (again || s.open == 0) {
		t.nudge()
	}
}

// returned notes that a call has returned, and reports whether the thread must now await the result.
func (s *sending) returned() (await bool) {
	if s.awaiting {
		s.awaiting = false
		return false
	}
	t := s.thread
	a := t.app
	a.maxBlock = max(a.maxBlock, t.now()-s.calledAt+callTime+t.busy)
	if t.call.Err() != nil {
		s.threw()
		return false
	}
	s.awaiting = s.step.Sync
	return s.awaiting
}

func (s *sending) threw() {
	t := s.thread
	s.world.book.Fail(t.last.Number, t.now(), audit.Refused, producer.ExceptionName(t.call.Err()))
	if s.current != nil {
		s.resolve(s.current, false)
	}
}

// compose makes the key and the value of the record with the given number.
func (s *sending) compose(number *decimal) {
	if s.sizeVaries || number.digits != s.digits {
		s.shapeValue(number.digits)
	}
	if *s.number = number.text; s.letters != nil && !s.filler.fillQuickly(s.letters) {
		s.filler.fill(s.letters)
	}
	if s.keyed {
		s.composeKey(number)
	}
}

// shapeValue lays the next value out: its number, a space, and letters up to its size.
func (s *sending) shapeValue(digits int) {
	size := max(s.size.Draw(&s.thread.random), digits)
	value := s.record.Value
	if size > cap(value) {
		value = make([]byte, max(size, len(s.number)))
	}
	s.record.Value, s.number, s.digits, s.letters = value[:size], (*numberText)(value[:cap(value)]), digits, nil
	if digits < size {
		s.letters = value[digits+1 : size]
	}
}

func (s *sending) composeKey(number *decimal) {
	switch keys := &s.step.Keys; {
	case keys.Number:
		s.key = number.text
		s.record.Key = s.key[:number.digits]
	case len(keys.List) > 0:
		s.record.Key = append(s.record.Key[:0], keys.List[s.keyTurn]...)
		s.keyTurn = (s.keyTurn + 1) % len(keys.List)
	case keys.Uniform > 0:
		s.record.Key = s.key.drawnKey(uint32(s.thread.random.Uint64() % uint64(keys.Uniform)))
	default:
		s.record.Key = s.key.drawnKey(uint32(s.zipf.Uint64()))
	}
}

// pace says when the records of a step with a rate are due.
type pace struct {
	rate        float64
	poisson     bool
	start       time.Duration
	elapsed     float64 // since start, in mean gaps
	before, due time.Duration
}

func (p *pace) advance(random *rand.PCG) {
	gap := 1.0
	if p.poisson {
		gap = distuv.Exponential{Rate: 1, Src: random}.Rand()
	}
	p.elapsed += gap
	p.before, p.due = p.due, timing.Add(p.start, p.span(p.elapsed))
}

func (p *pace) span(gaps float64) time.Duration {
	const ticksPerSecond = float64(time.Second / clock.Tick)
	return time.Duration(math.Round(min(gaps*ticksPerSecond/p.rate, float64(2*MaxDuration/clock.Tick)))) * clock.Tick
}

// change goes on at another rate, and forgets any backlog.
func (p *pace) change(rate float64, now time.Duration) {
	p.rate, p.elapsed = rate, 0
	p.start = max(now, timing.Add(p.before, p.span(1)))
	p.due = p.start
}
