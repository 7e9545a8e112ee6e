package selector

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/direction"
	"example.com/plainview/internal/visibility/static/css"
)

// statePredicate decides a pseudo-class that takes no argument:
// https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes
type statePredicate func(*Matcher, *html.Node) bool

func stateNamed(name string) statePredicate {
	if state := structuralState(name); state != nil {
		return state
	}
	switch name {
	case "link", "any-link", "-webkit-any-link":
		return func(m *Matcher, n *html.Node) bool { return is(n, atom.A, atom.Area) && m.flag(n, "href") }
	case "defined": // only a script can define a custom element
		return func(m *Matcher, n *html.Node) bool {
			return n.Namespace != "" || !isCustomName(n.Data) && !m.flag(n, "is")
		}
	case "open":
		return func(m *Matcher, n *html.Node) bool { return is(n, atom.Details, atom.Dialog) && m.flag(n, "open") }
	case "focus", "focus-visible":
		return func(m *Matcher, n *html.Node) bool { return m.survey(n).focus == n }
	case "focus-within":
		return hasFocusWithin
	}
	return formState(name)
}

func structuralState(name string) statePredicate {
	switch name {
	case "root":
		return isRoot
	case "empty":
		return isEmpty
	case "first-child":
		return func(m *Matcher, n *html.Node) bool { return m.previous(n) == nil }
	case "last-child":
		return func(m *Matcher, n *html.Node) bool { return m.next(n) == nil }
	case "only-child":
		return func(m *Matcher, n *html.Node) bool { return m.previous(n) == nil && m.next(n) == nil }
	case "first-of-type":
		return func(m *Matcher, n *html.Node) bool { return lastOfType(n, m.previous) }
	case "last-of-type":
		return func(m *Matcher, n *html.Node) bool { return lastOfType(n, m.next) }
	case "only-of-type":
		return func(m *Matcher, n *html.Node) bool { return lastOfType(n, m.previous) && lastOfType(n, m.next) }
	}
	return nil
}

func is(n *html.Node, tags ...atom.Atom) bool {
	for _, tag := range tags {
		if n.DataAtom == tag {
			return true
		}
	}
	return false
}

func isRoot(_ *Matcher, n *html.Node) bool {
	return n.Parent == nil || n.Parent.Type == html.DocumentNode
}

func isEmpty(m *Matcher, n *html.Node) bool {
	for child := n.FirstChild; child != nil && !isTemplate(n) && m.Budget.Spend(css.StepsPerNode); child = child.NextSibling {
		if child.Type == html.TextNode || m.isElement(child) {
			return false
		}
	}
	return true
}

// lastOfType reports whether step reaches no sibling with n's tag.
func lastOfType(n *html.Node, step func(*html.Node) *html.Node) bool {
	for sibling := step(n); sibling != nil; sibling = step(sibling) {
		if sibling.Data == n.Data {
			return false
		}
	}
	return true
}

// Direction returns "ltr" or "rtl", by the dir attribute of n or of an ancestor.
func (m *Matcher) Direction(n *html.Node) string {
	for ; n != nil && m.Budget.Spend(css.StepsPerNode); n = n.Parent {
		dir, _ := m.attribute(n, "dir")
		dir = css.Lower(dir)
		switch dir {
		case "ltr", "rtl":
			return dir
		case "auto":
			return cmp.Or(m.firstLetterDirection(n), "ltr")
		}
		if is(n, atom.Bdi) {
			return cmp.Or(m.firstLetterDirection(n), "ltr")
		}
	}
	return "ltr"
}

// firstLetterDirection passes over the elements that have a direction of their own. Without a letter, it returns "".
func (m *Matcher) firstLetterDirection(n *html.Node) (found string) {
	for child := n.FirstChild; child != nil && found == "" && m.Budget.Spend(css.StepsPerNode+len(child.Data)); child = child.NextSibling {
		switch i := strings.IndexFunc(child.Data, unicode.IsLetter); {
		case child.Type == html.ElementNode && !is(child, atom.Bdi, atom.Script, atom.Style, atom.Textarea) && !m.flag(child, "dir"):
			found = m.firstLetterDirection(child)
		case child.Type != html.TextNode || i < 0:
		case strings.IndexFunc(child.Data[i:], direction.IsRightToLeft) == 0:
			return "rtl"
		default:
			return "ltr"
		}
	}
	return found
}
