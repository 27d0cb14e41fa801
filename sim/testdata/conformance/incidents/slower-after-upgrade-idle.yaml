name: slower-after-upgrade-idle
about: |
  Synchronous sends take twice as long after an upgrade to client 4.0.
  The operator saw the latency double, with no change to the code or its settings. 4.0 raised the default
  linger.ms from 0 to 5, and a thread that waits for each result has nothing to add while the batch lingers.
seed: 1
kafka: "4.4"
cluster:
  latency: 2ms
topics:
  - {name: before, partitions: 1}
  - {name: after, partitions: 1}
producers:
  - name: old
    version: "3.9"
    steps:
      - {do: send, topic: before, count: 200, sync: true}
  - name: new
    version: "4.0"
    steps:
      - {do: send, topic: after, count: 200, sync: true}
expect:
  - records_per_batch == 1
  - acked == 400
  - failed == 0
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 400
  - producers.new.latency_ms.p50 >= 8 && producers.new.latency_ms.p50 <= 14
  - producers.old.latency_ms.p50 >= 4 && producers.old.latency_ms.p50 <= 9
  - duration_ms >= 1954 && duration_ms <= 2672
