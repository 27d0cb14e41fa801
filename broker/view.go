package broker

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/brokerdata"
	"github.com/kafkasim/kafkasim/internal/base/event"
)

// waitsShown bounds [brokerdata.ClientView.Waits].
const waitsShown = 4

// View describes the cluster. Its cost grows with the number of replicas and connections only.
func (c *Cluster) View() brokerdata.View {
	v := brokerdata.View{Brokers: make([]brokerdata.BrokerView, len(c.brokers))}
	v.Release, v.Quorum = c.config.Release.Name, brokerdata.Quorum{State: c.quorum.state, Voters: c.quorum.voters}
	if c.quorum.active() {
		v.Quorum.Active = c.quorum.leader
	}
	count := 0
	for i, b := range c.brokers {
		v.Brokers[i] = b.view()
		count += len(b.replicas)
	}
	replicas := make([]brokerdata.ReplicaView, 0, count)
	for _, t := range c.metadata.topics {
		config, shown := t.configs.at(latest), t.partitions
		if t.internal && c.stateLog.whole || t == c.offsetsLog {
			shown = slices.DeleteFunc(slices.Clone(shown), (*partition).unused)
			if len(shown) == 0 {
				continue
			}
		}
		partitions := make([]brokerdata.PartitionView, len(shown))
		v.Topics = append(v.Topics, brokerdata.TopicView{Name: t.name, Internal: t.internal, Config: *config, Partitions: partitions})
		for j, p := range shown {
			s, from := p.current(), len(replicas)
			for _, id := range s.replicas {
				replicas = append(replicas, p.replicaView(id))
			}
			partitions[j] = brokerdata.PartitionView{
				Partition: p.index, Leader: s.leader, LeaderEpoch: s.leaderEpoch, ISR: s.isr, ELR: s.elr, MinISR: config.MinISR(len(s.replicas)),
				Reassigning: s.target != nil, Replicas: slices.Clip(replicas[from:]),
			}
			if !t.internal && s.leader != noLeader {
				v.Brokers[s.leader-1].Leads++
			}
		}
	}
	return v
}

func (p *partition) unused() bool {
	return !slices.ContainsFunc(p.stored, func(r *replica) bool { return r.log.end > 0 })
}

func (b *Broker) view() brokerdata.BrokerView {
	k := &b.cluster.controller
	v := brokerdata.BrokerView{
		ID: b.id, Zone: b.zone, State: b.State(), Address: b.address.String(), Fenced: k.registration(b.id).fenced, SessionEnds: k.sessions[b.id].expiry.due,
		Slow: b.faults.slow, Drops: b.faults.drops.pending(), Errors: b.faults.errors.pending(),
	}
	if b.Listening() {
		v.MetadataLag = k.metadata.version() - b.version
	}
	for _, c := range b.clients {
		if c.doing == event.AwaitingReplicas {
			v.Purgatory++
		}
		if !c.closed {
			v.Clients = append(v.Clients, c.view())
		}
	}
	return v
}

func (c *Client) view() brokerdata.ClientView {
	v := brokerdata.ClientView{
		Peer: c.peer, ClientID: c.clientID, Opened: c.opened, Requests: c.requests, Bytes: c.bytes, Unread: c.conn.Unread(),
		API: c.header.Key, Version: c.header.Version, Correlation: c.header.Correlation, Doing: c.doing, Since: c.since,
	}
	for i := range c.produce.parts {
		if p := &c.produce.parts[i]; p.waitingAt != nil && len(v.Waits) < waitsShown {
			v.Waits = append(v.Waits, brokerdata.WaitView{
				Topic: p.partition.topic.name, Partition: p.index, End: p.end(), Lagging: p.waitingAt.lead.followersBehind(p.end()),
			})
		}
	}
	return v
}

func (p *partition) replicaView(id int32) brokerdata.ReplicaView {
	v := brokerdata.ReplicaView{Broker: id, InSync: slices.Contains(p.current().isr, id), Leader: noLeader, LeaderEpoch: -1, LastStable: -1}
	v.Eligible = slices.Contains(p.current().elr, id)
	r := p.replicaOn(id)
	if r == nil {
		return v
	}
	v.End, v.HighWatermark, v.Truncated = r.log.end, r.highWatermark, r.truncated
	if s := r.state; s != nil {
		v.Leader, v.LeaderEpoch = s.leader, s.leaderEpoch
	}
	if r.lead != nil {
		v.Leads, v.LastStable = true, r.lastStable()
	}
	return v
}
