package selector

import (
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/visibility/static/css"
)

func formState(name string) statePredicate {
	switch name {
	case "checked":
		return (*Matcher).Checked
	case "default":
		return isDefault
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
			return (is(n, atom.Form, atom.Fieldset) || isValidated(m, n)) && !isInvalid(m, n)
		}
	case "out-of-range":
		return isOutOfRange
	case "in-range":
		return func(m *Matcher, n *html.Node) bool {
			hasRange := m.inputType(n) == "range" || oneOf(m.inputType(n), rangedTypes) && (m.flag(n, "min") || m.flag(n, "max"))
			return hasRange && isValidated(m, n) && !isOutOfRange(m, n)
		}
	}
	return nil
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
	return radioGroup{m.formOf(radio), name}
}

// formOf returns the form that a control belongs to, or nil.
func (m *Matcher) formOf(control *html.Node) *html.Node {
	if id, named := m.attribute(control, "form"); named {
		return m.survey(control).forms[id]
	}
	form := control
	for form != nil && !is(form, atom.Form, atom.Template) && m.Budget.Spend(css.StepsPerNode) {
		form = form.Parent
	}
	return form
}

// survey finds, once, the states that depend on the whole of n's document.
func (m *Matcher) survey(n *html.Node) *Matcher {
	if m.surveyed {
		return m
	}
	m.surveyed, m.radios, m.forms = true, map[radioGroup]*html.Node{}, map[string]*html.Node{}
	for n.Parent != nil {
		n = n.Parent
	}
	for d := range n.Descendants() {
		if id, _ := m.attribute(d, "id"); is(d, atom.Form) && m.forms[id] == nil {
			m.forms[id] = d
		}
	}
	for d := range n.Descendants() {
		if m.inputType(d) == "radio" && m.flag(d, "checked") {
			m.radios[m.groupOf(d)] = d
		}
		if m.focus == nil && m.flag(d, "autofocus") && isFocusable(m, d) {
			m.focus = d
		}
	}
	return m
}

func isFocusable(m *Matcher, n *html.Node) bool {
	for outer := n; outer != nil && m.Budget.Spend(css.StepsPerNode); outer = outer.Parent {
		if m.flag(outer, "hidden") || m.flag(outer, "inert") || isTemplate(outer) && !m.IsShadowRoot(outer) {
			return false
		}
	}
	takesFocus := isField(n) || is(n, atom.Button, atom.Summary) || is(n, atom.A) && m.flag(n, "href") || m.flag(n, "tabindex") || m.flag(n, "contenteditable")
	return takesFocus && !isDisabled(m, n) && m.inputType(n) != "hidden"
}

func hasFocusWithin(m *Matcher, n *html.Node) bool {
	for inner := m.survey(n).focus; inner != nil && m.Budget.Spend(css.StepsPerNode); inner = inner.Parent {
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
			if is(n, atom.Option) && (m.flag(n, "selected") || chosen == nil && !m.flag(n, "disabled") && (n.Parent == list || !m.flag(n.Parent, "disabled"))) {
				chosen = n
			}
		}
		remember(&m.defaults, list, chosen)
	}
	return chosen
}

// isDefault reports whether n is ticked or chosen in the markup, or is the first button that sends its form.
func isDefault(m *Matcher, n *html.Node) bool {
	if !m.submits(n) {
		return oneOf(m.inputType(n), "checkbox radio") && m.flag(n, "checked") || is(n, atom.Option) && m.flag(n, "selected")
	}
	form := m.formOf(n)
	if form == nil {
		return false
	}
	for d := range form.Descendants() {
		if !m.Budget.Spend(css.StepsPerItem) || m.submits(d) {
			return d == n
		}
	}
	return false
}

func (m *Matcher) submits(n *html.Node) bool {
	if !is(n, atom.Button) {
		return oneOf(m.inputType(n), "submit image")
	}
	kind, _ := m.attribute(n, "type")
	return !oneOf(css.Lower(kind), "button reset")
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
	for inner := n; inner.Parent != nil && m.Budget.Spend(css.StepsPerNode); inner = inner.Parent {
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
	for ; n != nil && m.Budget.Spend(css.StepsPerNode); n = n.Parent {
		if editable, ok := m.attribute(n, "contenteditable"); ok && (editable == "" || oneOf(css.Lower(editable), "true false plaintext-only")) {
			return !css.EqualFold(editable, "false")
		}
	}
	return false
}
