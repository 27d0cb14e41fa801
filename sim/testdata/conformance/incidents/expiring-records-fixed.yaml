name: expiring-records-fixed
about: |
  The fix: larger, compressed batches and larger socket buffers.
  Each round trip then carries more than the application sends in that time. A longer
  delivery.timeout.ms would only have put the errors off.
seed: 1
kafka: "4.4"
cluster:
  latency: 200ms
  config: {socket.receive.buffer.bytes: 1048576}
topics:
  - {name: events, partitions: 1}
producers:
  - name: app
    config:
      batch.size: 262144
      compression.type: lz4
      linger.ms: 100
      send.buffer.bytes: 1048576
    steps:
      - {do: send, topic: events, for: 40s, rate: 1000, size: 1000, fill: json}
expect:
  - latency_ms.max < 5000
  - acked >= 33815 && acked <= 46000
  - failed == 0
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible >= 33815 && visible <= 46000
  - duration_ms >= 34348 && duration_ms <= 46625
