// Package extract turns a styled tree, or plain text, into a page: the blocks
// that a person would see, and the passages that are withheld. Output is built
// from visible text, never made by deleting from the input.
//
// It may import base and model.
package extract

import (
	"context"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/extract/maincontent"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// Images says how much of a page's images is passed. Each level adds to the last.
type Images uint8

// The levels.
const (
	ImagesNone     Images = iota
	ImagesAlt             // short alt text
	ImagesSameSite        // links to the site's own images
	ImagesAll             // links to every image
)

// Options adjust extraction. The zero value passes the least.
type Options struct {
	// BaseURL resolves links. Without one, relative links keep only their text.
	BaseURL      string
	Images       Images
	KeepDataURIs bool
	// Strict withholds collapsed and deferred text too.
	Strict bool
	// Restyle parses and styles the body of a <noscript>. Without it, that text is withheld.
	Restyle func(ctx context.Context, html string) (*view.Document, error)
	// NoMain says that the caller will not ask which blocks are main content, so they may go unmarked.
	NoMain bool
	// Label runs in place of maincontent.Label, for training that package's model.
	Label func(maincontent.Page)
}

// Page extracts the text of doc. Its errors are those of ctx and of
// opt.Restyle, and *limit.Error.
func Page(ctx context.Context, doc *view.Document, opt Options) (*page.Page, error) {
	if doc.Root == nil {
		return &page.Page{}, nil
	}
	w := newWalker(ctx, doc, opt)
	w.title(findTitle(doc.Root))
	w.document(doc.Root, scope{})
	w.noscriptBodies()
	w.endPassage()
	if w.err != nil {
		return nil, w.err
	}

	p := &page.Page{Blocks: w.blocks, Withheld: w.passages, Anchors: w.anchors}
	read := maincontent.Page{Blocks: p.Blocks, Linked: w.linked, Openings: w.openings, Boxes: w.boxes, About: w.about}
	switch {
	case opt.Label != nil:
		opt.Label(read)
	case opt.NoMain:
		if maincontent.LabelRegions(read); w.noticesNeedMain() {
			maincontent.Label(read)
		}
	default:
		maincontent.Label(read)
	}
	p.Notices = w.notices()
	moveLayoutLast(p)
	p.Blocks = append(p.Blocks, w.metadata.byline(p.Blocks)...)
	return p, nil
}

// findTitle returns the first <title>, which a stray tag may have pushed into the body.
func findTitle(root *view.Node) *view.Node {
	n := root
	for n != nil && tagOf(n) != atom.Title {
		n = following(n, root, !isIgnored(n) && n.Source.Namespace == "")
	}
	return n
}

// findInHead returns the first child of <head> with a tag, or nil.
func findInHead(root *view.Node, tag atom.Atom) *view.Node {
	head := root.FirstChild
	for head != nil && tagOf(head) != atom.Head {
		head = head.NextSibling
	}
	if head == nil {
		return nil
	}
	for n := head.FirstChild; n != nil; n = n.NextSibling {
		if tagOf(n) == tag {
			return n
		}
	}
	return nil
}

// tagOf returns the tag of an HTML element, and 0 for any other node.
func tagOf(n *view.Node) atom.Atom {
	if n.Source.Namespace != "" || n.Source.Type != html.ElementNode {
		return 0
	}
	return n.Source.DataAtom
}

// moveLayoutLast puts site navigation, and then footers, after the content.
func moveLayoutLast(p *page.Page) {
	var next [page.Footer + 2]int
	for i := range p.Blocks {
		next[p.Blocks[i].Region+1]++
	}
	if next[page.Content+1] == len(p.Blocks) {
		return
	}
	next[page.Footer] += next[page.Navigation]

	// For each old index: its new one, and that of the next block of content.
	moved, content := make([]int, len(p.Blocks)+1), make([]int, len(p.Blocks)+1)
	blocks := p.Blocks
	for i := range blocks {
		region := blocks[i].Region
		moved[i], content[i] = next[region], next[page.Content]
		next[region]++
	}
	moved[len(blocks)], content[len(blocks)] = len(blocks), next[page.Content]

	for i := range p.Withheld {
		p.Withheld[i].Before = moved[p.Withheld[i].Before]
	}
	for i := range p.Anchors {
		a := &p.Anchors[i]
		if content[a.Start] < content[a.End] {
			a.Start, a.End = content[a.Start], content[a.End]
		} else {
			a.Start, a.End = moved[a.Start], min(moved[a.Start]+a.End-a.Start, len(blocks))
		}
	}
	for i := range blocks {
		for to := moved[i]; to != i; to = moved[i] {
			blocks[i], blocks[to], moved[i], moved[to] = blocks[to], blocks[i], moved[to], to
		}
	}
}
