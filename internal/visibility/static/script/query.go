package script

import (
	"math"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css/selector"
)

const everything = math.MaxInt

func first(nodes []*html.Node) *html.Node {
	if len(nodes) == 0 {
		return nil
	}
	return nodes[0]
}

// parsed returns n, or nil if the HTML parser has not reached it yet.
func (e *evaluator) parsed(n *html.Node) *html.Node {
	if e.unparsed[n] {
		return nil
	}
	return n
}

// childNodes returns all that a script can see within a node.
func (e *evaluator) childNodes(parent *html.Node) (nodes []*html.Node) {
	for n := e.parsed(parent.FirstChild); n != nil && e.spend(stepsPerNode); n = e.parsed(n.NextSibling) {
		nodes = append(nodes, n)
	}
	return nodes
}

func (e *evaluator) children(parent *html.Node) (elements []*html.Node) {
	for _, n := range e.childNodes(parent) {
		if n.Type == html.ElementNode {
			elements = append(elements, n)
		}
	}
	return elements
}

// sibling returns the next element after n, or the one before it.
func (e *evaluator) sibling(n *html.Node, isNext bool) *html.Node {
	for e.spend(stepsPerNode) {
		if isNext {
			n = e.parsed(n.NextSibling)
		} else {
			n = n.PrevSibling
		}
		if n == nil || n.Type == html.ElementNode {
			return n
		}
	}
	return nil
}

// walk visits the nodes within parent in order, until visit returns false.
func (e *evaluator) walk(parent *html.Node, visit func(*html.Node) bool) (finished bool) {
	for n := e.parsed(parent.FirstChild); n != nil; n = e.parsed(n.NextSibling) {
		if !e.spend(stepsPerNode) || !visit(n) || n.FirstChild != nil && n.DataAtom != atom.Template && !e.walk(n, visit) {
			return false
		}
	}
	return true
}

// firstWithID is the first element that the markup gives an id. It is empty if a script has given it too.
type firstWithID struct {
	element       *html.Node
	scriptsBefore int
}

func (e *evaluator) byID(id string) (found *html.Node) {
	switch first, exists := e.ids[id]; {
	case !exists || id == "" || e.running != nil && first.scriptsBefore >= e.reached:
		return nil
	case first.element != nil && selector.AttributeValue(first.element, "id") == id && e.isAttached(first.element):
		return first.element
	}
	e.walk(e.Document, func(n *html.Node) bool {
		if selector.AttributeValue(n, "id") == id {
			found = n
		}
		return found == nil
	})
	return found
}

// isLoneID reports whether a selector is an id and nothing else.
func isLoneID(selectors string) bool {
	return len(selectors) > 1 && selectors[0] == '#' && !strings.ContainsAny(selectors[1:], " \t\n,.:[>+~#\\")
}

// test returns a test for a selector list within scope, or nil if the list is not understood.
func (e *evaluator) test(selectors string, scope *html.Node) func(*html.Node) bool {
	list, known := e.selectors[selectors]
	if !known {
		list, _ = selector.Parse(e.budget.Tokenize(selectors), selector.Context{}) // nil past a limit
		e.selectors[selectors] = list
	}
	if list == nil || !e.spend(stepsPerScope) {
		return nil
	}
	matcher := &selector.Matcher{Budget: e.budget, Quirks: e.Quirks} // a new one, since it remembers answers
	if scope.Type == html.ElementNode {
		matcher.Scope = scope
	}
	return func(n *html.Node) bool { return n.Type == html.ElementNode && matcher.MatchAny(list, n) }
}

// query returns the first matches within scope, at most so many.
func (e *evaluator) query(scope *html.Node, selectors string, most int) (found []*html.Node, known bool) {
	matches := e.test(selectors, scope)
	if matches == nil || e.isIdle() {
		return nil, false
	}
	if isLoneID(selectors) && !e.Quirks && e.byID(selectors[1:]) == nil {
		return nil, true
	}
	if isLoneID(selectors) && !e.Quirks && most == 1 && scope == e.Document {
		return []*html.Node{e.byID(selectors[1:])}, true
	}
	return e.all(scope, matches, most), true
}

