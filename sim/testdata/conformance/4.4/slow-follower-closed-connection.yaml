name: slow-follower-closed-connection
about: Each of five requests waits out its timeout for a paused follower. The leader writes one more after its reply has met a closed connection.
seed: 1
kafka: "4.4"
cluster:
  latency: 20ms
  config: {broker.session.timeout.ms: 18000}
topics:
  - {name: t, partitions: 1}
producers:
  - config:
      enable.idempotence: false
      linger.ms: 0
      request.timeout.ms: 1000
      retries: 0
    steps:
      - {do: send, topic: t, count: 1, sync: true}
      - {do: sleep, for: 1500ms}
      - {do: send, topic: t, count: 5, rate: 5}
      - {do: sleep, for: 6s}
timeline:
  - {at: 1200ms, do: pause, broker: 3, for: 6s}
expect:
  - acked == 1
  - failed == 5
  - lost == 0
  - duplicated == 0
  - failed_but_written == 4
  - visible == 5
  - duration_ms >= 7270 && duration_ms <= 9848
  - errors.TimeoutException == 5
