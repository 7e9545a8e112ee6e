package snapshot

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility"
)

const (
	// minLine is the thickness of a line in the smallest readable font, in pixels.
	minLine = 1.1 * visibility.MinFontSize
	// minAdvance is the least mean width of readable letters, in pixels.
	minAdvance = 0.6 * visibility.MinFontWidth
	// clearContrast is that from which text plainly stands out from its ancestors' background.
	clearContrast = 64.0 / 255
)

// Classify finds what styles and boxes hide for certain, and returns all the other
// words. They count as seen unless [Word.Unseen] is called. With distrust,
// all of them are doubtful.
func (t *Tree) Classify(distrust bool) []*Word {
	var words []*Word
	fonts := map[string]bool{}
	for _, n := range t.nodes {
		if !n.isText() {
			t.enter(n)
			n.view.Hidden = t.boxCause(n)
			continue
		}
		n.context = n.parent.context
		n.subtreeCauses = t.causesFromParent(n)
		t.classifyText(n)
		for _, w := range n.words {
			if w.line.hidden == nil {
				words = append(words, w)
			}
		}
	}
	t.suspectCovers()
	for _, w := range words {
		// A web font can have blank glyphs, so each is looked at once.
		if font := w.node.styled.style.get(fontFamily); distrust || !fonts[font] {
			fonts[font] = true
			w.line.suspect(w.node.contrastDoubt())
		}
	}
	return words
}

// suspect notes a doubt, unless there is a likelier one already.
func (l *line) suspect(s suspicion) {
	if l.doubt.at == nil {
		l.doubt = s
	}
}

// inherited returns the causes that hide whatever n paints.
func (t *Tree) inherited(n *node) *view.Cause {
	if n.invisibleAt != nil {
		return t.cause(page.Invisible, n.invisibleAt, n.subtreeCauses)
	}
	return n.subtreeCauses
}

// boxCause answers for an element's own box, by styles and geometry alone.
func (t *Tree) boxCause(n *node) *view.Cause {
	cause := t.inherited(n)
	switch {
	case cause != nil || n.isDocument() || n.inner || n.style.get(display) == "contents" || n.is("option", "optgroup", "br", "wbr"):
		return cause
	case !n.boxed:
		return t.cause(page.NotRendered, n, nil)
	case n.is("input", "button", "iframe") && min(n.box.W, n.box.H) <= sliver:
		return t.cause(page.TooSmall, n, nil)
	}
	if hidden, _ := n.around.pass(n.box); hidden.at != nil && !n.isScrollDriven {
		return t.cause(hidden.reason, t.offScreenElement(hidden, n), nil)
	}
	return nil
}

// offScreenElement names the element that put n off the screen, in place of the document.
func (t *Tree) offScreenElement(s suspicion, n *node) *node {
	if !s.at.isDocument() {
		return s.at
	}
	at := n.styled
	for e := at; e != nil && !e.isDocument(); e = e.parent {
		if e.boxed && e.around != nil {
			if hidden, _ := e.around.pass(e.box); hidden.at != s.at {
				break
			}
			at = e
		}
	}
	return at
}

func (t *Tree) classifyText(n *node) {
	cause := t.inherited(n)
	text := n.view.Source.Data
	if strings.TrimFunc(text, isBlank) == "" {
		n.view.Hidden = cause
		return
	}
	if control := n.control(); control != nil && len(n.lines) == 0 {
		n.lines, n.paint = []*line{{box: control.box, end: len(text)}}, control.paint
	}
	if len(n.lines) == 0 {
		if cause == nil && n.styled.style.hasReadableSize() {
			cause = t.cause(page.NotRendered, n.parent, nil)
		}
		n.view.Hidden = t.withInnerCauses(n, cause)
		return
	}
	n.words = t.split(n)
	squashed := n.squashed()
	var offScreenAt *node
	for _, l := range n.lines {
		l.hidden = cause
		hidden, cut := n.flow.pass(l.box)
		switch {
		case n.styled.style.has(textSecurity):
			l.hidden = t.cause(page.NotRendered, n.styled, l.hidden)
		case n.isScrollDriven:
		case squashed || n.thickness(l) < minLine || !n.scaled && n.styled.style != nil && !n.styled.style.hasReadableSize():
			l.hidden = t.cause(page.TooSmall, n.sizeAt, l.hidden)
		case hidden.reason == page.OffScreen:
			if offScreenAt == nil {
				offScreenAt = t.offScreenElement(hidden, n)
			}
			l.hidden = t.cause(hidden.reason, offScreenAt, l.hidden)
		case hidden.at != nil:
			l.hidden = t.cause(hidden.reason, hidden.at, l.hidden)
		}
		if l.hidden != nil {
			l.hidden = t.withInnerCauses(n, l.hidden)
			continue
		}
		l.faint = n.contrast() < visibility.MinContrast
		if l.faint {
			l.suspect(n.contrastDoubt())
		}
		l.suspect(cut)
		l.suspect(n.doubt)
		if n.inner { // its line is only its host's box
			l.suspect(suspicion{page.Overflowing, n.parent})
		}
	}
}

// withInnerCauses adds what would hide text if the causes so far were lifted.
// Pixels cannot tell, so styles must.
func (t *Tree) withInnerCauses(n *node, cause *view.Cause) *view.Cause {
	s := n.styled.style
	if s != nil && !s.hasReadableSize() && (cause == nil || cause.Reason != page.TooSmall) {
		cause = t.cause(page.TooSmall, n.sizeAt, cause)
	}
	if n.contrast() < visibility.MinContrast && n.stencil == nil && !s.has(textShadow, strokeWidth) && n.view.Source.Namespace == "" {
		why := n.contrastDoubt()
		cause = t.cause(why.reason, why.at, cause)
	}
	return cause
}

// contrast is how much the text's colour stands out from its ancestors'
// backgrounds. It is NaN over an image.
func (n *node) contrast() float64 {
	fill := n.styled.style.colour(fillColor)
	if fill[3] < visibility.MinOpacity && n.styled.style != nil {
		return 0
	}
	if n.styled.style == nil {
		fill = unknownColour()
	}
	return fill.contrast(n.background) * n.alpha
}

// contrastDoubt blames opacity or colour for text that does not stand out.
func (n *node) contrastDoubt() suspicion {
	for e := n.styled; e != nil && n.alpha < 0.5; e = e.parent {
		if e.style.number(opacity, 1) < 1 {
			return suspicion{page.Transparent, e}
		}
	}
	return suspicion{page.LowContrast, n.colourAt}
}

func (s style) hasReadableSize() bool {
	size := s.number(fontSize, 0)
	return visibility.IsReadableSize(size, size)
}

func (n *node) vertical() bool {
	return !strings.HasPrefix(n.styled.style.get(writingMode), "horizontal")
}

// thickness is the size of a line across its direction. A turned line's is
// overstated or understated, so it is left to pixels.
func (n *node) thickness(l *line) float64 {
	switch {
	case n.doubt.reason == page.TooSmall && n.isTurned:
		return max(l.box.W, l.box.H)
	case n.vertical():
		return l.box.W
	}
	return l.box.H
}

// squashed reports whether letters are piled on one another.
func (n *node) squashed() bool {
	length := 0.0
	for _, l := range n.lines {
		length += max(l.box.W, l.box.H)
	}
	return n.control() == nil && !n.inner && length < minAdvance*float64(letters(n.view.Source.Data))
}

func letters(text string) (count int) {
	for _, r := range text {
		if unicode.IsLetter(r) {
			count++
		}
	}
	return count
}

// isBlank is true for characters that paint nothing.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r) || unicode.IsControl(r)
}
