about: |
  The client never recovers after the brokers are replaced.
  The operator saw "Connection to node 1 could not be established" without end, until the application
  was restarted. The bootstrap name leads to the new brokers, but a client uses it only once. From then on
  it asks the addresses in its metadata for new metadata, and they are all gone.
cluster:
  latency: 5ms
topics:
  - {name: orders, partitions: 3}
producers:
  - name: app
    steps:
      - {do: send, topic: orders, rate: 2, for: 30s, keys: number}
timeline:
  - {at: 5s, do: change_address}
expect:
  - acked <= 11
  - errors.TimeoutException >= 49
