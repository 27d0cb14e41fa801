//go:build linux

package kafka

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/wire"
	"github.com/kafkasim/kafkasim/sim"
)

const adminTimeout = 10 * time.Second

// ask sends one request past the proxy, so that no fault on the network keeps an operator out.
func ask[Response kmsg.Response](address string, request kmsg.Request) (Response, error) {
	response := request.ResponseKind().(Response)
	conn, err := net.Dial("tcp4", address)
	if err != nil {
		return response, err
	}
	defer conn.Close() //nolint:errcheck // the answer has been read
	_ = conn.SetDeadline(time.Now().Add(adminTimeout))
	_, _ = conn.Write(wire.AppendRequest(nil, request, 1, "recorder")) // the read fails too
	frame, err := wire.ReadFrame(conn, nil, 1<<30)
	if err != nil {
		return response, err
	}
	return response, wire.ParseResponse(frame, response)
}

// order has the active controller do something, and waits for one as an Admin client does. Outcome picks the error from its answer.
func order[Response kmsg.Response](c *Cluster, request kmsg.Request, outcome func(Response) int16) error {
	var n *node
	if err := c.await("there was no active controller", func() bool { n = c.activeController(); return n != nil }); err != nil {
		return err
	}
	response, err := ask[Response](n.quorum.Address(), request)
	if err != nil {
		return err
	}
	if code := wire.ErrorCode(outcome(response)); code != wire.NoError {
		return errors.New(code.String())
	}
	return nil
}

func (c *Cluster) activeController() *node {
	request := &kmsg.DescribeQuorumRequest{Topics: []kmsg.DescribeQuorumRequestTopic{
		{Topic: "__cluster_metadata", Partitions: []kmsg.DescribeQuorumRequestTopicPartition{{}}},
	}}
	for _, n := range c.controllers {
		if len(c.controllers) == 1 {
			return n
		}
		if !n.answers() {
			continue
		}
		r, err := ask[*kmsg.DescribeQuorumResponse](n.quorum.Address(), request)
		if err == nil && len(r.Topics) == 1 && r.Topics[0].Partitions[0].ErrorCode == 0 {
			return n
		}
	}
	return nil
}

// CrashControllers kills so many of the controllers, the active one first, and returns what starts them again.
func (c *Cluster) CrashControllers(count int) (restart func()) {
	var crashed []*node
	for _, n := range slices.Insert(slices.Clone(c.controllers), 0, c.activeController()) {
		if n != nil && len(crashed) < count && n.crash(0) == nil {
			crashed = append(crashed, n)
		}
	}
	return func() {
		for _, n := range crashed {
			n.start()
		}
	}
}

func javaHash(s string) int {
	var hash int32
	for _, unit := range utf16.Encode([]rune(s)) {
		hash = 31*hash + int32(unit)
	}
	return int(max(hash, -hash, 0))
}

func ids(nodes []*node) (all []int32) {
	for _, n := range nodes {
		all = append(all, n.id)
	}
	return all
}

// ring is the simulator's rule for a partition's replicas: so many brokers in turn. Kafka would draw them.
func ring(brokers []int32, first, count int) (replicas []int32) {
	for i := range min(count, len(brokers)) {
		replicas = append(replicas, brokers[(first+i)%len(brokers)])
	}
	return replicas
}

// place assigns the partitions from first up to total, to the brokers that run if those are enough.
func (c *Cluster) place(first, total, replication int) (replicas [][]int32) {
	brokers := slices.DeleteFunc(slices.Clone(c.brokers), func(n *node) bool { return !n.answers() })
	if len(brokers) < replication {
		brokers = c.brokers
	}
	for i := first; i < total; i++ {
		replicas = append(replicas, ring(ids(brokers), i, replication))
	}
	return replicas
}

