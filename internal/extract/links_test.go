package extract

import (
	"testing"

	"example.com/plainview/internal/model/view"
)

// The shortcut for plain references must agree with the URL parser.
func FuzzPlainLinks(f *testing.F) {
	for _, href := range []string{"a/b?c=d#e", "/a/../b", "https://a.test", "http://1.2/", "/a/%2E/", "a//b", "https://a.test:443/", "?a"} {
		f.Add(href)
	}
	r := newResolver(Options{BaseURL: "https://site.test/docs/page?query"}, &view.Document{Root: &view.Node{}})
	f.Fuzz(func(t *testing.T, href string) {
		if href == "" || href[0] == '#' || len(href) > 200 {
			return
		}
		if got := r.plain(href); got != "" {
			if want := r.parse(href); want == nil || want.Href(false) != got {
				t.Fatalf("%q resolved to %q, want %v", href, got, want)
			}
		}
	})
}
