package producer

import (
	"errors"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/timing"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// metadataUpdater is the part of the network client that sends Metadata requests, one at a time.
type metadataUpdater struct {
	*common
	client   *networkClient
	metadata *metadata

	fetchFrom   *node         // nil unless a request is in flight
	tryingSince time.Duration // Never while no update is due
}

// isUpdateDue reports whether an update waits to be sent, which holds up every other request.
func (u *metadataUpdater) isUpdateDue() bool {
	if m := u.metadata; u.fetchFrom == nil && (m.updateRequested() || u.now >= m.staleAt) {
		m.drawBackoff()
	}
	return u.wasUpdateDue(u.now)
}

// wasUpdateDue answers by the last draw, for those who only watch.
func (u *metadataUpdater) wasUpdateDue(now time.Duration) bool {
	return u.fetchFrom == nil && now >= u.metadata.nextUpdate()
}

// maybeUpdate sends a request that is due, or connects for it.
func (u *metadataUpdater) maybeUpdate() {
	c, m := u.client, u.metadata
	if u.fetchFrom != nil {
		return
	}
	if !u.isUpdateDue() {
		c.selector.timeout.atLatest(m.nextUpdate(), event.SenderAwaitsRefresh)
		return
	}
	m.checkMaxAge()
	n := u.chooseNode()
	switch {
	case n != nil && c.canSendRequest(n):
		u.fetch(n)
	case n == nil || u.anyBroker(producerview.Connecting):
		c.checkNodesEvery(u.cfg.ReconnectBackoff)
	case n.state == producerview.Disconnected:
		c.maybeConnect(n, event.DialForMetadata)
		c.selector.timeout.returnEvery(u.cfg.ReconnectBackoff)
	}
}

func (u *metadataUpdater) anyBroker(state producerview.ConnectionState) bool {
	return slices.ContainsFunc(u.metadata.brokers, func(n *node) bool { return n.state == state })
}

// chooseNode is the least loaded node, after a return to the bootstrap addresses if that is due (KIP-899, KIP-1102).
func (u *metadataUpdater) chooseNode() *node {
	c := u.client
	if !u.cfg.Rebootstrap {
		return c.leastLoadedNode()
	}
	u.tryingSince = min(u.tryingSince, u.now)
	if !u.release.lacksRebootstrapTrigger {
		if u.now > timing.Add(u.tryingSince, u.cfg.RebootstrapTrigger) {
			u.closeAndRebootstrap(event.RefreshOverdue)
		}
		c.selector.timeout.noticeAfter(timing.Add(timing.Add(u.tryingSince, u.cfg.RebootstrapTrigger), time.Microsecond))
	}
	if n := c.leastLoadedNode(); n != nil || u.anyBroker(producerview.Ready) {
		return n
	}
	u.tryingSince = u.now
	u.metadata.rebootstrap(event.RefreshNoNode)
	return c.leastLoadedNode()
}

func (u *metadataUpdater) closeAndRebootstrap(why event.Reason) {
	for _, n := range u.metadata.brokers {
		if n.state != producerview.Disconnected {
			u.client.disconnect(n, event.LostRebootstrap, nil)
		}
	}
	u.tryingSince = u.now
	u.metadata.rebootstrap(why)
	u.client.selector.wakeup()
}

func (u *metadataUpdater) fetch(n *node) {
	if u.client.ask(n, u.metadata.newRequest(), u) {
		u.fetchFrom = n
		return
	}
	u.client.disconnect(n, event.LostBadResponse, errors.New("the broker serves no version of Metadata that this client knows"))
	u.client.selector.wakeup()
}

func (u *metadataUpdater) handleResponse(req *request) error {
	resp := req.response.(*kmsg.MetadataResponse)
	u.fetchFrom = nil
	switch {
	case wire.ErrorCode(resp.ErrorCode) == wire.RebootstrapRequired && u.cfg.Rebootstrap:
		u.closeAndRebootstrap(event.RefreshOnDemand)
	case len(resp.Brokers) == 0:
		u.metadata.failedUpdate(event.RefreshIncomplete)
	default:
		u.tryingSince = timing.Never
		u.metadata.update(req.node, resp)
	}
	return nil
}

func (u *metadataUpdater) handleNoResponse(*request, wire.ErrorCode, string) {
	u.fetchFrom = nil
	if u.release.backsOffAfterDisconnect {
		u.metadata.failedUpdate(event.RefreshDisconnect)
	}
}

// handleServerDisconnect asks for an update after any lost connection. If one was due already, the
// connection was probably meant for it, so the update backs off.
func (u *metadataUpdater) handleServerDisconnect(why event.Reason) {
	if u.release.backsOffAfterDisconnect && u.isUpdateDue() {
		u.metadata.failedUpdate(why)
	}
	u.metadata.requestUpdate(event.RefreshDisconnect, "")
}
