package wire

import (
	"encoding/binary"
	"slices"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// The versions of Produce that are flexible, and in which the usual response has the form below.
const (
	firstFlexibleProduce = 9
	firstProduceWithIDs  = 13
	lastKnownProduce     = 13
)

// The usual Produce response has no messages and no tagged fields. It is coded here, because kmsg makes several calls
// for each partition, and allocates for each topic that it reads. All other responses are left to kmsg.
const (
	plainAnswerSize = 33
	plainAnswerEnd  = "\x01\x00\x00" // no bad records, a null message, no tags
)

func hasPlainForm(r *kmsg.ProduceResponse) bool {
	return firstFlexibleProduce <= r.Version && r.Version <= lastKnownProduce
}

// appendPlainProduceResponse reports false for any but the usual response.
func appendPlainProduceResponse(dst []byte, r *kmsg.ProduceResponse) (out []byte, ok bool) {
	if !hasPlainForm(r) || len(r.Brokers) > 0 {
		return nil, false
	}
	be := binary.BigEndian
	dst = binary.AppendUvarint(dst, uint64(len(r.Topics)+1))
	for i := range r.Topics {
		t := &r.Topics[i]
		if r.Version >= firstProduceWithIDs {
			dst = append(dst, t.TopicID[:]...)
		} else {
			dst = append(binary.AppendUvarint(dst, uint64(len(t.Topic)+1)), t.Topic...)
		}
		dst = binary.AppendUvarint(dst, uint64(len(t.Partitions)+1))
		for j := range t.Partitions {
			p := &t.Partitions[j]
			if len(p.ErrorRecords) > 0 || p.ErrorMessage != nil || p.CurrentLeader.LeaderID != -1 || p.CurrentLeader.LeaderEpoch != -1 {
				return nil, false
			}
			dst = slices.Grow(dst, plainAnswerSize)[:len(dst)+plainAnswerSize]
			b := (*[plainAnswerSize]byte)(dst[len(dst)-plainAnswerSize:])
			be.PutUint32(b[:], uint32(p.Partition))
			be.PutUint16(b[4:], uint16(p.ErrorCode))
			be.PutUint64(b[6:], uint64(p.BaseOffset))
			be.PutUint64(b[14:], uint64(p.LogAppendTime))
			be.PutUint64(b[22:], uint64(p.LogStartOffset))
			copy(b[30:], plainAnswerEnd)
		}
		dst = append(dst, 0)
	}
	return append(be.AppendUint32(dst, uint32(r.ThrottleMillis)), 0), true
}

// readPlainProduceResponse decodes into the memory that the last response left. It reports false for any but the usual one.
func readPlainProduceResponse(body []byte, into *kmsg.ProduceResponse) bool {
	if !hasPlainForm(into) {
		return false
	}
	r := FieldReader{Body: body, Flexible: true}
	into.Topics = resize(into.Topics, r.Count())
	for i := range into.Topics {
		t := &into.Topics[i]
		if into.Version >= firstProduceWithIDs {
			t.Topic, t.TopicID = "", r.UUID()
		} else if name := r.Text(); t.Topic != string(name) || t.TopicID != [16]byte{} {
			t.Topic, t.TopicID = string(name), [16]byte{}
		}
		t.Partitions, t.UnknownTags = resize(t.Partitions, r.Count()), kmsg.Tags{}
		for j := range t.Partitions {
			b, be, p := r.span(plainAnswerSize), binary.BigEndian, &t.Partitions[j]
			if len(b) != plainAnswerSize || string(b[30:]) != plainAnswerEnd {
				return false
			}
			p.ErrorRecords, p.ErrorMessage, p.UnknownTags, p.CurrentLeader.UnknownTags = nil, nil, kmsg.Tags{}, kmsg.Tags{}
			p.Partition, p.ErrorCode, p.CurrentLeader.LeaderID, p.CurrentLeader.LeaderEpoch = int32(be.Uint32(b)), int16(be.Uint16(b[4:])), -1, -1
			p.BaseOffset, p.LogAppendTime, p.LogStartOffset = int64(be.Uint64(b[6:])), int64(be.Uint64(b[14:])), int64(be.Uint64(b[22:]))
		}
		if r.uvarint() != 0 {
			return false
		}
	}
	into.ThrottleMillis, into.Brokers, into.UnknownTags = r.Int32(), nil, kmsg.Tags{}
	return r.uvarint() == 0 && r.OK() && r.at == len(body)
}

// resize keeps what the slice's memory holds.
func resize[T any](items []T, n int) []T { return slices.Grow(items[:0], n)[:n] }
