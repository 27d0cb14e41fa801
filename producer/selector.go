package producer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/base/event"
	"github.com/kafkasim/kafkasim/internal/base/socket"
	"github.com/kafkasim/kafkasim/internal/base/timing"
)

// selector is where the sender sleeps, as in Java's Selector.poll. A socket, another thread or the
// timeout ends the sleep.
type selector struct {
	timeout    pollTimeout
	polling    bool // the sender sleeps
	woken      bool // its poll returns at once
	wakeSender func()

	// quietUntil is for how long a runOnce would find nothing to do, unless endQuiet is called.
	quietUntil time.Duration

	ioEvents []ioEvent // since the last poll returned
	inbox    []byte    // the frames among them
}

// usualInbox is the most memory that the inbox keeps between polls.
const usualInbox = 64 << 10

func (s *selector) wakeup() {
	if !s.woken {
		s.woken = true
		if s.polling {
			s.wakeSender()
		}
	}
}

// sleepsOn stands in for the wakeup that Java gives for every record behind a full batch, if the sender would
// find nothing to do. Its only effect then is that the poll's timeout starts again.
func (s *selector) sleepsOn(now time.Duration) bool {
	quiet := s.polling && now < s.quietUntil
	if quiet {
		s.timeout.since = now
	}
	return quiet
}

// leaveForNextPoll has the sender find new work when its poll next returns by itself.
func (s *selector) leaveForNextPoll(now time.Duration) {
	if s.polling && !s.woken && now < s.timeout.overdue {
		s.endQuiet()
		s.timeout.noticeAfter(now + time.Microsecond)
		s.wakeSender() // only so that the driver learns the new end of the sleep
	}
}

// endQuiet must follow whatever gives the sender work without waking it.
func (s *selector) endQuiet() { s.quietUntil = 0 }

// pollTimeout says when a poll ends if nothing wakes it.
//
// Java's poll returns at fixed intervals, and only then does the client notice a request or a
// connection that has timed out. This one skips the returns that would notice nothing.
type pollTimeout struct {
	since  time.Duration
	until  time.Duration // the nearest deadline that Java itself would sleep to
	reason event.Reason  // for that deadline

	interval time.Duration // Java's; 0 where it spins
	overdue  time.Duration // the nearest deadline that Java notices only on a return
}

func (t *pollTimeout) atLatest(at time.Duration, why event.Reason) {
	if at < t.until {
		t.until, t.reason = at, why
	}
}

func (t *pollTimeout) returnEvery(interval time.Duration) { t.interval = min(t.interval, interval) }

func (t *pollTimeout) noticeAfter(at time.Duration) { t.overdue = min(t.overdue, at) }

func (t *pollTimeout) end() time.Duration {
	noticed := t.overdue
	if t.interval > 0 && noticed < t.until {
		// Linux ends a poll a thousandth late, so a broker's answer after the same timeout comes first.
		period := timing.Add(t.interval, (t.interval / 1000).Truncate(time.Microsecond))
		if rest := (noticed - t.since) % period; rest > 0 {
			noticed = timing.Add(noticed, period-rest)
		}
	}
	return min(t.until, noticed)
}

// ioEvent is something that has happened to a connection.
type ioEvent struct {
	channel    *channel
	kind       ioKind
	start, end int // of a frame, in the inbox
	err        error
}

type ioKind uint8

const (
	ioConnected ioKind = iota
	ioWritten
	ioReceived
	ioLost
)

// channel is the producer's end of one connection, and a [socket.Channel].
type channel struct {
	selector *selector
	node     *node
	conn     socket.Conn
}

func (c *channel) Connected()            { c.report(ioConnected, nil, nil) }
func (c *channel) Written()              { c.report(ioWritten, nil, nil) }
func (c *channel) Received(frame []byte) { c.report(ioReceived, frame, nil) }
func (c *channel) Lost(cause error)      { c.report(ioLost, nil, cause) }

func (c *channel) isOpen() bool { return c.node.channel == c }

func (c *channel) report(kind ioKind, frame []byte, err error) {
	if s := c.selector; c.isOpen() {
		e := extend(&s.ioEvents)
		e.channel, e.err, e.kind, e.start, e.end = c, err, kind, len(s.inbox), len(s.inbox)+len(frame)
		if len(frame) > 0 {
			s.inbox = append(s.inbox, frame...)
		}
		s.wakeup()
	}
}
