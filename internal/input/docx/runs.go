package docx

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
)

// line writes the runs of one paragraph. Word splits text into runs at will, so
// neighbours that look alike are joined.
type line struct {
	*writer
	*flow
	element           *html.Node
	base              properties // of the paragraph
	isHeading, isCode bool
	link              string // of the w:hyperlink that is open

	pending strings.Builder
	look    look       // of pending
	anchor  *html.Node // the last <a>, which the next run joins if it has the same target
}

// look is what matters of a run's formatting.
type look struct {
	withheld                   hiding
	link, shift                string
	bold, italic, struck, code bool
}

// field is a complex field: begin, its code, separate, its result, end.
type field struct {
	code      []byte
	hasResult bool
	link      string
}

func (l *line) inlines(n *node, at place) {
	for c := range n.each() {
		switch c.name {
		case "w:pPr", "w:sdtPr":
		case unknownAlternative:
			l.drawing(c, at)
		case "w:r":
			l.run(c, at)
		case "m:oMath", "m:oMathPara":
			l.formula(c, at)
		default:
			outer := l.link
			l.link = cmp.Or(linkOf(c, at.part), outer)
			l.inlines(c, within(c, at))
			l.link = outer
		}
	}
}

func linkOf(n *node, in *part) string {
	if r := in.relations[n.attribute("r:id")]; n.name == "w:hyperlink" && r.isExternal {
		return strings.TrimSuffix(r.target+"#"+n.attribute("w:anchor"), "#")
	}
	return linkInCode(n.attribute("w:instr"))
}

var linkCode = lazy.Regexp(`^\s*(?i:HYPERLINK)\s+(?:"([^"]+)"|([^\s"\\]+))(?:\s+\\l\s+"([^"]*)")?`)

// linkInCode returns the target of a field such as HYPERLINK "https://example.com" \l "fragment".
func linkInCode(code string) string {
	match := linkCode().FindStringSubmatch(code)
	if match == nil {
		return ""
	}
	return strings.TrimSuffix(match[1]+match[2]+"#"+match[3], "#")
}

func (l *line) propertiesOfRun(r *node) properties {
	own := propertiesOf(r, "w:rPr")
	return l.base.withStyle(l.styles.get("character", own["w:rStyle"].value()).properties).with(own)
}

// hasOnlyCode reports whether all of a paragraph's text has a fixed width. Pandoc
// and Google Docs give a code block its font run by run.
func (l *line) hasOnlyCode(p *node) bool {
	found := false
	for c := range p.each() {
		if c.child("w:t") == nil && c.child("w:r") == nil && !strings.HasPrefix(c.name, "m:") {
			continue
		}
		if found = c.name == "w:r" && isMonospace(l.propertiesOfRun(c)); !found {
			break
		}
	}
	return found
}

var characters = map[string]string{"w:tab": "\t", "w:ptab": "\t", "w:br": "\n", "w:cr": "\n", "w:noBreakHyphen": "-"}

func (l *line) run(r *node, at place) {
	if l.hasFailed() {
		return
	}
	p := l.propertiesOfRun(r)
	if p["w:vanish"].isOn() {
		at.hide(notDisplayed)
	}
	for c := range r.each() {
		switch c.name {
		case "w:t", "m:t":
			l.write(drawn(strings.ReplaceAll(c.text, "\n", " "), p), p, at)
		case "w:sym":
			l.write(symbol(c), p, at)
		case "w:instrText", "w:delText", "w:delInstrText":
			if last := len(l.fields) - 1; c.name == "w:instrText" && last >= 0 && at.withheld == "" {
				l.fields[last].code = append(l.fields[last].code, c.text...)
			}
			l.add(c.text, look{withheld: notDisplayed})
		case "w:fldChar":
			l.fieldCharacter(c, p, at)
		case "w:footnoteReference", "w:endnoteReference":
			l.cite(c, at)
		case "w:ruby":
			l.inlines(c.child("w:rubyBase"), at)
		case "w:drawing", "w:pict", "w:object", unknownAlternative:
			l.drawing(c, at)
		default:
			l.write(characters[c.name], p, at)
		}
	}
}

