package pdfium

import (
	"math"

	"example.com/plainview/internal/input/pdf/geom"
)

// Bitmap is a rendering, four bytes to a pixel: blue, green, red and alpha. Its
// pixels lie in PDFium's memory, and must not be read after the document is closed.
type Bitmap struct {
	Width, Height int
	Pixels        []byte
	// Scale is the pixels to a point, across and down, of a whole page's bitmap.
	Scale geom.Point
}

// buffer is memory that successive bitmaps reuse.
type buffer struct {
	address pointer
	size    int
}

// PDFium's bitmap formats and rendering flags.
const (
	formatOpaque    = 3
	formatWithAlpha = 4
	withAnnotations = 0x01
	smallImageCache = 0x200
)

// Picture renders the page as a viewer shows it, at scale pixels to a point. The
// bitmap is valid until the document's next picture.
func (p *Page) Picture(scale float64) Bitmap {
	width, height, m := p.pixels(scale)
	return p.render(&p.doc.buffers[0], width, height, m, formatOpaque, withAnnotations|smallImageCache)
}

// Mask renders the active objects on a transparent ground, with the pixels of
// [Page.Picture]. The bitmap is valid until the document's next mask.
func (p *Page) Mask(scale float64) Bitmap {
	return p.PartialMask(p.pixels(scale))
}

// PartialMask is [Page.Mask] for the part of the page that toPixels moves into the bitmap.
func (p *Page) PartialMask(width, height int, toPixels geom.Matrix) Bitmap {
	return p.render(&p.doc.buffers[1], width, height, toPixels, formatWithAlpha, 0)
}

// pixels stretches the page to whole pixels, as PDFium does when it draws a form's fields.
func (p *Page) pixels(scale float64) (width, height int, toPixels geom.Matrix) {
	w, h := math.Ceil(p.Bounds.Width()*scale), math.Ceil(p.Bounds.Height()*scale)
	return int(w), int(h), geom.Scale(w/p.Bounds.Width(), h/p.Bounds.Height())
}

func (p *Page) render(b *buffer, width, height int, m geom.Matrix, format, flags uint64) Bitmap {
	in, size := p.in, 4*width*height
	if b.size < size {
		in.call("free", b.address)
		*b = buffer{in.allocate(size), size}
	}
	w, h := uint64(width), uint64(height)
	bitmap := in.call("FPDFBitmap_CreateEx", w, h, format, b.address, 4*w)
	pixels := in.bytes(b.address, size)
	if format == formatOpaque {
		fill(pixels, 0xff)
	} else {
		clear(pixels)
	}
	matrix, clip := in.putFloats(0, m.A, m.B, m.C, m.D, m.E, m.F), in.putFloats(6, 0, 0, float64(width), float64(height))
	in.call("FPDF_RenderPageBitmapWithMatrix", bitmap, p.handle, matrix, clip, flags)
	if flags&withAnnotations != 0 && p.doc.form != 0 {
		in.call("FPDF_FFLDraw", p.doc.form, bitmap, p.handle, 0, 0, w, h, 0, flags)
	}
	in.call("FPDFBitmap_Destroy", bitmap)
	return Bitmap{width, height, pixels, geom.Point{X: m.A, Y: m.D}}
}

func fill(b []byte, value byte) {
	for done := copy(b, []byte{value}); done < len(b); done *= 2 {
		copy(b[done:], b[:done])
	}
}
