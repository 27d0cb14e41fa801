name: written-batch-fails-late
about: A written batch of a transaction times out after delivery.timeout.ms. The next batch must not get its sequence.
seed: 452968268
limit: 1h
kafka: "4.4"
cluster:
  brokers: 3
  config: {broker.heartbeat.interval.ms: 273, broker.session.timeout.ms: 819}
topics:
  - {name: t1, partitions: 5, replication: 3}
producers:
  - name: p1
    version: "4.4"
    config: {delivery.timeout.ms: 1247, request.timeout.ms: 970, transactional.id: p1}
    steps:
      - {do: init_transactions}
      - {do: send, topic: t1, count: 2, keys: {uniform: 20}}
      - {do: begin}
      - do: repeat
        times: 3
        steps:
          - {do: send, topic: t1, count: 10, size: {dist: uniform, min: 10, max: 700}, fill: json, keys: number}
          - {do: sleep, for: 250ms}
timeline:
  - {on: {event: log_appended, broker: 2}, do: pause, broker: 2, for: 2s}
