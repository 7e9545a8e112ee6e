package selector

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css"
)

// stepsPerAnswer is the cost of an answer that is cached.
const stepsPerAnswer = 20

// Attribute returns the value of n's attribute, and whether it has one.
func Attribute(n *html.Node, name string) (string, bool) {
	for i := range n.Attr {
		if n.Attr[i].Key == name {
			return n.Attr[i].Val, true
		}
	}
	return "", false
}

// AttributeValue is [Attribute] for callers to whom an absent attribute is an empty one.
func AttributeValue(n *html.Node, name string) string {
	value, _ := Attribute(n, name)
	return value
}

// HasAttribute reports whether n has an attribute.
func HasAttribute(n *html.Node, name string) bool {
	_, has := Attribute(n, name)
	return has
}

// attribute is [Attribute] for a name in lower case, paid from the budget.
func (m *Matcher) attribute(n *html.Node, name string) (value string, ok bool) {
	value, ok = Attribute(n, name)
	if !ok && n.Namespace != "" { // viewBox keeps its case
		for _, a := range n.Attr {
			if css.EqualFold(a.Key, name) {
				value, ok = a.Val, true
			}
		}
	}
	return value, m.Budget.Spend(len(n.Attr)/2+len(value)/css.BytesPerStep) && ok
}

func (m *Matcher) flag(n *html.Node, name string) bool {
	_, ok := m.attribute(n, name)
	return ok
}

func (m *Matcher) language(n *html.Node) string {
	for ; n != nil && m.Budget.Spend(css.StepsPerNode); n = n.Parent {
		if value, ok := m.attribute(n, "lang"); ok {
			return value
		}
	}
	return m.Language
}

func namespaceURL(n *html.Node) string {
	switch n.Namespace {
	case "svg":
		return "http://www.w3.org/2000/svg"
	case "math":
		return "http://www.w3.org/1998/Math/MathML"
	}
	return "http://www.w3.org/1999/xhtml"
}

func isTemplate(n *html.Node) bool { return n.DataAtom == atom.Template && n.Namespace == "" }

// IsShadowRoot reports whether n is the <template> that gives its parent a shadow tree.
func (m *Matcher) IsShadowRoot(n *html.Node) bool {
	if !declaresShadow(n) || !canHost(n.Parent) {
		return false
	}
	first, known := m.shadows[n.Parent]
	if !known {
		for first = n.Parent.FirstChild; !declaresShadow(first); {
			first = first.NextSibling
		}
		remember(&m.shadows, n.Parent, first)
	}
	return first == n
}

func declaresShadow(n *html.Node) bool {
	if !isTemplate(n) {
		return false
	}
	mode, _ := Attribute(n, "shadowrootmode")
	return css.EqualFold(mode, "open") || css.EqualFold(mode, "closed")
}

// canHost follows https://dom.spec.whatwg.org/#valid-shadow-host-name
func canHost(n *html.Node) bool {
	return n != nil && n.Type == html.ElementNode && n.Namespace == "" && (isCustomName(n.Data) ||
		oneOf(n.Data, "div span p section article aside blockquote body footer h1 h2 h3 h4 h5 h6 header main nav"))
}

func isCustomName(name string) bool {
	return strings.Contains(name, "-") &&
		!oneOf(name, "annotation-xml color-profile font-face font-face-src font-face-uri font-face-format font-face-name missing-glyph")
}

func (m *Matcher) isShadowHost(n *html.Node) bool { return m.Shadow != nil && n == m.Shadow.Parent }

// Parent returns the parent element that the current tree's selectors can see.
func (m *Matcher) Parent(n *html.Node) *html.Node {
	switch parent := n.Parent; {
	case parent == nil || parent.Type != html.ElementNode || m.isShadowHost(n):
		return nil
	case parent == m.Shadow:
		return parent.Parent
	case isTemplate(parent):
		return nil
	default:
		return parent
	}
}

func (m *Matcher) isElement(n *html.Node) bool {
	return n.Type == html.ElementNode && (n.DataAtom != atom.Template || !m.IsShadowRoot(n))
}

func (m *Matcher) previous(n *html.Node) *html.Node {
	for n = n.PrevSibling; n != nil && m.Budget.Spend(css.StepsPerNode); n = n.PrevSibling {
		if m.isElement(n) {
			return n
		}
	}
	return nil
}

func (m *Matcher) next(n *html.Node) *html.Node {
	for n = n.NextSibling; n != nil && m.Budget.Spend(css.StepsPerNode); n = n.NextSibling {
		if m.isElement(n) {
			return n
		}
	}
	return nil
}

// Siblings returns n's place among the elements of its parent, from one, and their number.
func (m *Matcher) Siblings(n *html.Node) (index, count int) {
	index = m.position(&nth{}, n)
	return index, index + m.position(&nth{fromEnd: true}, n) - 1
}
