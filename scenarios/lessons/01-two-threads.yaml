about: What the constructor starts, and which thread does what.
cluster:
  latency: 10ms
topics:
  - {name: orders, partitions: 3}
producers:
  - name: app
    start: 10ms
    steps:
      - {do: sleep, for: 300ms}
      - {do: send, topic: orders, count: 1, keys: [alice], sync: true}
      - {do: sleep, for: 100ms}
      - {do: send, topic: orders, count: 6, rate: 20, keys: [alice]}
lesson:
  title: Construction and the two threads
  steps:
    - panel: application
      say: >-
        A Kafka producer is a library inside your application, and this screen shows one at work.
        A record travels from your thread into the accumulator, then with the sender to a broker's log.
        Space goes on; the other keys work too, so pause, rewind and look around whenever you like.
    - belief: You need debug logging to see a producer's settings.
      ask: The application calls the constructor and sets no acks. What does it get?
      choices: [acks=0, acks=1, acks=all]
      answer: 3
      on: {event: producer_created}
      panel: settings
      expect: ['settings["acks"] == "all"', 'settings["enable.idempotence"] == "true"', sent == 0]
      say: >-
        The constructor settles every setting at once, and since Kafka 3.0 the default is acks={{settings["acks"]}}.
        The Java client logs the whole list at INFO, under "ProducerConfig values". Read that first in any incident.
    - ask: The application now sleeps, and has not called send(). What does the producer do meanwhile?
      choices: [Nothing yet, It talks to the brokers]
      answer: 2
      at: 250ms
      panel: diagram
      expect: [sent == 0, requests.Metadata > 0, requests.InitProducerId == 1]
      say: >-
        The constructor started a second thread, the sender, which does all the network work.
        It has connected, asked which brokers there are, and fetched a producer id:
        {{events.request_sent}} requests before the first record.
    - on: {event: record_appended}
      panel: accumulator
      expect: [sent == 1, requests.Produce == 0]
      say: >-
        This is where send() returns. The record lies in batch {{event.batch}} of {{event.partition}},
        in the accumulator: memory that the two threads share. Not one byte of it has left the process.
    - on: {event: request_sent, api: Produce}
      after: 5ms
      panel: sender
      say: >-
        The sender has taken the batch out and put it in a Produce request to {{event.broker}}, which leads that partition.
        Your thread never touches a socket.
    - on: {event: callback_succeeded}
      after: 1ms
      panel: passes
      expect: [acked == 1]
      say: >-
        The sender reads the answer and runs the callback, which gets offset {{event.offset}}, {{ms(event.wait_ms)}} after send() was called.
        Only now does the application know that Kafka has the record.
    - set: {producers.0.callback_time: 200ms}
      belief: The callback runs on the thread that called send().
      ask: Again, but now each callback takes 200 ms. Who is held up?
      choices: [The caller of send(), Other records, Nobody]
      answer: 2
      end: true
      explain: slowest
      expect: [max_block_ms < 100, explained.parts.callbacks > 400]
      say: >-
        The sender runs the callbacks, and sends and reads nothing meanwhile. Record {{explained.record}} took
        {{ms(explained.latency_ms)}}, of which {{ms(explained.parts.callbacks)}} went to other records' callbacks.
        Keep callbacks short, and hand real work to another thread.
