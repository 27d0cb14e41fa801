about: |
  The fix: create the topic, and lower max.block.ms so that the next mistake shows at once.
cluster:
  config: {auto.create.topics.enable: false}
topics:
  - {name: payments}
producers:
  - name: app
    config: {max.block.ms: 2000}
    steps:
      - {do: send, topic: payments, count: 3}
expect:
  - acked == 3
  - max_block_ms < 100
