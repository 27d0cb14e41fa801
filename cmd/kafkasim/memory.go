package main

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/base/text"
)

// memoryError says that a command needs more than the bytes that it may use.
type memoryError int64

func (e memoryError) Error() string {
	return fmt.Sprintf("stopped: this needs more than the %s of memory that there is for it; "+
		"lower buffer.memory, or the number of records, producers, partitions or workers", text.Bytes(e))
}

var reportedOnce sync.Once

// report prints the error once, as the command and its guard may both get here.
func (e memoryError) report(cmd *cobra.Command) (status int) {
	reportedOnce.Do(func() { cmd.PrintErrln("kafkasim:", e) })
	return 2
}

// watchMemory calls stop before the memory runs out, as Go would then end with a trace, and the kernel
// without a word. Before that, the collector works harder.
func watchMemory(stop func(error)) {
	const collectAt, stopAt, interval = 0.9, 0.83, 10 * time.Millisecond
	machine := uint64(math.MaxInt)
	for _, limit := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := limit(); err == nil {
			machine = min(machine, bytes)
		}
	}
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/free:bytes"}, {Name: "/memory/classes/heap/released:bytes"},
	}
	told := uint64(math.MaxUint64) // the collector
	for tick := time.Tick(interval); ; <-tick {
		metrics.Read(samples)
		live, mapped := samples[0].Value.Uint64(), samples[1].Value.Uint64()
		used, mappable := mapped-samples[2].Value.Uint64()-samples[3].Value.Uint64(), processLimit(mapped)
		allowed := min(machine, mappable)
		if allowed < told-told/50 {
			told = allowed
			go limitHeap(int64(collectAt * float64(allowed))) // it waits for a collection to end
		}
		// What is live is known only after a collection, and a run may be faster than that. A ulimit also
		// counts the gaps in the heap.
		if float64(live) > stopAt*float64(allowed) || used > machine || mapped > mappable {
			stop(memoryError(allowed))
			return
		}
	}
}

var heapLimit sync.Mutex

// limitHeap has the collector keep the process below so many bytes if it can. The user's GOMEMLIMIT comes first.
func limitHeap(bytes int64) {
	heapLimit.Lock()
	defer heapLimit.Unlock()
	if bytes < debug.SetMemoryLimit(-1) && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(bytes)
	}
}

// searchHeap keeps the runs of a search within 1 GiB.
const searchHeap = 850 << 20

// keepHeapTight is for commands that stay open for hours. Most of their heap is retained records and
// history, which Go would let garbage double, and which is cheap to mark. The user's GOGC comes first.
func keepHeapTight() {
	const headroomPercent = 30
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(headroomPercent)
	}
}
