name: rebootstrap-never-starts
about: A refusal takes longer than reconnect.backoff.ms, so the 3.9 client always has an old address to try.
seed: 432024980
limit: 1h
kafka: "4.4"
cluster:
  brokers: 3
  latency: 13549us
topics:
  - {name: t1, partitions: 1, replication: 3}
producers:
  - name: p1
    version: "3.9"
    config: {metadata.recovery.strategy: rebootstrap, reconnect.backoff.ms: 20}
    steps:
      - {do: send, topic: t1, count: 41, rate: 82, keys: [a, ""], sync: true}
timeline:
  - {at: 70ms, do: change_address, brokers: [1]}
  - {at: 70ms, do: change_address, brokers: [2]}
  - {at: 80ms, do: change_address, brokers: [3]}
