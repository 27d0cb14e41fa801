name: v2-3-init-producer-id-refused
about: A 2.3 client does not ask for a producer id again after an error that it does not know as retriable.
seed: 1
cluster:
  latency: 2ms
topics:
  - {name: t, partitions: 1}
producers:
  - version: "2.3"
    config: {acks: all, enable.idempotence: true}
    steps:
      - {do: send, topic: t, count: 5, rate: 10}
timeline:
  - {at: 0s, do: error, broker: 1, code: CONCURRENT_TRANSACTIONS, api: InitProducerId}
  - {at: 0s, do: error, broker: 2, code: CONCURRENT_TRANSACTIONS, api: InitProducerId}
  - {at: 0s, do: error, broker: 3, code: CONCURRENT_TRANSACTIONS, api: InitProducerId}
expect:
  - acked == 0
  - failed == 5
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 343 && duration_ms <= 581
  - errors.ConcurrentTransactionsException == 5
