package wire

import (
	"bytes"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"
	"pgregory.net/rapid"
)

func drawProduceResponse(t *rapid.T) *kmsg.ProduceResponse {
	response := &kmsg.ProduceResponse{Version: rapid.Int16Range(8, 13).Draw(t, "version"), ThrottleMillis: rapid.Int32().Draw(t, "throttle")}
	for _, name := range rapid.SliceOfN(rapid.String(), 0, 3).Draw(t, "topics") {
		topic := kmsg.ProduceResponseTopic{Topic: name, TopicID: [16]byte{byte(len(name))}}
		for _, offset := range rapid.SliceOfN(rapid.Int64(), 0, 3).Draw(t, "offsets") {
			p := kmsg.NewProduceResponseTopicPartition()
			p.Partition, p.ErrorCode, p.BaseOffset, p.LogAppendTime, p.LogStartOffset = int32(offset), int16(offset), offset, offset/2, offset/3
			switch rapid.IntRange(0, 12).Draw(t, "oddity") {
			case 10:
				p.ErrorMessage = &name
			case 11:
				p.ErrorRecords = []kmsg.ProduceResponseTopicPartitionErrorRecord{{RelativeOffset: 1}}
			case 12:
				p.CurrentLeader.LeaderID, response.Brokers = 2, []kmsg.ProduceResponseBroker{{NodeID: 2}}
			}
			topic.Partitions = append(topic.Partitions, p)
		}
		response.Topics = append(response.Topics, topic)
	}
	return response
}

func TestAReusedProduceResponseReadsWhatWasWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var reused kmsg.ProduceResponse
		for range 4 {
			sent := drawProduceResponse(t)
			frame := AppendResponse(nil, sent, 7)
			if !bytes.HasSuffix(frame, sent.AppendTo(nil)) {
				t.Fatalf("%+v is not written as kmsg writes it", sent)
			}
			reused.Version, reused.Brokers = sent.Version, nil
			if err := ParseResponse(frame, &reused); err != nil || !bytes.Equal(AppendResponse(nil, &reused, 7), frame) {
				t.Fatalf("%+v reads back as %+v, %v", sent, reused, err)
			}
			if short := closeFrame(frame[:len(frame)-1], 0); ParseResponse(short, &reused) == nil {
				t.Fatal("a response without its last byte was accepted")
			}
		}
	})
}
