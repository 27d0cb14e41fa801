package main

import (
	"fmt"
	"time"

	"github.com/kafkasim/kafkasim/internal/base/text"
)

var flatOut = work{records: 5_000_000, linger: 5 * time.Millisecond}

func with(w work, change func(*work)) work {
	change(&w)
	return w
}

func tables() []table {
	application := work{records: 1_000_000, rate: 25_000, keys: 100_000, linger: flatOut.linger, application: true}
	paced := work{records: 60_000, rate: 1000, moveEvery: 10 * time.Second}
	franz := func(brokers []string) error { return flatOut.franz()(brokers) }
	keyed := with(flatOut, func(w *work) { w.keys = 100_000 })
	return []table{{
		header: []string{"work", "ours", "peer", "limit", "ratio"},
		rows: []row{
			versusPeer("app", "an application, on 12 partitions", application, 5),
			versusPeer("app-wide", "an application, on 120 partitions", with(application, func(w *work) { w.partitions = 120 }), 5),
			versusPeer("paced", "paced: 1,000 a second, one record a request", paced, 15),
			versusPeer("flat", "flat out: 5 million records of 100 B", flatOut, 2),
			versusPeer("keys", "flat out, with keys from 100,000", keyed, 2),
			versusPeer("partitions", "flat out, on 1,000 partitions", with(flatOut, func(w *work) { w.partitions = 1000 }), 2),
			versusPeer("keys-partitions", "flat out, with both", with(keyed, func(w *work) { w.partitions = 1000 }), 2),
			compressed("lz4"),
			compressed("zstd"),
			{"library", "the library over TCP, against kfake", map[string]job{
				"ours": against("kfake", flatOut.library), "peer": against("kfake", franz),
			}, flatOut.cells},
			{"serve", "`serve` under franz-go, both in one process", map[string]job{
				"ours": flatOut.served, "peer": flatOut.peerOnLoopback,
			}, flatOut.cells},
		},
	}, waitsTable(), {
		header: []string{"ten times the", "CPU before", "CPU after", "ratio", "ratio of the bytes sent", "peak memory"},
		rows: []row{
			scaled("scale-producers", "producers of 1,000 records: to 1,000",
				work{records: 100_000, producers: 100, rate: 1000, linger: flatOut.linger}, func(w *work) { w.records, w.producers = 1_000_000, 1000 }),
			scaled("scale-moves", "leader moves, with a record for each: to 100,000",
				work{records: 10_000, partitions: 3, keys: 1000, rate: 20, moveEvery: 50 * time.Millisecond}, func(w *work) { w.records *= 10 }),
			scaled("scale-topics", "topics that the brokers create: to 2,000",
				work{records: 200, topics: 200}, func(w *work) { w.records, w.topics = 2000, 2000 }),
			scaled("scale-records", "keyed records: to 20 million", with(keyed, func(w *work) { w.records = 2_000_000 }), func(w *work) { w.records *= 10 }),
			scaled("scale-partitions", "partitions for a million keyed records: to 10,000",
				with(keyed, func(w *work) { w.records, w.partitions = 1_000_000, 1000 }), func(w *work) { w.partitions *= 10 }),
			scaled("scale-brokers", "brokers, partitions and records: to 100, 400 and 5 million",
				with(flatOut, func(w *work) { w.records, w.brokers, w.partitions = 500_000, 10, 40 }), func(w *work) { w.records, w.brokers, w.partitions = 5_000_000, 100, 400 }),
		},
	}, {
		header: []string{"run", "CPU"},
		rows: []row{
			alone("idle", "a day with one record a minute", work{records: 24 * 60, rate: 1.0 / 60}, 1),
			alone("small", "one record to 3 partitions, from set-up to audit", work{records: 1, partitions: 3}, 5000),
		},
	}, loadTable(), servingTable(), commandTable()}
}

// versusPeer sets the simulator against the peer in whichever of its two settings is faster. Work
// with a rate would take the peer a real minute on loopback.
func versusPeer(name, about string, w work, goal float64) row {
	jobs := map[string]job{"ours": w.simulate(1), "peer": w.peerUnderSynctest, "limit": w.bytesAlone}
	if w.rate == 0 {
		jobs["loopback"] = w.peerOnLoopback
	}
	return row{name, about, jobs, func(costs map[string]cost) []string {
		cells := w.cells(costs)
		cells[len(cells)-1] += verdict(fmt.Sprintf("%g× as fast", goal), ratio(peerCost(costs).Wall, costs["ours"].Wall) >= goal)
		return cells
	}}
}

// verdict follows a figure that has a goal.
func verdict(goal string, met bool) string {
	if met {
		return " (goal " + goal + ": met)"
	}
	return " (goal " + goal + ": **missed**)"
}

func peerCost(costs map[string]cost) cost {
	peer := costs["peer"]
	if other, ok := costs["loopback"]; ok {
		peer.Wall, peer.CPU = min(peer.Wall, other.Wall), min(peer.CPU, other.CPU)
	}
	return peer
}

func (w work) cells(costs map[string]cost) []string {
	ours, peer := costs["ours"], peerCost(costs)
	limit := ""
	if c, ok := costs["limit"]; ok {
		limit = w.perRecord(c)
	}
	return []string{w.perRecord(ours), w.perRecord(peer), limit, fmt.Sprintf("%.1f× as fast, 1/%.1f of the CPU", ratio(peer.Wall, ours.Wall), ratio(peer.CPU, ours.CPU))}
}

func compressed(codec string) row {
	w := with(flatOut, func(w *work) { w.records, w.size, w.codec = 300_000, 1024, codec })
	return row{codec, "1 KiB of text with " + codec, map[string]job{"ours": w.simulate(1), "limit": w.codecAlone}, func(costs map[string]cost) []string {
		return []string{w.perRecord(costs["ours"]), "", w.perRecord(costs["limit"]), fmt.Sprintf("%.2f× the limit", ratio(costs["ours"].CPU, costs["limit"].CPU))}
	}}
}

func scaled(name, about string, small work, grow func(*work)) row {
	return row{name, about, map[string]job{"small": small.simulate(1), "large": with(small, grow).simulate(1)}, func(costs map[string]cost) []string {
		before, after := costs["small"], costs["large"]
		cpu, bytes := ratio(after.CPU, before.CPU), ratio(after.Figures["wire"], before.Figures["wire"])
		goal := max(12, bytes) // the real protocol may grow faster than the load
		return []string{
			text.Duration(before.CPU), text.Duration(after.CPU), fmt.Sprintf("%.1f", cpu) + verdict(fmt.Sprintf("%.0f", goal), cpu <= goal),
			fmt.Sprintf("%.1f", bytes), text.Bytes(after.Memory),
		}
	}}
}

// alone is the mean of so many runs.
func alone(name, about string, w work, runs int) row {
	return row{name, about, map[string]job{"ours": w.simulate(runs)}, func(costs map[string]cost) []string {
		return []string{text.Duration(costs["ours"].CPU / time.Duration(runs))}
	}}
}

func (w work) perRecord(c cost) string {
	return text.Count(c.CPU.Nanoseconds()/int64(w.records)) + " ns"
}

func (w work) figures(c cost) string {
	return fmt.Sprintf("%.3g M/s, %s", float64(w.records)/c.Wall.Seconds()/1e6, w.perRecord(c))
}

func ratio[T ~int64](a, b T) float64 { return float64(a) / float64(b) }
