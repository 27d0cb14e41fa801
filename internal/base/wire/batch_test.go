package wire

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kmsg"
	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/testkit/golden"
	_ "github.com/kafkasim/kafkasim/internal/testkit/seeded"
)

type recordedBatch struct {
	Name, Codec            string
	ByteExact              bool  `json:"byte_exact"`
	BaseOffset             int64 `json:"base_offset"`
	LeaderEpoch            int32 `json:"partition_leader_epoch"`
	ProducerID             int64 `json:"producer_id"`
	ProducerEpoch          int16 `json:"producer_epoch"`
	BaseSequence           int32 `json:"base_sequence"`
	LastSequence           int32 `json:"last_sequence"`
	Transactional, Control bool
	Records                []struct {
		Timestamp int64
		Key       golden.Hex `json:"key_hex"`
		Value     golden.Hex `json:"value_hex"`
		Headers   []struct {
			Key   string
			Value golden.Hex `json:"value_hex"`
		}
	}
	CRC uint32
	Hex golden.Hex
}

func recordedBatches(t testing.TB) []recordedBatch {
	return golden.JSON[struct{ Batches []recordedBatch }](t, "testdata/record-batches.json").Batches
}

type plainRecord struct {
	OffsetDelta    int32
	TimestampDelta int64
	Key, Value     []byte
	Headers        []Header
}

func encode(records []plainRecord) (body []byte) {
	for _, r := range records {
		(&RecordBody{Key: r.Key, Value: r.Value, Headers: r.Headers}).Measure().AppendTo(&body, r.OffsetDelta, r.TimestampDelta)
	}
	return body
}

func decode(body []byte) (records []plainRecord, err error) {
	var r Record
	reader := NewRecordReader(body)
	for reader.Next(&r) {
		records = append(records, plainRecord{r.OffsetDelta, r.TimestampDelta, r.Key, r.Value, r.Headers()})
	}
	return records, reader.Err()
}

func (b *recordedBatch) contents() (BatchHeader, []plainRecord) {
	codec, _ := ParseCodec(b.Codec)
	h := BatchHeader{
		BaseOffset: b.BaseOffset, LeaderEpoch: b.LeaderEpoch, Codec: codec, Transactional: b.Transactional, Control: b.Control,
		LastOffsetDelta: int32(len(b.Records) - 1), FirstTimestamp: b.Records[0].Timestamp, Count: int32(len(b.Records)),
		ProducerID: b.ProducerID, ProducerEpoch: b.ProducerEpoch, BaseSequence: b.BaseSequence,
	}
	var records []plainRecord
	for i, r := range b.Records {
		h.MaxTimestamp = max(h.MaxTimestamp, r.Timestamp)
		record := plainRecord{int32(i), r.Timestamp - h.FirstTimestamp, r.Key, r.Value, nil}
		for _, header := range r.Headers {
			record.Headers = append(record.Headers, Header{header.Key, header.Value})
		}
		records = append(records, record)
	}
	return h, records
}

func TestEncodesAsJavaDoes(t *testing.T) {
	for _, b := range recordedBatches(t) {
		h, records := b.contents()
		got := Compress(make([]byte, BatchHeaderSize), encode(records), h.Codec, h.Codec.DefaultLevel())
		SealBatch(got, &h)
		if b.ByteExact && !bytes.Equal(got, b.Hex) {
			t.Errorf("%s:\n got %x\nwant %x", b.Name, got, b.Hex)
		}
		if ratio := float64(len(got)) / float64(len(b.Hex)); math.Abs(ratio-1) > 0.1 {
			t.Errorf("%s: %d bytes, Java wrote %d", b.Name, len(got), len(b.Hex))
		}
	}
}

// parseMarker decodes a whole control batch.
func parseMarker(batch []byte) (Marker, error) {
	h, err := ParseBatchHeader(batch)
	if err != nil {
		return Marker{}, err
	}
	var rec Record
	records := NewRecordReader(batch[BatchHeaderSize:])
	if !h.Control || !records.Next(&rec) || len(rec.Key) < 4 || len(rec.Value) < 6 {
		return Marker{}, errors.ErrUnsupported
	}
	kind := binary.BigEndian.Uint16(rec.Key[2:])
	if kind > 1 {
		return Marker{}, errors.ErrUnsupported
	}
	return Marker{
		Commit: kind == 1, ProducerID: h.ProducerID, ProducerEpoch: h.ProducerEpoch,
		CoordinatorEpoch: int32(binary.BigEndian.Uint32(rec.Value[2:])), Timestamp: h.FirstTimestamp,
	}, nil
}

