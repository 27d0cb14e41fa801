package library

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/kafkasim/kafkasim/producer"
)

const topic = "orders"

var codecs = []string{"none", "gzip", "snappy", "lz4", "zstd"}

func deadline(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	t.Cleanup(cancel)
	return ctx
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startFake(t *testing.T, opts ...kfake.Opt) *kfake.Cluster {
	cluster, err := kfake.NewCluster(append(opts, kfake.NumBrokers(3), kfake.SeedTopics(4, topic))...)
	must(t, err)
	t.Cleanup(cluster.Close)
	return cluster
}

func connect(t *testing.T, servers []string, config map[string]string, opts ...producer.Option) *producer.Producer {
	all := map[string]string{"bootstrap.servers": strings.Join(servers, ",")}
	maps.Copy(all, config)
	p, err := producer.New(all, opts...)
	must(t, err)
	t.Cleanup(func() {
		ctx, cancel := context.WithCancel(context.Background())
		cancel()
		_ = p.Close(ctx)
	})
	return p
}

// stored is a record as a consumer sees it.
type stored struct {
	Key, Value []byte
	Headers    []producer.Header
	Timestamp  int64
}

// place is a partition and an offset.
type place [2]int64

// writeVariety sends records of every shape, and returns them by where the producer says they are.
func writeVariety(t *testing.T, p *producer.Producer, topic string) map[place]stored {
	ctx, start := deadline(t), time.Now().Add(-time.Minute)
	var records []producer.Record
	var results []*producer.Result
	for i := range 200 {
		r := producer.Record{
			Topic: topic, Key: fmt.Append(nil, "ключ-", i%17), Value: fmt.Append(nil, i, strings.Repeat(" payload", i%40)),
			Timestamp: start.Add(time.Duration(i*7919%1000) * time.Millisecond), // out of order
		}
		switch i % 10 {
		case 1:
			r.Key = nil
		case 2:
			r.Value = nil
		case 3:
			r.Key, r.Value = []byte{}, []byte{}
		case 4:
			r.Headers = []producer.Header{{Key: "trace", Value: []byte("a")}, {Key: "trace", Value: []byte("b")}, {Key: "null"}}
		}
		if i == 99 {
			r.Value = []byte(strings.Repeat("more than one block of any codec ", 3000))
		}
		records, results = append(records, r), append(results, p.SendAsync(ctx, r))
	}
	must(t, p.Flush(ctx))
	written := map[place]stored{}
	for i, r := range records {
		md, err := results[i].Wait(ctx)
		must(t, err)
		written[place{int64(md.Partition), md.Offset}] = stored{r.Key, r.Value, r.Headers, r.Timestamp.UnixMilli()}
	}
	if len(written) != len(records) {
		t.Fatalf("%d records got %d places", len(records), len(written))
	}
	return written
}

// consume reads the first n records of the topic with franz-go.
func consume(t *testing.T, servers []string, n int, opts ...kgo.Opt) []*kgo.Record {
	client, err := kgo.NewClient(append(opts, kgo.SeedBrokers(servers...), kgo.ConsumeTopics(topic))...)
	must(t, err)
	defer client.Close()
	var records []*kgo.Record
	for ctx := deadline(t); len(records) < n; {
		fetches := client.PollFetches(ctx)
		must(t, fetches.Err())
		records = append(records, fetches.Records()...)
	}
	return records
}

func expectInFake(t *testing.T, servers []string, want map[place]stored, opts ...kgo.Opt) []*kgo.Record {
	got, records := map[place]stored{}, consume(t, servers, len(want), opts...)
	for _, r := range records {
		s := stored{Key: r.Key, Value: r.Value, Timestamp: r.Timestamp.UnixMilli()}
		for _, h := range r.Headers {
			s.Headers = append(s.Headers, producer.Header(h))
		}
		got[place{int64(r.Partition), r.Offset}] = s
	}
	expectSame(t, want, got)
	return records
}

func expectSame(t *testing.T, written, read map[place]stored) {
	t.Helper()
	if !reflect.DeepEqual(written, read) {
		t.Errorf("-written +read:\n%.2000s", cmp.Diff(written, read))
	}
}
