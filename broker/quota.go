package broker

import (
	"math"
	"slices"
	"time"
)

// byteRate measures one client id's requests as Kafka's Rate does: over windows that each begin
// with the first request after the previous one is over.
type byteRate []rateWindow

type rateWindow struct {
	start, last time.Duration
	bytes       int64
}

// throttle counts a request and returns how long its client must pause to come down to the quota.
func (b *Broker) throttle(clientID string, bytes int) time.Duration {
	quota := b.cluster.quota
	if quota <= 0 {
		return 0
	}
	rate := b.rates[clientID]
	if rate == nil {
		if b.rates == nil {
			b.rates = map[string]*byteRate{}
		}
		rate = new(byteRate)
		b.rates[clientID] = rate
	}
	total, span := rate.record(b.cluster.now(), bytes, b.config.QuotaWindows, time.Duration(b.config.QuotaWindowSeconds)*time.Second)
	const longest = math.MaxInt32 // milliseconds, which is what a response can say
	allowed := time.Duration(min(total*1000/quota, longest)) * time.Millisecond
	return max(allowed-span, 0).Round(time.Millisecond)
}

// record returns the bytes in the windows that still count, and the time over which they are
// spread. Missing windows are made up, so a new client may burst for about ten seconds' worth.
func (r *byteRate) record(now time.Duration, bytes, windows int, length time.Duration) (total int64, span time.Duration) {
	*r = slices.DeleteFunc(*r, func(w rateWindow) bool { return now-w.last >= time.Duration(windows)*length })
	if n := len(*r); n == 0 || now-(*r)[n-1].start >= length {
		*r = append((*r)[max(n-windows, 0):], rateWindow{start: now})
	}
	current := &(*r)[len(*r)-1]
	current.last = now
	current.bytes += int64(bytes)
	for _, w := range *r {
		total += w.bytes
	}
	span = now - (*r)[0].start
	return total, span + max(time.Duration(windows-1)-span/length, 0)*length
}
