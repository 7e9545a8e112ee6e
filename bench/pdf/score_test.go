package main

import "testing"

func TestTableF1(t *testing.T) {
	wanted := map[pair]int{}
	addPairs(wanted, []cell{{1, 1, "12"}, {0, 0, "Boat"}, {0, 1, "Seats"}, {1, 0, "Gull"}})
	for markdown, want := range map[string]float64{
		"| Boat | | **Seats** |\n|---|---|---|\n| [Gull](https://example.com/) | | 12 |": 1,
		"| Boat | Gull |\n|---|---|\n| Seats | 12 |":                                     0,
		"| Boat | Seats |\n|---|---|\n| Gull | 13 |":                                     0.5,
		"Boat Seats\nGull 12": 0,
	} {
		if got := f1(wanted, pairsIn(markdown)); got != want {
			t.Errorf("%q: got %v, want %v", markdown, got, want)
		}
	}
}
