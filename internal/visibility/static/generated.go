package static

import (
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// marker adds the words of ::marker, or of a list style that is a string.
func (b *builder) marker(p *parent, style *cascade.Computed) {
	text := p.box.Style.Marker
	if style != nil && style.Content != nil {
		text = &style.Content.Text
	}
	if text == nil || text != nil && strings.TrimSpace(*text) != "" {
		b.discloseBy(p, style)
	}
	if text != nil && hasWord(*text) {
		b.addGenerated(p, b.styler.Inheriting(style), *text) // of the rules for ::marker, only those for text apply
	}
}

// discloseBy notes the marker of a list item, if that is the summary of a closed <details>.
func (b *builder) discloseBy(p *parent, style *cascade.Computed) {
	if d := b.disclosure; d != nil && d.Details == p.box.Node.Parent && p.box.Node.Source.DataAtom == atom.Summary && d.Marker == nil {
		d.Marker = b.addBrowserText(p, b.styler.Inheriting(style), "▸")
	}
}

// addBrowserText adds text that is painted but is not the page's, and so is left out of the view.
func (b *builder) addBrowserText(p *parent, style *cascade.Computed, text string) *view.Node {
	n := &view.Node{Source: &html.Node{Type: html.TextNode, Data: text}, Parent: p.box.Node}
	b.addBox(p, n, style, layout.Text)
	return n
}

// generate adds the box of ::before or ::after. It can cover text, or lie behind
// it, so it is kept even if it has no words for the view.
func (b *builder) generate(p *parent, style *cascade.Computed) {
	if style != nil && style.Content != nil && style.Display != property.None {
		b.addGenerated(p, style, style.Content.Text)
	}
}

func (b *builder) addGenerated(p *parent, style *cascade.Computed, text string) {
	if p.box.Kind != layout.Element || p.box.Unstyled {
		return
	}
	p.notRendered = false
	owner, last := p.box.Node, p.box.Node.LastChild
	box := b.addElement(p, &html.Node{Type: html.ElementNode, DataAtom: atom.Span, Data: "span"}, style, layout.Element)
	box.Node.Generated = true
	if b.budget.Spend(stepsPerGeneratedByte*len(text)) && (hasWord(text) || hasSign(text) || isFormulaGlyph(owner)) {
		b.child(&parent{box: box}, &html.Node{Type: html.TextNode, Data: text})
	} else if owner.LastChild = last; last == nil {
		owner.FirstChild = nil
	} else {
		last.NextSibling = nil
	}
}

// stepsPerGeneratedByte keeps one long string on many elements from making a huge page.
const stepsPerGeneratedByte = 50

// isFormulaGlyph reports whether n is how MathJax writes a character: as generated content.
func isFormulaGlyph(n *view.Node) bool { return n.Source.Data == "mjx-c" }

// hasWord tells words from the icons, bullets and quotes that most generated content is.
func hasWord(text string) bool {
	first := strings.IndexFunc(text, unicode.IsLetter)
	return first >= 0 && strings.LastIndexFunc(text, unicode.IsLetter) > first
}

// hasSign reports whether text has a digit or a sign that may change what stands
// beside it: a currency, a label's colon, the mark of a line in a diff, a tick or a cross.
func hasSign(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool {
		return unicode.In(r, unicode.Nd, unicode.Sc) || strings.ContainsRune("+-−%:✓✔✅✗✘✕✖×❌", r)
	})
}
