package extract

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/view"
)

func isText(n *view.Node) bool { return n.Source.Type == html.TextNode }

// lookUp finds an attribute among an element's first few, and cuts its value
// short. Each of many children may ask, and must not pay for a bloated parent.
func lookUp(n *view.Node, name string) (value string, found bool) {
	const longestValue = 512
	attrs := n.Source.Attr
	for i := range min(len(attrs), lookahead) {
		if a := &attrs[i]; a.Key == name {
			return a.Val[:min(len(a.Val), longestValue)], true
		}
	}
	return "", false
}

func attr(n *view.Node, name string) string {
	value, _ := lookUp(n, name)
	return value
}

func hasAttr(n *view.Node, name string) bool {
	_, found := lookUp(n, name)
	return found
}

// ownAttr returns the whole of an attribute of the element being read.
func ownAttr(n *view.Node, name string) string {
	value, _ := n.Attr(name)
	return value
}

func hasClass(n *view.Node, name string) bool {
	classes := attr(n, "class")
	if !strings.Contains(classes, name) {
		return false
	}
	for class := range strings.FieldsSeq(classes) {
		if class == name {
			return true
		}
	}
	return false
}

// isIgnored reports whether an element's content is source code, not text.
func isIgnored(n *view.Node) bool {
	tag := n.Source.DataAtom
	return tag == atom.Script || tag == atom.Style || tag == atom.Template
}

// following returns the node after n in a walk of root's descendants, or nil.
// Unless enter is set, it passes over n's own.
func following(n, root *view.Node, enter bool) *view.Node {
	if enter && n.FirstChild != nil {
		return n.FirstChild
	}
	for ; n != root; n = n.Parent {
		if n.NextSibling != nil {
			return n.NextSibling
		}
	}
	return nil
}

// lookahead bounds how many nodes are looked at to classify an element. Elements
// nest, so looking at all of each would take quadratic time.
const lookahead = 64

// findNear returns the first of root's first few descendants that matches, or nil.
func findNear(root *view.Node, matches func(*view.Node) bool) *view.Node {
	return findAmong(root, lookahead, matches)
}

// hasMoreThan reports whether root has more than count descendants.
func hasMoreThan(root *view.Node, count int) bool {
	return findAmong(root, count+1, func(*view.Node) bool { count--; return count < 0 }) != nil
}

// findAmong returns the first of root's first count descendants that matches, or nil.
func findAmong(root *view.Node, count int, matches func(*view.Node) bool) *view.Node {
	n := root.FirstChild
	for steps := 0; n != nil && steps < count; steps++ {
		if matches(n) {
			return n
		}
		n = following(n, root, !isIgnored(n))
	}
	return nil
}

func hasWords(n *view.Node) bool { return isText(n) && !isBlank(n.Source.Data) }

func isSeenText(n *view.Node) bool { return n.Hidden == nil && hasWords(n) }

// textOf returns all the text within an element, seen or not.
func textOf(root *view.Node) string {
	if only := root.FirstChild; only != nil && only == root.LastChild && isText(only) {
		return only.Source.Data
	}
	var text strings.Builder
	for n := root.FirstChild; n != nil; n = following(n, root, true) {
		if isText(n) {
			text.WriteString(n.Source.Data)
		}
	}
	return text.String()
}

// nextElement returns the next sibling that is an element, or nil.
func nextElement(n *view.Node) *view.Node { return elementFrom(n.NextSibling) }

func firstElement(n *view.Node) *view.Node { return elementFrom(n.FirstChild) }

func elementFrom(n *view.Node) *view.Node {
	for steps := 0; n != nil && steps < lookahead; n, steps = n.NextSibling, steps+1 {
		if !isText(n) && !n.Generated {
			return n
		}
	}
	return nil
}

// attributes are those that every element is asked for.
type attributes struct {
	id, class, role, title, label string
	ariaHidden                    bool
}

func attributesOf(n *view.Node) (a attributes) {
	for i := range n.Source.Attr {
		switch pair := &n.Source.Attr[i]; pair.Key {
		case "id":
			a.id = pair.Val
		case "class":
			a.class = pair.Val
		case "role":
			a.role = pair.Val
		case "title":
			a.title = pair.Val
		case "aria-label", "aria-description":
			if a.label != "" {
				a.label += "\n"
			}
			a.label += pair.Val
		case "aria-hidden":
			a.ariaHidden = strings.EqualFold(strings.TrimSpace(pair.Val), "true")
		}
	}
	return a
}