func (e *evaluator) all(scope *html.Node, matches func(*html.Node) bool, most int) (found []*html.Node) {
	e.walk(scope, func(n *html.Node) bool {
		if matches != nil && matches(n) {
			found = append(found, n)
		}
		return len(found) < most
	})
	return found
}

func (e *evaluator) matches(n *html.Node, selectors string) value {
	if matches := e.test(selectors, n); matches != nil {
		return matches(n)
	}
	return unknown{}
}

func (e *evaluator) closest(n *html.Node, selectors string) value {
	matches := e.test(selectors, n)
	if matches == nil {
		return unknown{}
	}
	for n != nil && e.spend(stepsPerNode) && !matches(n) {
		n = n.Parent
	}
	return orNull(n)
}

// liveList returns a list that follows changes to the document, as getElementsByTagName's does.
func (e *evaluator) liveList(scope *html.Node, selectors string) value {
	return orUnknown(e.live(func(most int) []*html.Node {
		return e.all(scope, e.test(selectors, scope), most)
	}), e.test(selectors, scope) != nil && !e.isIdle())
}

func (e *evaluator) live(nodes func(most int) []*html.Node) *object {
	return &object{isArray: true, refresh: nodes, version: -1}
}

// queryMethod returns the method of this name that finds elements from n, or nil.
func (e *evaluator) queryMethod(n *html.Node, name string) value {
	var find func(text string) value
	switch name {
	case "querySelector":
		find = func(text string) value {
			found, known := e.query(n, text, 1)
			return orUnknown(orNull(first(found)), known)
		}
	case "querySelectorAll":
		find = func(text string) value {
			found, known := e.query(n, text, everything)
			return orUnknown(e.newArray(values(found)), known)
		}
	case "getElementsByTagName":
		find = func(tag string) value { return e.liveList(n, tag) }
	case "getElementsByName":
		find = func(name string) value { return e.liveList(n, "[name="+strconv.Quote(name)+"]") }
	case "getElementsByClassName":
		find = func(classes string) value {
			var selectors strings.Builder
			for class := range strings.FieldsSeq(classes) {
				selectors.WriteString("[class~=" + strconv.Quote(class) + "]")
			}
			return e.liveList(n, selectors.String())
		}
	case "closest":
		find = func(text string) value { return e.closest(n, text) }
	case "matches":
		find = func(text string) value { return e.matches(n, text) }
	default:
		return nil
	}
	return method(func(args arguments) value {
		if text, known := args.text(0); known && e.spend(len(text)) {
			return find(text)
		}
		return unknown{}
	})
}

// contains reports whether n is within ancestor, or is ancestor.
func (e *evaluator) contains(ancestor, n *html.Node) bool {
	for n != nil && n != ancestor && e.spend(stepsPerNode) {
		n = n.Parent
	}
	return n == ancestor
}

func (e *evaluator) isAttached(n *html.Node) bool { return e.contains(e.Document, n) }

// holdsText reports whether hiding n would hide text of the page, or a stylesheet.
func (e *evaluator) holdsText(n *html.Node) bool {
	isText := func(n *html.Node) bool { return n.Type == html.TextNode && strings.TrimSpace(n.Data) != "" }
	return !e.created[n] && n.DataAtom != atom.Script && (isText(n) || !e.walk(n, func(n *html.Node) bool { return !isText(n) }))
}

func (e *evaluator) textOf(n *html.Node) string {
	if n.Type == html.TextNode {
		return n.Data
	}
	var text strings.Builder
	e.walk(n, func(n *html.Node) bool {
		if n.Type == html.TextNode {
			text.WriteString(n.Data)
		}
		return e.spend(len(n.Data) / bytesPerStep)
	})
	return text.String()
}
