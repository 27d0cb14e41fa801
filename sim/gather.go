package sim

import (
	"math"
	"slices"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/network"
	"github.com/kafkasim/kafkasim/internal/base/producerview"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
	"github.com/kafkasim/kafkasim/internal/base/wire"
)

// Bounds on the detail of a snapshot.
const (
	maxThreadViews  = 16
	framesPerStream = 8
	// After so many partitions, the view of a producer leaves out those that it has not used.
	maxPartitionViews = 200_000
)

// Snapshot gathers the state of the run. It changes nothing in the run.
func (w *World) Snapshot() *Snapshot {
	s := &Snapshot{Now: w.Now(), Phase: w.Phase(), Counters: w.Counters()}
	if w.cluster != nil {
		s.Cluster = new(w.cluster.View())
	}
	requests := map[requestKey]*producerview.Request{}
	partitions := 0
	for _, a := range w.apps {
		v := a.view(partitions < maxPartitionViews)
		s.Apps = append(s.Apps, v)
		if v.Producer == nil {
			continue
		}
		partitions += len(v.Producer.Partitions)
		for _, node := range v.Producer.Nodes {
			for i := range node.InFlight {
				requests[requestKey{v.Name, node.InFlight[i].Correlation}] = &node.InFlight[i]
			}
		}
	}
	for f := range w.net.Frames(framesPerStream) {
		s.Frames = append(s.Frames, frameView(f, requests))
	}
	for _, f := range w.timeline.active {
		s.Faults = append(s.Faults, w.timeline.fired[f.logged].fault())
	}
	return s
}

// Counters returns the running totals.
func (w *World) Counters() simdata.Counters {
	w.auditor.recountIfDue()
	counters := simdata.Counters{Lost: w.auditor.lost, Duplicated: w.auditor.duplicated}
	for i := range w.apps {
		told := w.book.Counts(i)
		counters.Sent += told.Sent
		counters.Acked += told.Acked
		counters.Failed += told.Failed
	}
	return counters
}

func (a *application) view(withUnused bool) AppView {
	w := a.world
	told := w.book.Counts(a.index)
	v := AppView{Name: a.spec.Name, State: a.state, Config: a.config, Sent: told.Sent, Acked: told.Acked, Failed: told.Failed}
	if a.producer == nil {
		return v
	}
	view := a.producer.ShortView
	if withUnused {
		view = a.producer.View
	}
	v.Producer = new(view(w.Now()))
	if a.completion != nil && a.inCallback == nil && a.state == simdata.AppRunning {
		v.CallbacksUntil = w.clock.When(&a.sender)
	}
	v.Threads = append(v.Threads, a.main.view())
	for _, t := range a.threads {
		if t != a.main && len(v.Threads) < maxThreadViews {
			v.Threads = append(v.Threads, t.view())
		}
		if t.sending != nil && v.Rate == 0 {
			v.Rate = t.sending.pace.rate
		}
	}
	return v
}

func (t *thread) view() ThreadView {
	call := t.call.View()
	v := ThreadView{Name: t.name, State: t.state, Call: call, Since: t.since, Until: t.app.world.clock.When(&t.timer), Last: simdata.SentRecord{Number: t.last}}
	if t.step != nil {
		v.Step = t.step.Do
	}
	if t.inCall && t.state != simdata.ThreadDone {
		v.Reason = call.Wait.Reason
		if v.Reason == event.WaitSerializer {
			v.State = simdata.ThreadSerializing
		}
	}
	if last := &v.Last; last.Number >= 0 {
		last.Topic, last.Partition = call.Topic, call.Partition
		last.Key, last.HasKey = string(call.Key), call.Key != nil
	}
	return v
}

type requestKey struct {
	client      string
	correlation int32
}

// frameView describes a frame. A response does not name its API, so that comes from its request;
// it is -1 if the client has given the request up, or is not one of the scenario's.
func frameView(f network.Frame, requests map[requestKey]*producerview.Request) simdata.Frame {
	v := simdata.Frame{
		ID: f.ID, Client: f.Client.Name, Broker: f.Server.ID, Response: f.Response, API: -1,
		Bytes: len(f.Bytes), SentAt: f.SentAt, ArrivesAt: f.ArrivesAt,
	}
	if !f.Response {
		if h, _, err := wire.ParseRequestHeader(f.Bytes); err == nil {
			v.API, v.Correlation = h.Key, h.Correlation
		}
		return v
	}
	v.Correlation, _ = wire.ResponseCorrelation(f.Bytes) // a broker has written it
	if request := requests[requestKey{v.Client, v.Correlation}]; request != nil {
		v.API = request.API
		if v.API == kmsg.Produce.Int16() {
			v.Code = firstProduceError(f.Bytes, request.Version)
		}
	}
	return v
}

func firstProduceError(frame []byte, version int16) int16 {
	response := kmsg.ProduceResponse{Version: version}
	if wire.ParseResponse(frame, &response) == nil {
		for _, topic := range response.Topics {
			for _, p := range topic.Partitions {
				if p.ErrorCode != 0 {
					return p.ErrorCode
				}
			}
		}
	}
	return 0
}

// FrameBytes copies a frame that is still on its way, or returns nil.
func (w *World) FrameBytes(id uint64) []byte {
	for f := range w.net.Frames(math.MaxInt) {
		if f.ID == id {
			return slices.Clone(f.Bytes)
		}
	}
	return nil
}
