package document

import "testing"

func TestParsePages(t *testing.T) {
	for fragment, want := range map[string]Pages{
		"page=3": {3, 3}, "#Page=3": {3, 3}, "zoom=50&page=3": {3, 3}, "page=3-5": {3, 5}, "page=3-": {3, 0},
		"": {}, "page=": {}, "page=0": {}, "page=-3": {}, "page=5-3": {}, "page=x": {}, "homepage=3": {}, "page=99999999999999999999": {},
	} {
		if got, ok := ParsePages(fragment); got != want || ok != (want != Pages{}) {
			t.Errorf("%q: got %v, %v", fragment, got, ok)
		}
	}
}
