package group

import "github.com/twmb/franz-go/pkg/kmsg"

// Record is one write to __consumer_offsets.
type Record struct {
	Group          string
	Offsets        []Offset
	DeletedOffsets []PartitionID
	deleted        bool      // the group, with all its offsets
	snapshot       *snapshot // the group after a rebalance
}

// Numbers codes the record for a log's ledger, which is compact and can leave the memory.
func (r *Record) Numbers() []int64 {
	var c coder
	r.code(&c)
	return c.numbers
}

// ReadRecord undoes [Record.Numbers].
func ReadRecord(numbers []int64) *Record {
	r := new(Record)
	r.code(&coder{numbers: numbers, reading: true})
	return r
}

func (r *Record) code(c *coder) {
	codeText(c, &r.Group)
	codeList(c, &r.Offsets, func(o *Offset) {
		codeNumber(c, &o.Partition)
		codeNumber(c, &o.Offset)
		codeNumber(c, &o.LeaderEpoch)
		codeText(c, &o.Metadata)
	})
	codeList(c, &r.DeletedOffsets, func(p *PartitionID) { codeNumber(c, p) })
	c.flag(&r.deleted)
	codeOptional(c, &r.snapshot, func(s *snapshot) {
		codeNumber(c, &s.generation)
		codeText(c, &s.protocolType, &s.protocol, &s.leader)
		codeList(c, &s.members, func(m *memberRecord) { m.code(c) })
	})
}

func (m *memberRecord) code(c *coder) {
	codeText(c, &m.id, &m.client.ID, &m.client.Host)
	codeOptional(c, &m.instanceID, func(id *string) { codeText(c, id) })
	codeNumber(c, &m.sessionTimeout)
	codeNumber(c, &m.rebalanceTimeout)
	codeList(c, &m.protocols, func(p *kmsg.JoinGroupRequestProtocol) {
		codeText(c, &p.Name)
		codeText(c, &p.Metadata)
	})
	codeText(c, &m.assignment)
}

// coder writes fields or reads them, so that their order is stated once.
type coder struct {
	numbers []int64
	reading bool
}

func codeNumber[T ~int | ~int32 | ~int64 | byte](c *coder, n *T) {
	if c.reading {
		*n, c.numbers = T(c.numbers[0]), c.numbers[1:]
	} else {
		c.numbers = append(c.numbers, int64(*n))
	}
}

func (c *coder) flag(set *bool) {
	var n int
	if *set {
		n = 1
	}
	codeNumber(c, &n)
	*set = n == 1
}

func codeList[T any](c *coder, list *[]T, code func(*T)) {
	n := len(*list)
	codeNumber(c, &n)
	if c.reading && n > 0 {
		*list = make([]T, n)
	}
	for i := range *list {
		code(&(*list)[i])
	}
}

func codeText[T string | []byte](c *coder, texts ...*T) {
	for _, text := range texts {
		bytes := []byte(*text)
		codeList(c, &bytes, func(b *byte) { codeNumber(c, b) })
		if c.reading {
			*text = T(bytes)
		}
	}
}

func codeOptional[T any](c *coder, value **T, code func(*T)) {
	present := *value != nil
	c.flag(&present)
	if c.reading && present {
		*value = new(T)
	}
	if present {
		code(*value)
	}
}
