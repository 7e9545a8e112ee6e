package extract

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/view"
)

// A set of tabs is a strip of controls and, soon after it, as many panels, of
// which one is shown. That holds whether radio buttons or scripts switch them.

const mostTabs = 32

// noteStrip notes the strip that a control may be in.
func (p *panels) noteStrip(control *view.Node) {
	strip := control.Parent
	if strip.Parent != nil && nextElement(control) == nil && (firstElement(strip) == control || tagOf(firstElement(strip)) == atom.Input) {
		strip = strip.Parent // each control has a wrapper
	}
	p.addStrip(strip)
}

func (p *panels) addStrip(strip *view.Node) {
	if !p.isStrip[strip] {
		p.strips, p.isStrip[strip] = append(p.strips, strip), true
	}
}

// mayBeTab rules out most elements cheaply.
func mayBeTab(n *view.Node) bool {
	tag := tagOf(n)
	isGeneric, leaves := tag == atom.Li || tag == atom.Div || tag == atom.Span, false
	for _, a := range n.Source.Attr[:min(len(n.Source.Attr), lookahead)] {
		switch {
		case a.Key == "role" && a.Val == "tab", isGeneric && (a.Key == "onclick" || a.Key == "data-tab" || a.Key == "class" && isNamedTab(a.Val)):
			return true
		case a.Key == "href":
			leaves = a.Val != "" && a.Val[0] != '#' && !strings.HasPrefix(a.Val, "javascript:")
		}
	}
	return tag == atom.Label || tag == atom.Button || tag == atom.A && !leaves
}

func isNamedTab(class string) bool {
	class = class[:min(len(class), 4*lookahead)]
	return strings.Contains(class, "ab") && containsAny(class, "tab", "Tab") && !containsAny(strings.ToLower(class), "table", "pane", "content", "block", "body")
}

// inputOf returns the radio button or check box that a label sets, or nil.
func (p *panels) inputOf(label *view.Node) *view.Node {
	input := p.inputs[attr(label, "for")]
	if input == nil {
		input = findChild(label, "input")
	}
	if input == nil || tagOf(label) != atom.Label || hasAttr(input, "disabled") {
		return nil
	}
	if kind := attr(input, "type"); kind != "radio" && kind != "checkbox" {
		return nil
	}
	return input
}

// isTab reports whether a click on a control can switch panels.
func (p *panels) isTab(n *view.Node) bool {
	switch {
	case !mayBeTab(n):
		return p.hasScripts && isPlainTab(n)
	case tagOf(n) == atom.Label:
		input := p.inputOf(n)
		return input != nil && attr(input, "type") == "radio"
	case attr(n, "role") == "tab":
		return true
	}
	return p.hasScripts && (hasAttr(n, "onclick") || hasAttr(n, "data-tab") || isSwitch(n) ||
		containsAny(attr(n.Parent, "class"), "switch", "selector", "code-group"))
}

// isPlainTab reports whether an element is a few words in a box that is named for tabs.
func isPlainTab(n *view.Node) bool {
	const longest = 40
	only := n.FirstChild
	return only != nil && only == n.LastChild && isSeenText(only) && len(only.Source.Data) <= longest && namesStrip(attr(n.Parent, "class"))
}

func namesStrip(class string) bool { return isNamedTab(class) || strings.Contains(class, "switcher") }

// pairTabs gives each of a strip's controls its panel.
func (p *panels) pairTabs(strip *view.Node) {
	var tabs []*view.Node
	var last *view.Node
	for n, count := firstElement(strip), 0; n != nil && count < 4*mostTabs; n, count = nextElement(n), count+1 {
		p.pairLabel(n)
		tab := n
		if !p.isTab(n) {
			tab = findAmong(n, 4, p.isTab)
		}
		if tab != nil && (tabs == nil || tagOf(tab) == tagOf(tabs[0])) {
			tabs, last = append(tabs, tab), n
		}
	}
	if len(tabs) < 2 || len(tabs) > mostTabs {
		return
	}
	for _, tab := range tabs {
		p.inStrip[tab] = true
	}
	if hasAttr(tabs[0], "aria-controls") { // these open only what they name
		return
	}
	const highest = 3
	for level := 0; level <= highest && last.Parent != nil; last, level = last.Parent, level+1 {
		if found := panelsFrom(nextElement(last), len(tabs), highest); found != nil {
			for i, panel := range found {
				p.tabOf[panel] = tabs[i]
			}
			return
		}
	}
}

// pairLabel takes a label to open the hidden element that directly follows it and its unset input.
func (p *panels) pairLabel(label *view.Node) {
	if tagOf(label) != atom.Label {
		return
	}
	input, panel := p.inputOf(label), nextElement(label)
	if panel != nil && panel == input {
		panel = nextElement(panel)
	}
	if input != nil && panel != nil && input.Parent == label.Parent && !hasAttr(input, "checked") && isClosed(panel) && tagOf(panel) != atom.Label {
		p.beside[panel] = label
	}
}

func isClosed(n *view.Node) bool { return n.Hidden != nil && n.Hidden.At == n }

