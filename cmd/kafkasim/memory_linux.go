package main

import (
	"fmt"
	"math"
	"os"
	"runtime"
	"sync"
	"syscall"
)

// Under "ulimit -v", Go takes address space in steps of 64 MiB, and the C library 72 MiB for each new thread.
// Under "ulimit -d" the steps are small, and the margin is for what a run allocates until it is stopped.
const (
	addressMargin = 160 << 20
	dataMargin    = 64 << 20
	leastLimit    = 48 << 20 // so that small jobs are tried under any limit at which Go can start
)

var ulimits = sync.OnceValues(func() (addresses, data uint64) {
	get := func(resource int) uint64 {
		limit := syscall.Rlimit{Cur: math.MaxUint64}
		_ = syscall.Getrlimit(resource, &limit) // it fails only for an unknown resource
		return limit.Cur
	}
	return get(syscall.RLIMIT_AS), get(syscall.RLIMIT_DATA)
})

// processLimit is how much memory "ulimit -v" and "ulimit -d" leave to Go, which has mapped so much already.
// It falls as threads start.
func processLimit(mapped uint64) uint64 {
	addresses, data := ulimits()
	if min(addresses, data) > math.MaxInt64 {
		return math.MaxUint64
	}
	var size, other, taken int64 // in pages
	statm, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(statm), &size, &other, &other, &other, &other, &taken) // without it, the limits themselves must do
	left := func(limit uint64, pages, margin int64) int64 {
		return int64(min(limit, math.MaxInt64/2)) - pages*int64(os.Getpagesize()) - margin
	}
	return uint64(max(int64(mapped)+min(left(addresses, size, addressMargin), left(data, taken, dataMargin)), leastLimit))
}

// Under "ulimit -v" the threads may take only a part of the addresses, or they could leave none for the heap.
func init() {
	const perProcessor = 4 * 72 << 20
	if addresses, _ := ulimits(); addresses <= math.MaxInt64 {
		runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), max(2, int(processLimit(0)/perProcessor))))
	}
}
