package live

import (
	"errors"
	"net"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kafkasim/kafkasim/internal/base/wire"
	"github.com/kafkasim/kafkasim/sim"
)

func TestOnlyWhatARetryWroteAgainIsADuplicate(t *testing.T) {
	type batches = [][]byte
	idempotent := changed(batchOf(1, "a", "a"), func(h *wire.BatchHeader) { h.ProducerID, h.ProducerEpoch, h.BaseSequence = 7, 0, 0 })
	zipped := changed(batchOf(1, "a", "b"), func(h *wire.BatchHeader) { h.Codec = wire.Gzip })
	for name, try := range map[string]struct {
		before, unanswered, after batches
		want                      int64
	}{
		"the same batch":                     {nil, batches{batchOf(1, "a", "b")}, batches{batchOf(1, "a", "b")}, 2},
		"a compressed one":                   {nil, batches{zipped}, batches{zipped}, 2},
		"new batches and timestamps":         {nil, batches{batchOf(1, "a", "b")}, batches{batchOf(2, "a"), batchOf(2, "b", "c")}, 2},
		"two retries":                        {nil, batches{batchOf(1, "a"), batchOf(1, "a")}, batches{batchOf(1, "a")}, 2},
		"one value for all, retried":         {batches{batchOf(1, "a")}, batches{batchOf(2, "a", "a")}, batches{batchOf(2, "a", "a"), batchOf(3, "a")}, 2},
		"one value for all, given up":        {batches{batchOf(1, "a")}, batches{batchOf(2, "a")}, batches{batchOf(3, "a")}, 0},
		"given up":                           {batches{batchOf(1, "a")}, batches{batchOf(2, "a", "b")}, batches{batchOf(3, "c")}, 0},
		"equal batches on purpose":           {batches{batchOf(1, "a"), batchOf(1, "a")}, nil, batches{batchOf(1, "a")}, 0},
		"equal values around another's loss": {batches{batchOf(1, "a")}, batches{batchOf(2, "b")}, batches{batchOf(3, "a")}, 0},
		"idempotence":                        {nil, batches{idempotent}, batches{idempotent, batchOf(1, "a")}, 0},
	} {
		s := serve(t, oneTopic(), ServerOptions{})
		conn := dialBroker(t, s, 1)
		for _, batch := range try.before {
			mustProduce(t, conn, batch)
		}
		for _, batch := range try.unanswered {
			must(t, s.Do(sim.Action{Do: sim.DropResponse, Broker: 1}))
			if _, err := produce(conn, batch); err == nil {
				t.Fatal("the answer came")
			}
			conn = dialBroker(t, s, 1)
		}
		for _, batch := range try.after {
			mustProduce(t, conn, batch)
		}
		if got := s.Report(); got.Duplicated != try.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestARequestThatAQuotaHeldBackIsAuditedAfterItsClientHasGone(t *testing.T) {
	s := serve(t, oneTopic(), ServerOptions{})
	must(t, s.Do(sim.Action{Do: sim.Quota, ProducerByteRate: 1}))
	conn := dialBroker(t, s, 1)
	mustProduce(t, conn, batchOf(1, "first"))
	must(t, conn.SetReadDeadline(time.Now()))
	if _, err := produce(conn, batchOf(2, "a", "b")); err == nil {
		t.Fatal("the answer came")
	}
	must(t, errors.Join(conn.(*net.TCPConn).CloseWrite(), conn.SetReadDeadline(time.Now().Add(time.Minute))))
	_, _ = conn.Read(make([]byte, 1)) // the server closes its end once it has the request
	mustProduce(t, dialBroker(t, s, 1), batchOf(2, "a", "b"))
	if r := s.Close(); r.Duplicated != 2 {
		t.Errorf("%+v", r)
	}
}

func TestATopicIsAuditedBeforeItIsDeleted(t *testing.T) {
	s := serve(t, oneTopic(), ServerOptions{})
	must(t, s.Do(sim.Action{Do: sim.DropResponse, Broker: 1}))
	_, _ = produce(dialBroker(t, s, 1), batchOf(1, "a", "b"))
	mustProduce(t, dialBroker(t, s, 1), batchOf(1, "a", "b"))
	must(t, s.Do(sim.Action{Do: sim.DeleteTopic, Topic: "t"}))
	r := s.Close()
	if diff := cmp.Diff([]Duplicate{{Topic: "t", Last: 1, CopyFirst: 2}}, r.Duplicates); diff != "" || r.Acknowledged != 2 {
		t.Errorf("%d acknowledged; %s", r.Acknowledged, diff)
	}
}