func (c *Cluster) createTopic(name string, replicas [][]int32, config sim.Config) error {
	t := kmsg.CreateTopicsRequestTopic{Topic: name, NumPartitions: -1, ReplicationFactor: -1}
	for i, brokers := range replicas {
		t.ReplicaAssignment = append(t.ReplicaAssignment, kmsg.CreateTopicsRequestTopicReplicaAssignment{Partition: int32(i), Replicas: brokers})
	}
	for key, value := range config {
		t.Configs = append(t.Configs, kmsg.CreateTopicsRequestTopicConfig{Name: key, Value: &value})
	}
	request := &kmsg.CreateTopicsRequest{Version: 5, TimeoutMillis: timeoutMillis, Topics: []kmsg.CreateTopicsRequestTopic{t}}
	return order(c, request, func(r *kmsg.CreateTopicsResponse) int16 { return r.Topics[0].ErrorCode })
}

const timeoutMillis = int32(adminTimeout / time.Millisecond)

// createTopics gives the topics the replicas that they have in the simulator, and waits until they are ready.
func (c *Cluster) createTopics() error {
	s := c.scenario
	layout, err := sim.New(sim.Scenario{Kafka: s.Kafka, Cluster: s.Cluster, Topics: s.Topics}, sim.Options{Open: true})
	if err != nil {
		return err
	}
	for _, t := range s.Topics {
		var replicas [][]int32
		for _, view := range layout.Cluster().View().Topics {
			for i := 0; view.Name == t.Name && i < len(view.Partitions); i++ {
				replicas = append(replicas, nil)
				for _, r := range view.Partitions[i].Replicas {
					replicas[i] = append(replicas[i], r.Broker)
				}
			}
		}
		if err := c.createTopic(t.Name, replicas, t.Config); err != nil {
			return fmt.Errorf("topic %s: %w", t.Name, err)
		}
	}
	settings, topics, transactional := c.settings(), len(s.Topics), c.transactionalIDs()
	if replicas := c.stateLogReplicas(settings); fmt.Sprint(len(replicas[0])) != settings["transaction.state.log.replication.factor"] {
		transactional = nil // the brokers are too few for the log
	} else if transactional != nil {
		topics++
		err := c.createTopic(broker.TransactionStateTopic, replicas, sim.Config{
			"cleanup.policy": "compact", "compression.type": "uncompressed", "unclean.leader.election.enable": "false",
			"min.insync.replicas": settings["transaction.state.log.min.isr"],
		})
		if err != nil {
			return err
		}
	}
	return c.await("the topics were not ready", func() bool { return c.ready(topics, transactional) })
}

// Administer does what an operator would do through the Admin API.
func (c *Cluster) Administer(a sim.Action) error {
	switch a.Do {
	case sim.CreateTopic:
		t := sim.Scenario{Cluster: c.scenario.Cluster, Topics: []sim.Topic{{Partitions: a.Partitions, Replication: a.Replication}}}.WithDefaults().Topics[0]
		return c.createTopic(a.Topic, c.place(0, t.Partitions, t.Replication), a.Config)
	case sim.DeleteTopic:
		request := &kmsg.DeleteTopicsRequest{Version: 4, TimeoutMillis: timeoutMillis, TopicNames: []string{a.Topic}}
		return order(c, request, func(r *kmsg.DeleteTopicsResponse) int16 { return r.Topics[0].ErrorCode })
	case sim.AddPartitions:
		return c.addPartitions(a.Topic, a.Partitions)
	case sim.AlterTopic:
		return c.alterTopic(a.Topic, a.Config)
	case sim.Reassign:
		return c.reassign(a.Partition, a.Replicas)
	case sim.MoveLeader:
		return c.moveLeader(a.Partition, a.To.Broker)
	}
	request := &kmsg.AlterClientQuotasRequest{Entries: []kmsg.AlterClientQuotasRequestEntry{{
		Entity: []kmsg.AlterClientQuotasRequestEntryEntity{{Type: "client-id"}},
		Ops:    []kmsg.AlterClientQuotasRequestEntryOp{{Key: "producer_byte_rate", Value: float64(a.ProducerByteRate), Remove: a.ProducerByteRate == 0}},
	}}}
	return order(c, request, func(r *kmsg.AlterClientQuotasResponse) int16 { return r.Entries[0].ErrorCode })
}

