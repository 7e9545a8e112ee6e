package docx

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/net/html/atom"
)

const pointsPerEMU = 1.0 / 12700

// unreadGraphics are the marks for what holds text that is not read, by the end of its namespace.
var unreadGraphics = map[string]string{"chart": "chart, not read", "chartex": "chart, not read", "diagram": "diagram, not read"}

// drawing writes a picture, or the text boxes in a shape. Their text follows the paragraph.
func (l *line) drawing(n *node, at place) {
	l.flush()
	if n.name == "w:object" || n.name == unknownAlternative {
		l.mark(l.element, "embedded object, not read", at)
		return
	}
	for frame := range n.each() {
		if frame.name == "wp:anchor" || frame.name == "wp:inline" {
			l.frame(frame, at)
		} else {
			l.legacyShape(frame, at)
		}
	}
}

func (l *line) frame(frame *node, at place) {
	about, graphic := frame.child("wp:docPr"), frame.child("a:graphic", "a:graphicData")
	if isTrue(about.attribute("hidden")) || isTrue(frame.attribute("hidden")) {
		at.hide(notDisplayed)
	}
	offset := func(axis string) float64 {
		if n := frame.child(axis, "wp:posOffset"); n != nil {
			return points(n.text, pointsPerEMU)
		}
		return 0
	}
	if l.isOffPage(offset("wp:positionH"), offset("wp:positionV")) {
		at.hide(offPage)
	}
	switch kind := path.Base(graphic.attribute("uri")); {
	case unreadGraphics[kind] != "":
		l.mark(l.element, unreadGraphics[kind], at)
	case kind == "picture":
		l.Add(l.element, atom.Img, "alt", about.attribute("descr"), "style", string(at.withheld))
	default:
		l.shapes(graphic, frame.child("wp:extent"), at)
	}
}

// shapes writes the DrawingML shapes within n. None of them is larger than extent.
func (l *line) shapes(n, extent *node, at place) {
	for shape := range n.each() {
		inner := at
		if isTrue(cmp.Or(shape.child("wps:cNvPr"), shape.child("wpg:cNvPr")).attribute("hidden")) {
			inner.hide(notDisplayed)
		}
		switch shape.name {
		case "wpg:wgp", "wpg:grpSp", "wpc:wpc":
			l.shapes(shape, extent, inner)
		case "wps:wsp":
			l.shape(shape, extent, inner)
		}
	}
}

func (l *line) shape(shape, extent *node, at place) {
	look := shape.child("wps:style")
	var hasOwnFill bool
	if at.background, hasOwnFill = l.theme.filled(at.background, shape.child("wps:spPr")); !hasOwnFill {
		if c, _, ok := l.theme.drawingColor(look.child("a:fillRef")); ok && look.child("a:fillRef").attribute("idx") != "0" {
			at.background = c
		}
	}
	if c, _, ok := l.theme.drawingColor(look.child("a:fontRef")); ok {
		at.ink = &c
	}
	if extent != nil && shape.child("wps:bodyPr", "a:spAutoFit") == nil {
		at.room = newRoom(extent.number("cx", 0)*pointsPerEMU, extent.number("cy", 0)*pointsPerEMU)
	}
	l.textBox(shape.child("wps:txbx"), at)
}

// legacyShape writes a shape of VML, which Word 2007 and many libraries use.
func (l *line) legacyShape(shape *node, at place) {
	style := declarations(shape.attribute("style"))
	length := func(name string) float64 { return points(style[name], pointsPerUnit["px"]) }
	if style["visibility"] == "hidden" || style["display"] == "none" || !strings.HasPrefix(shape.name, "v:") || shape.name == "v:shapetype" {
		at.hide(notDisplayed)
	}
	if l.isOffPage(length("margin-left"), length("margin-top")) {
		at.hide(offPage)
	}
	if shape.name == "v:group" {
		for member := range shape.each() {
			l.legacyShape(member, at)
		}
		return
	}
	if filled := shape.attribute("filled"); filled != "f" && !isFalse(filled) {
		name, _, _ := strings.Cut(shape.attribute("fillcolor"), " ") // as in "#4f81bd [3204]"
		at.background, _ = parseColor(cmp.Or(name, "white"))
	}
	box := shape.child("v:textbox")
	if style["height"] != "" && style["width"] != "" && declarations(box.attribute("style"))["mso-fit-shape-to-text"] == "" {
		at.room = newRoom(length("width"), length("height"))
	}
	l.textBox(box, at)
}

func declarations(style string) map[string]string {
	values := map[string]string{}
	for declaration := range strings.SplitSeq(strings.ToLower(style), ";") {
		name, value, _ := strings.Cut(declaration, ":")
		values[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	return values
}

func (l *line) textBox(box *node, at place) {
	if content := box.child("w:txbxContent"); content != nil {
		at.parent, at.inherited = l.Add(at.parent, atom.Div), nil
		l.blocks(content, at)
	}
}
