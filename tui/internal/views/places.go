package views

import (
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/lang"
	"github.com/kafkasim/kafkasim/sim"
	"github.com/kafkasim/kafkasim/tui/internal/canvas"
	"github.com/kafkasim/kafkasim/tui/internal/history"
	"github.com/kafkasim/kafkasim/tui/internal/inspect"
	"github.com/kafkasim/kafkasim/tui/internal/theme"
	"github.com/kafkasim/kafkasim/tui/internal/ui"
)

// place is one offset of one replica's log.
type place struct {
	row     *partitionRow
	replica *brokerdata.ReplicaView
	offset  int64
	held    *logged // what is there
	removed *logged // what was there until a truncation
	cut     broker.Cut
}

// logged is a record or a marker in a log.
type logged struct {
	batch  brokerdata.Batch // without its numbers and bytes
	number int64            // -1 if unknown, and for a marker
	label  string           // its key or value, where it has no number
	fate   sim.Fate
	ending ending
}

// ending is what has become of a record's transaction, as far as its replica has heard.
type ending int

const (
	standing ending = iota // committed, or in no transaction
	undecided
	aborted
)

// Bounds on what is read for one frame or one look-up.
const (
	maxLookAhead = 5000 // batches, in search of a marker
	maxCopies    = 4000
)

// readEndings finds the marker that follows each transactional record among the places.
func readEndings(log broker.Log, places []place) {
	open := map[int64][]*logged{} // by producer id
	from, read := places[0].offset, 0
	for b := range log.Batches(from) {
		first, end := int(max(b.Offset-from, 0)), int(min(b.Offset+int64(b.Count)-from, int64(len(places))))
		read++
		if first >= len(places) && len(open) == 0 || read > maxLookAhead {
			return
		}
		switch {
		case b.Marker != brokerdata.NoMarker:
			for _, r := range open[b.ProducerID] {
				if b.Marker == brokerdata.AbortMarker {
					r.ending = aborted
				}
			}
			delete(open, b.ProducerID)
		case b.Transactional:
			for i := first; i < end; i++ {
				open[b.ProducerID] = append(open[b.ProducerID], places[i].held)
			}
		}
	}
	for _, records := range open {
		for _, r := range records {
			r.ending = undecided
		}
	}
}

// copies is where the leaders' logs hold records more than once.
type copies struct {
	offsets map[history.Partition][]int64
	of      map[int64][]sim.Copy // by record number
}

func findCopies(w *sim.World) copies {
	found, n := copies{map[history.Partition][]int64{}, map[int64][]sim.Copy{}}, 0
	for log := range w.Cluster().Logs() {
		at := history.Partition{Topic: log.Topic, Index: log.Partition}
		batches := log.Reader(0)
		for b := batches.Next(); b != nil; b = batches.Next() {
			for i, number := range b.Numbers {
				// Each partition that has any gets one, so that it is listed as troubled.
				if w.GlanceDuplicated(number) && (n < maxCopies || len(found.offsets[at]) == 0) {
					n++
					found.offsets[at] = append(found.offsets[at], b.Offset+int64(i))
					found.of[number] = append(found.of[number], sim.Copy{Topic: log.Topic, Partition: log.Partition, Offset: b.Offset + int64(i)})
				}
			}
		}
	}
	return found
}

// readPlaces reads n offsets of one replica.
func readPlaces(w *sim.World, row *partitionRow, column int, from int64, n int) []place {
	replica, places := &row.view.Replicas[column], make([]place, n)
	for i := range places {
		places[i] = place{row: row, replica: replica, offset: from + int64(i)}
	}
	log, ok := w.Cluster().Log(row.Topic, row.Index, replica.Broker)
	if !ok {
		return places
	}
	end := from + int64(n)
	fill := func(b *brokerdata.Batch, put func(*place, *logged)) (more bool) {
		start := max(b.Offset, from)
		var labels []string
		if b.Marker == brokerdata.NoMarker && (len(b.Numbers) == 0 || b.Numbers[0] < 0) {
			labels = inspect.Labels(b.Payload, int(start-b.Offset), n)
		}
		for offset := start; offset < min(b.Offset+int64(b.Count), end); offset++ {
			r := &logged{batch: *b, number: -1, label: lang.T("a record")}
			if i := int(offset - start); i < len(labels) {
				r.label = labels[i]
			}
			r.batch.Numbers, r.batch.Payload = nil, nil
			if i := int(offset - b.Offset); i < len(b.Numbers) && b.Numbers[i] >= 0 {
				r.number = b.Numbers[i]
				r.fate, _ = w.Glance(r.number)
			}
			put(&places[offset-from], r)
		}
		return b.Offset+int64(b.Count) < end
	}
	for b := range log.Batches(from) {
		if !fill(b, func(p *place, r *logged) { p.held = r }) {
			break
		}
	}
	readEndings(log, places)
	for _, cut := range log.Cuts() {
		if cut.End <= from {
			continue
		}
		for b := range cut.Batches(from) {
			if !fill(b, func(p *place, r *logged) { p.removed, p.cut = r, cut }) {
				break
			}
		}
	}
	return places
}

