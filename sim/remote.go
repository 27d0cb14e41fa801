package sim

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/socket"
	"github.com/kafkasim/kafkasim/internal/base/text"
	"github.com/kafkasim/kafkasim/producer"
	"github.com/kafkasim/kafkasim/sim/internal/audit"
)

// Remote puts a real cluster in the place of the simulated one. The scenario's cluster and topics
// then mean nothing, there is no audit, and the caller must pace the run to the wall clock.
type Remote struct {
	Bootstrap []string // host:port
	// Transport makes the transport of one producer. It must report between the world's steps.
	Transport func(*producer.Config) (RemoteTransport, error)
}

// RemoteTransport is one application's way to a real cluster.
type RemoteTransport interface {
	socket.Transport
	// CloseAll closes every connection, as the end of a process does.
	CloseAll()
}

// ClusterFields are the names in a [Result] that only a simulated cluster can give a value.
func ClusterFields() []string {
	return append([]string{"digest", "visible", "visible_after_ms", "producer_ids", "in_log", "leader", "unknown", "cross_zone_bytes"}, auditedFields...)
}

// TopicsWritten lists the topics that the scenario's steps and timeline send to.
func (s Scenario) TopicsWritten() []string {
	topics := map[string]bool{}
	var walk func([]Step)
	walk = func(steps []Step) {
		for _, step := range steps {
			if step.Topic != "" {
				topics[step.Topic] = true
			}
			walk(step.Steps)
			walk(step.Callback)
			walk(step.OnError)
			for _, thread := range step.Threads {
				walk(thread.Steps)
			}
		}
	}
	for _, p := range s.Producers {
		walk(p.Steps)
	}
	for _, a := range s.Timeline {
		if a.Do == Send {
			topics[a.Topic] = true
		}
	}
	return slices.Sorted(maps.Keys(topics))
}

func (w *World) connectRemote() (err error) {
	for i := range w.scenario.Timeline {
		if err := w.checkRemoteAction(&w.scenario.Timeline[i]); err != nil {
			return fmt.Errorf("timeline: %w", err)
		}
	}
	w.recompress = true // for all that is known
	for _, a := range w.apps {
		if a.remote, err = w.options.Remote.Transport(a.config); err != nil {
			return fmt.Errorf("producer %s: %w", a.spec.Name, err)
		}
	}
	return nil
}

// checkRemoteAction lets through what an application can do by itself, to the topics it was known to write to.
func (w *World) checkRemoteAction(a *Action) error {
	switch {
	case w.options.Remote == nil:
	case !slices.Contains([]ActionKind{KillProducer, Send, SetRate, Flush, Close}, a.Do):
		return fmt.Errorf("%s cannot be done to a real cluster", text.Quote(a.String()))
	case a.Do == Send && !slices.Contains(w.scenario.TopicsWritten(), a.Topic):
		return fmt.Errorf("on a real cluster only the scenario's own topics are written to, and %s is not one", text.Quote(a.Topic))
	}
	return nil
}

// withoutAudit keeps what the applications were told. With no logs to read, every record would seem lost.
func withoutAudit(f *audit.Findings) *audit.Findings {
	for i, found := range f.Apps {
		f.Apps[i] = audit.Found{Unanswered: found.Unanswered}
	}
	f.Marks = audit.Marks{}
	return f
}

// describeRemote fills in what a result can say of a real cluster's partitions.
func (w *World) describeRemote(r *Result) {
	r.RealCluster, r.Digest = true, ""
	for topic, counts := range w.book.AckedByPartition() {
		for partition, n := range counts {
			r.Partitions[event.PartitionName(topic, int32(partition))] = PartitionResult{Acked: n, Leader: -1}
		}
	}
}
