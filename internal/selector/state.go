package selector

import (
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/css"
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
		return func(_ *Matcher, n *html.Node) bool { return n.Namespace != "" || !strings.Contains(n.Data, "-") }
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

func formState(name string) statePredicate {
	switch name {
	case "checked":
		return (*Matcher).Checked
	case "default":
		return func(m *Matcher, n *html.Node) bool {
			return is(n, atom.Input) && m.flag(n, "checked") || is(n, atom.Option) && m.flag(n, "selected")
		}
	case "indeterminate":
		return isIndeterminate
	case "disabled":
		return isDisabled
	case "enabled":
		return func(m *Matcher, n *html.Node) bool { return canDisable(n) && !isDisabled(m, n) }
	case "required":
		return func(m *Matcher, n *html.Node) bool { return isField(n) && m.flag(n, "required") }
	case "optional":
		return func(m *Matcher, n *html.Node) bool { return isField(n) && !m.flag(n, "required") }
	case "read-write":
		return isWritable
	case "read-only":
		return func(m *Matcher, n *html.Node) bool { return !isWritable(m, n) }
	case "placeholder-shown":
		return func(m *Matcher, n *html.Node) bool {
			return is(n, atom.Input, atom.Textarea) && m.flag(n, "placeholder") && m.value(n) == ""
		}
	case "invalid":
		return isInvalid
	case "valid":
		return func(m *Matcher, n *html.Node) bool {
			return (isField(n) || is(n, atom.Form, atom.Fieldset, atom.Button)) && !isInvalid(m, n)
		}
	case "out-of-range":
		return isOutOfRange
	case "in-range":
		return func(m *Matcher, n *html.Node) bool {
			return is(n, atom.Input) && (m.flag(n, "min") || m.flag(n, "max")) && !isOutOfRange(m, n)
		}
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
	for child := n.FirstChild; child != nil && !isTemplate(n) && m.Budget.Spend(1); child = child.NextSibling {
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

func (m *Matcher) direction(n *html.Node) string {
	for ; n != nil && m.Budget.Spend(1); n = n.Parent {
		dir, _ := m.attribute(n, "dir")
		switch dir = css.Lower(dir); dir {
		case "ltr", "rtl":
			return dir
		case "auto":
			return m.firstLetterDirection(n)
		}
	}
	return "ltr"
}

func (m *Matcher) firstLetterDirection(n *html.Node) string {
	for d := range n.Descendants() {
		if !m.Budget.Spend(1 + len(d.Data)) {
			break
		}
		if i := strings.IndexFunc(d.Data, unicode.IsLetter); d.Type == html.TextNode && i >= 0 {
			if strings.IndexFunc(d.Data[i:], isRightToLeft) == 0 {
				return "rtl"
			}
			break
		}
	}
	return "ltr"
}

func isRightToLeft(r rune) bool {
	return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

type radioGroup struct {
	form *html.Node
	name string
}

func (m *Matcher) inputType(n *html.Node) string {
	if !is(n, atom.Input) {
		return ""
	}
	kind, _ := m.attribute(n, "type")
	return css.Lower(kind)
}

func (m *Matcher) groupOf(radio *html.Node) radioGroup {
	name, _ := m.attribute(radio, "name")
	if name == "" {
		return radioGroup{form: radio}
	}
	form := radio
	for form.Parent != nil && !is(form, atom.Form, atom.Template) && m.Budget.Spend(1) {
		form = form.Parent
	}
	return radioGroup{form, name}
}

// survey finds, once, the states that depend on the whole of n's document.
func (m *Matcher) survey(n *html.Node) *Matcher {
	if m.surveyed {
		return m
	}
	m.surveyed, m.radios = true, map[radioGroup]*html.Node{}
	for n.Parent != nil {
		n = n.Parent
	}
	for d := range n.Descendants() {
		if m.inputType(d) == "radio" && m.flag(d, "checked") {
			m.radios[m.groupOf(d)] = d
		}
		focusable := isField(d) || is(d, atom.Button, atom.A) || m.flag(d, "tabindex")
		if m.focus == nil && focusable && m.flag(d, "autofocus") {
			m.focus = d
		}
	}
	return m
}

func hasFocusWithin(m *Matcher, n *html.Node) bool {
	for inner := m.survey(n).focus; inner != nil && m.Budget.Spend(1); inner = inner.Parent {
		if inner == n {
			return true
		}
	}
	return false
}

// Checked reports whether n is a ticked box, or the chosen radio button or option.
func (m *Matcher) Checked(n *html.Node) bool {
	switch kind := m.inputType(n); {
	case kind == "checkbox":
		return m.flag(n, "checked")
	case kind == "radio":
		return m.flag(n, "checked") && m.survey(n).radios[m.groupOf(n)] == n
	case !is(n, atom.Option):
		return false
	}
	list := n.Parent
	if is(list, atom.Optgroup) {
		list = list.Parent
	}
	if !is(list, atom.Select) || m.flag(list, "multiple") {
		return m.flag(n, "selected")
	}
	return m.chosenOption(list) == n
}

// chosenOption returns the last selected option, or else the first enabled one.
func (m *Matcher) chosenOption(list *html.Node) *html.Node {
	chosen, known := m.defaults[list]
	if !known {
		for n := range list.Descendants() {
			if is(n, atom.Option) && (m.flag(n, "selected") || chosen == nil && !m.flag(n, "disabled")) {
				chosen = n
			}
		}
		remember(&m.defaults, list, chosen)
	}
	return chosen
}

func isIndeterminate(m *Matcher, n *html.Node) bool {
	if m.inputType(n) == "radio" {
		return m.survey(n).radios[m.groupOf(n)] == nil
	}
	return is(n, atom.Progress) && !m.flag(n, "value")
}

func isField(n *html.Node) bool { return is(n, atom.Input, atom.Select, atom.Textarea) }

func canDisable(n *html.Node) bool {
	return isField(n) || is(n, atom.Button, atom.Fieldset, atom.Option, atom.Optgroup)
}

func isDisabled(m *Matcher, n *html.Node) bool {
	if !canDisable(n) {
		return false
	}
	for inner := n; inner.Parent != nil && m.Budget.Spend(1); inner = inner.Parent {
		if is(inner.Parent, atom.Fieldset, atom.Optgroup) && m.flag(inner.Parent, "disabled") && !is(inner, atom.Legend) {
			return true
		}
	}
	return m.flag(n, "disabled")
}

func isWritable(m *Matcher, n *html.Node) bool {
	if is(n, atom.Input, atom.Textarea) {
		return !m.flag(n, "readonly") && !isDisabled(m, n) &&
			!oneOf(m.inputType(n), "checkbox radio button submit reset hidden image file range color")
	}
	for ; n != nil && m.Budget.Spend(1); n = n.Parent {
		if editable, ok := m.attribute(n, "contenteditable"); ok {
			return !css.EqualFold(editable, "false")
		}
	}
	return false
}

func (m *Matcher) value(n *html.Node) string {
	if is(n, atom.Textarea) && n.FirstChild != nil {
		return n.FirstChild.Data
	}
	value, _ := m.attribute(n, "value")
	return value
}

func isOutOfRange(m *Matcher, n *html.Node) bool {
	number := func(name string) (float64, bool) {
		text, _ := m.attribute(n, name)
		v, err := strconv.ParseFloat(text, 64)
		return v, err == nil
	}
	value, ok := number("value")
	low, hasLow := number("min")
	high, hasHigh := number("max")
	return ok && m.inputType(n) == "number" && (hasLow && value < low || hasHigh && value > high)
}

// isInvalid knows missing values, ranges and the rough shape of addresses, but not patterns.
func isInvalid(m *Matcher, n *html.Node) bool {
	if is(n, atom.Form, atom.Fieldset) {
		for d := range n.Descendants() {
			if !m.Budget.Spend(1) || isField(d) && isInvalid(m, d) {
				return true
			}
		}
	}
	if !is(n, atom.Input, atom.Textarea) || isDisabled(m, n) {
		return false
	}
	switch kind, value := m.inputType(n), m.value(n); {
	case kind == "checkbox" || kind == "radio":
		return m.flag(n, "required") && !m.Checked(n) && (kind == "checkbox" || isIndeterminate(m, n))
	case value == "":
		return m.flag(n, "required")
	case kind == "email":
		return !strings.Contains(value, "@")
	case kind == "url":
		return !strings.Contains(value, ":")
	}
	return isOutOfRange(m, n)
}
