package pdfium

import (
	"bytes"
	"encoding/binary"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/geom"
)

// Kind is what an object draws.
type Kind uint8

// The kinds of object, as PDFium numbers them.
const (
	Text Kind = 1 + iota
	Path
	Image
	Shading
	Form
)

// Mode is a text rendering mode: ISO 32000-1, 9.3.6.
type Mode uint8

// The modes. Each also exists with Clip added, and Invisible+Clip only clips.
const (
	Fill Mode = iota
	Stroke
	FillAndStroke
	Invisible
	Clip
)

// Color is sRGB with opacity.
type Color struct{ R, G, B, A uint8 }

// Object is one thing that a page paints. A text object is one string, in one font and colour.
type Object struct {
	in     *instance
	handle pointer
	Index  int // in the page's Objects
	Kind   Kind
	Bounds geom.Rect
	// InForm is true within a form, which may clip and fade what it holds.
	InForm bool
	// Matrix leads from the object's own space to the page. For text, its unit is the font's size.
	Matrix geom.Matrix

	// The rest is set only for text.
	Font *Font
	Mode Mode
}

// readObjects lists the page's objects from the top-level one at first.
func (p *Page) readObjects(first int) {
	in := p.in
	for i, count := first, p.topLevelObjects(); i < count && p.err == nil; i++ {
		p.readObject(in.call("FPDFPage_GetObject", p.handle, uint64(i)), p.toDisplay, false)
	}
}

// readObject recurses no deeper than PDFium lets forms nest.
func (p *Page) readObject(handle pointer, toDisplay geom.Matrix, inForm bool) {
	in := p.in
	if len(p.Objects) == limit.PDFPageObjects {
		p.err = limit.Exceeded("objects on one page of a PDF", limit.PDFPageObjects)
		return
	}
	o := &Object{in: in, handle: handle, Index: len(p.Objects), Kind: Kind(in.int("FPDFPageObj_GetType", handle)), InForm: inForm}
	p.Objects = append(p.Objects, o)
	in.call("FPDFPageObj_GetBounds", handle, in.slot(0), in.slot(1), in.slot(2), in.slot(3))
	o.Bounds = toDisplay.Rect(in.rect())
	in.call("FPDFPageObj_GetMatrix", handle, in.slot(0))
	o.Matrix = in.matrix().Then(toDisplay)
	switch o.Kind {
	case Text:
		in.call("FPDFTextObj_GetFontSize", handle, in.slot(0))
		o.Matrix = geom.Scale(in.floatAt(0), in.floatAt(0)).Then(o.Matrix)
		o.Mode = Mode(in.int("FPDFTextObj_GetTextRenderMode", handle))
		o.Font = p.doc.useFont(in.call("FPDFTextObj_GetFont", handle))
	case Image:
		if in.bool("FPDFImageObj_GetImagePixelSize", handle, in.slot(0), in.slot(1)) && in.uintAt(0)*in.uintAt(1) > limit.PDFImagePixels {
			p.err = limit.Exceeded("pixels in one image of a PDF", limit.PDFImagePixels)
		}
	case Form:
		for i, count := 0, in.int("FPDFFormObj_CountObjects", handle); i < count && p.err == nil; i++ {
			p.readObject(in.call("FPDFFormObj_GetObject", handle, uint64(i)), o.Matrix, true)
		}
	}
}

// Size returns a text's font size along its line and across it.
func (o *Object) Size() (along, across float64) {
	along = geom.Point{X: o.Matrix.A, Y: o.Matrix.B}.Length()
	if along == 0 {
		return 0, 0
	}
	return along, max(o.Matrix.Determinant(), -o.Matrix.Determinant()) / along
}

// Direction returns the unit vector along a text's baseline.
func (o *Object) Direction() geom.Point {
	along, _ := o.Size()
	if along == 0 {
		return geom.Point{X: 1}
	}
	return geom.Point{X: o.Matrix.A / along, Y: o.Matrix.B / along}
}

// FillColor returns the colour that the object states, which need not be the one that is seen.
func (o *Object) FillColor() Color { return o.color("FPDFPageObj_GetFillColor") }

// StrokeColor is [Object.FillColor] for outlines.
func (o *Object) StrokeColor() Color { return o.color("FPDFPageObj_GetStrokeColor") }

func (o *Object) color(function string) Color {
	in := o.in
	if !in.bool(function, o.handle, in.slot(0), in.slot(1), in.slot(2), in.slot(3)) {
		return Color{A: 255}
	}
	return Color{uint8(in.uintAt(0)), uint8(in.uintAt(1)), uint8(in.uintAt(2)), uint8(in.uintAt(3))}
}

