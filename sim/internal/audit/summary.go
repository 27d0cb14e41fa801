package audit

import (
	"math/bits"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
)

// Summary is what the logs and the book each say by themselves.
type Summary struct {
	Digest      uint64
	ProducerIDs int64 // the different ones that the leaders hold
	// The times to the acked records' callbacks: from when they were due, and from send().
	FromDue, FromSend Summaries
}

func (b *Book) sumUp(logs []Log) (s Summary) {
	ids := map[int64]bool{}
	for i := range logs {
		s.Digest = logs[i].addTo(mix(s.Digest, uint64(i)), ids)
	}
	s.ProducerIDs = int64(len(ids))

	fromSend := b.newSamples()
	fromDue := fromSend
	if b.hasBacklog {
		fromDue = b.newSamples()
	}
	for span := range b.spans {
		s.Digest = b.addSpan(s.Digest, span, fromDue, fromSend)
	}
	s.FromSend = fromSend.summaries()
	s.FromDue = s.FromSend
	if b.hasBacklog {
		s.FromDue = fromDue.summaries()
	}
	return s
}

// addTo adds the log to a digest, and its producers' ids to a set.
func (l *Log) addTo(digest uint64, ids map[int64]bool) uint64 {
	lastID, batches := int64(-1), l.Open(0)
	for b := batches.Next(); b != nil; b = batches.Next() {
		if id := b.ProducerID; id >= 0 && id != lastID && b.AppendedAt >= l.ForgetsBefore {
			ids[id], lastID = true, id
		}
		digest = mix(digest, uint64(b.Offset)<<2|uint64(b.Marker))
		if b.Marker == brokerdata.NoMarker {
			for _, number := range b.Numbers {
				digest = mix(digest, uint64(number))
			}
		}
	}
	return digest
}

// addSpan adds records to a digest, and their latencies to the samples.
func (b *Book) addSpan(digest uint64, s span, fromDue, fromSend *samples) uint64 {
	c, counts := s.columns, fromSend.counts()
	for i, r := range c.records[:s.end-s.first] {
		number := s.first + int64(i)
		app, sent, latency := c.app(number), c.bases[uint(i)/groupSize]+int64(r.sent), int64(r.result>>2)
		if r.sent == lateSend || latency == longLatency {
			sent, latency = b.sent(c, number), b.latency(c, number)
		}
		digest = mix(digest, uint64(sent)<<16^bits.RotateLeft64(uint64(latency), 40)^uint64(app)<<2^uint64(r.outcome()))
		switch {
		case r.outcome() != Acked:
			continue
		case latency < int64(len(counts)):
			counts[latency]++
		default:
			fromSend.add(app, latency)
		}
		if fromDue != fromSend {
			fromDue.add(app, latency+b.backlog(c, number))
		}
	}
	return digest
}

// mix folds a word into a digest. It is called twice for each record, which rules out hash.Hash.
func mix(digest, word uint64) uint64 {
	high, low := bits.Mul64(digest^(word^0x9e3779b97f4a7c15), 0xd1342543de82ef95)
	return high ^ low
}
