name: sends-after-fatal-error
about: A fenced producer goes on sending. Each send queues its record and throws. The sender's next poll fails the batch, so the buffer never fills.
seed: 1
kafka: "4.4"
cluster:
  latency: 5ms
topics:
  - {name: orders, partitions: 1}
producers:
  - name: old
    config:
      batch.size: 500
      buffer.memory: 3000
      max.block.ms: 1000
      retry.backoff.ms: 20
      transactional.id: tx
    steps:
      - {do: init_transactions}
      - {do: begin}
      - {do: send, topic: orders, count: 1, sync: true}
      - {do: sleep, for: 1500ms}
      - {do: commit}
      - {do: send, topic: orders, count: 50, rate: 50}
  - name: new
    config: {transactional.id: tx}
    start: 1s
    steps:
      - {do: init_transactions}
expect:
  - acked == 1
  - failed >= 42 && failed <= 58
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 2252 && duration_ms <= 3062
  - errors.ProducerFencedException >= 42 && errors.ProducerFencedException <= 58
  - call_errors.ProducerFencedException == 1
