package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// garbageRoom lets a small page or a hook's event end before the first collection.
	garbageRoom = 48 << 20
	// memoryAim and the program's own pages together stay under 200 MB.
	memoryAim = 160 << 20
	// leastRoom is what the collector needs to be of any use.
	leastRoom = 16 << 20
)

// paceCollector keeps Go's memory limit a little above what is in use, until release
// is called. Go's own pace, 4 MB or as much again as is in use, spends a third of
// the time on ordinary pages collecting, and doubles a large page's peak.
func paceCollector() (release func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	limit := memoryLimit(0)
	debug.SetMemoryLimit(limit)
	debug.SetGCPercent(-1)
	ctx, release := context.WithCancel(context.Background())
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ticks := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			metrics.Read(live)
			if next := memoryLimit(int64(live[0].Value.Uint64())); next != limit {
				limit = next
				debug.SetMemoryLimit(limit)
			}
		}
	}()
	return release
}

// memoryLimit returns the memory to allow while so many bytes are in use.
func memoryLimit(live int64) int64 {
	if excess := live + leastRoom - memoryAim; excess > 0 {
		return live + leastRoom + excess/3 // a larger heap takes longer to collect, so it is done less often
	}
	return min(live+garbageRoom, memoryAim)
}
