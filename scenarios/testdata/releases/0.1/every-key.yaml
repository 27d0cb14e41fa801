# Uses every key, step, action and form that this release reads.
name: every key
about: Every key of the format, in a run that means nothing.
seed: 7
limit: 1h
cluster:
  brokers: 4
  latency: {dist: lognormal, p50: 2ms, p99: 10ms}
  replication_latency: {dist: uniform, min: 0s, max: 500us}
  bandwidth: 100Mbit
  processing: {dist: exponential, mean: 300us}
  config: {broker.session.timeout.ms: 3000, broker.heartbeat.interval.ms: 500}
topics:
  - {name: orders, partitions: 3, replication: 3, config: {min.insync.replicas: 2}}
  - {name: audit, replicas: [[1, 2], [2, 3]]}
producers:
  - name: app
    version: "3.9"
    config_file: every-key.properties
    config: {linger.ms: 10}
    start: 10ms
    bootstrap: [1, 2]
    key_serializer: string
    value_serializer: string
    interceptors: [header, count, throw]
    serializer_time: {dist: normal, mean: 20us, stddev: 5us}
    callback_time: {dist: pareto, min: 5us, alpha: 2.5}
    steps:
      - {do: send, topic: orders, count: 5, size: 0, keys: number, sync: true}
      - {do: send, topic: audit, count: 5, partition: 0, headers: {trace: "1"}, fill: {data: lorem ipsum}, size: 1KiB}
      - do: repeat
        times: 2
        steps:
          - {do: send, topic: audit, count: 3, keys: [a, b], fill: {file: every-key.txt}}
          - {do: flush}
          - {do: sleep, for: 50ms}
      - do: parallel
        threads:
          - name: steady
            copies: 2
            steps:
              - {do: send, topic: orders, rate: 10, for: 30s, arrivals: poisson, keys: {zipf: 50}, fill: json, resend: 1}
          - steps:
              - {do: send, topic: orders, rate: 5, for: 30s, keys: {uniform: 9}, fill: text, size: {dist: uniform, min: 10, max: 500}}
      - {do: close, timeout: 30s}
  - name: ledger
    version: 4.0
    config: {transactional.id: ledger}
    steps:
      - {do: init_transactions}
      - {do: begin}
      - {do: send, topic: audit, count: 3, fill: zeros}
      - {do: commit}
      - {do: begin}
      - {do: send, topic: audit, count: 3, fill: random}
      - {do: abort}
      - {do: exit}
  - name: old
    version: "2.3"
    steps:
      - {do: sleep, for: 1m}
timeline:
  - {at: 0s, do: create_topic, topic: fresh, partitions: 1, replication: 2, config: {max.message.bytes: 5000}}
  - {at: 1s, do: add_partitions, topic: fresh, partitions: 2}
  - {at: 2s, do: alter_topic, topic: fresh, config: {min.insync.replicas: 2}}
  - {at: 3s, do: delete_topic, topic: fresh}
  - {at: 1s, do: slow, leader_of: orders-0, by: 5ms, for: 1s}
  - {at: 2s, do: pause, broker: 2, for: 200ms, every: 500ms, times: 2}
  - {at: 3s, do: move_leader, partition: orders-0, to: 2}
  - {at: 4s, do: cut, between: [app, b1], one_way: true}
  - {at: 5s, do: heal, between: [app, b1]}
  - {at: 5s, do: latency, between: [producers, brokers], to: 20ms, for: 1s}
  - {at: 6s, do: drop_response, broker: 2, count: 2, api: Produce}
  - {at: 7s, do: error, broker: 2, code: NOT_ENOUGH_REPLICAS}
  - {at: 8s, do: quota, producer_byte_rate: 100000, for: 1s}
  - {at: 9s, do: advertise, broker: 3, reachable: false, for: 1s}
  - {at: 10s, do: drop_idle, idle: 5s, for: 2s}
  - {at: 11s, do: reassign, partition: audit-0, replicas: [3, 4]}
  - {at: 12s, do: stop, broker: 4}
  - {at: 13s, do: start, broker: 4}
  - {at: 14s, do: crash, broker: 3, lose_unflushed: 1s, for: 1s}
  - {at: 20s, do: rolling_restart, brokers: [1], for: 1s, gap: 1s, hard: true}
  - {at: 21s, do: change_address, brokers: [4]}
  - {at: 22s, do: send, producer: app, topic: orders, key: by-hand, count: 2, size: 10}
  - {at: 23s, do: set_rate, rate: 2.5}
  - {at: 24s, do: flush}
  - {at: 25s, do: close, producer: old, timeout: 1s}
  - {at: 26s, do: kill_producer, producer: old}
  - on: {event: produce_acked, nth: 3, producer: app, topic: orders, partition: orders-1, broker: 2}
    after: 1ms
    do: disconnect
  - {on: {event: record_appended, reason: key_hash, record: 0}, do: flush}
  - {on: {event: response_sent, api: Produce, code: NOT_ENOUGH_REPLICAS}, do: disconnect}
expect:
  - sent > 100
  - producers.ledger.acked >= 3
  - partitions["audit-0"].acked > 0
