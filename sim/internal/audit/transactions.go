package audit

import "github.com/kafkasim/kafkasim/internal/base/archive"

// transaction covers an application's records from first up to the next transaction's.
type transaction struct {
	first     int64
	committed bool
}

// transactions are those of one application.
type transactions struct {
	begun bool
	last  transaction
	// The earlier ones, each as the distance to the next one's first record, above one bit for its commit.
	// They start with the records before the first transaction.
	earlier archive.Tape
}

// Begin notes that an application has begun a transaction.
func (b *Book) Begin(app int) {
	t := &b.apps[app].transactions
	if length := uint64(b.count - t.last.first); length > 0 {
		if t.last.committed {
			t.earlier.Append(b.archive, length<<1|1)
		} else {
			t.earlier.Append(b.archive, length<<1)
		}
	}
	t.begun, t.last = true, transaction{first: b.count}
}

// Commit notes that commitTransaction() has returned without an error.
func (b *Book) Commit(app int) {
	t := &b.apps[app].transactions
	t.last.committed = t.begun
}

// openTransaction follows an application's transactions while its records are walked in order.
type openTransaction struct {
	end           int64 // of its records
	committed     bool
	shown, hidden bool // some of its acked records are visible; some are not

	later archive.TapeReader
	last  transaction
}

func (t *transactions) follow() *openTransaction {
	return &openTransaction{later: t.earlier.Reader(), last: t.last}
}

// add takes in an acked record, and reports whether its transaction was committed.
func (t *openTransaction) add(number int64, mark Mark, found *Found) bool {
	for number >= t.end {
		t.shown, t.hidden = false, false
		if next, ok := t.later.Next(); ok {
			t.end, t.committed = t.end+int64(next>>1), next&1 != 0
		} else {
			t.end, t.committed = never, t.last.committed
		}
	}
	wasTorn := t.shown && t.hidden
	t.shown = t.shown || mark&Visible != 0
	t.hidden = t.hidden || mark&Visible == 0
	if t.shown && t.hidden && !wasTorn {
		found.TornTransactions++
	}
	return t.committed
}
