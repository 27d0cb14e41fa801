//go:build !linux

package main

import "math"

func processLimit(uint64) uint64 { return math.MaxUint64 }
