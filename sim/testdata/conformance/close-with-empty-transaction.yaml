name: close-with-empty-transaction
about: close() aborts a transaction that no broker knows of. No response wakes the sender, so it takes request.timeout.ms.
seed: 1
cluster:
  latency: 20ms
topics:
  - {name: t, partitions: 1}
producers:
  - config: {request.timeout.ms: 3000, transactional.id: tx}
    steps:
      - {do: init_transactions}
      - {do: begin}
      - {do: sleep, for: 1s}
expect:
  - acked == 0
  - failed == 0
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 0
  - duration_ms >= 3704 && duration_ms <= 5017
