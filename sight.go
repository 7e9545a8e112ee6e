package plainview

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/input/convert"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/visibility/static"
)

// input is a document, decoded and parsed.
type input struct {
	*fetch.Document
	text  string
	lossy bool
	root  *html.Node // nil for content that has no markup to see through
}

func (in *input) baseURL() string {
	if in.URL == nil {
		return ""
	}
	return in.URL.String()
}

func (in *input) styleOptions(load resource.Loader) static.Options {
	opt := static.Options{BaseURL: in.baseURL(), Loader: load}
	// Markdown is shown by other viewers than the one that its server's policy binds.
	if in.Type == mediatype.HTML {
		opt.Header = in.Header
	}
	return opt
}

// parse sends Markdown and feeds down the HTML path, since both can hide text as HTML does.
func parse(ctx context.Context, doc *fetch.Document) (*input, error) {
	if err := admission.Work(ctx, admission.Estimate(doc.Body)); err != nil {
		return nil, err
	}
	in := &input{Document: doc}
	var err error
	if in.text, in.lossy, err = dom.Decode(doc.Body, doc.Charset, doc.Type == mediatype.HTML); err != nil {
		return nil, err
	}
	if doc.XHTML {
		in.root, err = dom.ParseXHTML(ctx, in.text)
		return in, err
	}
	markup, isMarkup := in.text, true
	switch doc.Type {
	case mediatype.HTML:
	case mediatype.Markdown:
		markup, err = convert.Markdown(ctx, in.text)
	case mediatype.XML:
		markup, isMarkup, err = convert.Feed(ctx, in.text)
	default:
		isMarkup = false
	}
	if err == nil && isMarkup {
		in.root, err = dom.Parse(ctx, markup)
	}
	return in, err
}

var plainKinds = map[mediatype.Type]extract.PlainKind{mediatype.Text: extract.Text, mediatype.JSON: extract.JSON, mediatype.XML: extract.XML}

// see returns what a person would see of in. load is nil without a network.
func (g *Gate) see(ctx context.Context, in *input, load resource.Loader, mode Render) (*page.Page, error) {
	if in.root == nil {
		return extract.Plain(ctx, in.text, plainKinds[in.Type])
	}
	if in.Type != mediatype.HTML {
		mode = RenderOff
	}
	if mode != RenderAlways {
		p, err := g.seeStatic(ctx, in, load)
		if err != nil || mode != RenderAuto || !slices.Contains(p.Notices, page.NeedsJavaScript) {
			return p, err
		}
	}
	return g.seeRendered(ctx, in, load)
}

func (g *Gate) seeStatic(ctx context.Context, in *input, load resource.Loader) (*page.Page, error) {
	doc, err := g.styles.Compute(ctx, in.root, in.styleOptions(load))
	if err != nil {
		return nil, err
	}
	return g.extract(ctx, in, doc, load)
}

// seeRendered moves in.URL to where the page's scripts took the browser.
func (g *Gate) seeRendered(ctx context.Context, in *input, load resource.Loader) (*page.Page, error) {
	// A page's Content-Security-Policy decides which of its styles a person's browser applies.
	header := http.Header{}
	maps.Copy(header, in.Header)
	header.Set("Content-Type", "text/html; charset=utf-8")
	if in.XHTML {
		header.Set("Content-Type", "application/xhtml+xml; charset=utf-8")
	}
	doc, err := g.config.Browser.Render(ctx, &resource.Response{URL: in.baseURL(), Status: http.StatusOK, Header: header, Body: []byte(in.text)}, load)
	if err != nil {
		return nil, err
	}
	if doc.URL != "" && load != nil {
		if in.URL, err = policy.Parse(doc.URL); err != nil {
			return nil, err
		}
	}
	return g.extract(ctx, in, doc, load)
}

var imageModes = map[Images]extract.Images{
	ImagesNone: extract.ImagesNone, ImagesAlt: extract.ImagesAlt, ImagesSameSite: extract.ImagesSameSite, ImagesAll: extract.ImagesAll,
}

func (g *Gate) extract(ctx context.Context, in *input, doc *view.Document, load resource.Loader) (*page.Page, error) {
	p, err := extract.Page(ctx, doc, extract.Options{
		BaseURL: in.baseURL(), Images: imageModes[g.config.Images], KeepDataURIs: g.config.KeepDataURIs, Strict: g.config.Strict,
		Restyle: func(ctx context.Context, markup string) (*view.Document, error) {
			root, err := dom.Parse(ctx, markup)
			if err != nil {
				return nil, err
			}
			return g.styles.Compute(ctx, root, in.styleOptions(load))
		},
	})
	if err == nil && doc.SheetsMissing && !slices.Contains(p.Notices, page.StylesheetUnavailable) {
		p.Notices = append(p.Notices, page.StylesheetUnavailable)
	}
	return p, err
}
