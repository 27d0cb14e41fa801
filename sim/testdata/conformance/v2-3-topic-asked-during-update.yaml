name: v2-3-topic-asked-during-update
about: The first send comes while a Metadata request without its topic is in flight. The 2.3 client backs off before it asks again.
seed: 1
cluster:
  latency: 100ms
topics:
  - {name: t, partitions: 1}
producers:
  - version: "2.3"
    config: {retry.backoff.ms: 1000}
    steps:
      - {do: sleep, for: 1500ms}
      - {do: send, topic: t, count: 1}
expect:
  - acked == 1
  - failed == 0
  - lost == 0
  - duplicated == 0
  - failed_but_written == 0
  - visible == 1
  - duration_ms >= 2904 && duration_ms <= 4407
