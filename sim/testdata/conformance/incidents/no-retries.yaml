name: no-retries
about: |
  Events vanish during a rolling restart.
  The operator saw gaps in the data after each routine upgrade, and no alert, since nobody reads the
  callbacks. Every leader move refuses the requests that are on their way to the old leader, and with
  retries=0 their records fail for good, with NotLeaderOrFollowerException.
seed: 1
kafka: "4.4"
cluster:
  latency: 5ms
topics:
  - {name: events, partitions: 6, config: {min.insync.replicas: 2}}
producers:
  - name: app
    config: {acks: all, linger.ms: 10, retries: 0}
    steps:
      - {do: send, topic: events, for: 30s, rate: 300, keys: {uniform: 1000}}
timeline:
  - {at: 2s, do: rolling_restart, gap: 1s, for: 2s}
expect:
  - failed > 0
  - visible < sent
  - acked >= 7631 && acked <= 10332
  - lost == 0
  - duplicated == 0
  - failed_but_written >= 0 && failed_but_written <= 2
  - duration_ms >= 25515 && duration_ms <= 34531
  - errors.NotLeaderOrFollowerException >= 13 && errors.NotLeaderOrFollowerException <= 26
