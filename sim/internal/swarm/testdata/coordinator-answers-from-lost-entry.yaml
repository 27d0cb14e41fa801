name: coordinator-answers-from-lost-entry
about: A new coordinator confirms a partition from an entry that only it has, and stops. The next one sends that partition no marker.
seed: 1028317697
limit: 1h
kafka: "3.9"
cluster:
  brokers: 4
  replication_latency: {dist: lognormal, p50: 9666us, p99: 96660us}
  bandwidth: 5Mbit
  zones: {a: [1, 4], b: [2], c: [3]}
  zone_latency: {dist: uniform, min: 4739us, max: 14217us}
  config: {broker.heartbeat.interval.ms: 588}
topics:
  - {name: t1, partitions: 4, replication: 3}
producers:
  - name: p1
    version: "3.9"
    config:
      batch.size: 0
      linger.ms: 10
      retry.backoff.ms: 20
      transactional.id: p1
    bootstrap: [3]
    zone: a
    steps:
      - {do: init_transactions}
      - {do: begin}
      - do: parallel
        threads:
          - copies: 3
            steps:
              - {do: send, topic: t1, count: 3, rate: 5, arrivals: poisson, size: {dist: uniform, min: 10, max: 700}, fill: json}
          - steps:
              - {do: send, topic: t1, count: 6, rate: 10, size: 0, fill: zeros, keys: number, sync: true}
              - {do: flush}
      - {do: commit}
      - {do: begin}
      - {do: send, topic: t1, count: 13, rate: 21}
      - {do: commit}
  - name: p3
    version: "4.0"
    config: {compression.type: snappy}
    zone: c
    steps:
      - {do: send, topic: t1, count: 52, rate: 17, arrivals: poisson, keys: number}
timeline:
  - {at: 900ms, on: {event: write_verified, nth: 4}, do: stop, for: 1ms}
  - {at: 2150ms, do: stop, broker: 2, for: 1ms}
