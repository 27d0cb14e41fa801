name: failed-send-joins-transaction
about: The only send of a transaction gets no memory. Client 2.3 has added the partition before, so its commit needs the coordinator, which is cut off. That of 2.8 does not.
seed: 1
cluster:
  brokers: 3
  latency: 10ms
topics:
  - {name: orders, partitions: 1}
producers:
  - name: old
    version: "2.3"
    config: {buffer.memory: 3000, max.block.ms: 1500, transactional.id: old}
    steps:
      - {do: init_transactions}
      - {do: begin}
      - {do: send, topic: orders, count: 1}
      - {do: sleep, for: 1500ms}
      - {do: commit}
  - name: new
    version: "2.8"
    config: {buffer.memory: 3000, max.block.ms: 1500, transactional.id: new}
    steps:
      - {do: init_transactions}
      - {do: begin}
      - {do: send, topic: orders, count: 1}
      - {do: sleep, for: 1500ms}
      - {do: commit}
timeline:
  - {at: 1200ms, do: cut, between: [brokers, producers], for: 3s}
expect:
  - acked == 0
  - failed == 2
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 3598 && duration_ms <= 4894
  - errors.IllegalArgumentException == 2
  - call_errors.TimeoutException == 1
