package script

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css/selector"
)

// inspect stands for the methods of a selection that read from it.
func (e *evaluator) inspect(s *selection, name string, args arguments) (result value, isKnownMethod bool) {
	n := first(s.nodes)
	key, isNamed := args.at(0).(string)
	switch {
	case name == "each":
		e.each(values(s.nodes), args.at(0))
		return s, true
	case name == "toArray" || name == "get" && len(args) == 0:
		return e.newArray(values(s.nodes)), true
	case name == "get":
		return e.member(s, args[0]), true
	case name == "hasClass":
		return n != nil && e.hasClass(n, args.at(0)) == true, true
	case name == "is":
		matches, known := e.filter(s.nodes, args.at(0)).(*selection)
		return orUnknown(known && len(matches.nodes) > 0, known), true
	case name == "index" && n != nil && len(args) == 0:
		return float64(len(e.related(n, "prevAll"))), true
	case name == "index":
		others, known := e.nodesOf(args.at(0))
		return orUnknown(float64(slices.Index(s.nodes, first(others))), known && !isNamed), true
	case name == "text" && n != nil && len(args) == 0:
		return e.textOf(n), true
	case name == "attr" && n != nil && isNamed && len(args) == 1:
		if v := e.useAttribute(n, "getAttribute", key, nil); v != (null{}) {
			return v, true
		}
		return nil, true
	case name == "data":
		if n != nil && isNamed && len(args) == 1 && e.datasetMember(n, key) != nil {
			return e.datasetMember(n, key), true
		}
		return unknown{}, true
	case (name == "html" || name == "text") && len(args) == 0, (name == "css" || name == "prop" || name == "attr") && isNamed && len(args) == 1:
		return unknown{}, true
	}
	return nil, false
}

// bindEvents stands for the methods of a selection that handle and trigger events.
func (e *evaluator) bindEvents(s *selection, name string, args arguments) (result value, isKnownMethod bool) {
	events, known := args.text(0)
	switch {
	case name == "ready":
		e.whenReady(args.at(0))
	case name == "trigger" && events == "click", name == "click" && len(args) == 0:
		for _, n := range s.nodes {
			e.click(n)
		}
	case (name == "on" || name == "one" || name == "bind" || name == "live") && known && len(args) > 1:
		within, _ := args[1].(string)
		for event := range strings.FieldsSeq(events) {
			event, _, _ = strings.Cut(event, ".") // a namespace may follow
			e.bindEvent(s, event, within, args[len(args)-1])
		}
	case name == "toggle" && isCallable(args.at(1)): // in old versions, one handler for each click in turn
		for _, callback := range args {
			e.bindEvent(s, "click", "", callback)
		}
	case needsPerson(name), (name == "load" || name == "scroll") && isCallable(args.at(0)):
		e.bindEvent(s, name, "", args.at(0))
	default:
		return nil, false
	}
	return s, true
}

func (e *evaluator) bindEvent(s *selection, event, within string, callback value) {
	for _, n := range s.nodes {
		switch {
		case !e.spend(stepsPerChange):
		case event == "ready":
			e.whenReady(callback)
		case s.isWindow:
			e.listen(window{}, event, callback)
		case within != "" && event == "click" && e.control == nil:
			e.listeners = append(e.listeners, listener{n, within, callback})
		default:
			e.listen(n, event, callback)
		}
	}
}

// manipulate stands for the methods of a selection that change its elements. Animations end at once.
func (e *evaluator) manipulate(s *selection, name string, args arguments) (result value, isKnownMethod bool) {
	apply := e.manipulation(name, args)
	if apply == nil {
		return nil, false
	}
	for _, n := range s.nodes {
		if n.Type == html.ElementNode && e.spend(stepsPerExpression) {
			apply(n)
		}
	}
	return s, true
}

