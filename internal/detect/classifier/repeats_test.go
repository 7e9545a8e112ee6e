package classifier

import (
	"fmt"
	"slices"
	"testing"
)

func TestRepeatsAreReadOnce(t *testing.T) {
	firsts, places := distinct([]string{"a", "b 1", "a", "b 22", "b 1", "c"})
	if !slices.Equal(firsts, []string{"a", "b 1", "b 22", "c"}) || !slices.Equal(places, []int{0, 1, 0, 2, 1, 3}) {
		t.Errorf("reads %v, which stand for %v", firsts, places)
	}
}

func TestALogOfOneOrderIsFlaggedAndNotRefused(t *testing.T) {
	var log []string
	for i := range 50_000 {
		log = append(log, fmt.Sprintf("12:%02d request %d: %s", i%60, i, order))
	}
	log = append(log, "12:00 request 7: The valley lies north of the river.")
	if firsts, _ := distinct(log); len(firsts) != mostVariants+1 {
		t.Errorf("%d lines are read", len(firsts))
	}
	for i, got := range score(t, log...) {
		if (got >= Threshold) != (i < len(log)-1) {
			t.Fatalf("%q scored %.3f", log[i], got)
		}
	}
}
