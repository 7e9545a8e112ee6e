package static

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/selector"
)

const (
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
	if !isDataURL(address) || len(address) > limit.PictureBytes || !p.budget.Spend(len(address)/css.BytesPerStep) {
		return picture
	}
	if known, ok := p.known[address]; ok {
		return known
	}
	p.budget.Spend(stepsPerPicture)
	if c, plain := p.onlyColor(readDataURL(address)); plain {
		picture = cssvalue.Image{Colors: []cssvalue.Color{c}}
	}
	if p.known == nil {
		p.known = map[string]cssvalue.Image{}
	}
	p.known[address] = picture
	return picture
}

// onlyColor takes a picture that a browser cannot read as transparent.
func (p *pictures) onlyColor(data *resource.Response) (c cssvalue.Color, plain bool) {
	switch {
	case data == nil || len(data.Body) == 0:
		return c, true
	case mediatype.FromHeader(data.Header).Essence == "image/svg+xml":
		return p.drawingColor(data.Body)
	case bytes.HasPrefix(data.Body, []byte("\x89PNG")):
		return rasterColor(data.Body, png.DecodeConfig, png.Decode)
	case bytes.HasPrefix(data.Body, []byte("GIF8")):
		return rasterColor(data.Body, gif.DecodeConfig, gif.Decode)
	}
	return c, strings.HasPrefix(http.DetectContentType(data.Body), "text/")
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

// drawingColor knows an SVG image that is empty, or plain rectangles of its full size.
func (p *pictures) drawingColor(data []byte) (c cssvalue.Color, plain bool) {
	var size [2]string
	tags := html.NewTokenizer(bytes.NewReader(data))
	for kind := tags.Next(); kind != html.ErrorToken; kind = tags.Next() {
		if kind != html.StartTagToken && kind != html.SelfClosingTagToken {
			continue
		}
		tag := tags.Token()
		n := &html.Node{Attr: tag.Attr}
		switch {
		case selector.HasAttribute(n, "style"):
			return c, false
		case tag.Data == "svg":
			size = [2]string{selector.AttributeValue(n, "width"), selector.AttributeValue(n, "height")}
			if !bytes.Contains(data, []byte("http://www.w3.org/2000/svg")) {
				return cssvalue.Color{}, true
			}
			if view := strings.Fields(selector.AttributeValue(n, "viewbox")); len(view) == 4 {
				size = [2]string(view[2:])
			}
		case tag.Data == "rect":
			color, fills := p.rectangleColor(n, size)
			c = color.Over(c)
			if !fills {
				return c, false
			}
		case !slices.Contains([]string{"title", "desc"}, tag.Data) && (len(tag.Attr) > 0 || tag.Data != "g" && tag.Data != "defs"):
			return c, false
		}
	}
	return c, true
}

func (p *pictures) rectangleColor(n *html.Node, size [2]string) (c cssvalue.Color, fills bool) {
	c = cssvalue.Gray(0)
	fills = selector.HasAttribute(n, "width") && selector.HasAttribute(n, "height")
	for _, a := range n.Attr {
		switch a.Key {
		case "width":
			fills = fills && (a.Val == "100%" || a.Val == size[0])
		case "height":
			fills = fills && (a.Val == "100%" || a.Val == size[1])
		case "fill":
			tokens, isColor := p.budget.Tokenize(a.Val), false
			if len(tokens) == 1 {
				c, isColor = new(cssvalue.Context).Color(&tokens[0])
			}
			fills = fills && (isColor || a.Val == "none")
		default:
			fills = fills && a.Val == "0" && (a.Key == "x" || a.Key == "y")
		}
	}
	return c, fills
}
