package main

import "testing"

func TestPaceLeavesRoomForGarbage(t *testing.T) {
	for inUse := int64(4 << 20); inUse < 1<<30; inUse += 1 << 20 {
		p := paceFor(inUse)
		if room := min(inUse*int64(p.percent)/100, p.limit-inUse); room < 30<<20 || room > 32<<20+inUse/3 {
			t.Fatalf("%d MB of room with %d MB in use", room>>20, inUse>>20)
		}
	}
}
