package plainview

import (
	"context"
	"maps"
	"net/http"
	"slices"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/network/policy"
	"example.com/plainview/internal/visibility/static"
)

// see returns what a person would see of in. load is nil without a network.
func (g *Gate) see(ctx context.Context, in *parsed, load resource.Loader, mode Render) (*page.Page, error) {
	if in.Page != nil {
		return in.Page, nil
	}
	if in.Parts != nil {
		return g.seeParts(ctx, in)
	}
	if in.BrowserType == "" {
		mode = RenderOff
	}
	if in.Offline {
		load = nil
	}
	if mode == RenderAlways {
		return g.seeRendered(ctx, in, load)
	}
	p, needsBrowser, err := g.seeStatic(ctx, in, load, mode)
	if err == nil && mode == RenderAuto && needsBrowser {
		return g.seeRendered(ctx, in, load)
	}
	return p, err
}

// seeParts loads nothing: a request would tell a mail's sender that it was read.
func (g *Gate) seeParts(ctx context.Context, in *parsed) (*page.Page, error) {
	parts := in.Parts
	in.Parts = nil // their trees are most of a request's memory
	pages := make([]*page.Page, len(parts))
	for i := range parts {
		part := *in
		part.Parsed = parts[i]
		var err error
		if pages[i], err = g.see(ctx, &part, nil, RenderOff); err != nil {
			return nil, err
		}
	}
	return page.Join(pages), nil
}

func (in *parsed) styleOptions(load resource.Loader) static.Options {
	opt := static.Options{BaseURL: in.baseURL(), Loader: load, Mail: in.Mail}
	// Markdown is shown by other viewers than the one that its server's policy binds.
	if in.BrowserType != "" {
		opt.Header = in.fetched.Header
	}
	return opt
}

// seeStatic also reports whether a browser may well show something else.
func (g *Gate) seeStatic(ctx context.Context, in *parsed, load resource.Loader, mode Render) (p *page.Page, needsBrowser bool, err error) {
	opt := in.styleOptions(load)
	if mode == RenderAuto {
		opt.Scripts = static.InspectLinked
	} else if in.BrowserType != "" {
		opt.Scripts = static.FollowInline
	}
	doc, err := g.styles.Compute(ctx, in.Tree, opt)
	if err != nil {
		return nil, false, err
	}
	if p, err = g.extract(ctx, in, doc, load); err != nil {
		return nil, false, err
	}
	return p, doc.ScriptsUnfollowed || slices.Contains(p.Notices, page.NeedsJavaScript), nil
}

// seeRendered moves in's Location to where the page's scripts took the browser.
func (g *Gate) seeRendered(ctx context.Context, in *parsed, load resource.Loader) (*page.Page, error) {
	// A page's Content-Security-Policy decides which of its styles a person's browser applies.
	header := http.Header{}
	maps.Copy(header, in.fetched.Header)
	header.Set("Content-Type", in.BrowserType+"; charset=utf-8")
	doc, err := view.RendererOf(g.config.Browser).Render(ctx, &resource.Response{URL: in.baseURL(), Status: http.StatusOK, Header: header, Body: []byte(in.Source)}, load)
	if err != nil {
		return nil, err
	}
	if doc.URL != "" && load != nil {
		if in.fetched.Location, err = policy.Parse(doc.URL); err != nil {
			return nil, err
		}
	}
	return g.extract(ctx, in, doc, load)
}

var imageModes = map[Images]extract.Images{
	ImagesNone: extract.ImagesNone, ImagesAlt: extract.ImagesAlt, ImagesSameSite: extract.ImagesSameSite, ImagesAll: extract.ImagesAll,
}

func (g *Gate) extract(ctx context.Context, in *parsed, doc *view.Document, load resource.Loader) (*page.Page, error) {
	if err := g.checkStylesheets(doc.SheetFailures, g.settingsFor(in.fetched.Location)); err != nil {
		return nil, err
	}
	p, err := extract.Page(ctx, doc, extract.Options{
		BaseURL: in.baseURL(), Images: imageModes[g.config.Images], KeepDataURIs: g.config.KeepDataURIs, Strict: g.config.Strict,
		NoMain: in.noMain,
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
