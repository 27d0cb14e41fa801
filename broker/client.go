package broker

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// Client is the broker's side of one connection. As in Kafka's SocketServer, the broker reads one
// request and no other until it has answered that one.
type Client struct {
	broker   *Broker
	conn     Conn
	outside  Outside // nil for a producer of the scenario
	peer     string
	clientID string
	opened   time.Duration
	requests int64
	bytes    int64
	hungUp   bool // by the client
	closed   bool // nothing more is read or written
	full     bool // the send buffer is

	doing   event.Reason // zero while it waits for a request
	since   time.Duration
	longest event.Reason  // what it has done longest since it last read a request
	spent   time.Duration // on that
	work    Timer         // ends the processing time
	wait    alarm         // ends whatever else it is doing
	idle    alarm

	// The current request.
	frame    []byte
	body     []byte
	header   wire.RequestHeader
	readAt   time.Duration
	injected wire.ErrorCode
	dropped  bool
	throttle time.Duration
	produce  produceCall
	fetch    *consumerFetch

	offsetCommit *transactionalCommit // that waits to be verified again

	fetchFrom int // after a full response, the place of the partition whose turn is next
}

// Accept takes a new connection to a listening broker.
func (b *Broker) Accept(conn Conn) *Client {
	c := &Client{broker: b, conn: conn, peer: conn.Peer(), opened: b.cluster.now()}
	c.work = b.host.NewTimer(c.handle)
	c.wait = b.newAlarm(c.waitOver)
	c.idle = b.newAlarm(c.closeIdle)
	c.idle.after(b.config.ConnectionsMaxIdle)
	b.clients = append(b.clients, c)
	if b.wants(event.ClientAccepted) {
		b.emit(event.Event{Kind: event.ClientAccepted, Peer: c.peer})
	}
	return c
}

// Readable says that a frame has arrived.
func (c *Client) Readable() {
	if c.doing == 0 {
		c.readNext()
	}
}

// Writable says that the send buffer has room again.
func (c *Client) Writable() {
	c.full = false
	if c.doing == event.ClientNotReading {
		c.readNext()
	}
}

// Hangup says that the client has closed its end. Frames that arrived before stay readable: the
// broker goes on until it has nothing to read, or a reply has drawn a reset from the client's kernel.
func (c *Client) Hangup() {
	c.hungUp = true
	if c.doing == event.ClientNotReading {
		c.close(event.ClientHungUp, "")
	} else {
		c.Readable()
	}
}

// Broken says that the connection was reset, so nothing more can be read or written.
func (c *Client) Broken() { c.close(event.ClientReset, "") }

// close ends the connection. A request that has been read is still carried out.
func (c *Client) close(why event.Reason, detail string) {
	if c.closed {
		return
	}
	c.closed = true
	switch why {
	case event.ClientReset:
	case event.ResetByFault:
		c.conn.Reset()
	default:
		c.conn.Close()
	}
	if why != event.ClientHungUp || c.frame != nil { // a normal close is not reported
		c.broker.emit(event.Event{Kind: event.ClientClosed, Peer: c.peer, Reason: why, Text: detail})
	}
	c.idle.release()
	if c.frame == nil {
		c.remove()
	}
}

func (c *Client) closeIdle() { c.close(event.ClientIdle, "") }

func (c *Client) remove() {
	c.wait.release()
	if i := slices.Index(c.broker.clients, c); i >= 0 {
		c.broker.clients = slices.Delete(c.broker.clients, i, i+1)
	}
}

func (c *Client) begin(doing event.Reason) {
	now := c.broker.cluster.now()
	if c.doing != 0 && now-c.since > c.spent {
		c.longest, c.spent = c.doing, now-c.since
	}
	c.doing, c.since = doing, now
}

func (c *Client) emit(e event.Event) {
	e.Peer, e.API, e.Correlation = c.peer, c.header.Key, c.header.Correlation
	c.broker.emit(e)
}

func (c *Client) readNext() {
	if c.closed {
		return
	}
	if c.full || c.outside != nil && c.outside.Congested() {
		c.begin(event.ClientNotReading)
		return
	}
	c.begin(0)
	b, now, heldBy := c.broker, c.since, c.longest
	c.longest, c.spent = 0, 0
	frame, arrived := c.conn.Read()
	if frame == nil {
		if c.hungUp {
			c.close(event.ClientHungUp, "")
		}
		return
	}
	if !c.admit(frame) {
		b.cluster.world.Recycle(frame)
		return
	}
	c.frame, c.readAt, c.doing = frame, now, event.BrokerProcessing
	if b.faults.slow > 0 {
		c.doing = event.BrokerSlowed
	}
	if b.wants(event.RequestRead) {
		c.emit(event.Event{Kind: event.RequestRead, Bytes: len(frame), Frame: frame, Wait: now - arrived, Reason: heldBy})
	}
	c.idle.set(timing.Add(now, b.config.ConnectionsMaxIdle))
	c.work.Reset(timing.Add(now+b.host.Processing(), b.faults.slow))
}

