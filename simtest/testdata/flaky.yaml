# flaky.yaml: a leader moves every 10 s, and one reply is lost after the ninth batch.
cluster: {latency: 5ms}
topics:
  - {name: orders, partitions: 3, config: {min.insync.replicas: 2}}
timeline:
  - {at: 10s, do: move_leader, partition: orders-0, every: 10s, times: 360}
  - {on: {event: log_appended, nth: 9}, do: drop_response}
