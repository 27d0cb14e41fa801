about: |
  The fix: metadata.recovery.strategy=rebootstrap, which is the default from client 4.0 on.
cluster:
  latency: 5ms
topics:
  - {name: orders, partitions: 3}
producers:
  - name: app
    config: {metadata.recovery.strategy: rebootstrap}
    steps:
      - {do: send, topic: orders, rate: 2, for: 30s, keys: number}
timeline:
  - {at: 5s, do: change_address}
expect:
  - acked == 60
  - latency_ms.max < 5000
