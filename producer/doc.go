// Package producer is a Kafka producer that behaves as the Java client does.
//
// Its logic is [RawProducer], a state machine with no goroutine, socket or clock. The simulator
// drives it on virtual time; [Producer] drives the same code over TCP, and is what an application
// uses: see [New].
package producer
