// Package htmltree builds the HTML tree of a document that is not HTML. Text
// goes in as text nodes, so it cannot become markup.
package htmltree

import (
	"context"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/dom"
)

// Builder makes one document, and counts its nodes.
type Builder struct {
	Root, Body *html.Node
	nodes      int
}

// New returns the builder of an empty document.
func New(title string) *Builder {
	b := &Builder{Root: &html.Node{Type: html.DocumentNode}}
	b.Root.AppendChild(&html.Node{Type: html.DoctypeNode, Data: "html"})
	top := b.Add(b.Root, atom.Html)
	b.Text(b.Add(b.Add(top, atom.Head), atom.Title), title)
	b.Body = b.Add(top, atom.Body)
	return b
}

// Add appends an element. attributes are names and values in turn, and one with an empty value is left out.
func (b *Builder) Add(parent *html.Node, tag atom.Atom, attributes ...string) *html.Node {
	n := &html.Node{Type: html.ElementNode, Data: tag.String(), DataAtom: tag}
	for i := 0; i < len(attributes); i += 2 {
		if attributes[i+1] != "" {
			n.Attr = append(n.Attr, html.Attribute{Key: attributes[i], Val: attributes[i+1]})
		}
	}
	parent.AppendChild(n)
	b.nodes++
	return n
}

// Text appends text.
func (b *Builder) Text(parent *html.Node, text string) {
	if text != "" {
		parent.AppendChild(&html.Node{Type: html.TextNode, Data: text})
		b.nodes++
	}
}

// Markup parses HTML by itself, so that what it leaves open reaches no further.
// It appends and returns one element of the given tag that holds it all.
func (b *Builder) Markup(ctx context.Context, parent *html.Node, tag atom.Atom, markup string) (*html.Node, error) {
	root, err := dom.Parse(ctx, "<!doctype html><body>"+markup)
	if err != nil {
		return nil, err
	}
	top := root.LastChild
	for top.DataAtom != atom.Html {
		top = top.PrevSibling // a comment after </html>
	}
	// These two stay, since attributes that the markup gave them may hide it.
	for n := range top.ChildNodes() {
		if n.DataAtom == atom.Body {
			n.Data, n.DataAtom = tag.String(), tag
		}
	}
	top.Data, top.DataAtom = tag.String(), tag
	top.RemoveChild(top.FirstChild) // the empty <head>
	root.RemoveChild(top)
	parent.AppendChild(top)
	for n := range top.Descendants() {
		if b.nodes++; n.DataAtom == atom.Meta {
			n.Attr = nil // a part may not redirect the whole, or set its policy
		}
	}
	return top, b.Err(ctx)
}

// Err returns a *limit.Error once the tree has too many nodes, or else the error of ctx.
func (b *Builder) Err(ctx context.Context) error {
	if b.nodes > limit.Nodes {
		return limit.Exceeded("nodes", limit.Nodes)
	}
	return ctx.Err()
}
