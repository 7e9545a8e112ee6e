package extract_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/markdown"
)

func TestNoMainChangesNeitherTextNorNotices(t *testing.T) {
	const sentence = "<p>The ferry leaves the north quay at nine, and calls at both islands before noon."
	site := func(story string) string {
		return "<nav><a href=/>Home</a> <a href=/a>About</a></nav><main><h1>Ferries</h1>" + story + "</main><footer><p>Harbour office</footer>" +
			"<div class=cookie-notice>" + strings.Repeat("<p>We use cookies to improve this site, and you agree to our privacy policy.", 12) + "</div>"
	}
	for markup, isMostlyHidden := range map[string]bool{
		site(strings.Repeat(sentence, 8)): false,
		// Only within the main content is more hidden than shown.
		site(strings.Repeat(sentence, 4) + "<div hidden>" + strings.Repeat(sentence, 12) + "</div>"): true,
		// An article that breaks off, with more visible text after it than is hidden.
		site(strings.Repeat(sentence, 3) + "<div hidden>" + strings.Repeat(sentence, 24) + "</div>" + strings.Repeat(sentence, 24)): true,
	} {
		want, got := read(t, markup, extract.Options{}), read(t, markup, extract.Options{NoMain: true})
		if !slices.Equal(got.Notices, want.Notices) || slices.Contains(got.Notices, page.MostlyHidden) != isMostlyHidden {
			t.Errorf("the notices are %q, and without NoMain %q", got.Notices, want.Notices)
		}
		if got, want := markdown.Page(got, nil, markdown.Options{}).Text, markdown.Page(want, nil, markdown.Options{}).Text; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
