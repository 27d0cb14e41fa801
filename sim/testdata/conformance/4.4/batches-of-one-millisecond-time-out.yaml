name: batches-of-one-millisecond-time-out
about: Batches that were opened in the same millisecond have the same age, so a request timeout at their deadline fails them alike.
seed: 1
kafka: "4.4"
cluster:
  latency: 2ms
topics:
  - {name: t, partitions: 1}
producers:
  - version: "4.4"
    config:
      batch.size: 0
      delivery.timeout.ms: 600
      linger.ms: 0
      max.in.flight.requests.per.connection: 5
      request.timeout.ms: 400
    steps:
      - {do: send, topic: t, count: 1, sync: true}
      - {do: sleep, for: 500ms}
      - {do: send, topic: t, count: 3}
      - {do: sleep, for: 300ms}
      - {do: send, topic: t, count: 1}
timeline:
  - {at: 300ms, do: cut, between: [b1, app], one_way: true, for: 3s}
expect:
  - acked == 1
  - failed == 4
  - lost == 0
  - duplicated == 0
  - failed_but_written == 4
  - visible == 5
  - duration_ms >= 1560 && duration_ms <= 2124
  - errors.TimeoutException == 4
  - any(causes, .message startsWith "Disconnected" && .records == 3)
