name: expired-batch-fails-again
seed: 705473805
limit: 1h
kafka: "4.4"
cluster:
  brokers: 2
  latency: {dist: uniform, min: 61us, max: 183us}
  config: {broker.heartbeat.interval.ms: 397}
topics:
  - {name: t1, partitions: 5, replication: 2}
producers:
  - name: p1
    version: "2.8"
    config: {delivery.timeout.ms: 2643, request.timeout.ms: 786, transactional.id: p1}
    start: 143ms
    steps:
      - {do: init_transactions}
      - {do: begin}
      - do: parallel
        threads:
          - copies: 1
            steps:
              - {do: send, topic: t1, count: 7, rate: 21, arrivals: poisson}
          - steps:
              - {do: send, topic: t1, count: 3, rate: 9, arrivals: poisson, size: 0, keys: [a, ""]}
              - {do: flush}
      - {do: commit}
      - {do: abort}
      - {do: begin}
      - {do: send, topic: t1, count: 6, keys: number}
timeline:
  - {at: 490ms, do: rolling_restart, for: 1ms}
  - {at: 500ms, do: drop_response, broker: 1, count: 1}