func (e *evaluator) manipulation(name string, args arguments) func(*html.Node) {
	switch name {
	case "hide", "fadeOut", "slideUp", "show", "fadeIn", "slideDown", "toggle", "fadeToggle", "slideToggle", "fadeTo", "animate":
		return func(n *html.Node) { e.animate(n, name, args) }
	case "stop", "finish":
		return func(*html.Node) {}
	case "delay":
		if wait, known := toNumber(args.at(0)); known && e.now+wait <= settledAt {
			return func(*html.Node) {}
		}
	case "css", "attr", "prop":
		return func(n *html.Node) { e.setEach(n, name, args) }
	case "removeAttr":
		return func(n *html.Node) { e.call(e.nodeMember(n, "removeAttribute"), n, args) }
	case "addClass", "removeClass", "toggleClass":
		return func(n *html.Node) { e.changeClasses(n, name, args) }
	case "remove", "detach", "replaceWith":
		return func(n *html.Node) {
			if selectors, filters := args.at(0).(string); name == "replaceWith" && !filters {
				e.escape(n)
			} else if name == "replaceWith" || !filters || e.matches(n, selectors) == true {
				e.remove(n)
			}
		}
	case "empty":
		return func(n *html.Node) { e.setContent(n, "", false) }
	case "text", "html":
		return func(n *html.Node) { e.setContent(n, args.at(0), name == "html") }
	case "append", "prepend":
		return func(n *html.Node) { e.appendAll(n, args.at(0)) }
	case "appendTo", "prependTo", "insertAfter", "insertBefore":
		return func(n *html.Node) {
			targets, _ := e.nodesOf(args.at(0))
			if target := first(targets); target != nil && strings.HasPrefix(name, "insert") {
				e.insert(target.Parent, n, target)
			} else {
				e.insert(target, n, nil)
			}
		}
	}
	return nil
}

func (e *evaluator) appendAll(parent *html.Node, content value) {
	if _, isMarkup := content.(string); isMarkup {
		e.insertMarkup(parent, content)
		return
	}
	nodes, known := e.nodesOf(content)
	for _, n := range nodes {
		e.insert(parent, n, nil)
	}
	if !known {
		e.insert(parent, unknown{}, nil)
	}
}

func (e *evaluator) animate(n *html.Node, name string, args arguments) {
	// To show an element, jQuery gives it the display that its tag has by default.
	display := map[value]value{true: "revert", false: "none", unknown{}: unknown{}}
	switch name {
	case "hide", "fadeOut", "slideUp":
		e.setStyle(n, "display", display[false], false)
	case "show", "fadeIn", "slideDown":
		e.setStyle(n, "display", display[true], false)
	case "fadeTo":
		e.setStyle(n, "display", display[true], false)
		e.setStyle(n, "opacity", args.at(1), false)
	case "animate":
		e.setEach(n, "css", args[:min(len(args), 1)])
	default:
		e.setStyle(n, "display", display[e.toggledTo(n, args.at(0))], false)
	}
	if i := slices.IndexFunc(args, isCallable); i >= 0 {
		const duration = 400 // jQuery's default
		e.runAt(e.now+duration, args[i], n)
	}
}

// toggledTo returns whether a toggle shows n. That depends on stylesheets, unless the
// argument or the element's own attributes tell.
func (e *evaluator) toggledTo(n *html.Node, force value) value {
	if _, isForced := force.(bool); isForced {
		return force
	}
	display, _ := e.splitStyle(selector.AttributeValue(n, "style"), "display")
	return orUnknown(display == "none", display != "" && !isUnknown(force))
}

// setEach stands for css, attr and prop, which take a name and a value, or an object of them.
func (e *evaluator) setEach(n *html.Node, method string, args arguments) {
	set := func(key, v value) {
		switch name, _ := toString(key); {
		case method == "prop":
			e.setMember(n, key, v)
		case method == "attr" && (v == false || v == null{}):
			e.call(e.nodeMember(n, "removeAttribute"), n, arguments{key})
		case method == "attr":
			e.call(e.nodeMember(n, "setAttribute"), n, arguments{key, v})
		default:
			if number, isNumber := v.(float64); isNumber && number != 0 && !slices.Contains([]string{"opacity", "z-index", "zoom", "line-height", "scale"}, hyphenated(name)) {
				text, known := toString(number)
				v = orUnknown(text+"px", known)
			}
			e.setStyleMember(n, key, v)
		}
	}
	if len(args) > 1 {
		set(args[0], args[1])
		return
	}
	keys, complete := e.keysOf(args.at(0))
	for _, key := range keys {
		set(key, e.member(args[0], key))
	}
	if !complete {
		e.escape(n)
	}
}

func (e *evaluator) changeClasses(n *html.Node, method string, args arguments) {
	classes, known := args.at(0).(string)
	if !known {
		e.setAttribute(n, "class", orUnknown("", method == "removeClass" && len(args) == 0))
	}
	for class := range strings.FieldsSeq(classes) {
		if method == "toggleClass" {
			e.toggleClass(n, class, args.at(1))
		} else {
			e.setClass(n, class, method == "addClass")
		}
	}
}
