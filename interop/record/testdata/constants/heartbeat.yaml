about: When a broker's last heartbeat was. The longest latency is the session, less the heartbeat's age, plus a metadata change.
cluster: {brokers: 2, config: {broker.session.timeout.ms: 3000, broker.heartbeat.interval.ms: 1000}}
topics: [{name: t, partitions: 2}]
producers:
  - config: {retry.backoff.ms: 5, retry.backoff.max.ms: 5}
    steps: [{do: send, topic: t, rate: 100, for: 1100ms, keys: number}]
timeline: [{at: 1s, do: crash, broker: 1}]
