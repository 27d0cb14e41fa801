package sim

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/producer"
)

// RecordNumber reads a record's number from its bytes as the audit does, or gives -1.
func (w *World) RecordNumber(key, value []byte) int64 {
	if read := numberReader(&w.scenario, &w.options); read != nil {
		return read(key, value)
	}
	return -1
}

// numberReader returns what reads record numbers out of the logs' bytes, or -1 where it cannot.
func numberReader(s *Scenario, o *Options) func(key, value []byte) int64 {
	if len(s.Producers) == 0 {
		return nil
	}
	if read := o.RecordNumber; read != nil {
		return func(key, value []byte) int64 {
			if number, ok := read(key, value); ok {
				return number
			}
			return -1
		}
	}
	var used []producer.StandardSerializer
	for i := range s.Producers {
		serializer, ok := producer.LookupSerializer(s.Producers[i].ValueSerializer)
		if ok && serializer != producer.StringSerializer && serializer != producer.ByteArraySerializer && !slices.Contains(used, serializer) {
			used = append(used, serializer)
		}
	}
	if used == nil {
		return broker.LeadingNumber
	}
	return func(key, value []byte) int64 {
		for _, serializer := range used {
			if number, ok := binaryNumber(serializer, value); ok {
				return number
			}
		}
		return broker.LeadingNumber(key, bytes.TrimPrefix(value, []byte(`"`))) // JSON quotes a text
	}
}

// binaryNumber undoes a numeric serializer.
func binaryNumber(s producer.StandardSerializer, value []byte) (int64, bool) {
	be := binary.BigEndian
	switch {
	case s == producer.ShortSerializer && len(value) == 2:
		return int64(be.Uint16(value)), true
	case s == producer.IntegerSerializer && len(value) == 4:
		return int64(be.Uint32(value)), true
	case s == producer.LongSerializer && len(value) == 8:
		return int64(be.Uint64(value)), true
	case s == producer.FloatSerializer && len(value) == 4:
		return int64(math.Float32frombits(be.Uint32(value))), true
	case s == producer.DoubleSerializer && len(value) == 8:
		return int64(math.Float64frombits(be.Uint64(value))), true
	}
	return 0, false
}
