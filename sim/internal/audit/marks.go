package audit

import "iter"

// Mark is a set of findings about one record.
type Mark uint8

// The findings.
const (
	Written Mark = 1 << iota
	Visible
	Duplicated
	Reordered
	Lost
	FailedButWritten
	Acknowledged // only of a written record

	sound = Written | Visible | Acknowledged
)

// Marks has the mark of each record. A chunk in which all records are sound takes no memory of its own.
type Marks struct{ pages []*markPage } // by chunk; nil where nothing is marked

type markPage [chunkSize]Mark

// soundPage is shared, and never changes.
var soundPage = func() (p *markPage) {
	p = new(markPage)
	for i := range p {
		p[i] = sound
	}
	return p
}()

// Of returns a record's mark, which is empty for a number that the audit has not seen.
func (m Marks) Of(number int64) Mark {
	if i := chunkOf(number); i < int64(len(m.pages)) && m.pages[i] != nil {
		return m.pages[i][slot(number)]
	}
	return 0
}

// With yields in order the records that have any of the findings, which must be troubles.
func (m Marks) With(troubles Mark) iter.Seq2[int64, Mark] {
	return func(yield func(int64, Mark) bool) {
		for index, page := range m.pages {
			if page == nil || page == soundPage {
				continue
			}
			for i, mark := range page {
				if mark&troubles != 0 && !yield(int64(index)*chunkSize+int64(i), mark) {
					return
				}
			}
		}
	}
}