func TestDecodesWhatJavaWrote(t *testing.T) {
	for _, b := range recordedBatches(t) {
		want, wantRecords := b.contents()
		want.Length, want.Magic, want.CRC = int32(len(b.Hex)-12), 2, b.CRC
		h, err := ParseBatchHeader(b.Hex)
		if err != nil || h != want || h.Size() != len(b.Hex) || h.LastSequence() != b.LastSequence || !ValidCRC(b.Hex) {
			t.Fatalf("%s: got %+v, %v; want %+v", b.Name, h, err, want)
		}
		body, err := Decompress(nil, b.Hex[BatchHeaderSize:], h.Codec, 1<<20)
		records, readErr := decode(body)
		if diff := cmp.Diff(wantRecords, records); diff != "" || errors.Join(err, readErr) != nil {
			t.Errorf("%s: %v, %v\n%s", b.Name, err, readErr, diff)
		}
		marker, err := parseMarker(b.Hex)
		if (err == nil) != b.Control || (b.Control && !bytes.Equal(AppendMarker(nil, marker, b.BaseOffset, b.LeaderEpoch), b.Hex[:MarkerSize])) {
			t.Errorf("%s: marker %+v, %v", b.Name, marker, err)
		}
		b.Hex[len(b.Hex)-1]++
		if ValidCRC(b.Hex) {
			t.Errorf("%s: a changed byte passes the checksum", b.Name)
		}
	}
}

func TestRecordsRoundTrip(t *testing.T) {
	field := rapid.OneOf(rapid.Just([]byte(nil)), rapid.SliceOf(rapid.Byte()),
		rapid.Map(rapid.SampledFrom([]int{63, 64, 8191, 8192}), func(n int) []byte { return make([]byte, n) }))
	rapid.Check(t, func(t *rapid.T) {
		r := plainRecord{rapid.Int32Min(0).Draw(t, "offset"), rapid.Int64().Draw(t, "time"), field.Draw(t, "key"), field.Draw(t, "value"), nil}
		for range rapid.IntRange(0, 2).Draw(t, "headers") {
			r.Headers = append(r.Headers, Header{rapid.String().Draw(t, "name"), field.Draw(t, "header")})
		}
		body := encode([]plainRecord{r})
		measured := (&RecordBody{Key: r.Key, Value: r.Value, Headers: r.Headers}).Measure()
		if size := measured.Place(r.OffsetDelta, r.TimestampDelta); size != len(body) || BatchHeaderSize+size > measured.UpperBound() {
			t.Fatalf("wrote %d bytes, announced %d", len(body), size)
		}
		var peer kmsg.Record
		if err := peer.ReadFrom(body); err != nil || peer.TimestampDelta64 != r.TimestampDelta || !bytes.Equal(peer.Value, r.Value) {
			t.Fatalf("kmsg reads %+v, %v", peer, err)
		}
		if got, err := decode(body); err != nil || !reflect.DeepEqual(got, []plainRecord{r}) {
			t.Fatalf("read back %+v, %v", got, err)
		}
		if _, err := decode(body[:rapid.IntRange(1, len(body)-1).Draw(t, "cut")]); !errors.Is(err, ErrCorruptRecord) {
			t.Fatalf("a cut record gives %v", err)
		}
	})
}

func TestHeaderFieldsCoverTheHeader(t *testing.T) {
	end := 0
	for _, f := range BatchHeaderFields() {
		if f.Offset != end {
			t.Errorf("%s starts at %d, not %d", f.Name, f.Offset, end)
		}
		end += f.Size
	}
	if end != BatchHeaderSize {
		t.Errorf("the fields end at %d", end)
	}
}

func FuzzBatch(f *testing.F) {
	for _, b := range recordedBatches(f) {
		f.Add([]byte(b.Hex))
	}
	f.Fuzz(func(t *testing.T, batch []byte) {
		const limit = 1 << 16
		h, err := ParseBatchHeader(batch)
		if err != nil {
			return
		}
		body, _ := Decompress(nil, batch[BatchHeaderSize:], h.Codec, limit)
		if len(body) > limit {
			t.Fatalf("%d bytes from %v", len(body), h.Codec)
		}
		records, _ := decode(body)
		if again, err := decode(encode(records)); err != nil || !reflect.DeepEqual(records, again) {
			t.Fatalf("%+v became %+v, %v", records, again, err)
		}
	})
}

// fullBatch writes the 100-byte records that fill 16 KiB.
func fullBatch(dst, value []byte) []byte {
	for i := range int32(148) {
		(&RecordBody{Value: value}).Measure().AppendTo(&dst, i, int64(i/30))
	}
	return dst
}

func countRecords(body []byte) (n int) {
	var r Record
	for reader := NewRecordReader(body); reader.Next(&r); {
		n++
	}
	return n
}

func TestRecordsCostNoAllocation(t *testing.T) {
	buf, value := make([]byte, 0, 1<<15), make([]byte, 100)
	if n := testing.AllocsPerRun(10, func() { countRecords(fullBatch(buf, value)) }); n != 0 {
		t.Errorf("%v allocations for a batch", n)
	}
}

func BenchmarkAppendRecord(b *testing.B) {
	buf, value := make([]byte, 0, 1<<15), make([]byte, 100)
	for b.Loop() {
		fullBatch(buf, value)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/148, "ns/record")
}

func BenchmarkRecordReader(b *testing.B) {
	body := fullBatch(nil, make([]byte, 100))
	for b.Loop() {
		countRecords(body)
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/148, "ns/record")
}
