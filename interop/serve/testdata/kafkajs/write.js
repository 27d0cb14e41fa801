// Usage: node write.js BOOTSTRAP TOPIC COUNT. Writes the values 0 to COUNT-1, ten to a request.
const { Kafka, Partitioners, logLevel } = require('kafkajs')

async function main([bootstrap, topic, count]) {
  const kafka = new Kafka({ clientId: 'kafkajs', brokers: bootstrap.split(','), logLevel: logLevel.NOTHING })
  const producer = kafka.producer({
    idempotent: true,
    maxInFlightRequests: 1,
    createPartitioner: Partitioners.DefaultPartitioner,
    retry: { retries: Number.MAX_SAFE_INTEGER, initialRetryTime: 50 },
  })
  await producer.connect()
  for (let n = 0; n < Number(count); n += 10) {
    const messages = Array.from({ length: 10 }, (_, i) => ({ value: String(n + i) }))
    await producer.send({ topic, messages })
  }
  await producer.disconnect()
}

main(process.argv.slice(2)).catch((error) => {
  console.error(error)
  process.exit(1)
})
