package static_test

import (
	"net/http"
	"testing"

	"example.com/plainview/internal/visibility/static"
)

// The digests of hideA.
const (
	sha256OfHideA = "sha256-chk9AHfOw92x8Vwo9oUza9oU6PGe2w8Cnk65iICvE4A="
	sha384OfHideA = "sha384-KnpDPL2Nng2R9cQhDv/uhZJGzORPK6TgJYe+Enyca5PMFdwAKirdZwcJ6X3cs9vO"
)

func TestSheetsThatABrowserRefuses(t *testing.T) {
	const link, inline = "<link rel=stylesheet href=s.css", "<style>" + hideA + "</style>"
	for _, c := range []struct {
		policy, head string
		applies      bool
	}{
		{"script-src 'none'", inline, true},
		{"default-src 'self'", inline, false},
		{"default-src 'none'; style-src 'unsafe-inline'", inline, true},
		{"style-src 'unsafe-inline', style-src 'self'", inline, false},
		{"style-src 'unsafe-inline' 'nonce-n'", inline, false},
		{"style-src '" + sha256OfHideA + "'", inline, true},
		{"style-src 'self'", link + ">", true},
		{"style-src https:", link + ">", true},
		{"style-src *.test:443/dir/", link + ">", true},
		{"style-src a.test/dir", link + ">", false},
		{"style-src b.test a.test:8", link + ">", false},
		{"style-src 'nonce-n'", link + " nonce=n>", true},
		{"style-src 'unsafe-inline'", `<style>@import "s.css";</style>`, false},
		{"", link + " integrity=" + sha384OfHideA + ">", true},
		{"", link + ` integrity="` + sha256OfHideA + ` sha384-AAAA">`, false},
		{"", link + " integrity=md5-AAAA>", true},
	} {
		doc, err := static.NewEngine().Compute(t.Context(), parse(t, "<!doctype html>"+c.head+"<p class=a>text"), static.Options{
			BaseURL: home, Loader: &site{sheets: map[string]string{sheet: hideA}}, Header: http.Header{"Content-Security-Policy": {c.policy}},
		})
		if err != nil {
			t.Fatal(err)
		}
		if applies := find(t, doc, "text").Hidden != nil; applies != c.applies || doc.SheetsMissing {
			t.Errorf("%s under %q: applies %v, missing %v", c.head, c.policy, applies, doc.SheetsMissing)
		}
	}
}
