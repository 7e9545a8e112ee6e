package script

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// dataset is an element's data-* attributes.
type dataset struct{ element *html.Node }

// nodeMember returns a property or a method of an element, a text node or the document.
func (e *evaluator) nodeMember(n *html.Node, name string) value {
	if n == e.Document {
		if v := e.documentMember(name); v != nil {
			return v
		}
	}
	for _, find := range [...]func(*html.Node, string) value{e.queryMethod, e.relative, e.attributeMember, e.treeMethod} {
		if v := find(n, name); v != nil {
			return v
		}
	}
	switch name {
	case "style":
		return inlineStyle{n}
	case "classList":
		return classList{n}
	case "dataset":
		return dataset{n}
	case "tagName", "nodeName":
		return orUnknown(strings.ToUpper(n.Data), n.Type == html.ElementNode)
	case "nodeType":
		return orUnknown(1.0, n.Type == html.ElementNode)
	case "textContent":
		return e.textOf(n)
	case "addEventListener":
		return e.listenMethod(n)
	case "click":
		return method(func(arguments) value {
			e.click(n)
			return nil
		})
	case "sheet": // a <style> stands for its own sheet
		return n
	case "styleSheet", "attachEvent", "all": // by which scripts know Internet Explorer
		return nil
	}
	return unknown{}
}

// relative returns the node or the list that a property names, or nil for another property.
func (e *evaluator) relative(n *html.Node, name string) value {
	switch name {
	case "parentNode", "parentElement":
		return orNull(n.Parent)
	case "children":
		return e.live(func(int) []*html.Node { return e.children(n) })
	case "childNodes":
		return e.live(func(int) []*html.Node { return e.childNodes(n) })
	case "firstChild":
		return orNull(e.parsed(n.FirstChild))
	case "firstElementChild":
		return orNull(first(e.children(n)))
	case "lastChild", "lastElementChild":
		nodes := e.childNodes(n)
		if name == "lastElementChild" {
			nodes = e.children(n)
		}
		return orNull(first(nodes[max(len(nodes)-1, 0):]))
	case "nextSibling":
		return orNull(e.parsed(n.NextSibling))
	case "previousSibling":
		return orNull(n.PrevSibling)
	case "nextElementSibling", "previousElementSibling":
		return orNull(e.sibling(n, name == "nextElementSibling"))
	}
	return nil
}

// attributeMember returns a property or a method that stands for attributes, or nil.
func (e *evaluator) attributeMember(n *html.Node, name string) value {
	switch name {
	case "id", "name":
		return selector.AttributeValue(n, name)
	case "className":
		return selector.AttributeValue(n, "class")
	case "hidden", "open", "disabled", "checked":
		_, has := selector.Attribute(n, name)
		return has
	case "hash":
		_, fragment, found := strings.Cut(selector.AttributeValue(n, "href"), "#")
		return orUnknown("#"+fragment, found)
	case "getAttribute", "hasAttribute", "setAttribute", "removeAttribute", "toggleAttribute":
		return method(func(args arguments) value {
			key, known := args.text(0)
			if !known {
				return e.callUnknown(arguments{n})
			}
			return e.useAttribute(n, name, css.Lower(key), args.from(1))
		})
	}
	return nil
}

func (e *evaluator) useAttribute(n *html.Node, method, key string, args arguments) value {
	text, has := selector.Attribute(n, key)
	switch method {
	case "hasAttribute":
		return has
	case "getAttribute":
		if !has {
			return null{}
		}
		return text
	case "setAttribute":
		e.setAttribute(n, key, orUnknown(args.text(0)))
	case "removeAttribute":
		e.setAttribute(n, key, nil)
	case "toggleAttribute":
		e.setFlag(n, key, append(args, !has)[0])
	}
	return unknown{}
}

func (e *evaluator) datasetMember(n *html.Node, name string) value {
	if text, has := selector.Attribute(n, "data-"+hyphenated(name)); has {
		return text
	}
	return nil
}

func (e *evaluator) setNodeMember(n *html.Node, name string, v value) {
	switch name {
	case "hidden", "open", "disabled", "checked":
		if n.DataAtom == atom.Style && name == "disabled" && v == true { // which has no such attribute
			e.remove(n)
		} else {
			e.setFlag(n, name, v)
		}
	case "id", "style", "media", "color":
		e.setAttribute(n, name, orUnknown(toString(v)))
	case "className", "classList":
		e.setAttribute(n, "class", orUnknown(toString(v)))
	case "ariaHidden":
		e.setAttribute(n, "aria-hidden", orUnknown(toString(v)))
	case "textContent", "innerText", "innerHTML":
		e.setContent(n, v, name == "innerHTML")
	case "nodeValue", "data":
		if n.Type == html.TextNode {
			e.setContent(n, v, false)
		}
	case "outerHTML", "outerText":
		if _, known := toString(v); known {
			e.remove(n)
		} else {
			e.escape(n)
		}
	case "adoptedStyleSheets":
		sheets, _ := e.itemsOf(v)
		e.adopt(sheets)
	default:
		e.setHandler(n, name, v)
	}
}

func (e *evaluator) setHandler(n *html.Node, name string, v value) {
	event, isHandler := handledEvent(name)
	switch {
	case !isHandler:
	case event == "load" && n.DataAtom == atom.Body:
		e.listen(window{}, event, v)
	default:
		e.listen(n, event, v)
	}
}

// treeMethod returns the method of this name that adds, moves or removes nodes, or nil.
func (e *evaluator) treeMethod(n *html.Node, name string) value {
	switch name {
	case "remove", "removeChild", "replaceChild", "replaceWith", "replaceChildren", "appendChild", "append", "prepend", "insertBefore",
		"before", "after", "insertAdjacentHTML", "insertRule", "replaceSync":
		return method(func(args arguments) value {
			e.changeTree(n, name, args)
			return args.at(0)
		})
	}
	return nil
}

func (e *evaluator) changeTree(n *html.Node, name string, args arguments) {
	second, _ := args.at(1).(*html.Node)
	insertAll := func(parent, before *html.Node, items arguments) {
		for _, item := range items {
			e.insert(parent, item, before)
		}
	}
	switch name {
	case "remove":
		e.remove(n)
	case "removeChild":
		e.removeChild(n, args.at(0))
	case "replaceChild":
		e.insert(n, args.at(0), second)
		e.removeChild(n, args.at(1))
	case "replaceWith":
		insertAll(n.Parent, n, args)
		if !slices.Contains(args, value(n)) {
			e.remove(n)
		}
	case "replaceChildren":
		e.setContent(n, orUnknown("", !slices.ContainsFunc(args, isUnknown)), false)
		insertAll(n, nil, args)
	case "appendChild", "append":
		insertAll(n, nil, args)
	case "prepend":
		insertAll(n, n.FirstChild, args)
	case "insertBefore":
		e.insert(n, args.at(0), second)
	case "before":
		insertAll(n.Parent, n, args)
	case "after":
		insertAll(n.Parent, n.NextSibling, args)
	case "insertAdjacentHTML":
		e.insertMarkup(n, args.at(1))
	case "insertRule", "replaceSync":
		e.insertRule(n, args.at(0))
	}
}

func (e *evaluator) removeChild(parent *html.Node, child value) {
	switch n, isNode := child.(*html.Node); {
	case isUnknown(child):
		e.escape(parent)
	case !isNode || n.Parent != parent:
		e.fail()
	default:
		e.remove(n)
	}
}
