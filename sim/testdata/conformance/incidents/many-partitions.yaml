name: many-partitions
about: |
  send() blocks at a modest rate, with the buffer almost empty.
  The operator saw an application that could not send 300 KB a second, after batch.size was raised to 1 MB
  "for throughput". Each batch reserves all of batch.size, however little it holds. The buffer has room
  for 33 batches and the keys spread over 1,000 partitions, so most records wait for a batch to come back.
  A wait beyond max.block.ms would end in "BufferExhaustedException: Failed to allocate".
seed: 1
kafka: "4.4"
cluster:
  latency: 10ms
topics:
  - {name: readings, partitions: 1000}
producers:
  - name: app
    config: {batch.size: 1000000, linger.ms: 100}
    steps:
      - {do: send, topic: readings, count: 15000, rate: 3000, keys: {uniform: 100000}}
expect:
  - duration_ms > 8000
  - records_per_batch < 1.1
  - producers.app.metrics["bufferpool-wait-time-ns-total"] > 5e9
  - acked == 15000
  - failed == 0
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 15000
