name: abort-overtakes-sender
about: An abort straight after send() races with the sender for the record.
seed: 1
kafka: "4.4"
cluster:
  latency: 2ms
topics:
  - {name: t, partitions: 1}
producers:
  - config: {linger.ms: 0, transactional.id: tx}
    steps:
      - {do: init_transactions}
      - do: repeat
        times: 100
        steps:
          - {do: begin}
          - {do: send, topic: t, count: 1, sync: true}
          - {do: sleep, for: 10ms}
          - {do: send, topic: t, count: 1}
          - {do: abort}
expect:
  - acked >= 85 && acked <= 118
  - failed >= 83 && failed <= 115
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 3935 && duration_ms <= 5416
  - errors.TransactionAbortedException >= 83 && errors.TransactionAbortedException <= 115
