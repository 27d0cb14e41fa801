package producer

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/socket"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// networkClient is Java's NetworkClient: connections, the requests in flight on them, and their timeouts.
type networkClient struct {
	*common
	clientID  string
	transport socket.Transport
	selector  *selector
	metadata  *metadata
	updater   metadataUpdater
	random    *rand.Rand

	connecting     int           // nodes
	inFlight       int           // requests, to all nodes
	correlation    int32         // of the next request
	deadline       time.Duration // no connection times out before it
	wantsTelemetry bool
	spare          []*request
}

func newNetworkClient(shared *common, clientID string, transport socket.Transport, s *selector, m *metadata, random *rand.Rand) *networkClient {
	c := &networkClient{
		common: shared, clientID: clientID, transport: transport, selector: s, metadata: m, random: random,
		deadline: timing.Never, wantsTelemetry: shared.cfg.EnableMetricsPush,
	}
	c.updater = metadataUpdater{common: shared, client: c, metadata: m, tryingSince: timing.Never}
	return c
}

// newRequest returns the request that is sent next.
func (c *networkClient) newRequest(n *node, handler responseHandler) *request {
	if len(c.spare) == 0 {
		c.spare = append(c.spare, new(request))
	}
	req := c.spare[len(c.spare)-1]
	c.spare = c.spare[:len(c.spare)-1]
	req.node, req.correlation, req.handler, req.batches, req.topics, req.throttled = n, c.correlation, handler, req.batches[:0], req.topics[:0], 0
	return req
}

func (c *networkClient) recycle(req *request) {
	req.response = nil // that of a Metadata request may be large
	c.spare = append(c.spare, req)
}

// ask sends a request that gets a response. It answers as send does.
func (c *networkClient) ask(n *node, body kmsg.Request, handler responseHandler) bool {
	req := c.newRequest(n, handler)
	req.response = body.ResponseKind()
	return c.send(req, body, 0)
}

// send writes a request whose variable parts have about size bytes. If the body has a version, that
// is the highest to use. It reports false, having done nothing, if the node knows none that will do.
func (c *networkClient) send(req *request, body kmsg.Request, size int) bool {
	n := req.node
	req.api, req.sentAt = kmsg.Key(body.Key()), c.now
	req.version = n.versionOf(req.api)
	if highest := body.GetVersion(); highest > 0 {
		req.version = min(req.version, highest)
	}
	if req.version < c.oldestUsableVersion(req.api) {
		return false
	}
	body.SetVersion(req.version)
	c.correlation = (c.correlation + 1) & math.MaxInt32

	const fixedParts = 48
	conn := n.channel.conn
	frame := wire.AppendRequest(conn.Buffer(size+len(c.clientID)+fixedParts), body, req.correlation, c.clientID)
	req.bytes, n.lastActive = len(frame), c.now
	n.inFlight.add(req)
	c.inFlight++
	c.noteDeadline(n)
	c.metrics.sent(c.now, req)
	if c.bus.Wants(event.RequestSent) {
		e := req.event(event.RequestSent)
		e.Count, e.Frame = n.inFlight.Len(), frame
		c.emit(e)
	}
	if conn.Write(frame) {
		n.channel.Written()
	}
	return true
}

// beginPoll is the first half of Java's poll: it sends what the client wants for itself, and
// returns until when the sender sleeps.
func (c *networkClient) beginPoll() time.Duration {
	c.sendOwnRequests()
	s := c.selector
	s.timeout.noticeAfter(c.deadline)
	s.polling, s.timeout.since, s.quietUntil = true, c.now, s.timeout.overdue
	if s.woken {
		return c.now
	}
	return max(c.now, s.timeout.end())
}

func (c *networkClient) sendOwnRequests() {
	c.updater.maybeUpdate()
	if c.wantsTelemetry {
		c.maybeConnectForTelemetry()
	}
}

// endPoll is the second half: it handles what the sockets have reported, and then the timeouts.
func (c *networkClient) endPoll() {
	s := c.selector
	s.polling = false
	for i := 0; i < len(s.ioEvents); i++ { //nolint:intrange // handling one may add another
		if e := &s.ioEvents[i]; e.channel.isOpen() {
			c.handleIO(e.channel.node, e)
		}
	}
	s.ioEvents, s.inbox = s.ioEvents[:0], s.inbox[:0]
	if cap(s.inbox) > usualInbox {
		s.inbox = nil
	}
	if c.now >= c.deadline {
		c.closeTimedOut()
	}
	s.woken = false
}

