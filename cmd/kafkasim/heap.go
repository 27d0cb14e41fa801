package main

import (
	"os"
	"runtime/debug"
)

// keepHeapTight is for commands that stay open for hours. Most of their heap is retained records and
// history, which Go would let garbage double, and which is cheap to mark. The user's GOGC comes first.
func keepHeapTight() {
	const headroomPercent = 30
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(headroomPercent)
	}
}
