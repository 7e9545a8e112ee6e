package paint

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// isPageGuard reports whether hiding b would hide the whole content of a page that has scripts.
// Pages do that against flicker and framing, until a script has run.
func (a *analysis) isPageGuard(b *layout.Box) bool {
	switch {
	case !a.HasScripts:
		return false
	case a.isPage(b):
		return true
	case b.Style.Display == property.None:
		return false
	}
	return b.Node.Source.DataAtom == atom.Main || b.Style.Position <= property.Relative && a.servesAsMain(b)
}

// untilLoaded is a rule in which every selector holds only until a script says that it has run.
var untilLoaded = lazy.Regexp(`^(?:[^,{]*:not\(\.(?:is-|js-)?(?:loaded|ready|hydrated|initiali[sz]ed)\)[^,{]*,?)+\{`)

// awaitsLoading reports whether a rule hides a part only until its script has run, as rustdoc's does to a trait's implementors.
func (a *analysis) awaitsLoading(reason page.Reason, rule string) bool {
	hides := reason == page.NotDisplayed || reason == page.Invisible || reason == page.Transparent
	return hides && a.HasScripts && strings.Contains(rule, ":not(.") && a.Budget.Spend(css.StepsPerTest*len(rule)) && untilLoaded().MatchString(rule)
}

// servesAsMain reports whether b holds the page's first headline and most of its text, in
// several paragraphs. A person would see an empty page if no script revealed it.
func (a *analysis) servesAsMain(b *layout.Box) bool {
	const leastTexts = 10
	if a.wrappers == nil {
		a.wrappers = &wrappers{sizes: map[*layout.Box]textSize{}}
		a.wrappers.whole, _ = a.wrappers.measure(a.Root)
	}
	size := a.wrappers.sizes[b]
	return size.texts >= leastTexts && 2*size.bytes > a.wrappers.whole.bytes
}

type textSize struct{ bytes, texts int }

// wrappers holds the size of the displayed text in each box around the first <h1>.
type wrappers struct {
	sizes map[*layout.Box]textSize
	whole textSize
}

func (w *wrappers) measure(b *layout.Box) (size textSize, holdsHeadline bool) {
	source := b.Node.Source
	if source.Type == html.TextNode {
		bytes := len(strings.TrimSpace(source.Data))
		return textSize{bytes, min(bytes, 1)}, false
	}
	if b.NotRendered || b.Style.Display == property.None {
		return size, false
	}
	holdsHeadline = source.DataAtom == atom.H1 && len(w.sizes) == 0
	for child := b.FirstChild; child != nil; child = child.Next {
		inner, holds := w.measure(child)
		size, holdsHeadline = textSize{size.bytes + inner.bytes, size.texts + inner.texts}, holdsHeadline || holds
	}
	if holdsHeadline {
		w.sizes[b] = size
	}
	return size, holdsHeadline
}
