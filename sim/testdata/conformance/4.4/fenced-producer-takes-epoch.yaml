name: fenced-producer-takes-epoch
about: A fenced producer's abort passes for a retry of its successor's, so both get one epoch. Its next record is committed and not written.
seed: 1
kafka: "4.4"
cluster:
  latency: 20ms
topics:
  - {name: t, partitions: 1}
producers:
  - name: old
    config: {transactional.id: tx}
    steps:
      - {do: init_transactions}
      - {do: sleep, for: 3s}
      - {do: begin}
      - {do: send, topic: t, count: 1, sync: true}
      - {do: abort}
      - {do: begin}
      - {do: send, topic: t, count: 1, sync: true}
      - {do: commit}
  - name: new
    version: "3.9"
    config: {transactional.id: tx}
    start: 1s
    steps:
      - {do: init_transactions}
      - {do: begin}
      - {do: send, topic: t, count: 1, sync: true}
      - {do: abort}
expect:
  - acked == 2
  - failed == 1
  - lost == 1
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 3117 && duration_ms <= 4268
  - errors.InvalidProducerEpochException == 1
