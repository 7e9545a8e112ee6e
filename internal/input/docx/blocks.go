package docx

import (
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// flow is the state that runs from one paragraph to the next.
type flow struct {
	// lists are the open lists, outermost first.
	lists []openList
	// group is the <pre> or <blockquote> that the last paragraph is in, or nil.
	group  *html.Node
	fields []field
}

type openList struct {
	element *html.Node
	level   int
}

// blocks writes the paragraphs and tables within n.
func (w *writer) blocks(n *node, at place) { w.blocksIn(n, at, &flow{}) }

func (w *writer) blocksIn(n *node, at place, f *flow) {
	for c := range n.each() {
		switch {
		case w.hasFailed():
			return
		case c.name == "w:p":
			w.paragraph(c, at, f)
		case c.name == "w:tbl":
			f.lists, f.group = nil, nil
			w.table(c, at)
		case c.name == "w:altChunk" || c.name == unknownAlternative:
			w.mark(w.Add(at.parent, atom.P), "embedded document, not read", at)
		default:
			w.blocksIn(c, within(c, at), f)
		}
	}
}

// within returns the place inside an element that only wraps content. One that
// is not known to show its content, such as a tracked deletion, hides it.
func within(wrapper *node, at place) place {
	switch wrapper.name {
	case "w:sdt", "w:sdtContent", "w:customXml", "w:smartTag", "w:ins", "w:moveTo", "w:dir", "w:bdo", "w:hyperlink", "w:fldSimple":
	default:
		at.hide(notDisplayed)
	}
	return at
}

// mark stands where Word shows something that is not read.
func (w *writer) mark(parent *html.Node, what string, at place) {
	if at.withheld == "" {
		w.Text(parent, "["+what+"]")
	}
}

func (w *writer) paragraph(p *node, at place, f *flow) {
	settings := p.child("w:pPr")
	styleID := settings.child("w:pStyle").value()
	style := w.styles.get("paragraph", styleID)
	own := propertiesOf(p, "w:pPr")
	l := &line{writer: w, flow: f, base: w.styles.defaults.withStyle(at.inherited).withStyle(style.properties).with(own)}
	at.background = w.theme.shaded(at.background, l.base["w:pPr/w:shd"])
	if frame := l.base["w:framePr"]; w.isIndentedOffPage(l.base["w:ind"]) || w.isOffPage(frame.twips("w:x"), frame.twips("w:y")) {
		at.hide(offPage)
	}

	// The paragraph's mark formats its number, and a deleted or hidden one has none.
	mark := l.base.with(propertiesOf(settings, "w:rPr"))
	var it item
	isItem := false
	if at.withheld == "" && settings.child("w:rPr", "w:del") == nil && settings.child("w:rPr", "w:moveFrom") == nil && !mark["w:vanish"].isOn() {
		it, isItem = w.numbering.next(own["w:numPr"], style.properties["w:numPr"], styleID)
	}
	level := headingLevel(style, l.base)
	l.isCode = (isMonospace(l.base) || l.hasOnlyCode(p)) && !isMonospace(w.styles.defaults.with(w.styles.get("paragraph", "").properties))
	switch {
	case level > 0 && !at.inCell:
		f.lists, f.group = nil, nil
		l.element, l.isHeading, it.label = w.Add(at.parent, headings[level-1]), true, it.text
	case isItem:
		l.element = w.listItem(it, at.parent, f)
	case l.isCode && !at.inCell:
		l.element = w.grouped(atom.Pre, at.parent, f)
		defer w.Text(l.element, "\n")
	case strings.Contains(style.name, "quot") || style.name == "block text":
		l.element = w.Add(w.grouped(atom.Blockquote, at.parent, f), atom.P)
	default:
		f.lists, f.group = nil, nil
		l.element = w.Add(at.parent, atom.P)
	}
	if it.label != "" {
		l.write(it.label+" ", mark.with(it.properties), at)
	}
	l.inlines(p, at)
	l.flush()
}

var headings = [...]atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6}

// headingLevel returns 0 for a paragraph that is not in the outline.
func headingLevel(s *style, p properties) int {
	const bodyText = 9
	level := int(p["w:outlineLvl"].number("w:val", bodyText)) + 1
	if digits, found := strings.CutPrefix(s.name, "heading "); found && level > bodyText {
		level, _ = strconv.Atoi(digits) // otherwise it is 0
	}
	switch {
	case s.name == "title":
		return 1
	case level < 1 || level > bodyText:
		return 0
	}
	return min(level, len(headings))
}

// grouped returns the element that holds this paragraph and its neighbours of the same kind.
func (w *writer) grouped(tag atom.Atom, parent *html.Node, f *flow) *html.Node {
	if f.group == nil || f.group.DataAtom != tag || f.group != parent.LastChild {
		f.group = w.Add(parent, tag)
	}
	f.lists = nil
	return f.group
}

func (w *writer) listItem(it item, parent *html.Node, f *flow) *html.Node {
	tag := atom.Ul
	if it.text != "" && it.label == "" {
		tag = atom.Ol
	}
	isOver := func(l openList) bool { return l.level > it.level || l.level == it.level && l.element.DataAtom != tag }
	if len(f.lists) > 0 && f.lists[0].element != parent.LastChild {
		f.lists = nil // a text box came between
	}
	for len(f.lists) > 0 && isOver(f.lists[len(f.lists)-1]) {
		f.lists = f.lists[:len(f.lists)-1]
	}
	if last := len(f.lists) - 1; last < 0 || f.lists[last].level < it.level {
		if last >= 0 {
			parent = f.lists[last].element.LastChild
		}
		f.lists = append(f.lists, openList{w.Add(parent, tag), it.level})
	}
	return w.Add(f.lists[len(f.lists)-1].element, atom.Li, "value", strconv.Itoa(it.number))
}
