package main

import "runtime"

// heapFloor is how much garbage may gather before the collector runs. A page leaves
// ten times its size and almost nothing that lasts, so with Go's own floor of 4 MB a
// third of the time goes to collecting.
const heapFloor = 32 << 20

// raiseHeapFloor holds an allocation that is never touched, and so takes no memory,
// until release is called. A higher GOGC would also multiply a large page's peak.
func raiseHeapFloor() (release func()) {
	ballast := make([]byte, heapFloor)
	return func() { runtime.KeepAlive(ballast) }
}
