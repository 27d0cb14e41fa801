package producer_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/kafkasim/kafkasim/producer"
)

func Example() {
	servers, stop := startCluster()
	defer stop()

	p, err := producer.New(map[string]string{"bootstrap.servers": servers, "linger.ms": "5", "compression.type": "lz4"})
	if err != nil {
		panic(err)
	}
	ctx := context.Background()
	for _, value := range []string{"created", "paid"} {
		record := producer.Record{Topic: "orders", Key: []byte("order-17"), Value: []byte(value)}
		err := p.Send(ctx, record, func(md producer.RecordMetadata, err error) {
			fmt.Println(value, "partition", md.Partition, "offset", md.Offset, "error", err)
		})
		if err != nil { // nothing was queued, and the callback will not run
			panic(err)
		}
	}
	if err := p.Close(ctx); err != nil { // sends what is queued
		panic(err)
	}
	// Output:
	// created partition 0 offset 0 error <nil>
	// paid partition 0 offset 1 error <nil>
}

func ExampleProducer_SendSync() {
	servers, stop := startCluster()
	defer stop()

	p, err := producer.New(map[string]string{"bootstrap.servers": servers, "max.request.size": "200"},
		producer.WithPlugins(producer.Plugins{ValueSerializer: producer.JSONSerializer}))
	if err != nil {
		panic(err)
	}
	ctx := context.Background()
	md, err := p.SendSync(ctx, producer.Record{Topic: "orders", ValueObject: map[string]int{"id": 17}})
	fmt.Println(md.ValueSize, "bytes,", err)

	_, err = p.SendSync(ctx, producer.Record{Topic: "orders", ValueObject: make([]int, 100)})
	fmt.Println("too large:", errors.Is(err, producer.ErrRecordTooLarge))
	fmt.Println("closed:", p.Close(ctx))
	// Output:
	// 9 bytes, <nil>
	// too large: true
	// closed: <nil>
}

func ExampleProducer_CommitTransaction() {
	servers, stop := startCluster()
	defer stop()

	p, err := producer.New(map[string]string{"bootstrap.servers": servers, "transactional.id": "ledger-1"})
	if err != nil {
		panic(err)
	}
	ctx := context.Background()
	if err := p.InitTransactions(ctx); err != nil {
		panic(err)
	}
	transfer := func() error {
		if err := p.BeginTransaction(); err != nil {
			return err
		}
		for _, account := range []string{"debit", "credit"} {
			// A record that fails later makes the commit fail, so it needs no callback.
			if err := p.Send(ctx, producer.Record{Topic: "orders", Key: []byte(account)}, nil); err != nil {
				return errors.Join(err, p.AbortTransaction(ctx))
			}
		}
		return p.CommitTransaction(ctx)
	}
	fmt.Println(transfer(), p.Close(ctx))
	// Output: <nil> <nil>
}

func ExampleParseConfig() {
	config, err := producer.ParseConfig(producer.V39, map[string]string{"retries": "0"})
	if err != nil {
		panic(err)
	}
	for _, s := range config.Settings() {
		if s.Changed != "" {
			fmt.Printf("%s=%s because %s\n", s.Key, s.Value, s.Changed)
		}
	}
	// Output: enable.idempotence=false because retries=0 rules it out
}
