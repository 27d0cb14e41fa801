package producer

import (
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/fifo"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// request is one request to one node. It carries its own handler, so the network client needs to
// know nothing of its API.
type request struct {
	node        *node
	correlation int32
	handler     responseHandler
	response    kmsg.Response // to parse into; nil if none will come
	batches     []*batch      // of a Produce request
	topics      []sentTopic   // likewise

	api       kmsg.Key
	version   int16
	bytes     int
	sentAt    time.Duration
	throttled time.Duration // does not count towards its timeout
}

// sentTopic is a topic with the id that it had when a request was sent.
type sentTopic struct {
	topic *topic
	id    [16]byte
}

// responseHandler hears how a request ended, exactly once.
type responseHandler interface {
	// handleResponse finds the response in the request. An error closes the connection.
	handleResponse(req *request) error
	// handleNoResponse follows a lost connection, or the write of a request that gets no response.
	handleNoResponse(req *request, code wire.ErrorCode, message string)
}

func (r *request) event(kind event.Kind) event.Event {
	return event.Event{Kind: kind, Node: r.node.id, API: int16(r.api), Correlation: r.correlation, Bytes: r.bytes}
}

// inFlightRequests is the requests on one connection that have not ended, oldest first. A broker
// answers them in that order.
type inFlightRequests struct {
	fifo.Queue[*request]
	writing bool // the newest is not all in the socket yet
}

func (f *inFlightRequests) add(req *request) {
	f.Push(req)
	f.writing = true
}

// front is the oldest request, or nil.
func (f *inFlightRequests) front() *request {
	if f.Len() == 0 {
		return nil
	}
	return *f.At(0)
}

// written returns the request that the socket has now taken, or nil.
func (f *inFlightRequests) written() *request {
	if !f.writing {
		return nil
	}
	f.writing = false
	return *f.At(f.Len() - 1)
}

// completeNext removes the oldest request.
func (f *inFlightRequests) completeNext() *request {
	f.writing = f.writing && f.Len() > 1
	return f.Pop()
}

// reasonNotToSend is Java's canSendMore. It is zero if another request may follow.
func (f *inFlightRequests) reasonNotToSend(maxInFlight int) event.Reason {
	switch {
	case f.Len() >= maxInFlight:
		return event.NodeInFlightFull
	case f.writing:
		return event.NodeSocketFull
	}
	return 0
}

func (f *inFlightRequests) incrementThrottleTime(d time.Duration) {
	for i := range f.Len() {
		(*f.At(i)).throttled += d
	}
}
