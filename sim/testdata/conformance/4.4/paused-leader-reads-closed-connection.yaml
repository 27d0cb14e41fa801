name: paused-leader-reads-closed-connection
about: A leader wakes with five requests on a connection that the client has closed. It writes all five before its first reply draws a reset.
seed: 1
kafka: "4.4"
cluster:
  latency: 50ms
topics:
  - {name: t, partitions: 1}
producers:
  - config:
      acks: 1
      linger.ms: 0
      request.timeout.ms: 1500
      retries: 0
    steps:
      - {do: send, topic: t, count: 1, sync: true}
      - {do: sleep, for: 1s}
      - {do: send, topic: t, count: 5, rate: 10}
      - {do: sleep, for: 4s}
timeline:
  - {at: 1200ms, do: pause, broker: 1, for: 3s}
expect:
  - acked == 1
  - failed == 5
  - lost == 0
  - duplicated == 0
  - failed_but_written == 5
  - visible == 6
  - duration_ms >= 5113 && duration_ms <= 6935
  - errors.TimeoutException == 5
