// Package diagnose reads an application's log, ranks what may have caused its errors, and writes a
// scenario that gives the same ones.
package diagnose

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/causes"
	"github.com/kafkasim/kafkasim/internal/base/configdef"
	"github.com/kafkasim/kafkasim/internal/base/text"
)

// line is a line of the log that holds a clue.
type line struct {
	number int
	at     time.Duration // from the first time in the log
	text   string        // from where the message begins
	node   int           // the broker that it names, or noNode
}

const noNode = -1 << 30

// sighting is where a log has one clue.
type sighting struct {
	lines    []line // the first ones, and the last
	count    int
	isThrown bool // it reached the application
}

func (s *sighting) first() line { return s.lines[0] }
func (s *sighting) last() line  { return s.lines[len(s.lines)-1] }

// keptLines bounds what is kept of each clue, however long the log is.
const keptLines = 2000

// The clues that only a log has. They say what went right.
const (
	started     = "started"
	connected   = "connected"
	gotID       = "got-id"
	initialized = "initialized"
	coordinator = "coordinator"
	cancelled   = "cancelled"
	closing     = "closing"
)

var milestones = map[string]string{
	"ProducerConfig values": started, "Cluster ID: ": connected, "ProducerId set to": gotID, "InitProducerId for the first time": initialized,
	"Discovered transaction coordinator": coordinator, "Cancelled in-flight ": cancelled, "Closing the Kafka producer": closing,
}

// Log is what an application's log says of its producer.
type Log struct {
	seen     map[string]*sighting // by the clue's id
	hasTimes bool
	// clientIDs counts the clues of each producer.
	clientIDs map[string]int
}

var (
	clockTime = regexp.MustCompile(`(?:(\d{4}-\d\d-\d\d)[T ])?(\d\d):(\d\d):(\d\d(?:[.,]\d+)?)`)
	// runningTime is the milliseconds since the start, as simple loggers write them, and epochTime those since 1970.
	runningTime = regexp.MustCompile(`^(\d+(?:\.\d+)?) (?:ms )?\[`)
	epochTime   = regexp.MustCompile(`"(?:timestamp|timeMillis|ts)" ?: ?(\d{13})`)
	nodeID      = regexp.MustCompile(`[Nn]ode (?:\S+ \(id: )?(-?\d{1,9})\b`)
	clientID    = regexp.MustCompile(`\[Producer clientId=([^,\]]+)`)
	// messageStart is what loggers put before a message, and the packages of an exception.
	messageStart = regexp.MustCompile(`^.*?\[Producer clientId=[^\]]*\] |\b(org|java)(\.[a-z]+)+\.`)
	// handled marks a line in which the client tells of an error that it deals with itself.
	handled = regexp.MustCompile(`Received invalid metadata error|Got error produce response|Transiting to|Error connecting to|UnknownHostException|Aborting producer batches`)
)

// Read finds the clues in a log.
func Read(content string) *Log {
	l := &Log{seen: map[string]*sighting{}, clientIDs: map[string]int{}}
	var now, origin, days time.Duration
	var stamped string // the last line that may have a time
	number, isOthers, isHandled := 0, false, false
	for raw := range strings.Lines(content) {
		number++
		raw = strings.TrimSpace(raw)
		own := raw
		if before, after, ok := strings.Cut(raw, " | "); ok && !strings.Contains(before, "[") { // Compose's name of the service
			own = strings.TrimSpace(after)
		}
		if isFrame := strings.HasPrefix(own, "at ") || strings.HasPrefix(own, "... "); isFrame || own == "" {
			continue
		}
		// An exception's own lines belong to the line that logged it.
		if !isTrace(own) {
			stamped, isHandled = own, strings.Contains(raw, "[Producer clientId=")
			isOthers = strings.Contains(raw, "[Consumer ") || strings.Contains(raw, "[AdminClient ")
		}
		ids := idsIn(raw)
		if isOthers || ids == nil {
			continue
		}
		if at, ok := timeOf(stamped); ok {
			if !l.hasTimes {
				l.hasTimes, origin = true, at
			}
			if at-origin+days < now-12*time.Hour { // midnight, in a log without dates
				days += 24 * time.Hour
			}
			now = at - origin + days
		}
		l.add(ids, raw, line{number: number, at: now, node: noNode}, isHandled)
	}
	return l
}

func isTrace(s string) bool {
	return strings.HasPrefix(s, "org.") || strings.HasPrefix(s, "java.") || strings.HasPrefix(s, "Caused by: ")
}

