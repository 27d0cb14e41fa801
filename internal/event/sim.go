package event

import (
	"fmt"

	"github.com/kafkasim/kafkasim/internal/text"
)

// What the simulator reports. Only ActionFired and ActionUndone have the source "timeline".
const (
	ActionFired         Kind = iota + simBase // Text: the action in words, Node: its broker, Wait: its "for", Count: its place in the timeline
	ActionUndone                              // as ActionFired
	ActionSkipped                             // Text: the action and why it had no effect, Count
	StepStarted                               // Text: the step in words, Peer: the thread
	RecordResent                              // Record, Topic, Attempt
	ApplicationDied                           // Reason, Count of records without an outcome
	ConnectionForgotten                       // Node, Wait: how long it had been idle
	RunSettling                               //
	RecordLost                                // Record; found by the audit at the end
	RecordDuplicated                          // Record; found by the audit at the end
	RunEnded                                  // Reason if it did not come to rest
)

var simKinds = []kindInfo{
	ActionFired:   {"action_fired", Warning, func(e *Event) string { return e.Text }},
	ActionUndone:  {"action_undone", Notice, func(e *Event) string { return "over: " + e.Text }},
	ActionSkipped: {"action_skipped", Warning, func(e *Event) string { return "no effect: " + e.Text }},
	StepStarted:   {"step_started", Detail, func(e *Event) string { return "thread " + e.Peer + " begins to " + e.Text }},
	RecordResent: {"record_resent", Warning, func(e *Event) string {
		return fmt.Sprintf("the application sends record %d again, as a new record to the producer (attempt %d)", e.Record, e.Attempt)
	}},
	ApplicationDied: {"application_died", Failure, func(e *Event) string {
		return fmt.Sprintf("%s, leaving %s without an outcome", e.Reason.Phrase(), text.Plural(e.Count, "record"))
	}},
	ConnectionForgotten: {"connection_forgotten", Warning, func(e *Event) string {
		return fmt.Sprintf("the load balancer has forgotten the connection to %s, idle for %s; what is sent on it vanishes",
			BrokerName(e.Node), text.Duration(e.Wait))
	}},
	RunSettling: {"run_settling", Notice, func(*Event) string {
		return "the applications and the timeline are done: faults heal and the cluster comes to rest"
	}},
	RecordLost: {"record_lost", Failure, func(e *Event) string {
		return fmt.Sprintf("record %d was acknowledged, but no log holds it", e.Record)
	}},
	RecordDuplicated: {"record_duplicated", Failure, func(e *Event) string {
		return fmt.Sprintf("record %d is in the logs more than once", e.Record)
	}},
	RunEnded: {"run_ended", Notice, func(e *Event) string {
		if e.Reason != 0 {
			return "the run stops: " + e.Reason.Phrase()
		}
		return "the run has ended"
	}},
}

// The simulator's reasons.
const (
	ProcessKilled Reason = iota + simBase
	ProcessExited
	LimitReached
	NeverSettled
)

var simReasons = []reasonInfo{
	ProcessKilled: {"process_killed", "the application is killed"},
	ProcessExited: {"process_exited", "the application exits without close()"},
	LimitReached:  {"limit_reached", "it has reached its limit"},
	NeverSettled:  {"never_settled", "the cluster did not come to rest"},
}
