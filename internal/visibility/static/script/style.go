package script

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// inlineStyle and classList belong to an element, which is nil if it is not known.
type (
	inlineStyle struct{ element *html.Node }
	classList   struct{ element *html.Node }
)

// splitStyle returns the value of one property in a style attribute, and the other declarations.
func (e *evaluator) splitStyle(style, name string) (text, others string) {
	var rest strings.Builder
	var item css.Item
	for parser := css.NewParser(style, css.Declarations); parser.Next(&item) && e.spend(stepsPerItem+len(item.Text)); {
		if item.Kind == css.Declaration && item.Name == name {
			text = strings.TrimSpace(item.Text)
		} else if item.Kind == css.Declaration {
			rest.WriteString(item.Name + ":" + item.Text + ";")
		}
	}
	return text, rest.String()
}

func (e *evaluator) styleMember(n *html.Node, name string) value {
	switch name {
	case "setProperty", "removeProperty":
		return method(func(args arguments) value {
			text := args.at(1)
			if name == "removeProperty" {
				text = ""
			}
			e.setStyle(n, args.at(0), text, args.at(2) == "important")
			return unknown{}
		})
	case "getPropertyValue":
		return unknown{}
	}
	if n == nil {
		return unknown{}
	}
	if name == "cssText" {
		return selector.AttributeValue(n, "style")
	}
	text, _ := e.splitStyle(selector.AttributeValue(n, "style"), hyphenated(name))
	return text
}

func (e *evaluator) setStyleMember(n *html.Node, key, v value) {
	name, known := toString(key)
	switch {
	case name == "cssText":
		e.setAttribute(n, "style", orUnknown(toString(v)))
	case strings.HasPrefix(name, "webkit"):
		e.setStyle(n, "-"+hyphenated(name), v, false)
	case !strings.HasPrefix(name, "--"): // only setProperty sets these
		e.setStyle(n, orUnknown(hyphenated(name), known), v, false)
	}
}

// setStyle sets one property of an element's inline style. An empty value removes it.
func (e *evaluator) setStyle(n *html.Node, key, v value, isImportant bool) {
	name, isNamed := toString(key)
	text, known := toString(v)
	if v == (null{}) {
		text = ""
	}
	// A browser refuses a value that holds more than a value.
	if isNamed && property.Lookup(name) == nil && !strings.HasPrefix(name, "--") || strings.ContainsAny(text+name, "!;{}") {
		return
	}
	if isImportant && text != "" {
		text += " !important"
	}
	e.change(edit{node: n, aspect: "style " + name, isUnknown: !known || !isNamed || e.isFlickerGuard(n, name, text), hides: isHidingValue(name, text), apply: func() (undo func()) {
		old := e.replaceDeclaration(n, name, text)
		return func() { e.replaceDeclaration(n, name, old) }
	}})
}

// isFlickerGuard reports whether a style hides a whole page until another script has run.
func (e *evaluator) isFlickerGuard(n *html.Node, name, text string) bool {
	return e.hasUnknown && n != nil && (n.DataAtom == atom.Html || n.DataAtom == atom.Body) && isHidingValue(name, text)
}

var pageGuard = lazy.Regexp(`^\s*(html|body)\s*\{[^}]*(opacity\s*:\s*0|visibility\s*:\s*hidden|display\s*:\s*none)[^}]*\}\s*$`)

// isFlickerGuardSheet is isFlickerGuard for a new <style>.
func (e *evaluator) isFlickerGuardSheet(n *html.Node) bool {
	return e.hasUnknown && e.created[n] && n.DataAtom == atom.Style && pageGuard().MatchString(e.textOf(n))
}

func isHidingValue(name, text string) bool {
	text, _, _ = strings.Cut(text, " !")
	return text == "none" && name == "display" || text == "hidden" && name == "visibility" || text == "0" && name == "opacity"
}

func (e *evaluator) replaceDeclaration(n *html.Node, name, text string) (old string) {
	old, style := e.splitStyle(selector.AttributeValue(n, "style"), name)
	// The old value stays in force if the new one proves invalid.
	if text != "" && old != "" && !strings.Contains(old, "!") {
		style += name + ":" + old + ";"
	}
	if text != "" {
		style += name + ":" + text
	}
	e.writeAttribute(n, "style", style)
	return old
}

func (e *evaluator) classListMember(n *html.Node, name string) value {
	switch name {
	case "contains":
		return method(func(args arguments) value { return e.hasClass(n, args.at(0)) })
	case "add", "remove":
		return method(func(args arguments) value {
			for _, class := range args {
				e.setClass(n, class, name == "add")
			}
			return nil
		})
	case "toggle":
		return method(func(args arguments) value {
			e.toggleClass(n, args.at(0), args.at(1))
			return e.hasClass(n, args.at(0))
		})
	case "replace":
		return method(func(args arguments) value {
			had := e.hasClass(n, args.at(0))
			if had != false {
				e.setClass(n, args.at(0), false)
				e.setClass(n, args.at(1), had)
			}
			return had
		})
	}
	return unknown{}
}

func (e *evaluator) classes(n *html.Node) []string {
	e.spend(len(selector.AttributeValue(n, "class")))
	return strings.Fields(selector.AttributeValue(n, "class"))
}

func (e *evaluator) hasClass(n *html.Node, class value) value {
	name, known := toString(class)
	if n == nil || !known {
		return unknown{}
	}
	return slices.Contains(e.classes(n), name)
}

// toggleClass adds or removes a class as force says, or else as it is absent or present.
func (e *evaluator) toggleClass(n *html.Node, class, force value) {
	if force == nil {
		has, known := toBool(e.hasClass(n, class))
		force = orUnknown(!has, known)
	}
	e.setClass(n, class, force)
}

func (e *evaluator) setClass(n *html.Node, class, present value) {
	name, isNamed := toString(class)
	wanted, known := toBool(present)
	if n == nil || !isNamed || !known {
		e.setAttribute(n, "class", unknown{})
		return
	}
	classes := e.classes(n)
	switch has := slices.Contains(classes, name); {
	case wanted && !has:
		classes = append(classes, name)
	case !wanted && has:
		classes = slices.DeleteFunc(classes, func(c string) bool { return c == name })
	default:
		return
	}
	e.setAttribute(n, "class", strings.Join(classes, " "))
}

// awaitsOtherScripts reports whether new classes of <html> or <body> only announce that
// scripts run, on a page that has some which are not followed. Stylesheets hide under
// such classes what those scripts go on to show.
func (e *evaluator) awaitsOtherScripts(n *html.Node, classes string) bool {
	if !e.hasUnknown || n.DataAtom != atom.Html && n.DataAtom != atom.Body {
		return false
	}
	before, after := e.classes(n), strings.Fields(classes)
	if !e.spend(len(before) * len(after)) {
		return false
	}
	return slices.ContainsFunc(slices.Concat(before, after), func(class string) bool {
		isChanged := slices.Contains(before, class) != slices.Contains(after, class)
		return isChanged && slices.ContainsFunc([]string{"js", "script", "loading", "preload", "anim", "flicker", "async"}, func(word string) bool {
			return strings.Contains(css.Lower(class), word)
		})
	})
}
