about: |
  "Expiring N record(s)", although every broker is healthy.
  The operator saw "TimeoutException: Expiring 15 record(s) for events-0:120000 ms has passed since batch creation",
  and brokers that answered every request at once. The application queues records faster than five
  requests in flight can carry them over a long link. The 32 MiB buffer holds more than the link
  drains in delivery.timeout.ms, so batches expire in the accumulator without ever being sent.
cluster:
  latency: 200ms
topics:
  - {name: events, partitions: 1}
producers:
  - name: app
    steps:
      - {do: send, topic: events, rate: 1000, for: 40s, size: 1000, fill: json}
expect:
  - errors.TimeoutException > 1000
  - retried == 0           # no request ever failed
  - first_error_ms > 120000
