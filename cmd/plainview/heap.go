package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// paceCollector lets garbage gather up to 32 MB plus a third of what is in use, until
// release is called. Go's own pace, 4 MB or as much again as is in use, spends a
// third of the time on ordinary pages collecting, and doubles a large page's peak.
func paceCollector() (release func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	debug.SetGCPercent(33)
	ballast := make([]byte, 96<<20) // never touched, so it takes no memory
	return func() { runtime.KeepAlive(ballast) }
}
