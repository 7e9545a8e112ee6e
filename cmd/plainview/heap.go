package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// Go has no setting for a least heap. The ballast counts as live, but is never touched, so it takes no memory.
	ballastBytes = 96 << 20
	// Near softLimit the collector runs more often, for at most half of the CPU time. Work that needs more gets more.
	softLimit = 400 << 20
)

// tuneCollector lets garbage reach 32 MB plus a third of the live heap, until release
// is called. Go's default, 4 MB or as much again as is live, spends a third of the
// time on ordinary pages collecting, and doubles a large page's peak.
func tuneCollector() (release func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	debug.SetGCPercent(33)
	debug.SetMemoryLimit(ballastBytes + softLimit)
	ballast := make([]byte, ballastBytes)
	return func() { runtime.KeepAlive(ballast) }
}
