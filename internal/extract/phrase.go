package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// phrase reads an element that gives its text no structure of blocks.
func (w *walker) phrase(n *view.Node, tag atom.Atom, s scope) {
	switch tag {
	case atom.A:
		href, isLink := n.Attr("href")
		s.inLink = s.inLink || isLink
		if target := w.target(w.unprotected(href), &s); target != "" {
			w.spanned(n, page.Link, target, s)
		} else {
			w.children(n, s)
		}
	case atom.B, atom.Strong:
		w.spanned(n, page.Strong, "", s)
	case atom.I, atom.Em:
		w.spanned(n, page.Emphasis, "", s)
	case atom.S, atom.Del, atom.Strike:
		w.spanned(n, page.Strike, "", s)
	case atom.Code, atom.Kbd, atom.Samp, atom.Tt:
		if n.Display == view.Block && n.WhiteSpace == view.Preserve {
			w.codeBlock(n, s)
		} else {
			w.spanned(n, page.InlineCode, "", s)
		}
	case atom.Q:
		w.sign("“", n, &s)
		w.spanned(n, page.Quotation, "", s)
		w.sign("”", n, &s)
	case atom.Sup:
		w.superscript(n, s)
	case atom.Sub:
		w.subscript(n, s)
	case atom.Rt:
		w.sign("(", n, &s)
		w.children(n, s)
		w.sign(")", n, &s)
	case atom.Img:
		w.image(n, &s)
	case atom.Input:
		w.input(n, &s)
	case atom.Select:
		w.choice(n, s)
	case atom.Textarea:
		w.withholdAttribute(ownAttr(n, "placeholder"), "placeholder")
		w.children(n, s)
	default:
		if !w.styledScript(n, s) {
			w.children(n, s)
		}
	}
}

func (w *walker) spanned(n *view.Node, kind page.SpanKind, target string, s scope) {
	opened := (kind != page.Emphasis || !s.inSignature) && w.openSpan(kind, target)
	w.children(n, s)
	if opened {
		w.closeSpan()
	}
}

// sign writes the characters that stand for how an element is drawn, if it is seen.
func (w *walker) sign(text string, n *view.Node, s *scope) {
	if visibility, cause := w.visibilityOf(n, s); cause == nil && s.kind != page.Code {
		w.write(text, view.Collapse, visibility, s)
	}
}

func isDigit(r rune) bool { return r >= '0' && r <= '9' }

// target returns the address to emit for a link, or "".
func (w *walker) target(href string, s *scope) string {
	if s.kind == page.Code {
		return ""
	}
	return w.counted(w.links.link(href))
}

func (w *walker) counted(target string) string {
	if w.links.total += len(target); w.links.total > limit.AllLinkBytes && w.err == nil {
		w.err = limit.Exceeded("bytes of link targets", limit.AllLinkBytes)
	}
	return target
}

func (w *walker) image(n *view.Node, s *scope) {
	alt := ownAttr(n, "alt")
	visibility, cause := w.visibilityOf(n, s)
	if cause != nil || w.opt.Images == ImagesNone || s.kind == page.Code || s.inAriaHidden || isSpacer(n) {
		w.withholdAttribute(alt, "alt")
		return
	}
	alt, rest := cutAt(strings.Join(strings.Fields(alt), " "), limit.AltBytes)
	w.withholdAttribute(rest, "alt")
	target := w.counted(w.links.image(ownAttr(n, "src")))
	if alt == "" && target != "" {
		alt = "image"
	}
	w.openSpan(page.Image, target)
	w.write(alt, view.Collapse, visibility, s)
	w.closeSpan()
}

// isSpacer reports whether an image or a frame is a tracking pixel or a spacer.
func isSpacer(img *view.Node) bool {
	const smallest = 3
	return number(attr(img, "width"), smallest) < smallest || number(attr(img, "height"), smallest) < smallest
}

// input reads the words that a control shows.
func (w *walker) input(n *view.Node, s *scope) {
	w.withholdAttribute(ownAttr(n, "placeholder"), "placeholder")
	w.withholdAttribute(ownAttr(n, "alt"), "alt")
	switch strings.ToLower(attr(n, "type")) {
	case "hidden", "password", "file", "image", "range", "color":
		return
	case "checkbox", "radio":
		w.box(n, s)
		return
	}
	value, rest := cutAt(ownAttr(n, "value"), limit.AltBytes)
	w.space()
	w.text(value, n, s)
	w.space()
	w.withholdAttribute(rest, "value")
}

// box reads a check box or a radio button. An empty one says something only where it cannot be ticked.
func (w *walker) box(n *view.Node, s *scope) {
	drawn := n
	if indicator := nextElement(n); n.Hidden != nil && hasAttr(n, "disabled") && indicator != nil && indicator.FirstChild == nil {
		drawn = indicator // styles draw it in the box's place
	}
	if hasAttr(n, "checked") {
		w.sign(" ☑ ", drawn, s)
	} else if hasAttr(n, "disabled") {
		w.sign(" ☐ ", drawn, s)
	}
}

// choice reads a <select>: all of a list box, and the chosen option of a drop-down.
func (w *walker) choice(n *view.Node, s scope) {
	isList := hasAttr(n, "multiple") || number(attr(n, "size"), 1) > 1
	var options []*view.Node
	var chosen *view.Node
	for d := n.FirstChild; d != nil; d = following(d, n, tagOf(d) != atom.Option && !isIgnored(d)) {
		if tagOf(d) == atom.Option {
			options = append(options, d)
			if chosen == nil || hasAttr(d, "selected") {
				chosen = d
			}
		}
	}
	for _, option := range options {
		inner := s
		if !isList && option != chosen {
			inner.withheld = unchosen
		}
		w.space()
		w.breakPassage()
		w.children(option, inner)
	}
	w.space()
}

var unchosen = &page.Cause{Reason: page.NotRendered, Rule: "<option>"}
