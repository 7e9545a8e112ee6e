package script

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/lazy"
)

// jqueryFunction is $. It is taken to be there, since the script that defines it is not read.
type jqueryFunction struct{}

// selection is the result of $(). The document stands for the window too.
type selection struct {
	nodes    []*html.Node
	isWindow bool
}

func (e *evaluator) callJQuery(args arguments) value {
	switch subject := args.at(0).(type) {
	case *function, *builtin:
		e.whenReady(subject)
		return unknown{}
	case window:
		return &selection{nodes: []*html.Node{e.Document}, isWindow: true}
	case string:
		if strings.HasPrefix(strings.TrimSpace(subject), "<") {
			style := e.styleFrom(subject)
			return orUnknown(&selection{nodes: []*html.Node{style}}, style != nil)
		}
		within, known := e.nodesOf(append(args.from(1), e.Document)[0])
		if !known {
			return unknown{}
		}
		return e.findWithin(within, subject)
	}
	nodes, known := e.nodesOf(args.at(0))
	return orUnknown(&selection{nodes: nodes}, known)
}

func (e *evaluator) whenReady(callback value) {
	e.runAt(max(e.now, (readyAt+loadedAt)/2), callback, e.Document, jqueryFunction{})
}

func (e *evaluator) jqueryMember(name string) value {
	switch name {
	case "noConflict":
		return constant(jqueryFunction{})
	case "each":
		return method(func(args arguments) value {
			items, complete := e.itemsOf(args.at(0))
			if !complete {
				return e.callUnknown(args.from(1))
			}
			e.each(items, args.at(1))
			return args.at(0)
		})
	}
	return unknown{}
}

func (e *evaluator) each(items []value, visit value) {
	for i, item := range items {
		if e.call(visit, item, arguments{float64(i), item}) == false {
			return
		}
	}
}

// nodesOf returns the nodes that $(v) would select.
func (e *evaluator) nodesOf(v value) (nodes []*html.Node, known bool) {
	switch v := v.(type) {
	case nil, null:
		return nil, true
	case *html.Node:
		return []*html.Node{v}, true
	case string:
		return e.nodesOf(e.callJQuery(arguments{v}))
	}
	items, known := e.itemsOf(v)
	for _, item := range items {
		n, isNode := item.(*html.Node)
		if !isNode {
			return nil, false
		}
		nodes = append(nodes, n)
	}
	return nodes, known
}

// positional matches a selector around one of jQuery's own filters, such as :first or :eq(2).
var positional = lazy.Regexp(`^([^,]*?)(:not\()?:(first|last|eq|gt|lt)(?:\((\d{1,6})\))?(\))?(\s[^,]*)?$`)

func (e *evaluator) findWithin(scopes []*html.Node, selectors string) value {
	return e.pick(selectors, func(selectors string) (found []*html.Node, known bool) {
		if strings.HasPrefix(strings.TrimSpace(selectors), ">") {
			selectors = ":scope " + selectors
		}
		most := everything
		if isLoneID(selectors) { // which jQuery looks up with getElementById
			most = 1
		}
		for _, scope := range scopes {
			matches, known := e.query(scope, selectors, most)
			if !known {
				return nil, false
			}
			found = append(found, matches...)
		}
		return found, true
	})
}

// filter keeps the nodes that match a selector, or all of them if there is none.
func (e *evaluator) filter(nodes []*html.Node, by value) value {
	selectors, isText := by.(string)
	if by == nil {
		return e.selectEach(nodes)
	}
	if !isText {
		others, known := e.nodesOf(by)
		if !known || !e.spend(len(nodes)*len(others)) {
			return e.callUnknown(arguments{by})
		}
		return e.selectEach(slices.DeleteFunc(slices.Clone(nodes), func(n *html.Node) bool { return !slices.Contains(others, n) }))
	}
	return e.pick(selectors, func(selectors string) ([]*html.Node, bool) {
		matches := e.test(selectors, e.Document)
		if matches == nil {
			return nil, false
		}
		return slices.DeleteFunc(slices.Clone(nodes), func(n *html.Node) bool { return !e.spend(stepsPerNode) || !matches(n) }), true
	})
}

