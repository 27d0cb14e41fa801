package audit

import (
	"iter"
	"sort"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
)

// Log is a partition's log as its leader has it.
type Log struct {
	Topic         string
	Partition     int32
	Stable        int64 // a read_committed consumer stops at this offset
	StableHistory brokerdata.StableHistory
	// ForgetsBefore is the time before which a producer's last batch is too old for the leader to know its id.
	ForgetsBefore time.Duration
	// Open reads from the batch that holds an offset.
	Open func(from int64) brokerdata.BatchReader
}

// Listed is a log's Open for batches that are at hand.
func Listed(batches []brokerdata.Batch) func(int64) brokerdata.BatchReader {
	return func(from int64) brokerdata.BatchReader {
		return new(listedBatches(batches[sort.Search(len(batches), func(i int) bool { return batches[i].End() > from }):]))
	}
}

type listedBatches []brokerdata.Batch

func (l *listedBatches) Next() (b *brokerdata.Batch) {
	if len(*l) > 0 {
		b, *l = &(*l)[0], (*l)[1:]
	}
	return b
}

// Read yields each batch, and whether a read_committed consumer gets it.
func (l Log) Read() iter.Seq2[*brokerdata.Batch, bool] {
	return func(yield func(*brokerdata.Batch, bool) bool) {
		for c := l.consumer(0); c.next(); {
			if !yield(c.batch, c.visible) {
				return
			}
		}
	}
}

// consumer reads a log, and knows what read_committed would get.
type consumer struct {
	batch   *brokerdata.Batch
	visible bool

	batches brokerdata.BatchReader
	log     *Log
	endings map[int64]*endings // by producer id; nil until the first transaction
	stable  brokerdata.StableReader
}

// endings says how one producer's transactions in a log have ended.
type endings struct {
	last    int64   // the offset of its last marker
	aborted []abort // from the current batch on
}

// abort is an abort marker, and the producer's marker before it.
type abort struct{ after, at int64 }

func (l *Log) consumer(from int64) consumer {
	return consumer{batches: l.Open(from), log: l, stable: l.StableHistory.Reader()}
}

func (c *consumer) next() bool {
	b := c.batches.Next()
	c.batch = b
	c.visible = b != nil && b.Offset < c.log.Stable && b.Marker == brokerdata.NoMarker && (!b.Transactional || c.committed(b))
	return b != nil
}

func (c *consumer) committed(b *brokerdata.Batch) bool {
	if c.endings == nil {
		c.endings = c.log.endings(b.Offset)
	}
	e := c.endings[b.ProducerID]
	if e == nil || b.Offset > e.last {
		return false
	}
	for len(e.aborted) > 0 && e.aborted[0].at < b.Offset {
		e.aborted = e.aborted[1:]
	}
	return len(e.aborted) == 0 || b.Offset < e.aborted[0].after
}

func (l *Log) endings(from int64) map[int64]*endings {
	all, batches := map[int64]*endings{}, l.Open(from)
	for b := batches.Next(); b != nil; b = batches.Next() {
		if b.Marker == brokerdata.NoMarker {
			continue
		}
		e := all[b.ProducerID]
		if e == nil {
			e = &endings{last: -1}
			all[b.ProducerID] = e
		}
		if b.Marker == brokerdata.AbortMarker {
			e.aborted = append(e.aborted, abort{e.last, b.Offset})
		}
		e.last = b.Offset
	}
	return all
}

// visibleAt says since when, in microseconds, the batch has been visible, if that is known.
func (c *consumer) visibleAt() (at int64, known bool) {
	if !c.visible {
		return 0, false
	}
	passed, known := c.stable.Passed(c.batch.Offset)
	return micros(max(passed, c.batch.AppendedAt)), known // after unclean elections the offset may have held another record before
}
