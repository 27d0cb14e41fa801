name: abort-after-parallel
about: A thread that waited for the sending threads aborts, and races with the sender for their records.
seed: 1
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
          - do: parallel
            threads:
              - steps:
                  - {do: send, topic: t, count: 1}
          - {do: abort}
expect:
  - acked >= 144 && acked <= 209
  - failed >= 16 && failed <= 35
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 5125 && duration_ms <= 7004
  - errors.TransactionAbortedException >= 16 && errors.TransactionAbortedException <= 35
