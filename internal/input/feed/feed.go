// Package feed reads RSS, Atom and JSON Feed. A feed becomes an HTML tree, since
// its entries are HTML and can hide text as any page does.
//
// The parser is our own, since gofeed 1.4.2 turns CDATA within XHTML content into
// markup, and refuses a feed that is cut short.
package feed

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/input/htmltree"
	"example.com/plainview/internal/model/document"
)

// feed is what the three formats have in common.
type feed struct {
	head    entry
	entries []entry
	// paging are the links to the feed's other pages.
	paging []link
}

// entry is an item of a feed, or the feed's own heading.
type entry struct {
	title, summary, content rich
	// mediaDescription is what a video or podcast says of itself.
	mediaDescription rich
	address          string
	published        string
	updated          string
	authors, tags    []string
	// facts are short labelled values, such as "Duration: 41:07".
	facts []string
	links []link
}

type link struct{ label, address string }

// rich is text in one of a few forms.
type rich struct {
	text string
	form form
	base string // that relative links in HTML resolve against, if not the feed's own address
}

type form uint8

const (
	words form = iota // its line breaks mean nothing
	lines
	markup
	code
)

// parsed builds the tree of f.
func (f *feed) parsed(ctx context.Context) (document.Parsed, error) {
	title := ""
	if f.head.title.form == words {
		title = f.head.title.text
	}
	w := writer{htmltree.New(title)}
	if err := w.entry(ctx, &f.head, atom.H1); err != nil {
		return document.Parsed{}, err
	}
	w.links(w.Body, f.paging) // before the entries, so that the first part of a long feed has them
	for i := range f.entries {
		if err := w.entry(ctx, &f.entries[i], atom.H2); err != nil {
			return document.Parsed{}, err
		}
	}
	return document.Parsed{Tree: w.Root}, nil
}

type writer struct{ *htmltree.Builder }

func (w writer) entry(ctx context.Context, e *entry, heading atom.Atom) error {
	// Paint is contained, so that one entry cannot draw over another.
	article := w.Add(w.Body, atom.Article, "style", "contain:paint")
	title := w.Add(w.Add(article, heading), atom.A, "href", e.address)
	if err := w.rich(ctx, title, atom.Span, cmp.Or(e.title, rich{text: e.address})); err != nil {
		return err
	}
	w.Text(w.Add(article, atom.P), e.byline())
	body := cmp.Or(e.content, e.summary)
	if err := w.rich(ctx, article, atom.Div, body); err != nil {
		return err
	}
	if description := e.mediaDescription; description.text != body.text && description.text != e.summary.text {
		if err := w.rich(ctx, article, atom.Div, description); err != nil {
			return err
		}
	}
	w.links(article, slices.DeleteFunc(e.links, func(l link) bool { return l.address == e.address }))
	return w.Err(ctx)
}

func (e *entry) byline() string {
	parts := []string{cmp.Or(e.published, e.updated), strings.Join(e.authors, ", ")}
	if e.published != "" && e.updated != "" && e.updated != e.published {
		parts[0] += " (updated " + e.updated + ")"
	}
	if len(e.tags) > 0 {
		parts = append(parts, "Tags: "+strings.Join(e.tags, ", "))
	}
	return strings.Join(slices.DeleteFunc(append(parts, e.facts...), func(s string) bool { return s == "" }), " · ")
}

func (w writer) links(parent *html.Node, links []link) {
	paragraph := w.Add(parent, atom.P)
	written := map[string]bool{"": true}
	for _, l := range links {
		if written[l.address] {
			continue
		}
		if paragraph.FirstChild != nil {
			w.Text(paragraph, " · ")
		}
		w.Text(w.Add(paragraph, atom.A, "href", l.address), l.label)
		written[l.address] = true
	}
}

func (w writer) rich(ctx context.Context, parent *html.Node, tag atom.Atom, r rich) error {
	switch {
	case r.text == "":
	case r.form == code:
		w.Text(w.Add(parent, atom.Pre), r.text)
	case r.form == lines:
		w.Text(w.Add(parent, tag, "style", "white-space:pre-line"), r.text)
	case r.form == words || !strings.ContainsAny(r.text, "<&"):
		w.Text(w.Add(parent, tag), r.text)
	default:
		top, err := w.Markup(ctx, parent, tag, r.text)
		if err != nil {
			return err
		}
		rebase(top, r.base)
	}
	return nil
}

// rebase applies an xml:base to the links below top.
func rebase(top *html.Node, base string) {
	for n := range top.Descendants() {
		for i, a := range n.Attr {
			if a.Key == "href" || a.Key == "src" {
				n.Attr[i].Val = resolve(base, a.Val)
			}
		}
	}
}

// resolve returns reference as it is if there is no base, or if either is not a URL.
func resolve(base, reference string) string {
	if base == "" || reference == "" {
		return reference
	}
	from, err := url.Parse(base)
	if err != nil {
		return reference
	}
	to, err := from.Parse(strings.TrimSpace(reference))
	if err != nil {
		return reference
	}
	return to.String()
}

// attachment labels a file by the kind of its media type. The type itself is not shown to people.
func attachment(mediaType, address string) link {
	switch kind, subtype, _ := strings.Cut(mediaType, "/"); {
	case kind == "audio" || kind == "video" || kind == "image":
		return link{strings.ToUpper(kind[:1]) + kind[1:], address}
	case subtype == "pdf":
		return link{"PDF", address}
	}
	return link{"Attachment", address}
}
