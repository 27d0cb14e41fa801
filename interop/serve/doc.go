// Package serve tests the simulated brokers against clients that this project did not write:
// franz-go, sarama, kafkajs and kcat (librdkafka). For kafkajs, first run
// "npm install --no-package-lock" in testdata/kafkajs.
package serve
