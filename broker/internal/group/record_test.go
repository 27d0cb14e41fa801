package group

import (
	"reflect"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"
)

func TestARecordIsReadBackWhole(t *testing.T) {
	member := memberRecord{
		"m-1", new("static"), Client{"app", "::1"}, time.Second, time.Hour,
		[]kmsg.JoinGroupRequestProtocol{{Name: "range", Metadata: []byte{0, 255}}}, []byte{1, 2},
	}
	for _, r := range []*Record{
		{},
		{"组", []Offset{{1, 1 << 62, -1, "note"}, {}}, []PartitionID{3}, true, &snapshot{7, "consumer", "range", "m-1", []memberRecord{member, {}}}},
	} {
		if got := ReadRecord(r.Numbers()); !reflect.DeepEqual(got, r) {
			t.Errorf("%+v is read as %+v", r, got)
		}
	}
}
