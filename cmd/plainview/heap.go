package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// paceCollector fits the collector's pace to the memory in use, until release is
// called. Go's own pace, 4 MB or as much again as is in use, spends a third of the
// time on ordinary pages collecting, and doubles a large page's peak.
func paceCollector() (release func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	current := paceFor(0)
	current.set()
	ctx, release := context.WithCancel(context.Background())
	go func() {
		inUse := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for ticks := time.Tick(10 * time.Millisecond); ; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
			metrics.Read(inUse)
			next := paceFor(int64(inUse[0].Value.Uint64()))
			next.limit = max(next.limit, current.limit) // the peak cannot be lowered afterwards
			if next != current {
				current = next
				current.set()
			}
		}
	}()
	return release
}

// pace is what GOGC and GOMEMLIMIT would set.
type pace struct {
	percent int
	limit   int64
}

func paceFor(inUse int64) pace {
	const (
		garbage   = 32 << 20  // a small page or a hook's event ends before the first collection
		leastHeap = 4 << 20   // Go counts a smaller heap as this
		aim       = 150 << 20 // with the program's own pages, under 200 MB
		leastRoom = 30 << 20  // Go keeps 20 MB of a limit for itself, and without room it never stops collecting
	)
	// A heap that cannot meet the aim is held to it less and less, since collecting it takes long.
	limit := max(aim, inUse+leastRoom+2*max(inUse-aim, 0))
	return pace{percent: 33 + int(100*garbage/max(inUse, leastHeap)), limit: limit}
}

func (p pace) set() {
	debug.SetGCPercent(p.percent)
	debug.SetMemoryLimit(p.limit)
}
