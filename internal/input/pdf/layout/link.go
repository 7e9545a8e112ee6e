package layout

import (
	"strings"

	"github.com/nlnwa/whatwg-url/url"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/legible"
	"example.com/plainview/internal/input/pdf/pdfium"
)

// linkTargets returns the target of the link over each glyph, or "".
func linkTargets(glyphs []legible.Glyph, links []pdfium.Link) []string {
	const mostTests = 50_000_000
	targets := make([]string, len(glyphs))
	for _, link := range links[:min(len(links), mostTests/(len(glyphs)+1))] {
		target := targetOf(link.URI)
		for i := range glyphs {
			if target != "" && link.Box.Contains(glyphs[i].Box.Center()) {
				targets[i] = target
			}
		}
	}
	return targets
}

// targetOf returns uri in printable ASCII that cannot end a Markdown link, or "" if it is not passed on.
func targetOf(uri string) string {
	if len(uri) > limit.LinkBytes {
		return ""
	}
	u, err := url.Parse(uri)
	if err != nil || u.Username() != "" || u.Password() != "" {
		return ""
	}
	switch u.Scheme() {
	case "http", "https", "mailto", "tel":
	default:
		return ""
	}
	const hex = "0123456789ABCDEF"
	var target []byte
	for _, c := range []byte(u.Href(false)) {
		if c <= ' ' || c >= 0x7f || strings.IndexByte("<>[]()\\`\"", c) >= 0 {
			target = append(target, '%', hex[c>>4], hex[c&15])
		} else {
			target = append(target, c)
		}
	}
	if len(target) > limit.LinkBytes {
		return ""
	}
	return string(target)
}
