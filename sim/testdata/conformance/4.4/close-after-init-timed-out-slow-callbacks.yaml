name: close-after-init-timed-out-slow-callbacks
about: The time that callbacks take does not shorten the poll that follows them.
seed: 1
kafka: "4.4"
cluster:
  latency: 3ms
topics:
  - {name: t, partitions: 1}
producers:
  - version: "4.4"
    config:
      linger.ms: 200
      max.block.ms: 0
      request.timeout.ms: 1500
      transactional.id: tx
    callback_time: 1ms
    steps:
      - {do: init_transactions}
      - {do: send, topic: t, count: 9, rate: 20}
expect:
  - acked == 0
  - failed == 9
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 2905 && duration_ms <= 3937
  - errors.KafkaException == 8
  - errors.TimeoutException == 1
  - call_errors.TimeoutException == 1