func (c *Cluster) addPartitions(topic string, total int) error {
	t := kmsg.CreatePartitionsRequestTopic{Topic: topic, Count: int32(total)}
	present, view := 0, c.view()
	for view[event.PartitionName(topic, int32(present))].Replicas != nil {
		present++
	}
	if present > 0 { // otherwise the brokers have yet to hear of the topic
		for _, replicas := range c.place(present, total, len(view[event.PartitionName(topic, 0)].Replicas)) {
			t.Assignment = append(t.Assignment, kmsg.CreatePartitionsRequestTopicAssignment{Replicas: replicas})
		}
	}
	request := &kmsg.CreatePartitionsRequest{Version: 2, TimeoutMillis: timeoutMillis, Topics: []kmsg.CreatePartitionsRequestTopic{t}}
	return order(c, request, func(r *kmsg.CreatePartitionsResponse) int16 { return r.Topics[0].ErrorCode })
}

func (c *Cluster) alterTopic(topic string, config sim.Config) error {
	resource := kmsg.IncrementalAlterConfigsRequestResource{ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: topic}
	for key, value := range config {
		resource.Configs = append(resource.Configs, kmsg.IncrementalAlterConfigsRequestResourceConfig{Name: key, Value: &value})
	}
	request := &kmsg.IncrementalAlterConfigsRequest{Version: 1, Resources: []kmsg.IncrementalAlterConfigsRequestResource{resource}}
	return order(c, request, func(r *kmsg.IncrementalAlterConfigsResponse) int16 { return r.Resources[0].ErrorCode })
}

func (c *Cluster) reassign(partition string, replicas []int32) error {
	topic, index, _ := event.SplitPartitionName(partition)
	request := &kmsg.AlterPartitionAssignmentsRequest{TimeoutMillis: timeoutMillis, Topics: []kmsg.AlterPartitionAssignmentsRequestTopic{
		{Topic: topic, Partitions: []kmsg.AlterPartitionAssignmentsRequestTopicPartition{{Partition: index, Replicas: replicas}}},
	}}
	return order(c, request, func(r *kmsg.AlterPartitionAssignmentsResponse) int16 {
		if r.ErrorCode != 0 {
			return r.ErrorCode
		}
		return r.Topics[0].Partitions[0].ErrorCode
	})
}

// moveLeader makes a replica the preferred one for the time of an election, as Kafka has no other way.
func (c *Cluster) moveLeader(partition string, to int32) error {
	p := c.view()[partition]
	for i := 1; to == 0 && i < len(p.Replicas); i++ {
		if next := p.Replicas[(slices.Index(p.Replicas, p.Leader)+i)%len(p.Replicas)]; slices.Contains(p.ISR, next) {
			to = next
		}
	}
	if !slices.Contains(p.ISR, to) || to == p.Leader {
		return errors.New("no other in-sync replica can lead")
	}
	topic, index, _ := event.SplitPartitionName(partition)
	elect := func() error {
		request := &kmsg.ElectLeadersRequest{Version: 2, TimeoutMillis: timeoutMillis, Topics: []kmsg.ElectLeadersRequestTopic{{Topic: topic, Partitions: []int32{index}}}}
		return order(c, request, func(r *kmsg.ElectLeadersResponse) int16 {
			if r.ErrorCode != 0 {
				return r.ErrorCode
			}
			return r.Topics[0].Partitions[0].ErrorCode
		})
	}
	if to == p.Replicas[0] {
		return elect()
	}
	others := slices.DeleteFunc(slices.Clone(p.Replicas), func(id int32) bool { return id == to })
	return cmp.Or(c.reassign(partition, slices.Insert(others, 0, to)), elect(), c.reassign(partition, p.Replicas))
}
