package pdfium

import (
	"encoding/binary"
	"fmt"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/geom"
)

// Subtypes and flags of annotations.
const (
	linkSubtype, freeTextSubtype, popupSubtype, widgetSubtype = 2, 3, 16, 20
	invisibleFlag, hiddenFlag, noViewFlag                     = 1 << 0, 1 << 1, 1 << 5
)

// Link is an area that leads to a URI.
type Link struct {
	Box geom.Rect
	URI string
}

// CheckBox is a form's check box or radio button.
type CheckBox struct {
	Box  geom.Rect
	IsOn bool
}

// Annotations is what lies on top of a page's content.
type Annotations struct {
	Links      []Link
	CheckBoxes []CheckBox
	// Texts are the annotations' comments and the fields' values, drawn or not.
	Texts []string
	// OnLayers are the boxes of those that are optional content. PDFium draws them even if their layer is off.
	OnLayers []geom.Rect
	// MayDrawText is false if there are only links.
	MayDrawText bool
}

// Annotations reads the page's annotations.
func (p *Page) Annotations() Annotations {
	in := p.in
	var a Annotations
	count, size := in.int("FPDFPage_GetAnnotCount", p.handle), 0
	for i := 0; i < count && p.err == nil && in.err == nil; i++ {
		annot := in.call("FPDFPage_GetAnnot", p.handle, uint64(i))
		text := ""
		subtype := in.int("FPDFAnnot_GetSubtype", annot)
		switch subtype {
		case popupSubtype:
		case linkSubtype:
			action := in.call("FPDFLink_GetAction", in.call("FPDFAnnot_GetLink", annot))
			uri := fromC(in.callForBytes("FPDFAction_GetURIPath", p.doc.handle, action))
			if uri != "" && isDisplayed(in, annot) && in.bool("FPDFAnnot_GetRect", annot, in.slot(0)) {
				a.Links = append(a.Links, Link{p.toDisplay.Rect(in.rect()), uri})
			}
			size += len(uri)
			a.MayDrawText = a.MayDrawText || in.bool("FPDFAnnot_HasKey", annot, in.key("AP"))
		case widgetSubtype:
			a.MayDrawText = true
			if !in.bool("FPDFAnnot_HasKey", annot, in.key("AS")) { // a button's value is only the name of its state
				text = wide(in.callForBytes("FPDFAnnot_GetStringValue", annot, in.key("V")))
			} else if isDisplayed(in, annot) && !in.bool("FPDFAnnot_HasKey", annot, in.key("OC")) {
				state := wide(in.callForBytes("FPDFAnnot_GetStringValue", annot, in.key("AS")))
				if in.bool("FPDFAnnot_GetRect", annot, in.slot(0)) {
					a.CheckBoxes = append(a.CheckBoxes, CheckBox{p.toDisplay.Rect(in.rect()), state != "Off" && state != ""})
				}
			}
		default:
			a.MayDrawText = true
			text = wide(in.callForBytes("FPDFAnnot_GetStringValue", annot, in.key("Contents")))
		}
		if subtype == freeTextSubtype && !in.bool("FPDFAnnot_HasKey", annot, in.key("AP")) {
			p.drawFreeText(annot, text)
		}
		if in.bool("FPDFAnnot_HasKey", annot, in.key("OC")) && in.bool("FPDFAnnot_GetRect", annot, in.slot(0)) {
			a.OnLayers = append(a.OnLayers, p.toDisplay.Rect(in.rect()))
		}
		if text != "" {
			a.Texts = append(a.Texts, text)
		}
		in.call("FPDFPage_CloseAnnot", annot)
		if size += len(text); i >= limit.PDFAnnotations {
			p.err = limit.Exceeded("annotations on one page of a PDF", limit.PDFAnnotations)
		} else if size > limit.PDFPageChars*4 {
			p.err = limit.Exceeded("bytes in the annotations of one page of a PDF", limit.PDFPageChars*4)
		}
	}
	return a
}

func isDisplayed(in *instance, annot pointer) bool {
	return in.int("FPDFAnnot_GetFlags", annot)&(hiddenFlag|noViewFlag) == 0
}

// Appearances returns a page that has only what p's annotations draw, or nil if
// they draw nothing. Some of that may not be displayed. It changes the document, so
// p must be rendered first, and cannot be loaded again.
func (p *Page) Appearances() (*Page, error) {
	const flattened = 1
	in, c := p.in, p.crop
	for i := range in.int("FPDFPage_GetAnnotCount", p.handle) { // or it would leave out the hidden ones
		annot := in.call("FPDFPage_GetAnnot", p.handle, uint64(i))
		in.call("FPDFAnnot_SetFlags", annot, in.call("FPDFAnnot_GetFlags", annot)&^(invisibleFlag|hiddenFlag))
		in.call("FPDFPage_CloseAnnot", annot)
	}
	// Flattening does not see boxes that a page inherits.
	for _, setBox := range []string{"FPDFPage_SetMediaBox", "FPDFPage_SetCropBox"} {
		in.call(setBox, p.handle, floatArgument(c.Left), floatArgument(c.Top), floatArgument(c.Right), floatArgument(c.Bottom))
	}
	if in.int("FPDFPage_Flatten", p.handle, 0) != flattened {
		return nil, p.Err()
	}
	flat, err := p.doc.load(p.index)
	if err != nil {
		return nil, err
	}
	// The appearances are one form, after the page's own content.
	own := min(p.topLevelObjects(), in.int("FPDFPage_CountObjects", flat.handle))
	for i := range own {
		in.call("FPDFPageObj_SetIsActive", in.call("FPDFPage_GetObject", flat.handle, uint64(i)), 0)
	}
	flat.readObjects(own)
	return flat, flat.Err()
}

// drawFreeText gives a note without an appearance the one that a viewer would make
// from its text and its style. PDFium makes none.
func (p *Page) drawFreeText(annot pointer, text string) {
	const size, padding, longest = 10, 2, 5000 // the style may set another size
	in := p.in
	if len(text) > longest || strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) || !in.bool("FPDFAnnot_GetRect", annot, in.slot(0)) {
		return
	}
	box := in.rect() // so Bottom is the upper edge
	style := wide(in.callForBytes("FPDFAnnot_GetStringValue", annot, in.key("DA")))
	var content strings.Builder
	fmt.Fprintf(&content, "BT /Helv %d Tf %.200s\n%.2f %.2f Td %d TL\n", size, style, box.Left+padding, box.Bottom, size+padding)
	room, used := int(box.Width()/(0.55*size)), 0
	for word := range strings.FieldsSeq(text) {
		if used == 0 || used+len(word) > room {
			content.WriteString("T* ")
			used = 0
		}
		fmt.Fprintf(&content, "<%x20> Tj\n", word)
		used += len(word) + 1
	}
	content.WriteString("ET\x00")
	address := in.allocate(2 * content.Len())
	for i, c := range []byte(content.String()) {
		binary.LittleEndian.PutUint16(in.bytes(address+2*uint64(i), 2), uint16(c))
	}
	in.call("FPDFAnnot_SetAP", annot, 0, address)
	in.call("free", address)
}