func (c *networkClient) handleIO(n *node, e *ioEvent) {
	n.lastActive = c.now
	switch {
	case e.kind == ioConnected:
		c.handleConnection(n)
	case e.kind == ioWritten:
		c.handleCompletedSend(n)
	case e.kind == ioReceived:
		if err := c.handleResponse(n, c.selector.inbox[e.start:e.end]); err != nil {
			c.disconnect(n, event.LostBadResponse, err)
		}
	case n.state == producerview.Connecting:
		c.disconnect(n, event.LostRefused, e.err)
	default:
		c.disconnect(n, event.LostByPeer, e.err)
	}
}

func (c *networkClient) handleCompletedSend(n *node) {
	req := n.inFlight.written()
	if req == nil {
		return
	}
	if c.bus.Wants(event.RequestWritten) {
		c.emit(req.event(event.RequestWritten))
	}
	if req.response == nil {
		n.inFlight.PopBack()
		c.inFlight--
		req.handler.handleNoResponse(req, wire.NoError, "")
		c.recycle(req)
	}
}

// handleResponse gives a response to the handler of the oldest request, which it must answer.
func (c *networkClient) handleResponse(n *node, frame []byte) error {
	req := n.inFlight.front()
	correlation, err := wire.ResponseCorrelation(frame)
	switch {
	case err != nil:
		return err
	case req == nil || req.response == nil || correlation != req.correlation:
		return fmt.Errorf("no request waits for response #%d", correlation)
	}
	req.response.SetVersion(req.version)
	if err := wire.ParseResponse(frame, req.response); err != nil {
		return err
	}
	n.inFlight.completeNext()
	c.inFlight--
	c.metrics.received(c.now, n, len(frame))
	if c.bus.Wants(event.ResponseReceived) {
		e := req.event(event.ResponseReceived)
		e.Bytes, e.Wait, e.Frame = len(frame), c.now-req.sentAt, frame
		c.emit(e)
	}
	if resp, ok := req.response.(kmsg.ThrottleResponse); ok {
		c.maybeThrottle(n, resp)
	}
	err = req.handler.handleResponse(req)
	c.recycle(req)
	return err
}

// maybeThrottle obeys a quota. Only newer versions leave the waiting to the client (KIP-219).
func (c *networkClient) maybeThrottle(n *node, resp kmsg.ThrottleResponse) {
	millis, byClient := resp.Throttle()
	c.measure(&c.metrics.throttle, float64(millis))
	if millis <= 0 || !byClient {
		return
	}
	wait := time.Duration(millis) * time.Millisecond
	n.throttledUntil = max(n.throttledUntil, c.after(wait))
	n.inFlight.incrementThrottleTime(wait)
	c.emit(event.Event{Kind: event.ProducerThrottled, Node: n.id, Wait: wait})
}

// disconnect closes a connection and fails its requests, oldest first.
func (c *networkClient) disconnect(n *node, why event.Reason, cause error) {
	if n.state == producerview.Connecting {
		n.failedConnects++
	}
	c.closeChannel(n)
	// A millisecond at the least, so that a refusal costs time even with no backoff.
	backoff := max(time.Millisecond, c.backoff(c.cfg.ReconnectBackoff, c.cfg.ReconnectBackoffMax, n.losses))
	n.losses++
	n.lastAttempt, n.retryAt = c.now, c.after(backoff)
	c.emit(event.Event{Kind: event.ConnectionLost, Node: n.id, Reason: why, Count: n.inFlight.Len(), Wait: backoff, Err: cause})

	code, message := wire.NetworkException, fmt.Sprint("Disconnected from node ", n.id)
	switch {
	case !c.release.namesDisconnectedNode:
		message = ""
	case why == event.LostRequestTimeout && c.release.namesRequestTimeouts:
		code, message = wire.RequestTimedOut, message+" due to timeout"
	}
	c.updater.handleServerDisconnect(why)
	n.refusedLogin = loginError(cause)
	if n.refusedLogin != nil {
		c.metadata.loginRefused(n.refusedLogin)
	}
	for n.inFlight.Len() > 0 {
		req := n.inFlight.completeNext()
		c.inFlight--
		req.handler.handleNoResponse(req, code, message)
		c.recycle(req)
	}
}

// maybeConnectForTelemetry is the first step of KIP-714, which ends at once: no broker here collects
// client metrics. It shows only as the second bootstrap connection that Java's client opens since 3.7.
func (c *networkClient) maybeConnectForTelemetry() {
	switch n := c.leastLoadedNode(); {
	case n == nil:
	case c.canSendRequest(n):
		c.wantsTelemetry = false
	case c.connecting == 0:
		c.maybeConnect(n, event.DialForTelemetry)
	}
}

func (c *networkClient) close() {
	for _, n := range c.metadata.nodes {
		c.closeChannel(n)
	}
}

// loginError is Java's AuthenticationException for a connection that a broker has refused, or else nil.
func loginError(cause error) *Error {
	refusal, ok := errors.AsType[*socket.LoginError](cause)
	if !ok {
		return nil
	}
	return errorFor(refusal.Code, refusal.Message)
}