func (l *line) fieldCharacter(c *node, p properties, at place) {
	const deepest = 64 // Word allows 20
	last := len(l.fields) - 1
	switch kind := c.attribute("w:fldCharType"); {
	case kind == "begin":
		l.write(formValue(c.child("w:ffData")), p, at)
		if last >= deepest {
			l.files.err = errDamaged
			return
		}
		l.fields = append(l.fields, field{})
	case last < 0:
	case kind == "separate" && !l.fields[last].hasResult:
		l.fields[last].hasResult, l.fields[last].link = true, linkInCode(string(l.fields[last].code))
	case kind == "end":
		l.fields = l.fields[:last]
	}
}

// formValue returns what a form's check box or drop-down list shows.
func formValue(data *node) string {
	if box := data.child("w:checkBox"); box != nil {
		if cmp.Or(box.child("w:checked"), box.child("w:default")).isOn() {
			return "☑"
		}
		return "☐"
	}
	list := data.child("w:ddList")
	entries := slices.Collect(list.all("w:listEntry"))
	if chosen := int(list.child("w:result").number("w:val", 0)); chosen >= 0 && chosen < len(entries) {
		return entries[chosen].value()
	}
	return ""
}

// write adds text with the properties of its run.
func (l *line) write(text string, p properties, at place) {
	if text == "" {
		return
	}
	k := look{withheld: at.withheld, link: l.link}
	for _, f := range l.fields {
		k.link = cmp.Or(f.link, k.link)
		if !f.hasResult {
			k.withheld = notDisplayed
		}
	}
	if p["w:vanish"].isOn() {
		k.withheld = notDisplayed
	}
	if k.withheld == "" && strings.TrimSpace(text) != "" {
		k.withheld = l.theme.judge(p, text, at.background, at.ink)
	}
	if k.withheld != "" {
		l.add(text, look{withheld: k.withheld})
		return
	}
	k.bold, k.italic = p["w:b"].isOn() && !l.isHeading, p["w:i"].isOn() && !l.base["w:i"].isOn()
	k.struck, k.shift = p["w:strike"].isOn() || p["w:dstrike"].isOn(), shiftOf(p, text)
	k.code = isMonospace(p) && (!isMonospace(l.base) || l.isCode && l.element.DataAtom != atom.Pre)
	shown, cut := at.room.take(text, fontSize(p, text))
	l.add(shown, k)
	l.add(cut, look{withheld: overflowing})
}

// shiftOf also takes a few raised or lowered characters for a script, as LibreOffice writes one.
func shiftOf(p properties, text string) string {
	const longest, leastShift = 12, 1
	switch raised := points(p["w:position"].value(), halfPoint); {
	case len(text) > longest:
	case raised >= leastShift:
		return "superscript"
	case raised <= -leastShift:
		return "subscript"
	}
	return p["w:vertAlign"].value()
}

func (l *line) add(text string, k look) {
	if text == "" {
		return
	}
	if k != l.look {
		l.flush()
		l.look = k
	}
	l.pending.WriteString(text)
}

// flush puts the pending text into the tree.
func (l *line) flush() {
	text, k, parent := l.pending.String(), l.look, l.element
	if text == "" {
		return
	}
	l.pending.Reset()
	if k.withheld != "" {
		l.Text(l.Add(parent, atom.Span, "style", string(k.withheld)), text)
		return
	}
	if k.link != "" {
		if l.anchor == nil || l.anchor != parent.LastChild || l.anchor.Attr[0].Val != k.link {
			l.anchor = l.Add(parent, atom.A, "href", k.link)
		}
		parent = l.anchor
	}
	for _, wrapper := range [...]struct {
		applies bool
		tag     atom.Atom
	}{
		{k.bold, atom.Strong}, {k.italic, atom.Em}, {k.struck, atom.S}, {k.code, atom.Code},
		{k.shift == "superscript", atom.Sup}, {k.shift == "subscript", atom.Sub},
	} {
		if wrapper.applies {
			parent = l.Add(parent, wrapper.tag)
		}
	}
	for piece := range strings.Lines(text) {
		piece, endsLine := strings.CutSuffix(piece, "\n")
		l.Text(parent, piece)
		if endsLine {
			l.Add(parent, atom.Br)
		}
	}
}
