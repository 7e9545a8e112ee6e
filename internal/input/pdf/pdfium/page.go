package pdfium

import (
	"example.com/plainview/internal/input/pdf/geom"
)

// Page is a loaded page. Its coordinates are points from the top left corner, as
// a viewer shows it: cropped and rotated.
type Page struct {
	doc    *Document
	in     *instance
	handle pointer
	index  int

	Bounds  geom.Rect
	Objects []*Object // in the order of painting, each form before what it holds

	crop      geom.Rect // in the file's own coordinates
	toDisplay geom.Matrix
	err       error
}

// Page loads the page at index, from 0. Fonts stay loaded while a page uses them,
// so it is faster to close the previous page after this call.
func (d *Document) Page(index int) (*Page, error) {
	p, err := d.load(index)
	if err != nil {
		return nil, err
	}
	if d.form != 0 {
		d.in.call("FORM_OnAfterLoadPage", p.handle, d.form)
	}
	p.readObjects(0)
	return p, p.Err()
}

func (d *Document) load(index int) (*Page, error) {
	in := d.in
	p := &Page{doc: d, in: in, index: index, handle: in.call("FPDF_LoadPage", d.handle, uint64(index))}
	if err := d.Err(); err != nil {
		return nil, err
	}
	if p.handle == 0 || !in.bool("FPDF_GetPageBoundingBox", p.handle, in.slot(0)) {
		return nil, ErrDamaged
	}
	p.crop = in.rect()
	p.toDisplay = geom.Scale(1, -1)
	for range in.int("FPDFPage_GetRotation", p.handle) & 3 {
		p.toDisplay = p.toDisplay.Then(geom.Matrix{B: 1, C: -1})
	}
	turned := p.toDisplay.Rect(p.crop)
	p.toDisplay = p.toDisplay.Then(geom.Translate(-turned.Left, -turned.Top))
	p.Bounds = geom.Rect{Right: turned.Width(), Bottom: turned.Height()}
	if hasArea := p.Bounds.Area() > 0 && p.Bounds.Area() < 1e18; !hasArea {
		return nil, ErrDamaged
	}
	return p, nil
}

// Err returns the document's error, or the limit that the page has passed.
func (p *Page) Err() error {
	if err := p.doc.Err(); err != nil {
		return err
	}
	return p.err
}

// Close releases the page.
func (p *Page) Close() {
	if p.doc.form != 0 {
		p.in.call("FORM_OnBeforeClosePage", p.handle, p.doc.form)
	}
	p.in.call("FPDF_ClosePage", p.handle)
	for _, o := range p.Objects {
		if o.Font != nil {
			p.doc.releaseFont(o.Font)
		}
	}
	p.Objects = nil
}

func (p *Page) topLevelObjects() int { return p.in.int("FPDFPage_CountObjects", p.handle) }
