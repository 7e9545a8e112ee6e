package provenance

import (
	"encoding/hex"
	"testing"
)

// Stored filters outlive an upgrade, so the same text must always set the same bits.
func TestAStoredFilterStaysReadable(t *testing.T) {
	f := make(filter, 16)
	f.addRun("eveevilexample")
	f.addKey("eve")
	if got := hex.EncodeToString(f); got != "1174c003d0d0c01c0c1810820000c005" {
		t.Errorf("got %s", got)
	}
	if !runProbe("evilexample").isIn(f) || !f.hasKey("eve") || runProbe("goodexample").isIn(f) || f.hasKey("bo") || filter(nil).hasKey("eve") {
		t.Error("the filter does not tell what it was given from what it was not")
	}
}
