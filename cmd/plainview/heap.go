package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector lets garbage reach 32 MB plus a third of the live heap, until release
// is called. Go's default, 4 MB or as much again as is live, spends a third of the
// time on ordinary pages collecting, and doubles a large page's peak.
func tuneCollector() (release func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	debug.SetGCPercent(33)
	// Go has no setting for a least heap. These bytes count as live, but are never
	// touched, so they take no memory.
	ballast := make([]byte, 96<<20)
	return func() { runtime.KeepAlive(ballast) }
}