// pick selects what find gives for a selector, and applies a positional filter itself.
func (e *evaluator) pick(selectors string, find func(string) ([]*html.Node, bool)) value {
	selectors = strings.TrimSpace(selectors)
	if !e.spend(stepsPerItem * len(selectors)) {
		return unknown{}
	}
	parts := positional().FindStringSubmatch(selectors)
	if parts == nil {
		nodes, known := find(selectors)
		return orUnknown(e.selectEach(nodes), known)
	}
	subject, isNegated, kind, rest := parts[1], parts[2] != "", parts[3], parts[6]
	if subject == "" || strings.HasSuffix(subject, " ") {
		subject += "*"
	}
	nodes, known := find(subject)
	number, _ := strconv.Atoi(parts[4]) // zero for :first
	if kind == "last" {
		number = len(nodes) - 1
	}
	var kept []*html.Node
	for i, n := range nodes {
		if isChosen := kind == "gt" && i > number || kind == "lt" && i < number || kind != "gt" && kind != "lt" && i == number; isChosen != isNegated {
			kept = append(kept, n)
		}
	}
	if known && rest != "" {
		return e.findWithin(kept, rest)
	}
	return orUnknown(e.selectEach(kept), known)
}

// selectEach makes a selection that has each node once.
func (e *evaluator) selectEach(nodes []*html.Node) *selection {
	s, seen := &selection{}, map[*html.Node]bool{nil: true}
	for _, n := range nodes {
		if e.spend(stepsPerItem) && !seen[n] {
			s.nodes, seen[n] = append(s.nodes, n), true
		}
	}
	return s
}

func (e *evaluator) selectionMember(s *selection, name string) value {
	if i, err := strconv.Atoi(name); err == nil && i >= 0 {
		if i >= len(s.nodes) {
			return nil
		}
		return s.nodes[i]
	}
	if name == "length" {
		return float64(len(s.nodes))
	}
	return method(func(args arguments) value {
		if !e.spend(stepsPerItem * len(s.nodes)) {
			return unknown{}
		}
		for _, try := range [...]func(*selection, string, arguments) (value, bool){e.traverse, e.inspect, e.bindEvents, e.manipulate} {
			if result, isKnownMethod := try(s, name, args); isKnownMethod {
				return result
			}
		}
		if !slices.Contains([]string{"val", "width", "height", "outerWidth", "outerHeight", "offset", "position", "scrollTop", "off", "unbind"}, name) {
			e.escape(s) // to a plug-in
		}
		return e.callUnknown(args)
	})
}

// traverse stands for the methods that give another selection.
func (e *evaluator) traverse(s *selection, name string, args arguments) (result value, isKnownMethod bool) {
	switch name {
	case "find":
		selectors, known := args.at(0).(string)
		return orUnknown(e.findWithin(s.nodes, selectors), known), true
	case "filter":
		return e.filter(s.nodes, args.at(0)), true
	case "not":
		excluded, known := e.filter(s.nodes, args.at(0)).(*selection)
		if !known || !e.spend(len(s.nodes)*len(excluded.nodes)/stepsPerItem) {
			return unknown{}, true
		}
		return e.selectEach(slices.DeleteFunc(slices.Clone(s.nodes), func(n *html.Node) bool { return slices.Contains(excluded.nodes, n) })), true
	case "first", "last":
		return e.filter(s.nodes, ":"+name), true
	case "eq", "slice":
		from, to, known := bounds(args, len(s.nodes))
		if name == "eq" {
			to = min(to, from+1)
		}
		return orUnknown(&selection{nodes: s.nodes[from:to]}, known), true
	case "parent", "parents", "closest", "children", "siblings", "next", "nextAll", "prev", "prevAll":
		var found []*html.Node
		for _, n := range s.nodes {
			related, known := e.filter(e.related(n, name), args.at(0)).(*selection)
			if !known {
				return unknown{}, true
			}
			if name == "closest" {
				related.nodes = related.nodes[:min(len(related.nodes), 1)]
			}
			found = append(found, related.nodes...)
		}
		return e.selectEach(found), true
	}
	return nil, false
}

func (e *evaluator) related(n *html.Node, relation string) (nodes []*html.Node) {
	step := func(n *html.Node) *html.Node { return n.Parent }
	switch relation {
	case "children":
		return e.children(n)
	case "siblings":
		before := e.related(n, "prevAll")
		slices.Reverse(before)
		return append(before, e.related(n, "nextAll")...)
	case "closest":
		nodes = append(nodes, n)
	case "next", "nextAll", "prev", "prevAll":
		step = func(n *html.Node) *html.Node { return e.sibling(n, relation[0] == 'n') }
	}
	for n = step(n); n != nil && n.Type == html.ElementNode && e.spend(stepsPerNode); n = step(n) {
		nodes = append(nodes, n)
		if relation == "parent" || relation == "next" || relation == "prev" {
			break
		}
	}
	return nodes
}
