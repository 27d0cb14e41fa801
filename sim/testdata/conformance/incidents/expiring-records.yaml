name: expiring-records
about: |
  "Expiring N record(s)", although every broker is healthy.
  The operator saw "TimeoutException: Expiring 16 record(s) for events-0:120000 ms has passed since
  batch creation", and brokers that answered every request at once. The application queues records faster
  than five requests in flight can carry them over a long link, and the 32 MiB buffer holds more than the
  link drains in delivery.timeout.ms. Most batches expire in the accumulator. Some expire in flight, and
  are written although the application is told that they failed.
seed: 1
kafka: "4.4"
cluster:
  latency: 200ms
topics:
  - {name: events, partitions: 1}
producers:
  - name: app
    steps:
      - {do: send, topic: events, for: 40s, rate: 1000, size: 1000, fill: json}
expect:
  - errors.TimeoutException > 1000
  - retried == 0
  - first_error_ms > 120000
  - failed_but_written > 0
