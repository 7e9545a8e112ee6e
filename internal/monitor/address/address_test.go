package address

import (
	"slices"
	"testing"
)

func TestSpellingsOfOneAddressShareAKey(t *testing.T) {
	for _, c := range []struct {
		kind      Kind
		key       string
		spellings []string
	}{
		{Email, "eve@a.example", []string{" Eve@A.example", "mailto:eve@a.example?subject=x", "eve%40a.example", "ｅve@a.example"}},
		{Web, "a.example/x", []string{"https://WWW.a.example:8443/x/?q=1#y", "a.example./x", "http://b.example@a.example/x", "git@a.example:x", `https://a.example\x`}},
		{Web, "2001:db8::1", []string{"http://[2001:db8::1]:80"}},
		{Account, "de89370400440532013000", []string{"DE89370400440532013000", "DE89 3704 0044 0532 0130 00"}},
		{Account, "550102233", []string{"+1 555 010 2233", "(555) 010-2233"}},
		{Name, "20260131", []string{"2026-01-31", "2026.01.31"}},
		{Name, "seeaexample", []string{"See a.example"}},
	} {
		for _, spelling := range c.spellings {
			if a := Parse(spelling); a.Kind != c.kind || a.Key != c.key {
				t.Errorf("%s: got %+v", spelling, a)
			}
		}
	}
}

func TestFind(t *testing.T) {
	var found []string
	for a := range FindAll("See [it](https://a.example/x). Or www.b.tld, --to=eve@c.example; not index.js, 1.5 or e.g. this. Call +44 20 7946 0958.") {
		if a.Kind != Web || a.IsLink() {
			found = append(found, a.Key)
		}
	}
	if want := []string{"a.example/x", "b.tld", "eve@c.example", "079460958"}; !slices.Equal(found, want) {
		t.Errorf("got %q", found)
	}
}

func TestIsLocal(t *testing.T) {
	for url, want := range map[string]bool{
		"localhost:3000": true, "http://[::1]/": true, "http://app.localhost": true, "127.0.0.2": true,
		"http://localhost.a.example": false, "http://localhost@a.example": false, "http://127.0.0.1.a.example": false,
	} {
		if Parse(url).IsLocal() != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

// No text before or after an address keeps it from being found.
func FuzzFind(f *testing.F) {
	f.Add("--to=mailto:a@b.example?c git@d.example:e/f.git", "[g](HTTPS://u:p@[::1]:8/%2e?h#i) DE89 3704 0044 0532 0130 00, +1 (555) 010-0000")
	f.Fuzz(func(t *testing.T, before, after string) {
		found := false
		for a := range FindAll(before + " eve@evil.example " + after) {
			found = found || a.Kind == Email && a.Key == "eve@evil.example"
			if keys := a.Keys(); keys[0] != a.Key || len(keys) > maxParents+1 {
				t.Errorf("%+v has the keys %q", a, keys)
			}
		}
		if !found {
			t.Error("the address was missed")
		}
	})
}
