// Package group is Kafka's group coordinator for the classic protocol, for one partition of
// __consumer_offsets in one leader epoch. It has no clock and no log of its own: its [Host] gives both.
//
// Read group.go for a group's states, join.go and sync.go for the two phases of a rebalance, and
// offsets.go for committed offsets. Offsets and empty groups never expire here; Kafka keeps them for a week.
package group

import (
	"maps"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// Host is the broker on which a coordinator runs.
type Host interface {
	NewTimer(fire func()) Timer
	// Write appends a record to the log, and calls done when it is replicated or cannot be.
	Write(r *Record, done func(wire.ErrorCode))
	NewUUID() string
	Emit(e event.Event)
}

// Timer fires once each time it is set.
type Timer interface {
	After(d time.Duration)
	Stop()
}

// Coordinator holds the groups of one partition.
type Coordinator struct {
	host   Host
	config *brokerconfig.GroupConfig
	groups map[string]*group
}

// NewCoordinator returns a coordinator without groups. Give it the log with Replay.
func NewCoordinator(h Host, c *brokerconfig.GroupConfig) *Coordinator {
	return &Coordinator{host: h, config: c, groups: map[string]*group{}}
}

// Replay reads one record that an earlier coordinator wrote.
func (c *Coordinator) Replay(r *Record) {
	if r.deleted {
		delete(c.groups, r.Group)
		return
	}
	g := c.groupOrNew(r.Group)
	if r.snapshot != nil {
		g.stored = r.snapshot
	}
}

// Loaded ends the replay and returns the number of groups. Each member gets a new session, so a
// failover causes no rebalance.
func (c *Coordinator) Loaded() int {
	for _, g := range c.sortedGroups() {
		g.restore()
	}
	return len(c.groups)
}

// Unload sends the members that wait for an answer to look for the new coordinator.
func (c *Coordinator) Unload() {
	for _, g := range c.sortedGroups() {
		g.unload()
	}
}

func (c *Coordinator) sortedGroups() []*group {
	groups := make([]*group, 0, len(c.groups))
	for _, id := range slices.Sorted(maps.Keys(c.groups)) {
		groups = append(groups, c.groups[id])
	}
	return groups
}

func (c *Coordinator) groupOrNew(id string) *group {
	if c.groups[id] == nil {
		c.groups[id] = newGroup(c, id)
	}
	return c.groups[id]
}

// List describes each group in short.
func (c *Coordinator) List() (listed []kmsg.ListGroupsResponseGroup) {
	for _, g := range c.sortedGroups() {
		listed = append(listed, kmsg.ListGroupsResponseGroup{Group: g.id, ProtocolType: g.protocolType, GroupState: string(g.state), GroupType: "classic"})
	}
	return listed
}

// Describe fills in the group that d names, and reports whether it exists. Subscriptions are
// shown only while the group is stable, and so are assignments unless oldAssignments is set.
func (c *Coordinator) Describe(d *kmsg.DescribeGroupsResponseGroup, oldAssignments bool) bool {
	g := c.groups[d.Group]
	if g == nil {
		d.State = string(dead)
		return false
	}
	d.State, d.ProtocolType = string(g.state), g.protocolType
	for _, m := range g.members {
		described := kmsg.DescribeGroupsResponseGroupMember{MemberID: m.id, InstanceID: m.instanceID, ClientID: m.client.ID, ClientHost: m.client.Host}
		if g.state == stable || oldAssignments {
			described.MemberAssignment = m.assignment
		}
		if g.state == stable {
			d.Protocol, described.ProtocolMetadata = g.protocol, m.metadata(g.protocol)
		}
		d.Members = append(d.Members, described)
	}
	return true
}

// Delete deletes an empty group and its offsets.
func (c *Coordinator) Delete(id string, done func(wire.ErrorCode)) {
	switch g := c.groups[id]; {
	case g == nil:
		done(wire.GroupIDNotFound)
	case g.state != empty:
		done(wire.NonEmptyGroup)
	default:
		g.unload()
		delete(c.groups, id)
		c.host.Write(&Record{Group: id, deleted: true}, done)
	}
}
