// Package static shows an HTML tree as a browser would, without a browser: it
// gathers the page's stylesheets, runs the cascade over the flat tree, and marks
// the text that a person would not see, with the cause. docs/visibility.md says
// what it knows and where it guesses.
package static

import (
	"context"
	"errors"
	"net/http"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/cache"
	"example.com/plainview/internal/base/slab"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/static/layout"
	"example.com/plainview/internal/visibility/static/paint"
)

// Engine computes views of documents, and keeps their stylesheets for a while.
// It is safe for concurrent use.
type Engine struct {
	cache *sheetCache
	boxes slab.Pool[layout.Box]
}

// NewEngine returns an engine with an empty cache.
func NewEngine() *Engine { return &Engine{cache: cache.New[cachedSheet](cachedBytes, cacheTime)} }

// Options is what a document's styles depend on.
type Options struct {
	// BaseURL is the address of the document.
	BaseURL string
	// Loader fetches linked and imported stylesheets. If it is nil, or one
	// cannot be had, the well-known hiding classes hide.
	Loader resource.Loader
	// Header is that of the response, or nil. Its Content-Security-Policy decides which styles apply.
	Header http.Header
	// Mail shows the document as mail clients do: no script runs, and Outlook's mso-hide: all hides.
	Mail bool
	// Scripts is how much attention the document's scripts get.
	Scripts Scripts
}

// Compute returns the view of a document that was parsed with scripting on, and may change root.
// It returns a *limit.Error for input past a limit, and ctx's error if that ends.
func (e *Engine) Compute(ctx context.Context, root *html.Node, opt Options) (*view.Document, error) {
	top := root.FirstChild
	for top != nil && top.DataAtom != atom.Html {
		top = top.NextSibling
	}
	if top == nil {
		return nil, errors.New("the document has no root element")
	}
	budget, quirks := css.NewBudget(ctx), isQuirky(root)
	images := pictures{budget: budget}
	styler := cascade.NewStyler(budget, quirks, images.read)
	defer styler.Close()
	found := prescanDocument(top, styler.Matcher(), opt.Header, nil)
	hasScripts, scripts := found.hasScripts && !opt.Mail, followScripts(ctx, root, found, budget, opt, quirks)
	if scripts.Changed {
		found = prescanDocument(top, styler.Matcher(), opt.Header, scripts.Removed)
	}
	styler.Outlook, styler.Restyled = opt.Mail, scripts.Restyled
	if policy := found.policy; len(policy.attributes) > 0 {
		styler.AllowsAttribute = func(n *html.Node, text string) bool {
			isEarlier := n == top && found.policyInMeta // <html> is styled before any <meta> is read
			return isEarlier || scripts.Restyled[n] || budget.Spend(stepsPerPolicyByte*(policy.size+len(text))) && policy.allowsAttribute(text)
		}
	}
	sheets := newSheetSet(e.cache, budget, opt, found, quirks)
	if err := sheets.load(ctx, found.sheets); err != nil {
		return nil, err
	}

	b := builder{styler: styler, budget: budget, prescan: found, sheets: sheets, boxes: e.boxes.Get()}
	defer e.boxes.Put(b.boxes)
	document := styler.NewTree(nil, nil, append(metaSheets(found.colorScheme, budget), sheets.attach(found.sheets[nil])...))
	if opt.Loader == nil || sheets.missing {
		styler.GuessHidingClasses(document)
	}
	box := b.build(top, document)
	if budget.Err() == nil {
		painted := paint.Page{
			Root: box, Styler: styler, Budget: budget, HasScripts: hasScripts, SheetsMissing: sheets.missing,
			SVGElement: func(id string) *layout.Box { return b.resources[id] }, Picture: images.read, Disclosures: b.disclosures,
		}
		if opt.Loader != nil {
			links := linkedPictures{pictures: &images, loader: opt.Loader, base: sheets.base, referrerPolicy: found.referrerPolicy}
			painted.LinkedPicture = func(link cssvalue.Link) cssvalue.Image { return links.fetch(ctx, link) }
		}
		paint.MarkHidden(painted)
	}
	if err := budget.Err(); err != nil {
		return nil, err
	}
	doc := &view.Document{Root: box.Node, SheetsMissing: sheets.missing}
	addOpeners(box.Node, scripts.Openers)
	doc.ScriptsUnfollowed = opt.Scripts == InspectLinked && (scripts.Unfollowed || linkedScriptsMayHide(ctx, scripts.External, sheets.base, opt))
	if sheets.loader != nil {
		doc.SheetFailures = sheets.loader.Failures()
	}
	return doc, nil
}

// metaSheets returns what <meta name="color-scheme"> stands for.
func metaSheets(schemes string, budget *css.Budget) []*cascade.Attached {
	schemes = css.Lower(schemes)
	if !selector.HasWord(schemes, "dark") || selector.HasWord(schemes, "light") {
		return nil
	}
	return []*cascade.Attached{{Sheet: cascade.Parse("@layer { html { color-scheme: dark } }", "<meta>", budget)}}
}
