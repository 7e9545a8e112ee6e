package static

import (
	"context"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/selector"
	"example.com/plainview/internal/visibility/stylesheet"
)

// sheetSet is the stylesheets of one page.
type sheetSet struct {
	fetcher
	base, preferred string
	policies        map[*html.Node]contentPolicy // in force at each element
	referrerPolicy  resource.ReferrerPolicy      // the page's

	applied  map[*html.Node]*source // for each element whose sheet applies
	inline   map[string]*source     // by text
	external map[link]*source
	missing  bool
}

// link is a request for a sheet.
type link struct{ url, integrity string }

// source is a sheet, or the want of one.
type source struct {
	url       string // what its imports are relative to
	importer  string // the address of the linked sheet that imports it, if one does
	isLinked  bool
	integrity string
	policy    contentPolicy // that its imports must meet
	sheet     *cascade.Sheet
	imports   []*source

	referrerPolicy resource.ReferrerPolicy // of the request for it
}

func newSheetSet(cache *sheetCache, budget *css.Budget, opt Options, found *prescan, quirks bool) *sheetSet {
	s := &sheetSet{
		fetcher: fetcher{cache: cache, budget: budget, page: opt.BaseURL, quirks: quirks},
		base:    opt.BaseURL, preferred: found.preferred, policies: found.policies, referrerPolicy: found.referrerPolicy,
		applied: map[*html.Node]*source{}, inline: map[string]*source{}, external: map[link]*source{},
	}
	if opt.Loader != nil {
		s.loader = stylesheet.NewFetcher(opt.Loader, opt.BaseURL)
	}
	if found.base != "" && opt.Loader != nil {
		if base, err := whatwg.ParseRef(opt.BaseURL, found.base); err == nil {
			s.base = base.Href(true)
		}
	}
	return s
}

// load gets the sheets that apply, and then their imports, a level at a time.
func (s *sheetSet) load(ctx context.Context, owners map[*html.Node][]*html.Node) error {
	var level []*source
	for shadow, elements := range owners {
		for _, n := range s.enabled(elements, shadow == nil) {
			if n.DataAtom == atom.Link {
				s.applied[n] = s.refer(&source{url: s.base, policy: s.policies[n]}, selector.AttributeValue(n, "href"), n, &level)
			} else {
				s.applied[n] = s.embed(n, &level)
			}
		}
	}
	for depth := 0; len(level) > 0 && s.budget.Err() == nil; depth++ {
		switch {
		case depth > limit.ImportDepth:
			return limit.Exceeded("levels of @import", limit.ImportDepth)
		case len(s.external) > limit.Stylesheets:
			return limit.Exceeded("stylesheets", limit.Stylesheets)
		}
		if err := s.fetchAll(ctx, level); err != nil {
			return err
		}
		var next []*source
		for _, src := range level {
			if src.sheet == nil {
				s.missing = true
				continue
			}
			for _, rule := range src.sheet.Imports {
				src.imports = append(src.imports, s.refer(src, rule.URL, &html.Node{}, &next))
			}
		}
		level = next
	}
	return s.budget.Err()
}

// enabled returns the elements whose sheets a browser applies.
func (s *sheetSet) enabled(elements []*html.Node, inDocument bool) (enabled []*html.Node) {
	var candidates []*html.Node
	preferred := s.preferred // of the titled sheets, only those with the first title apply
	for _, n := range elements {
		if isStylesheet(n) {
			candidates = append(candidates, n)
			if preferred == "" && !isAlternate(n) {
				preferred = selector.AttributeValue(n, "title")
			}
		}
	}
	for _, n := range candidates {
		title := selector.AttributeValue(n, "title")
		chosen := title == preferred && title != "" || (title == "" || !inDocument) && !isAlternate(n)
		if chosen && (swapsOnLoad(n, "media") || cascade.MediaHolds(selector.AttributeValue(n, "media"), s.budget)) {
			enabled = append(enabled, n)
		}
	}
	return enabled
}

