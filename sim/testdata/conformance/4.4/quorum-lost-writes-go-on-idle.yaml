name: quorum-lost-writes-go-on-idle
about: Without a quorum, a partition whose replicas are all up still takes writes.
seed: 1
kafka: "4.4"
cluster:
  latency: 10ms
  config: {broker.heartbeat.interval.ms: 500, broker.session.timeout.ms: 3000}
topics:
  - {name: t, partitions: 1}
producers:
  - steps:
      - {do: send, topic: t, count: 80, rate: 10}
timeline:
  - {at: 1s, do: crash_controller, count: 2, for: 7s}
expect:
  - acked == 80
  - failed == 0
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 80
  - duration_ms >= 6738 && duration_ms <= 9135
  - send_latency_ms.max >= 110 && send_latency_ms.max <= 155
