package static_test

import (
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static"
)

func parse(t testing.TB, page string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// compute styles a page that links to nothing.
func compute(t testing.TB, page string) *view.Document {
	t.Helper()
	doc, err := static.NewEngine().Compute(t.Context(), parse(t, page), static.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, page)
	}
	return doc
}

func walk(n *view.Node, visit func(*view.Node)) {
	visit(n)
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		walk(child, visit)
	}
}

// lookFor returns a text node that holds text, a seen one if there is one, or nil.
func lookFor(doc *view.Document, text string) (found *view.Node) {
	walk(doc.Root, func(n *view.Node) {
		if n.Source.Type == html.TextNode && strings.Contains(n.Source.Data, text) && (found == nil || found.Hidden != nil) {
			found = n
		}
	})
	return found
}

func find(t testing.TB, doc *view.Document, text string) *view.Node {
	t.Helper()
	n := lookFor(doc, text)
	if n == nil {
		t.Fatalf("the view lacks %q", text)
	}
	return n
}
