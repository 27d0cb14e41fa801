package event

import (
	"strconv"
	"strings"
)

// PartitionName names a partition as Kafka does, such as "orders-0".
func PartitionName(topic string, partition int32) string {
	return topic + "-" + strconv.Itoa(int(partition))
}

// BrokerName is a broker's name on the network, such as "b1". A producer knows its bootstrap
// addresses under negative ids.
func BrokerName(id int32) string {
	if id < 0 {
		return "bootstrap " + strconv.Itoa(int(-id))
	}
	return "b" + strconv.Itoa(int(id))
}

// BrokerNames is [BrokerName] for each of several brokers.
func BrokerNames(ids []int32) []string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = BrokerName(id)
	}
	return names
}

// BrokerID reads a broker's name, such as "b1".
func BrokerID(name string) (id int32, ok bool) {
	digits, found := strings.CutPrefix(name, "b")
	if !found {
		return 0, false
	}
	n, err := strconv.ParseUint(digits, 10, 31)
	return int32(n), err == nil && (digits[0] != '0' || digits == "0")
}
