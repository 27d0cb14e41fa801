name: transactions-back-to-back-idle
about: Under transactions v2 a partition joins by being written to, and the broker waits for the markers of the transaction before.
seed: 1
kafka: "4.4"
cluster:
  latency: 20ms
topics:
  - {name: t, partitions: 3}
producers:
  - config: {transactional.id: tx}
    steps:
      - {do: init_transactions}
      - do: repeat
        times: 10
        steps:
          - {do: begin}
          - {do: send, topic: t, count: 3, keys: [a, b, c]}
          - {do: commit}
expect:
  - requests.AddPartitionsToTxn == 0
  - requests.EndTxn == 10
  - acked == 30
  - failed == 0
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 30
  - duration_ms >= 1410 && duration_ms <= 1971
