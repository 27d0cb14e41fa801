package sim

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/simdata"
)

// apply carries out an action. An error says why it has no effect.
func (w *World) apply(f *fault) error {
	switch a := &f.action; a.Do {
	case KillProducer, Send, SetRate, Flush, Close:
		return w.applyToProducers(a)
	case Cut, Heal, Latency, DropIdle:
		w.applyToNetwork(f)
	case MoveLeader, Reassign, CreateTopic, DeleteTopic, AddPartitions, AlterTopic:
		return w.askController(f, w.Now()+adminTimeout)
	case Quota:
		w.timeline.setting(f, a.ProducerByteRate == 0, func(a *Action) {
			w.cluster.SetQuota(cmp.Or(a, &Action{}).ProducerByteRate)
		})
	case CrashController:
		w.timeline.hold(f, w.cluster.CrashControllers(max(1, a.Count)))
	case RollingRestart:
		w.restartInTurn(f, w.brokerMachines(a.Brokers))
	case ChangeAddress:
		for _, m := range w.brokerMachines(a.Brokers) {
			m.changeAddress()
		}
	default:
		return w.machines[a.Broker].apply(f)
	}
	return nil
}

// An operator's tool asks again until there is an active controller, as Kafka's Admin client does.
const (
	adminBackoff = 100 * time.Millisecond
	adminTimeout = time.Minute
)

func (w *World) askController(f *fault, deadline time.Duration) error {
	switch tl := &w.timeline; {
	case w.cluster.HasController():
		return w.applyToTopic(&f.action)
	case w.Now() >= deadline:
		return errors.New("there was no active controller for a minute")
	default: // all that wait ask at the same instants, so they keep their order
		tl.after(w.Now().Truncate(adminBackoff)+adminBackoff, int64(f.logged), func() {
			if err := w.askController(f, deadline); err != nil {
				tl.withdraw(f, err)
			}
		})
		return nil
	}
}

func (w *World) applyToTopic(a *Action) error {
	topic, partition, _ := event.SplitPartitionName(a.Partition)
	switch a.Do {
	case MoveLeader:
		return w.cluster.MoveLeader(topic, partition, a.To.Broker)
	case Reassign:
		return w.cluster.Reassign(topic, partition, a.Replicas)
	case CreateTopic:
		t := Topic{Name: a.Topic, Partitions: a.Partitions, Replication: a.Replication, Config: a.Config}
		return w.cluster.CreateTopic(t.withDefaults(w.scenario.Cluster.Brokers).forBroker())
	case DeleteTopic:
		return w.cluster.DeleteTopic(a.Topic)
	case AddPartitions:
		return w.cluster.AddPartitions(a.Topic, a.Partitions)
	default:
		return w.cluster.AlterTopic(a.Topic, a.Config)
	}
}

func (a *application) apply(action *Action) error {
	switch {
	case a.state == simdata.AppNotStarted && action.Do != KillProducer && action.Do != SetRate:
		return fmt.Errorf("%s has not started", a.spec.Name)
	case a.state > simdata.AppRunning:
		return fmt.Errorf("%s has ended", a.spec.Name)
	}
	switch action.Do {
	case KillProducer:
		a.die(event.ProcessKilled)
	case SetRate:
		a.setRate(action.Rate)
	case Flush:
		a.spawn("by-hand", []Step{{Do: StepFlush}}, nil).obliged = true
	case Send:
		step := Step{Do: StepSend, Topic: action.Topic, Count: int64(max(1, action.Count)), Size: action.Size}
		if action.Key != nil {
			step.Keys.List = []string{*action.Key}
		}
		a.spawn("by-hand", []Step{step}, nil).obliged = true
	default:
		if a.closed {
			return errors.New("it is closed already")
		}
		a.quit(action.Timeout)
	}
	return nil
}
