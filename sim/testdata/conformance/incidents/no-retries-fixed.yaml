name: no-retries-fixed
about: |
  The fix: leave retries alone, and bound the waiting with delivery.timeout.ms.
  That also leaves idempotence on, so the retries write nothing twice.
seed: 1
kafka: "4.4"
cluster:
  latency: 5ms
topics:
  - {name: events, partitions: 6, config: {min.insync.replicas: 2}}
producers:
  - name: app
    config: {acks: all, delivery.timeout.ms: 60000, linger.ms: 10}
    steps:
      - {do: send, topic: events, for: 30s, rate: 300, keys: {uniform: 1000}}
timeline:
  - {at: 2s, do: rolling_restart, gap: 1s, for: 2s}
expect:
  - retried > 0
  - failed == 0
  - visible == sent
  - acked == 9000
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - duration_ms >= 25515 && duration_ms <= 34537
