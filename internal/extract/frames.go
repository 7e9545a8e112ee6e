package extract

import (
	"cmp"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// frame leaves a mark with its link where a person sees another document, unless a browser has read it.
func (w *walker) frame(n *view.Node, s *scope) {
	if _, cause := w.visibilityOf(n, s); cause != nil || n.Entered || isSpacer(n) || s.kind == page.Code {
		return
	}
	w.framed = true
	source := cmp.Or(ownAttr(n, "src"), ownAttr(n, "data"))
	if source == "" || source == "about:blank" || isDataURI(source) {
		source = cmp.Or(attr(n, "data-src"), attr(n, "data-lazy-src"), source) // a script loads it once it is near
	}
	hasOwnText := tagOf(n) == atom.Iframe && hasAttr(n, "srcdoc")
	if (source == "" || source == "about:blank") && !hasOwnText {
		return
	}
	target := ""
	if !hasOwnText && !isDataURI(source) {
		target = w.target(source, s)
	}
	inner := *s
	inner.inLink = false
	w.space()
	w.openSpan(page.Frame, target)
	w.sign("frame not read", n, &inner)
	w.closeSpan()
	w.space()
}
