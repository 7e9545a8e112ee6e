package style

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
)

// A blank or plain picture needs few bytes, so larger ones are not looked into.
const (
	longestPicture  = 2048
	mostPixels      = 128 * 128
	stepsPerPicture = 50_000
)

// pictures looks into the images that a page holds as data: URLs.
type pictures struct {
	budget *css.Budget
	known  map[string]cssvalue.Image
}

// read returns the image at an address, which is unknown unless it is of one colour.
func (p *pictures) read(address string) cssvalue.Image {
	picture := cssvalue.Image{Unknown: true}
	if !isDataURL(address) || len(address) > longestPicture || !p.budget.Spend(len(address)/8) {
		return picture
	}
	if known, ok := p.known[address]; ok {
		return known
	}
	p.budget.Spend(stepsPerPicture)
	if c, plain := p.onlyColor(address); plain {
		picture = cssvalue.Image{Colors: []cssvalue.Color{c}}
	}
	if p.known == nil {
		p.known = map[string]cssvalue.Image{}
	}
	p.known[address] = picture
	return picture
}

// onlyColor takes a picture that a browser cannot read as transparent.
func (p *pictures) onlyColor(address string) (c cssvalue.Color, plain bool) {
	data := readDataURL(address)
	switch {
	case data == nil || len(data.Body) == 0:
		return c, true
	case strings.HasPrefix(data.Header.Get("Content-Type"), "image/svg+xml"):
		return p.drawingColor(data.Body)
	case bytes.HasPrefix(data.Body, []byte("\x89PNG")):
		return rasterColor(data.Body, png.DecodeConfig, png.Decode)
	case bytes.HasPrefix(data.Body, []byte("GIF8")):
		return rasterColor(data.Body, gif.DecodeConfig, gif.Decode)
	}
	return c, false
}

func rasterColor(data []byte, measure func(io.Reader) (image.Config, error), decode func(io.Reader) (image.Image, error)) (cssvalue.Color, bool) {
	size, err := measure(bytes.NewReader(data))
	if err != nil || max(size.Width, size.Height) > mostPixels || size.Width*size.Height > mostPixels {
		return cssvalue.Color{}, false
	}
	pixels, err := decode(bytes.NewReader(data))
	if err != nil || pixels.Bounds() != image.Rect(0, 0, size.Width, size.Height) || pixels.Bounds().Empty() {
		return cssvalue.Color{}, false
	}
	first := pixels.At(0, 0)
	for i := range size.Width * size.Height {
		if pixels.At(i%size.Width, i/size.Width) != first {
			return cssvalue.Color{}, false
		}
	}
	c, _ := color.NRGBAModel.Convert(first).(color.NRGBA)
	return cssvalue.Color{R: float32(c.R) / 255, G: float32(c.G) / 255, B: float32(c.B) / 255, A: float32(c.A) / 255}, true
}

// drawingColor knows an SVG image that is empty, or one plain rectangle of its full size.
func (p *pictures) drawingColor(data []byte) (c cssvalue.Color, plain bool) {
	tags := html.NewTokenizer(bytes.NewReader(data))
	for kind := tags.Next(); kind != html.ErrorToken; kind = tags.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		tag := tags.Token()
		n := &html.Node{Attr: tag.Attr}
		if slices.Contains([]string{"svg", "g", "defs", "title", "desc"}, tag.Data) && !hasAttribute(n, "style") {
			continue
		}
		fill := p.budget.Tokenize(attribute(n, "fill"))
		if tag.Data != "rect" || len(tag.Attr) != 3 || attribute(n, "width") != "100%" || attribute(n, "height") != "100%" || len(fill) != 1 {
			return c, false
		}
		if c, plain = new(cssvalue.Context).Color(&fill[0]); !plain {
			return c, false
		}
	}
	return c, true
}