// extent is the furthest offset that any replica has reached, and the first place at which records
// were duplicated, were removed, or will be. Its offset is -1 if there is none, and its broker 0 if
// all share it.
func extent(w *sim.World, row *partitionRow, copies []int64) (end, damage int64, at int32) {
	damage = -1
	if len(copies) > 0 {
		damage = copies[0]
	}
	note := func(offset int64, id int32) {
		if damage < 0 || offset < damage {
			damage, at = offset, id
		}
	}
	leader, led := w.Cluster().Log(row.Topic, row.Index, row.view.Leader)
	for _, r := range row.view.Replicas {
		log, _ := w.Cluster().Log(row.Topic, row.Index, r.Broker)
		end = max(end, r.End)
		for _, cut := range log.Cuts() {
			end = max(end, cut.End)
			note(cut.Start, r.Broker)
		}
		if from := divergence(log, leader); led && from < log.End {
			note(from, r.Broker)
		}
	}
	return end, damage, at
}

// divergence is where the leader's log leaves the last epoch of a replica's. What the replica has
// beyond that, it will have to remove.
func divergence(log, leader broker.Log) int64 {
	if own := log.Epochs(); len(own) > 0 {
		for _, e := range leader.Epochs() {
			if e.LeaderEpoch > own[len(own)-1].LeaderEpoch {
				return e.Start
			}
		}
	}
	return leader.End
}