// MayBeClipped reports whether a clipping path applies to the object.
func (o *Object) MayBeClipped() bool {
	return o.InForm || o.in.int("FPDFClipPath_CountPaths", o.in.call("FPDFPageObj_GetClipPath", o.handle)) > 0
}

// SetActive says whether later renderings paint the object.
func (o *Object) SetActive(active bool) {
	var flag uint64
	if active {
		flag = 1
	}
	o.in.call("FPDFPageObj_SetIsActive", o.handle, flag)
}

// MakeOpaque has later renderings paint the object in plain black.
func (o *Object) MakeOpaque() {
	o.in.call("FPDFPageObj_SetFillColor", o.handle, 0, 0, 0, 255)
	o.in.call("FPDFPageObj_SetStrokeColor", o.handle, 0, 0, 0, 255)
	o.in.call("FPDFPageObj_SetBlendMode", o.handle, o.in.key("Normal"))
}

// SetMode has later renderings paint a text in another mode. It leaves o.Mode as the file states it.
func (o *Object) SetMode(mode Mode) {
	o.in.call("FPDFTextObj_SetTextRenderMode", o.handle, uint64(mode))
}

// eachMark visits the marked-content sequences around the object.
func (o *Object) eachMark(visit func(mark pointer)) {
	for i := range o.in.int("FPDFPageObj_CountMarks", o.handle) {
		visit(o.in.call("FPDFPageObj_GetMark", o.handle, uint64(i)))
	}
}

// IsOnLayer reports whether the object is optional content, which may be switched off.
func (o *Object) IsOnLayer() bool {
	found := false
	o.eachMark(func(mark pointer) {
		found = found || wide(o.in.callWithSize("FPDFPageObjMark_GetName", mark)) == "OC"
	})
	return found
}

// DropActualText removes each ActualText around the object that keep rejects, so
// that the characters that are drawn are read in its place. It returns those texts,
// and a number that tells apart the sequence of the one that was kept, or 0.
func (o *Object) DropActualText(keep func(text string) bool) (dropped []string, kept uint64) {
	const key = "ActualText"
	in := o.in
	o.eachMark(func(mark pointer) {
		if !in.bool("FPDFPageObjMark_GetParamValueType", mark, in.key(key)) {
			return
		}
		text := textString(in.callWithSize("FPDFPageObjMark_GetParamBlobValue", mark, in.key(key)))
		if keep(text) {
			kept = mark
			return
		}
		in.call("FPDFPageObjMark_RemoveParam", o.handle, mark, in.key(key))
		dropped = append(dropped, text)
	})
	return dropped, kept
}

// textString decodes a text string (ISO 32000-2, 7.9.2.2). Of PDFDocEncoding only ASCII is kept.
func textString(b []byte) string {
	if rest, found := bytes.CutPrefix(b, []byte("\xfe\xff")); found {
		return fromUTF16(rest, binary.BigEndian)
	}
	if rest, found := bytes.CutPrefix(b, []byte("\xff\xfe")); found {
		return wide(rest)
	}
	return strings.ToValidUTF8(strings.TrimPrefix(string(b), "\ufeff"), "\ufffd")
}

// IsStroked reports whether a path's outline is painted.
func (o *Object) IsStroked() bool {
	return o.in.bool("FPDFPath_GetDrawMode", o.handle, o.in.slot(0), o.in.slot(1)) && o.in.uintAt(1) != 0
}

// Edges returns the straight parts of a path, each as its two ends. A path of
// more than most segments is a drawing, and gives none.
func (o *Object) Edges(most int) [][2]geom.Point {
	const lineTo, moveTo = 0, 2
	in := o.in
	count := in.int("FPDFPath_CountSegments", o.handle)
	if count > most {
		return nil
	}
	var edges [][2]geom.Point
	var start, last geom.Point
	for i := range count {
		segment := in.call("FPDFPath_GetPathSegment", o.handle, uint64(i))
		in.call("FPDFPathSegment_GetPoint", segment, in.slot(0), in.slot(1))
		at := o.Matrix.Point(geom.Point{X: in.floatAt(0), Y: in.floatAt(1)})
		switch in.int("FPDFPathSegment_GetType", segment) {
		case lineTo:
			edges = append(edges, [2]geom.Point{last, at})
		case moveTo:
			start = at
		}
		if at != start && in.bool("FPDFPathSegment_GetClose", segment) {
			edges = append(edges, [2]geom.Point{at, start})
		}
		last = at
	}
	return edges
}
