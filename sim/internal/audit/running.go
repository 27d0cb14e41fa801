package audit

import (
	"maps"
	"slices"
)

// Running audits a run again and again while it goes on. It remembers what it has found in the old part of the
// logs, and reads that again only if a log has lost some of it. So an audit takes no longer as the run grows.
//
// It finds the records that are lost, duplicated or reordered. Of an old record that is sent again, it may
// misjudge the order. The zero value has read nothing.
type Running struct {
	places           []place `checkpoint:"shallow"` // by log
	apps             []Found
	marks            Marks `checkpoint:"shallow"`
	unknown          int64
	records, batches int64 // that it has read for good
	unsound          int64 // chunks
}

// place is how far a log has been read for good.
type place struct {
	topic     string
	partition int32
	last      batchID
	order
}

// batchID names a batch in all replicas, and so all that comes before it. The zero value is a log's start.
type batchID struct {
	end         int64
	leaderEpoch int32
}

// smallRun is up to how many records all is read each time, which is quick and also judges all orders rightly.
const smallRun = 8 * chunkSize

// Saved is how much an audit need not read.
func (r *Running) Saved() (records, batches int64) {
	return r.records - r.unsound*chunkSize - int64(len(r.marks.pages)), r.batches
}

// Compare is [Book.Compare] for a cluster that has not settled.
func (r *Running) Compare(b *Book, logs []Log) *Findings {
	var offsets int64 // outside clients write records too
	for i := range logs {
		offsets += logs[i].Stable
	}
	if max(b.count, offsets) <= smallRun {
		return b.Compare(logs, false)
	}
	w := b.newWalk(logs, false)
	all, ok := r.resume(w)
	if !ok {
		*r = Running{}
		w = b.newWalk(logs, false)
		all, _ = r.resume(w)
	}
	w.stopsAtNews = true
	w.read(all)
	r.remember(w, all)
	w.stopsAtNews = false
	w.read(all)
	w.checkRecords(false)
	return w.Findings
}

// resume reports false if a log no longer has what was read.
func (r *Running) resume(w *walk) (all []logWalk, ok bool) {
	if len(r.places) > len(w.Logs) {
		return nil, false
	}
	all = make([]logWalk, len(w.Logs))
	for i := range all {
		l, log := &all[i], &w.Logs[i]
		var p place
		if i < len(r.places) {
			p = r.places[i]
		}
		*l = logWalk{consumer: log.consumer(max(p.last.end-1, 0)), index: i, last: p.last, order: p.clone()}
		if p.last.end > 0 && (p.topic != log.Topic || p.partition != log.Partition || !l.next() || l.id() != p.last) {
			return nil, false
		}
		l.next()
	}
	copy(w.Apps, r.apps)
	copy(w.Marks.pages, r.marks.pages)
	w.Unknown, w.firstRound, w.skipsSound = r.unknown, r.records, true
	return all, true
}

func (r *Running) remember(w *walk, all []logWalk) {
	r.places = make([]place, len(all))
	for i := range all {
		r.places[i] = place{w.Logs[i].Topic, w.Logs[i].Partition, all[i].last, all[i].clone()}
		r.records += w.InLog[i]
	}
	r.apps, r.marks, r.unknown, r.batches, r.unsound = slices.Clone(w.Apps), Marks{slices.Clone(w.Marks.pages)}, w.Unknown, r.batches+w.batches, 0
	clear(w.owned)
	for _, page := range r.marks.pages {
		if page != soundPage {
			r.unsound++
		}
	}
}

// isNews reports whether what is found about the log's next batch may still change.
func (w *walk) isNews(l *logWalk) bool {
	const stuckRecords = 1 << 20 // an older record that is pending has lost its application
	last := int64(-1)
	if n := len(l.batch.Numbers); n > 0 {
		last = l.batch.Numbers[n-1]
	}
	if w.book.knows(last) && w.book.count-last < stuckRecords {
		w.turnTo(last)
		if w.columns.record(last).outcome() == Pending {
			return true
		}
	}
	return l.batch.Offset >= l.log.Stable
}

func (o order) clone() order { return order{o.app, o.latest, maps.Clone(o.others)} }
