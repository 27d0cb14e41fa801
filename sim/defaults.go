package sim

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/brokerconfig"
	"github.com/kafkasim/kafkasim/internal/base/network"
	"github.com/kafkasim/kafkasim/producer"
)

const (
	defaultBrokers     = 3
	defaultPartitions  = 3
	defaultReplication = 3
	defaultValueSize   = 100
	defaultDowntime    = 2 * time.Second
)

// WithDefaults spells out the defaults of the scenario, its cluster, its topics and its producers.
// It does not change s.
func (s Scenario) WithDefaults() Scenario {
	s.Limit = cmp.Or(s.Limit, 24*time.Hour)

	if release := brokerconfig.Find(s.Kafka); release != nil {
		s.Kafka = release.Name
	}

	c := &s.Cluster
	c.Brokers = cmp.Or(c.Brokers, c.highestInZones(), defaultBrokers)
	c.Latency = c.Latency.or(time.Millisecond)
	c.ReplicationLatency = c.ReplicationLatency.or(network.BrokersWork)
	c.Processing = c.Processing.or(500 * time.Microsecond)
	c.Bandwidth = cmp.Or(c.Bandwidth, 10*Gbit)

	s.Topics = slices.Clone(s.Topics)
	for i, t := range s.Topics {
		s.Topics[i] = t.withDefaults(c.Brokers)
	}
	s.Producers = slices.Clone(s.Producers)
	for i := range s.Producers {
		p := &s.Producers[i]
		if p.Name == "" {
			p.Name = "app"
			if i > 0 {
				p.Name += strconv.Itoa(i + 1)
			}
		}
		client, _ := producer.VersionFor(s.Kafka)
		p.Version = cmp.Or(p.Version, string(client), string(producer.DefaultVersion))
	}
	return s
}

func (t Topic) withDefaults(brokers int) Topic {
	t.Partitions = cmp.Or(t.Partitions, len(t.Replicas), defaultPartitions)
	if len(t.Replicas) > 0 {
		t.Replication = cmp.Or(t.Replication, len(t.Replicas[0]))
	}
	t.Replication = cmp.Or(t.Replication, min(defaultReplication, brokers))
	return t
}
