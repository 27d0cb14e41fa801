name: close-after-failed-transaction
about: A send that throws has queued its record. close() fails that batch, and aborts only after request.timeout.ms.
seed: 1
kafka: "4.4"
cluster:
  latency: 20ms
topics:
  - {name: t, partitions: 1, config: {max.message.bytes: 1000}}
producers:
  - config: {request.timeout.ms: 3000, transactional.id: tx}
    steps:
      - {do: init_transactions}
      - {do: begin}
      - {do: send, topic: t, count: 1, size: 2000, sync: true}
      - {do: sleep, for: 1s}
      - {do: send, topic: t, count: 1}
      - {do: sleep, for: 200ms}
expect:
  - acked == 0
  - failed == 2
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 4064 && duration_ms <= 5506
  - errors.KafkaException == 1
  - errors.RecordTooLargeException == 1
