name: follower-back-before-session-ends
about: A follower crashes and is back at once. The controller turns it away until its old session ends, but it already copies, so writes go on.
seed: 1
kafka: "4.4"
cluster:
  latency: 5ms
topics:
  - {name: orders, partitions: 1, config: {min.insync.replicas: 2}}
producers:
  - name: app
    steps:
      - {do: send, topic: orders, for: 6s, rate: 20}
timeline:
  - {at: 1s, do: crash, broker: 3, for: 2s}
expect:
  - acked == 120
  - lost == 0
  - duplicated == 0
  - latency_ms.max > 1900 && latency_ms.max < 3000
