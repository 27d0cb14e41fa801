about: |
  The fix: metadata.recovery.strategy=rebootstrap, which is the default from client 4.0 on.
  Before 4.0 a client goes back only if it finds every known broker in its reconnect backoff at once. A busy
  producer soon does; a quiet one may never, which is why 4.0 adds a timer.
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
