// Package producer is a Kafka producer that behaves as the Java client does.
//
// Its logic is [RawProducer], a state machine with no goroutine, socket or clock. The simulator
// drives it on virtual time; the same code talks to real brokers over TCP.
package producer
