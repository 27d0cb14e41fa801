name: rebootstrap-never-starts
about: All brokers get new addresses. A refusal takes longer than reconnect.backoff.ms, so some broker is always worth a try, and the 3.9 client never goes back to its bootstrap servers.
seed: 1
kafka: "4.4"
cluster:
  brokers: 3
  latency: 15ms
topics:
  - {name: t1, partitions: 1, replication: 3}
producers:
  - name: p1
    version: "3.9"
    config:
      delivery.timeout.ms: 20000
      metadata.recovery.strategy: rebootstrap
      reconnect.backoff.ms: 20
      request.timeout.ms: 5000
    steps:
      - {do: send, topic: t1, count: 1, rate: 82, keys: [a, ""], sync: true}
      - {do: sleep, for: 1s}
      - {do: send, topic: t1, count: 1, rate: 82, keys: [a, ""], sync: true}
timeline:
  - {at: 500ms, do: change_address, brokers: [1]}
  - {at: 500ms, do: change_address, brokers: [2]}
  - {at: 500ms, do: change_address, brokers: [3]}
expect:
  - acked == 1
  - failed == 1
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 1
  - duration_ms >= 18013 && duration_ms <= 24374
  - errors.TimeoutException == 1