// admit reads a frame's header, and closes the connection if the frame cannot be served.
func (c *Client) admit(frame []byte) bool {
	var err error
	if size := int(int32(binary.BigEndian.Uint32(frame))); size > c.broker.config.RequestMaxBytes {
		c.close(event.ClientOversized, fmt.Sprintf("%d bytes", size))
		return false
	}
	c.header, c.body, err = wire.ParseRequestHeader(frame)
	if err == nil {
		err = checkServed(c.broker.cluster.apis, &c.header, len(frame))
	}
	if err != nil {
		c.close(event.ClientMalformed, err.Error())
		return false
	}
	if c.clientID != string(c.header.ClientID) {
		c.clientID = string(c.header.ClientID)
	}
	c.requests++
	c.bytes += int64(len(frame))
	return true
}

// handle carries out the request, now that its processing time is over.
func (c *Client) handle() {
	b := c.broker
	if b.wants(event.RequestHandled) {
		e := event.Event{Kind: event.RequestHandled, Wait: b.cluster.now() - c.readAt}
		if c.doing == event.BrokerSlowed {
			e.Reason = c.doing
		}
		c.emit(e)
	}
	c.throttle = 0
	_, c.dropped = b.faults.drops.take(c.header.Key)
	c.injected, _ = b.faults.errors.take(c.header.Key)
	if c.injected != wire.NoError {
		c.emit(event.Event{Kind: event.ErrorInjected, Code: int16(c.injected)})
	}
	if err := c.dispatch(); err != nil {
		c.close(event.ClientMalformed, fmt.Sprintf("%s v%d: %v", wire.APIName(c.header.Key), c.header.Version, err))
		c.finish()
	}
	b.answerWoken()
}

// noteIfLate reports a request that is about to take effect although nobody waits for its answer.
func (c *Client) noteIfLate() {
	if (c.hungUp || c.closed) && c.injected == wire.NoError {
		c.emit(event.Event{Kind: event.RequestHandledLate})
	}
}

func (c *Client) waitOver() {
	switch c.doing {
	case event.OverQuota:
		c.readNext()
	case event.AwaitingReplicas:
		c.produceTimedOut()
	case event.AwaitingVerification:
		c.verifyAndAppend()
	case event.AwaitingRecords:
		c.serveFetch()
	case event.AwaitingGroup:
		c.offsetCommit.verify()
	}
	c.broker.answerWoken()
}

// respond sends the answer, whose first error is code, and goes on to the next request.
func (c *Client) respond(response kmsg.Response, code wire.ErrorCode) {
	response.SetVersion(c.header.Version)
	c.write(response, code, 0)
	c.finish()
}

// write reports whether the response went out. It will take about size bytes.
func (c *Client) write(response kmsg.Response, code wire.ErrorCode, size int) bool {
	const usualSize = 128
	switch {
	case c.closed:
		return false
	case c.dropped:
		c.dropResponse()
		return false
	}
	b := c.broker
	frame := wire.AppendResponse(b.cluster.world.Frame(size+usualSize), response, c.header.Correlation)
	if b.wants(event.ResponseSent) {
		c.emit(event.Event{Kind: event.ResponseSent, Bytes: len(frame), Frame: frame, Code: int16(code), Wait: b.cluster.now() - c.readAt})
	}
	if c.outside != nil {
		c.outside.Sending(frame, code != wire.NoError)
	}
	c.full = !c.conn.Write(frame)
	return true
}

func (c *Client) dropResponse() {
	c.emit(event.Event{Kind: event.ResponseDropped})
	c.close(event.ResetByFault, "")
}

// finish frees the current request.
func (c *Client) finish() {
	c.broker.cluster.world.Recycle(c.frame)
	c.frame, c.body, c.header.ClientID = nil, nil, nil
	c.wait.cancel()
	if c.outside != nil {
		c.outside.Finished()
	}
	switch {
	case c.closed:
		c.remove()
	case c.throttle > 0:
		c.emit(event.Event{Kind: event.ClientThrottled, Wait: c.throttle, Reason: event.OverQuota})
		c.begin(event.OverQuota)
		c.wait.after(c.throttle)
	default:
		c.readNext()
	}
}