func idsIn(raw string) (ids []string) {
	if strings.Contains(raw, "DEBUG") || strings.Contains(raw, "TRACE") {
		return nil // these levels repeat what the others say, among much that looks like it
	}
	for part, id := range milestones {
		if strings.Contains(raw, part) {
			return []string{id}
		}
	}
	isKafkas := strings.Contains(raw, "afka") || strings.Contains(raw, "Producer") || strings.Contains(raw, "Node ") || strings.Contains(raw, "node ")
	if !isKafkas && !strings.Contains(raw, "Exception") && !strings.Contains(raw, "rror") && !strings.Contains(raw, "ERROR") {
		return nil
	}
	for _, c := range causes.In(raw) {
		// Other libraries time out, lose connections and fail to serialize too.
		if isKafkas || !c.Vague && c.ID != "serializer" && c.ID != "login" && c.ID != "settings" && c.ID != "dropped" && c.ID != "refused" {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func (l *Log) add(ids []string, raw string, found line, isHandled bool) {
	for _, id := range ids {
		s := l.seen[id]
		if s == nil {
			s = &sighting{}
			l.seen[id] = s
		}
		s.count++
		if len(s.lines) == keptLines {
			s.lines[keptLines-1].at, s.lines[keptLines-1].number = found.at, found.number
			continue
		}
		s.isThrown = s.isThrown || (!isHandled && !handled.MatchString(raw) && (strings.Contains(raw, "Exception") || id == "expired"))
		found.text = messageOf(raw, id)
		if m := nodeID.FindStringSubmatch(found.text); m != nil {
			found.node, _ = strconv.Atoi(m[1])
		}
		if m := clientID.FindStringSubmatch(raw); m != nil && isClue(id) {
			l.clientIDs[m[1]]++
		}
		s.lines = append(s.lines, found)
	}
}

var exceptionStart = regexp.MustCompile(`\w+Exception\b`)

// messageOf leaves out what stands before the client's words, since an application may log its records there.
func messageOf(raw, id string) string {
	message := messageStart.ReplaceAllString(raw[:min(len(raw), 4000)], "")
	if !clientID.MatchString(raw) {
		start := len(message)
		for _, part := range clueNamed(id).Has {
			if i := strings.Index(message, part); i >= 0 {
				start = min(start, i)
			}
		}
		names := exceptionStart.FindAllStringIndex(message, -1)
		for i := len(names) - 1; i >= 0; i-- {
			if names[i][0] <= start && start-names[i][1] < 150 {
				start = names[i][0]
				break
			}
		}
		message, _, _ = strings.Cut(message[start:], `\n`)
		message, _, _ = strings.Cut(message, `","`)
	}
	return text.Truncate(configdef.Printable("client.id", message), 400)
}

func clueNamed(id string) causes.Clue {
	for _, c := range causes.Clues() {
		if c.ID == id {
			return c
		}
	}
	return causes.Clue{}
}

func isClue(id string) bool { return clueNamed(id).ID != "" }

func timeOf(raw string) (time.Duration, bool) {
	for _, pattern := range []*regexp.Regexp{runningTime, epochTime} { // as one pattern they would be tried at every byte
		if m := pattern.FindStringSubmatch(raw); m != nil {
			ms, _ := strconv.ParseFloat(m[1], 64)
			return time.Duration(ms * float64(time.Millisecond)), true
		}
	}
	m := clockTime.FindStringSubmatch(raw)
	if m == nil {
		return 0, false
	}
	at, _ := time.ParseDuration(m[2] + "h" + m[3] + "m" + strings.Replace(m[4], ",", ".", 1) + "s")
	if day, err := time.Parse(time.DateOnly, m[1]); err == nil && day.Year() > 2000 && day.Year() < 2200 {
		at += day.Sub(time.Unix(0, 0))
	}
	return at, true
}

// ClientID is that of the producer with the most trouble, or empty.
func (l *Log) ClientID() (busiest string) {
	for id, count := range l.clientIDs {
		if count > l.clientIDs[busiest] || (count == l.clientIDs[busiest] && id < busiest) {
			busiest = id
		}
	}
	return busiest
}

func (l *Log) has(ids ...string) bool {
	for _, id := range ids {
		if l.seen[id] != nil {
			return true
		}
	}
	return false
}

// linesOf lists the kept lines of these clues.
func (l *Log) linesOf(ids ...string) (lines []line) {
	for _, id := range ids {
		if s := l.seen[id]; s != nil {
			lines = append(lines, s.lines...)
		}
	}
	return lines
}

// earliest is the first line of any of these clues.
func (l *Log) earliest(ids ...string) (first line, ok bool) {
	for _, id := range ids {
		if s := l.seen[id]; s != nil && (!ok || s.first().number < first.number) {
			first, ok = s.first(), true
		}
	}
	return first, ok
}

// byNode groups the lines of these clues by the broker that they name, and leaves out bootstrap addresses.
func (l *Log) byNode(ids ...string) map[int][]line {
	nodes := map[int][]line{}
	for _, found := range l.linesOf(ids...) {
		if found.node >= 0 {
			nodes[found.node] = append(nodes[found.node], found)
		}
	}
	return nodes
}
