package code

import "github.com/kafkasim/kafkasim/internal/base/lang"

// lineID is a line of the outline.
type lineID int

// The lines, from the top: those of an application thread, then those of the sender thread.
const (
	construct lineID = iota
	send
	intercept
	doSend
	waitOnMetadata
	serialize
	partition
	appendRecord
	allocate
	tryAppend
	wakeup
	get
	call

	runOnce
	transact
	sendData
	ready
	connect
	drain
	expire
	sendRequests
	clientSend
	addInFlight
	selectorSend
	poll
	askMetadata
	selectorPoll
	receive
	updateMetadata
	disconnect
	complete
	reenqueue
	callbacks
	deallocate
	lineCount

	// sameLine is for what can happen anywhere: it stays on the line of the step before.
	sameLine lineID = -1
)

func (l lineID) ofSender() bool { return l >= runOnce }

// line is one method of the outline. Those that it calls follow it, one level deeper.
type line struct {
	depth int
	Origin
	does lang.Text
	// always is true if a thread that gets to a later line of the same caller has passed this one.
	always bool
}

func (l line) site(id lineID) site { return site{l.Origin, id} }

var lines = [lineCount]line{
	construct:      {0, Origin{"KafkaProducer.<init>", "NewRaw"}, "starts the sender thread", false},
	send:           {0, Origin{"KafkaProducer.send", "RawProducer.Send"}, "queues a record, sends nothing", false},
	intercept:      {1, Origin{"ProducerInterceptors.onSend", "RawProducer.intercept"}, "may change the record", true},
	doSend:         {1, Origin{"KafkaProducer.doSend", "RawProducer.doSend"}, "takes it to its batch", false},
	waitOnMetadata: {2, Origin{"KafkaProducer.waitOnMetadata", "RawProducer.waitOnMetadata"}, "blocks if the topic is unknown", true},
	serialize:      {2, Origin{"Serializer.serialize", "RawProducer.serialize"}, "turns key and value into bytes", true},
	partition:      {2, Origin{"KafkaProducer.partition", "RawProducer.partition"}, "hashes the key, if any", true},
	appendRecord:   {2, Origin{"RecordAccumulator.append", "accumulator.append"}, "finds the queue's last batch", false},
	allocate:       {3, Origin{"BufferPool.allocate", "bufferPool.allocate"}, "gets a new batch's memory", false},
	tryAppend:      {3, Origin{"ProducerBatch.tryAppend", "accumulator.appendTo"}, "writes the record into a batch", false},
	wakeup:         {2, Origin{"Sender.wakeup", "selector.wakeup"}, "tells of a new or full batch", false},
	get:            {0, Origin{"FutureRecordMetadata.get", "RawProducer.Await"}, "waits for one record's result", false},
	call:           {0, Origin{anyCall, "RawProducer.begin"}, "may wait for the sender thread", false},

	runOnce:        {0, Origin{"Sender.runOnce", "sender.runOnce"}, "is one turn of the loop", false},
	transact:       {1, Origin{"TransactionManager.nextRequest", "transactionManager.nextRequest"}, "handles ids and transactions", false},
	sendData:       {1, Origin{"Sender.sendProducerData", "sender.sendProducerData"}, "sends what may leave", false},
	ready:          {2, Origin{"RecordAccumulator.ready", "accumulator.ready"}, "finds the batches that may go", true},
	connect:        {2, Origin{"NetworkClient.ready", "networkClient.ready"}, "wants a connection with a slot", true},
	drain:          {2, Origin{"RecordAccumulator.drain", "accumulator.drain"}, "regroups batches by leader", false},
	expire:         {2, Origin{"RecordAccumulator.expiredBatches", "sender.expireBatch"}, "enforces delivery.timeout.ms", false},
	sendRequests:   {2, Origin{"Sender.sendProduceRequests", "sender.sendProduceRequest"}, "makes one request per leader", false},
	clientSend:     {3, Origin{"NetworkClient.doSend", "networkClient.send"}, "turns the request into bytes", false},
	addInFlight:    {4, Origin{"InFlightRequests.add", "inFlightRequests.add"}, "takes a slot of the connection", false},
	selectorSend:   {4, Origin{"Selector.send", "networkClient.send"}, "hands the bytes to the channel", false},
	poll:           {1, Origin{"NetworkClient.poll", "networkClient.beginPoll"}, "does all the network's work", false},
	askMetadata:    {2, Origin{"MetadataUpdater.maybeUpdate", "metadataUpdater.maybeUpdate"}, "asks who leads what, if due", false},
	selectorPoll:   {2, Origin{"Selector.poll", "sender.poll"}, "sleeps, then writes and reads", false},
	receive:        {2, Origin{"NetworkClient.handleCompletedReceives", "networkClient.handleResponse"}, "frees the request's slot", false},
	updateMetadata: {3, Origin{"Metadata.update", "metadata.update"}, "stores the leaders", false},
	disconnect:     {2, Origin{"NetworkClient.processDisconnection", "networkClient.disconnect"}, "fails what was in flight", false},
	complete:       {2, Origin{"Sender.completeBatch", "sender.completeBatch"}, "succeeds, retries or fails", false},
	reenqueue:      {3, Origin{"RecordAccumulator.reenqueue", "accumulator.reenqueue"}, "puts the batch back in front", false},
	callbacks:      {3, Origin{"ProducerBatch.completeFutureAndFireCallbacks", "Completion.Next"}, "runs your callbacks", false},
	deallocate:     {3, Origin{"BufferPool.deallocate", "bufferPool.deallocate"}, "frees the batch's memory", false},
}

// way lists the lines that a thread passes before it gets to a line: its callers, and what they always do first.
func (l lineID) way() (passed []lineID) {
	depth := lines[l].depth
	for before := l - 1; depth > 0; before-- {
		if b := lines[before]; b.depth < depth || b.depth == depth && b.always {
			passed, depth = append([]lineID{before}, passed...), b.depth
		}
	}
	return passed
}
