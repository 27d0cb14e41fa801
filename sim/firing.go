package sim

import "time"

// firing is a [Fault] in little memory, because an entry may fire a million times.
type firing struct {
	action       *Action // nil if it was withdrawn
	since, until time.Duration
}

func (f firing) fault() Fault { return Fault{*f.action, f.since, f.until} }

// firingKey is all in which the firings of a timeline can differ.
type firingKey struct {
	entry     int
	do        ActionKind
	broker    int32
	partition string
}

// shared returns one copy for all equal firings.
func (tl *timeline) shared(entry int, a *Action) *Action {
	key := firingKey{entry, a.Do, a.Broker, a.Partition}
	if tl.actions[key] == nil {
		tl.actions[key] = new(*a)
	}
	return tl.actions[key]
}
