// Package producer is a Kafka producer that behaves as the Java client does.
//
// An application uses [Producer]: see [New]. Its logic is [RawProducer], a state machine with no
// goroutine, socket or clock. [Producer] drives it over TCP, and the simulator drives it on virtual time.
//
// # Reading order
//
// Follow one record. The first three steps run on the application's thread, the others on the sender's.
//
//  1. send.go: doSend waits for metadata (waitOnMetadata), serializes the record and chooses its partition.
//  2. accumulator.go: append puts the record into the last batch of its partition's queue.
//  3. bufferpool.go: allocate gets the memory for a new batch, or blocks.
//  4. sender.go: runOnce is the sender's loop, and sendProducerData is its main step.
//  5. ready.go: ready says when a batch becomes ready, and why. readyAt is that rule as a time, by which
//     nodeIsReady finds the brokers to send to.
//  6. drain.go: drain takes the batches for one broker. An idempotent producer sets each batch's
//     sequence here, through setSequence in sequences.go.
//  7. networkclient.go: send writes the request, and handleResponse gives the response to its handler.
//  8. response.go: completeBatch decides between success, a split, a retry and failure. A batch is
//     retried in reenqueueBatch.
//  9. completion.go: the callbacks run, and the batch's memory returns.
//
// # Java's classes
//
//	KafkaProducer                   raw.go, send.go, flush.go, transactioncalls.go
//	ProducerConfig                  config.go, configparse.go, configadjust.go
//	BuiltInPartitioner              builtinpartitioner.go; the other partitioners are in partitioner.go
//	RecordAccumulator               accumulator.go, ready.go, drain.go, split.go
//	ProducerBatch                   batch.go, completion.go
//	IncompleteBatches               batchlist.go
//	BufferPool                      bufferpool.go
//	CompressionRatioEstimator       compression.go
//	Sender                          sender.go, producerequest.go, response.go, coordinator.go
//	NetworkClient                   networkclient.go, apiversions.go
//	ClusterConnectionStates         connection.go
//	InFlightRequests                inflight.go
//	Selector                        selector.go
//	DefaultMetadataUpdater          metadataupdater.go
//	Metadata, ProducerMetadata      metadata.go, metadatacache.go
//	TransactionManager              transaction.go, transactionstate.go, transactionrequests.go, sequences.go
//	ExponentialBackoff              backoff.go, retrybackoff.go
//
// release.go has the one table of what differs between Java's releases, with its texts in
// messages.go. readyindex.go only makes look-ups fast, and holds no rule of Kafka's.
package producer
