package dom

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
)

// flatten does what Chromium does below the limit on depth: each element keeps its text,
// but the elements within it become its next siblings.
func flatten(root *html.Node) { flattenAt(root, 0) }

func flattenAt(parent *html.Node, depth int) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch {
		case depth < limit.Depth, depth == limit.Depth && n.DataAtom == atom.Template: // whose content stays inert
			flattenAt(n, depth+1)
		default:
			hoistElements(n)
		}
	}
}

func hoistElements(n *html.Node) {
	for child := n.LastChild; child != nil; {
		previous := child.PrevSibling
		if child.Type == html.ElementNode {
			n.RemoveChild(child)
			n.Parent.InsertBefore(child, n.NextSibling)
		}
		child = previous
	}
}