// notableOffsets lists in order the offsets at which an epoch, a truncation or a run of duplicates
// begins, and those of markers and watermarks.
func notableOffsets(w *sim.World, row *partitionRow, copies []int64) (marks []int64) {
	for i, offset := range copies {
		if i == 0 || copies[i-1] != offset-1 {
			marks = append(marks, offset)
		}
	}
	for _, r := range row.view.Replicas {
		log, ok := w.Cluster().Log(row.Topic, row.Index, r.Broker)
		if !ok {
			continue
		}
		marks = append(marks, log.HighWatermark)
		for _, e := range log.Epochs() {
			marks = append(marks, e.Start)
		}
		for _, cut := range log.Cuts() {
			marks = append(marks, cut.Start)
		}
		for b := range log.Batches(0) {
			if b.Marker != brokerdata.NoMarker {
				marks = append(marks, b.Offset)
			}
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}

func (r *logged) name() string {
	switch {
	case r.batch.Marker == brokerdata.CommitMarker:
		return "COMMIT"
	case r.batch.Marker == brokerdata.AbortMarker:
		return "ABORT"
	case r.number < 0:
		return r.label
	default:
		return fmt.Sprintf("#%d", r.number)
	}
}

// otherCopy names another place where the leaders have the same record.
func (p *place) otherCopy(all copies) string {
	for _, c := range all.of[p.held.number] {
		if c.Offset != p.offset || c.Partition != p.row.Index || c.Topic != p.row.Topic {
			return lang.F("at offset %d of %s", c.Offset, event.PartitionName(c.Topic, c.Partition))
		}
	}
	return lang.T("elsewhere")
}

// bracket shows which records came in one batch.
func (p *place) bracket() string {
	switch b := &p.held.batch; {
	case b.Marker != brokerdata.NoMarker:
		return "◆"
	case b.Count == 1:
		return "╶"
	case p.offset == b.Offset:
		return "┌"
	case p.offset == b.Offset+int64(b.Count)-1:
		return "└"
	default:
		return "│"
	}
}

// cell is the place in at most w cells, if that can be done.
func (p *place) cell(w int) canvas.Line {
	var name, epoch, long, short canvas.Line
	tag := func(role theme.Role, full, brief string) {
		long, short = long.Add(role, " "+full), short.Add(role, " "+brief)
	}
	if r := p.held; r != nil {
		role := theme.Text
		switch {
		case r.batch.Marker == brokerdata.CommitMarker:
			role = theme.Good | theme.Bold
		case r.batch.Marker == brokerdata.AbortMarker:
			role = theme.Warn | theme.Bold
		case r.fate.Duplicated:
			role = theme.Bad | theme.Bold
			tag(role, "DUPLICATE", "DUP")
		case r.fate.Lost:
			role = theme.Bad | theme.Bold
			tag(role, "LOST", "LOST")
		case r.fate.Reordered:
			role = theme.Warn | theme.Bold
			tag(role, "OUT OF ORDER", "LATE")
		case r.ending == aborted:
			role = theme.Muted
			tag(theme.Warn, lang.T("aborted"), lang.T("aborted"))
		case r.ending == undecided:
			tag(theme.Meta, lang.T("undecided"), lang.T("open"))
		case p.offset >= p.replica.HighWatermark:
			role = theme.Warn
		}
		name = canvas.Styled(epochRole(r.batch.LeaderEpoch), p.bracket()).Add(role, r.name())
		epoch = canvas.Styledf(epochRole(r.batch.LeaderEpoch), " e%d", r.batch.LeaderEpoch)
	}
	if r := p.removed; r != nil && r.fate.Lost {
		tag(theme.Bad|theme.Bold, lang.F("✂ was %s, LOST", r.name()), "✂"+r.name()+" LOST")
	} else if r != nil {
		tag(theme.Warn, lang.F("✂ was %s", r.name()), "✂"+r.name())
	}
	if p.offset == p.replica.HighWatermark {
		tag(theme.Good|theme.Bold, lang.T("◀ high watermark"), "◀HW")
	}
	if p.offset == p.replica.LastStable && p.replica.LastStable < p.replica.HighWatermark {
		tag(theme.Meta|theme.Bold, lang.T("◀ last stable"), "◀LSO")
	}
	if w < 2*leastColumn-6 {
		long = short // so that a narrow column has one wording
	}
	return canvas.Fit(w, canvas.Concat(name, epoch, long), canvas.Concat(name, epoch, short), canvas.Concat(name, short), short)
}

// words tells all that is known of the place.
func (p *place) words(all copies) canvas.Line {
	if p.removed != nil {
		return p.removedWords()
	}
	words := canvas.Styledf(theme.Text|theme.Bold, "%s, offset %d: ", event.BrokerName(p.replica.Broker), p.offset)
	r := p.held
	switch {
	case r == nil && p.offset == p.replica.End:
		return words.Add(theme.Text, lang.T("the end of this log. Consumers get nothing from the leader's high watermark (HW) on."))
	case r == nil:
		return words.Add(theme.Text, lang.T("this replica has nothing here yet."))
	case r.batch.Marker != brokerdata.NoMarker:
		return words.Addf(theme.Text, "the %s marker that ends a transaction of producer id %d.", r.name(), r.batch.ProducerID)
	}
	words = words.Addf(theme.Text, "%s, written at %s s in epoch %d", r.name(), ui.Clock(r.batch.AppendedAt), r.batch.LeaderEpoch)
	switch {
	case r.fate.Duplicated:
		return words.Add(theme.Bad|theme.Bold, lang.F(", and also %s.", p.otherCopy(all)))
	case r.fate.Lost:
		return words.Add(theme.Bad|theme.Bold, lang.T(". It was acknowledged, but the leader does not have it."))
	case r.fate.Reordered:
		return words.Add(theme.Warn|theme.Bold, lang.T(", behind records that were sent after it."))
	case r.ending == aborted:
		return words.Add(theme.Warn, lang.T(". Its transaction was aborted, so read_committed skips it."))
	case r.ending == undecided:
		return words.Add(theme.Warn, lang.T(". No marker has ended its transaction yet."))
	case p.offset >= p.replica.HighWatermark:
		words = words.Add(theme.Warn, lang.T(", not yet known here to be committed"))
	}
	if r.number < 0 {
		return words.Add(theme.Text, ".")
	}
	told := [...]string{sim.OutcomePending: lang.T("is still waiting"), sim.OutcomeAcked: lang.T("has its acknowledgement"), sim.OutcomeFailed: lang.T("was told that it failed")}
	return words.Addf(theme.Text, "; %s %s.", r.fate.Producer, told[r.fate.Outcome])
}

func (p *place) removedWords() canvas.Line {
	var fate canvas.Line
	switch r := p.removed; {
	case r.number < 0:
	case r.fate.Lost:
		fate = canvas.Styled(theme.Bad|theme.Bold, lang.F("%s was acknowledged and is lost. ", r.name()))
	case r.fate.Outcome == sim.OutcomePending:
		fate = plain(lang.F("%s has not been acknowledged. ", r.name()))
	case r.fate.Outcome == sim.OutcomeFailed:
		fate = plain(lang.F("%s was reported as failed. ", r.name()))
	case p.held != nil && p.held.number == r.number:
		fate = plain(lang.F("%s has come back from the leader. ", r.name()))
	case !r.batch.Transactional:
		fate = plain(lang.F("%s is not counted as lost. ", r.name()))
	}
	return fate.Addf(theme.Warn, "%s cut offsets %s at %s s: %s.", event.BrokerName(p.replica.Broker),
		offsets(p.cut.Start, int(p.cut.End-p.cut.Start)), ui.Clock(p.cut.At), p.cut.Reason.Phrase())
}
