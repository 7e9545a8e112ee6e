package document

import (
	"strings"
	"testing"
)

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

func FuzzSelectors(f *testing.F) {
	f.Add("#Attachment=2&attachment=1&zoom=50&page=3-")
	f.Add("attachment=x&page=5-4")
	f.Fuzz(func(t *testing.T, selector string) {
		path, rest := CutAttachments(selector)
		if more, _ := CutAttachments(rest); more != "" || !strings.HasSuffix(selector, rest) || path == "" && rest != selector {
			t.Errorf("cut into %q and %q", path, rest)
		}
		if pages, ok := ParsePages(rest); ok != (pages.First > 0) || pages.Last != 0 && pages.Last < pages.First {
			t.Errorf("got %+v, %v", pages, ok)
		}
	})
}
