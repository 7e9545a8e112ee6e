package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// content reads what is within a displayed element.
func (w *walker) content(n *view.Node, a *attributes, s scope) {
	if w.formula(n, a, s) || w.cents(n, a, s) {
		return
	}
	s.inButton = s.inButton || tagOf(n) == atom.Button || tagOf(n) == atom.Summary || a.role == "button"
	s.inCell = s.inCell || isCell(n)
	s.inMenu = s.inMenu || a.role == "navigation" || a.role == "menu" || a.role == "menubar"
	if isTableRole(a.role) && tagOf(n) != atom.Table {
		w.roleTable(n, s)
		return
	}
	switch tag := tagOf(n); tag {
	case atom.Dl:
		w.definitions(n, s)
	case atom.Details:
		w.details(n, s)
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		w.heading(n, int(n.Source.Data[1]-'0'), s)
	case atom.Ul, atom.Ol, atom.Menu, atom.Dir:
		if tag == atom.Ol && !s.flat && isPreformatted(n, a.class) { // it numbers lines
			w.codeBlock(n, s)
		} else {
			w.list(n, s)
		}
	case atom.Blockquote:
		s.quoted = true
		w.children(n, s.within(page.Container{Kind: page.BlockQuote}))
	case atom.Pre, atom.Listing, atom.Xmp, atom.Plaintext:
		w.codeBlock(n, s)
	case atom.Table:
		w.table(n, s)
	case atom.Tr:
		w.looseRow(n, s)
	case atom.Frame:
		w.frame(n, &s)
	case atom.Br:
		w.lineBreak(&s)
	case atom.Hr:
		w.divider(n, &s)
	case atom.Nav:
		s.inMenu = true
		w.children(n, s)
	case atom.Object, atom.Embed, atom.Video, atom.Audio, atom.Canvas, atom.Datalist, atom.Meter, atom.Progress:
		if (tag == atom.Object || tag == atom.Embed) && !strings.HasPrefix(attr(n, "type"), "image/") {
			w.frame(n, &s)
		}
		s.withheld = notRendered
		w.children(n, s)
	default:
		w.unnamed(n, a, s)
	}
}

// unnamed reads an element whose tag does not say what it is, though its role, place or style may.
func (w *walker) unnamed(n *view.Node, a *attributes, s scope) {
	switch {
	case a.role == "heading":
		w.heading(n, number(attr(n, "aria-level"), 2), s)
	case tagOf(n) == atom.Div && tagOf(n.Parent) == atom.Dl:
		w.definitions(n, s)
	case tagOf(n) == atom.Section && n.LastChild != nil && hasClass(n.LastChild, "code-header"):
		w.signature(n, s)
	case !s.flat && isPreformatted(n, a.class):
		w.codeBlock(n, s)
	default:
		w.phrase(n, tagOf(n), s)
	}
}
