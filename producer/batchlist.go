package producer

// batchList is batches in a row. The links lie in the batches, so a list has no memory of its own to wait for.
type batchList struct {
	first, last *batch
	size        int32
	kind        listKind
}

// listKind says which of a batch's links a list uses. A batch is in at most one list of each kind.
type listKind uint8

const (
	queueList listKind = iota
	sequenceList
	incompleteList
	listKinds
)

type batchLinks struct{ before, after *batch }

func (l *batchList) after(b *batch) *batch { return b.links[l.kind].after }

func (l *batchList) has(b *batch) bool { return l.first == b || b.links[l.kind].before != nil }

// insertBefore links b in ahead of next, or at the end if next is nil.
func (l *batchList) insertBefore(b, next *batch) {
	back, forth := &l.last, &l.first
	if next != nil {
		back = &next.links[l.kind].before
	}
	before := *back
	if before != nil {
		forth = &before.links[l.kind].after
	}
	b.links[l.kind], *back, *forth = batchLinks{before, next}, b, b
	l.size++
}

// remove takes out a batch that is in the list.
func (l *batchList) remove(b *batch) {
	back, forth, links := &l.last, &l.first, &b.links[l.kind]
	if links.after != nil {
		back = &links.after.links[l.kind].before
	}
	if links.before != nil {
		forth = &links.before.links[l.kind].after
	}
	*back, *forth, *links = links.before, links.after, batchLinks{}
	l.size--
}

func (l *batchList) all(yield func(*batch) bool) {
	for b := l.first; b != nil && yield(b); {
		b = l.after(b)
	}
}

// incompleteBatches lists the batches whose callbacks have not run, by time of creation.
// All have the same delivery timeout, so the oldest is always the next to expire.
type incompleteBatches struct {
	batchList
	lastFound *batch
}

// withoutOutcome yields the batches that have neither succeeded nor failed, oldest first.
func (l *incompleteBatches) withoutOutcome(yield func(*batch) bool) {
	for b := l.first; b != nil && (b.done || yield(b)); {
		b = l.after(b)
	}
}

// find remembers its answer, because a watcher asks about one batch again and again.
func (l *incompleteBatches) find(id int64) *batch {
	if b := l.lastFound; b == nil || b.id != id || b.deallocated {
		l.lastFound = l.last
		for l.lastFound != nil && l.lastFound.id != id {
			l.lastFound = l.lastFound.links[l.kind].before
		}
	}
	return l.lastFound
}
