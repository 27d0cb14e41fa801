name: late-end-txn-without-hang-up
seed: 279493
limit: 1h
kafka: "4.4"
cluster:
  brokers: 3
  zones: {a: [1, 3], b: [2]}
  zone_latency: {dist: uniform, min: 2905us, max: 8715us}
topics:
  - {name: t1, partitions: 4, replication: 3}
producers:
  - name: p1
    version: "2.8"
    config: {request.timeout.ms: 505, retry.backoff.ms: 5, transactional.id: p1}
    zone: a
    steps:
      - {do: init_transactions}
      - {do: begin}
      - {do: send, topic: t1, count: 28, rate: 373, keys: number}
      - {do: commit}
      - {do: begin}
      - do: parallel
        threads:
          - copies: 2
            steps:
              - {do: send, topic: t1, count: 8, rate: 106, fill: text, resend: 2}
          - steps:
              - {do: send, topic: t1, count: 3, rate: 40, arrivals: poisson, keys: number}
              - {do: flush}
      - {do: abort}
timeline:
  - {at: 200ms, do: drop_idle, idle: 21ms, for: 1ms}
  - {on: {event: request_sent, api: EndTxn}, do: slow, by: 1400ms, for: 1ms}
  - {at: 0s, do: stop, broker: 2, for: 1ms}
  - {at: 200ms, on: {event: request_sent, api: Produce}, do: slow, by: 500ms, for: 1ms}
