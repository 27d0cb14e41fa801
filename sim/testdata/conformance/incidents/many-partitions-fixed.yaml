name: many-partitions-fixed
about: |
  The fix: keep partitions times batch.size below buffer.memory.
seed: 1
kafka: "4.4"
cluster:
  latency: 10ms
topics:
  - {name: readings, partitions: 1000}
producers:
  - name: app
    config: {batch.size: 16384, linger.ms: 100}
    steps:
      - {do: send, topic: readings, count: 15000, rate: 3000, keys: {uniform: 100000}}
expect:
  - duration_ms >= 4710 && duration_ms <= 6967
  - producers.app.metrics["bufferpool-wait-time-ns-total"] >= 0 && producers.app.metrics["bufferpool-wait-time-ns-total"] <= 1795110159
  - acked == 15000
  - failed == 0
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 15000
