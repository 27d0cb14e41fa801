package main

import (
	"bytes"
	"context"
	"errors"

	"github.com/kafkasim/kafkasim/internal/base/limits"
	"github.com/kafkasim/kafkasim/internal/base/wire"
	"github.com/kafkasim/kafkasim/sim"
)

// bytesAlone is the limit without compression: it encodes and checksums the batches, and then
// checks and walks them as a broker must.
func (w work) bytesAlone(timed timer) error {
	w = w.filled()
	body, batch := wire.RecordBody{Value: bytes.Repeat([]byte("V"), w.size)}, make([]byte, batchSize)
	if w.keys > 0 {
		body.Key = []byte("key-12345")
	}
	if w.application {
		const meanSize = 373 // of its distribution
		body.Value, body.Headers = bytes.Repeat([]byte("V"), meanSize), []wire.Header{{Key: headerKey, Value: []byte(headerValue)}}
	}
	return timed(func() error {
		for left := w.records; left > 0; {
			var h wire.BatchHeader
			batch = batch[:wire.BatchHeaderSize]
			for left > 0 && (w.linger > 0 || h.Count == 0) {
				if len(batch)+body.Measure().Place(h.Count, 0) > batchSize {
					break
				}
				body.AppendTo(&batch, h.Count, 0)
				h.Count++
				left--
			}
			wire.SealBatch(batch, &h)

			var record wire.Record
			reader := wire.NewRecordReader(batch[wire.BatchHeaderSize:])
			for reader.Next(&record) {
				h.Count--
			}
			if h.Count != 0 || !wire.ValidCRC(batch) {
				return errors.New("a batch does not read back")
			}
		}
		return nil
	})
}

// codecAlone is the limit with compression: it compresses and decompresses as many records as the
// work has, in the very batches that a shorter run of it forms.
func (w work) codecAlone(timed timer) error {
	sample := w
	sample.records /= 4
	world, err := sim.New(sample.scenario(), sim.Options{PayloadWindow: 1 << 20})
	if err != nil {
		return err
	}
	if err := world.RunUntil(context.Background(), sim.Never); err != nil {
		return err
	}
	type body struct {
		bytes   []byte
		records int
	}
	var bodies []body
	codec, _ := wire.ParseCodec(w.codec)
	for log := range world.Cluster().Logs() {
		for batch := range log.Batches(0) {
			if batch.Payload == nil {
				continue
			}
			plain, err := wire.Decompress(nil, batch.Payload[wire.BatchHeaderSize:], codec, limits.RecordSize)
			if err != nil {
				return err
			}
			bodies = append(bodies, body{plain, int(batch.Count)})
		}
	}
	return timed(func() (err error) {
		var packed, plain []byte
		for i, left := 0, w.records; left > 0 && err == nil; i++ {
			b := bodies[i%len(bodies)]
			packed = wire.Compress(packed[:0], b.bytes, codec, codec.DefaultLevel())
			plain, err = wire.Decompress(plain[:0], packed, codec, limits.RecordSize)
			left -= b.records
		}
		return err
	})
}
