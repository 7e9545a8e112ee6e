package extract

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// pageScripts is what a page's scripts would do to its text.
type pageScripts struct {
	typesets         bool // MathJax or KaTeX
	decodesAddresses bool // Cloudflare's
}

// pageScripts looks through the scripts on first use.
func (w *walker) pageScripts() *pageScripts {
	if w.scriptsSeen != nil {
		return w.scriptsSeen
	}
	found := &pageScripts{}
	for n := w.doc.Root; n != nil; n = following(n, w.doc.Root, !isIgnored(n)) {
		if tagOf(n) != atom.Script {
			continue
		}
		source, code := strings.ToLower(attr(n, "src")), textOf(n)
		found.typesets = found.typesets || containsAny(source, "mathjax", "katex", "tex-chtml", "tex-mml", "tex-svg") || strings.Contains(code, "MathJax")
		found.decodesAddresses = found.decodesAddresses || strings.Contains(source, "email-decode") || strings.Contains(code, "data-cfemail")
	}
	w.scriptsSeen = found
	return found
}