// panelsFrom returns count panels among first and its siblings, or within the first few of those, or nil.
func panelsFrom(first *view.Node, count, depth int) []*view.Node {
	const fewSiblings = 3
	var siblings []*view.Node
	for n := first; n != nil && len(siblings) < 2*mostTabs; n = nextElement(n) {
		if !isIgnored(n) && tagOf(n) != atom.Label && (findNear(n, fillsPanel) != nil || attr(n, "role") == "tabpanel") {
			siblings = append(siblings, n)
		}
	}
	if found := panelsAmong(siblings, count); found != nil || depth == 0 {
		return found
	}
	for _, n := range siblings[:min(len(siblings), fewSiblings)] {
		if found := panelsFrom(firstElement(n), count, depth-1); found != nil {
			return found
		}
	}
	return nil
}

func fillsPanel(n *view.Node) bool { return hasWords(n) || tagOf(n) == atom.Img }

func panelsAmong(siblings []*view.Node, count int) []*view.Node {
	if len(siblings) < count {
		return nil
	}
	at := slices.IndexFunc(siblings[:min(len(siblings), count+1)], isClosed)
	if at < 0 { // as on a saved page, which has lost its stylesheet
		isPanel := func(n *view.Node) bool { return isTabbed(n) && !mayBeTab(n) && attr(n, "role") != "tablist" }
		if len(siblings) == count && !slices.ContainsFunc(siblings, func(n *view.Node) bool { return !isPanel(n) }) {
			return siblings
		}
		return nil
	}
	model := siblings[at]
	alike := slices.DeleteFunc(slices.Clone(siblings), func(n *view.Node) bool { return n.Source.Data != model.Source.Data })
	if class, _, _ := strings.Cut(attr(model, "class"), " "); len(alike) > count && class != "" {
		alike = slices.DeleteFunc(alike, func(n *view.Node) bool { return !hasClass(n, class) })
	}
	if len(alike) < count {
		return nil
	}
	alike = alike[:count]
	if closed := slices.DeleteFunc(slices.Clone(alike), func(n *view.Node) bool { return !isClosed(n) }); len(closed) < count-1 {
		return nil
	}
	return alike
}

// tabFor returns the tab that shows a panel, or nil.
func (p *panels) tabFor(panel *view.Node, a *attributes) *view.Node {
	if a.id != "" {
		for _, control := range p.byTarget[a.id] {
			if attr(control, "role") == "tab" || p.inStrip[control] && (a.role == "tabpanel" || isTabbed(control) || hasAttr(control, "onclick")) {
				return control
			}
		}
		for _, link := range p.byLink[a.id] {
			if attr(link, "role") == "tab" || attr(link, "data-toggle") == "tab" || attr(link, "data-bs-toggle") == "tab" {
				return link
			}
		}
	}
	if a.role == "tabpanel" {
		if tab := p.tabs[attr(panel, "aria-labelledby")]; tab != nil {
			return tab
		}
	}
	return p.tabOf[panel]
}

// nameTab writes the name of a panel's tab before it, since the strip does not say
// which text is whose. A panel that a script has yet to fill is marked too.
func (w *walker) nameTab(panel *view.Node, a *attributes, s scope) {
	const longest = 80
	if s.flat || s.slots != nil || s.withheld != nil || s.inMenu {
		return
	}
	tab := w.states.panels().tabFor(panel, a)
	if tab == nil || w.lastText != nil && findNear(tab, func(n *view.Node) bool { return n == w.lastText }) != nil {
		return
	}
	name, isShort := w.seenText(tab, longest)
	if !isShort || name == "" {
		return
	}
	if isIconText(name) {
		name = cmp.Or(platformsIn(attr(tab, "title")), platformsIn(attr(tab, "aria-label")), "icon")
	}
	label, shownAs := "[tab: "+name+"]", panel
	if panel.FirstChild == nil {
		label, shownAs = "[tab not loaded: "+name+"]", panel.Parent
	}
	if _, cause := w.visibilityOf(shownAs, &s); cause == nil {
		s.visibility = max(s.visibility, w.states.visibilityOf(tab))
		w.endBlock()
		w.sign(label, shownAs, &s)
		w.endBlock()
	}
}

// isIconText reports whether text says nothing but by the private characters of an icon font.
func isIconText(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Co, r) }) && !strings.ContainsFunc(text, isMeaningful)
}

var platforms = strings.Fields("Windows Linux macOS Mac Unix BSD Android iOS Ubuntu Debian Fedora Docker")

// platformsIn returns the platforms that an icon's label names. Nobody sees the label, so no other word is passed.
func platformsIn(label string) string {
	var named []string
	label, _ = cutAt(label, lookahead)
	for word := range strings.FieldsFuncSeq(label, func(r rune) bool { return !unicode.IsLetter(r) }) {
		if at := slices.IndexFunc(platforms, func(name string) bool { return strings.EqualFold(name, word) }); at >= 0 {
			named = append(named, platforms[at])
		}
	}
	return strings.Join(named, "/")
}