func isStylesheet(n *html.Node) bool {
	kind := selector.AttributeValue(n, "type")
	if n.DataAtom == atom.Style {
		return kind == "" || css.EqualFold(kind, "text/css")
	}
	kind, _, _ = strings.Cut(kind, ";")
	return (hasRelation(n, "stylesheet") || hasRelation(n, "preload") && swapsOnLoad(n, "rel")) &&
		(kind == "" || css.EqualFold(strings.TrimSpace(kind), "text/css")) &&
		!selector.HasAttribute(n, "disabled") && strings.TrimSpace(selector.AttributeValue(n, "href")) != ""
}

func hasRelation(n *html.Node, relation string) bool {
	return selector.HasWord(css.Lower(selector.AttributeValue(n, "rel")), relation)
}

func isAlternate(n *html.Node) bool { return n.DataAtom == atom.Link && hasRelation(n, "alternate") }

// swapsOnLoad knows the idiom that loads a sheet without blocking the page:
// onload="this.media='all'", or onload="this.rel='stylesheet'".
func swapsOnLoad(n *html.Node, property string) bool {
	return strings.Contains(selector.AttributeValue(n, "onload"), "this."+property)
}

func (s *sheetSet) embed(n *html.Node, pending *[]*source) *source {
	var parts []string
	for child := range n.ChildNodes() {
		if child.Type == html.TextNode {
			parts = append(parts, child.Data)
		}
	}
	text := strings.Join(parts, "")
	policy := s.policies[n]
	if policy.size > 0 && (!s.budget.Spend(stepsPerPolicyByte*(policy.size+len(text))) || !policy.allowsElement(text, selector.AttributeValue(n, "nonce"))) {
		return nil
	}
	src := s.inline[text]
	if src == nil {
		src = &source{url: s.base, policy: policy, sheet: cascade.Parse(text, "<style>", s.budget)}
		s.inline[text], *pending = src, append(*pending, src)
	}
	return src
}

// refer returns the sheet at an address, and adds it to pending if it is new.
// owner is its <link>, or an empty element for an import.
func (s *sheetSet) refer(from *source, address string, owner *html.Node, pending *[]*source) *source {
	base := from.url
	address = strings.TrimSpace(address)
	if !isDataURL(address) {
		if s.loader == nil || len(s.external) > limit.Stylesheets {
			s.missing = true
			return nil
		}
		if isDataURL(base) {
			base = s.base
		}
		url, err := whatwg.ParseRef(base, address)
		if err != nil {
			return nil
		}
		address = url.Href(true)
	}
	if !s.budget.Spend(stepsPerSourceByte*from.policy.size) || !from.policy.allowsURL(address, selector.AttributeValue(owner, "nonce"), s.page) {
		return nil
	}
	key := link{address, selector.AttributeValue(owner, "integrity")}
	src := s.external[key]
	if src == nil {
		src = &source{url: address, integrity: key.integrity, policy: from.policy, isLinked: true}
		if from.isLinked && !isDataURL(from.url) {
			src.importer = from.url
		}
		src.referrerPolicy = s.referrerPolicy.With(selector.AttributeValue(owner, "referrerpolicy"))
		s.external[key], *pending = src, append(*pending, src)
	}
	return src
}

// attach returns the sheets of some elements, with their imports.
func (s *sheetSet) attach(owners []*html.Node) (sheets []*cascade.Attached) {
	for _, owner := range owners {
		if attached := s.attachSource(s.applied[owner], owner, nil); attached != nil {
			sheets = append(sheets, attached)
		}
	}
	return sheets
}

// stepsPerAttachment bounds imports that fan out, each naming the next twice.
const stepsPerAttachment = 1000

func (s *sheetSet) attachSource(src *source, owner *html.Node, importers []*source) *cascade.Attached {
	if src == nil || src.sheet == nil || !s.budget.Spend(stepsPerAttachment+len(src.imports)) {
		return nil
	}
	for _, importer := range importers {
		if importer == src {
			return nil
		}
	}
	attached := &cascade.Attached{Sheet: src.sheet, Owner: owner}
	for _, imported := range src.imports {
		attached.Imported = append(attached.Imported, s.attachSource(imported, owner, append(importers, src)))
	}
	return attached
}
