package extract

import (
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/view"
)

// panels knows which controls open which tabs and accordion panels.
type panels struct {
	// byTarget holds controls by the id of what they say that they open.
	byTarget map[string][]*view.Node
	// byLink holds links by their fragment, which may be no more than a jump.
	byLink map[string][]*view.Node
	// beside holds toggles by the element that follows them.
	beside map[*view.Node]*view.Node
	// tabs holds the elements with the role of a tab by their id, and tabsIn by
	// each of their nearer ancestors.
	tabs   map[string]*view.Node
	tabsIn map[*view.Node]*view.Node

	// tabOf holds tabs by their panels, where only their order pairs them.
	tabOf      map[*view.Node]*view.Node
	strips     []*view.Node
	isStrip    map[*view.Node]bool
	inStrip    map[*view.Node]bool   // the tabs that have others beside them
	inputs     map[string]*view.Node // by id
	hasScripts bool
}

const (
	mostControls = 4 // that are tried for one panel
	tabDistance  = 5 // in levels, from a tab or its panel to what holds both
)

func findPanels(root *view.Node) *panels {
	p := &panels{
		byTarget: map[string][]*view.Node{}, byLink: map[string][]*view.Node{}, beside: map[*view.Node]*view.Node{},
		tabs: map[string]*view.Node{}, tabsIn: map[*view.Node]*view.Node{},
		tabOf: map[*view.Node]*view.Node{}, isStrip: map[*view.Node]bool{}, inStrip: map[*view.Node]bool{}, inputs: map[string]*view.Node{},
	}
	for n := root; n != nil; n = following(n, root, n.Source.Namespace == "" && !isIgnored(n)) {
		switch {
		case tagOf(n) == atom.Script:
			p.hasScripts = true
		case tagOf(n) == atom.Input && attr(n, "id") != "":
			p.inputs[attr(n, "id")] = n
		case n.FirstChild != nil && n != root:
			p.note(n)
		}
	}
	for _, strip := range p.strips {
		p.pairTabs(strip)
	}
	return p
}

func (p *panels) note(n *view.Node) {
	names, toggles := false, tagOf(n) == atom.Dt
	for i := range n.Source.Attr {
		switch a := &n.Source.Attr[i]; a.Key {
		case "aria-controls", "data-target", "data-bs-target", "data-tab", "data-tab-target", "data-toggle-target":
			for id := range strings.FieldsSeq(a.Val) {
				remember(p.byTarget, strings.TrimPrefix(id, "#"), n)
				names = true
			}
		case "href":
			if id, found := strings.CutPrefix(a.Val, "#"); found && id != "" {
				remember(p.byLink, id, n)
			}
		case "onclick":
			p.hasScripts = true
			for _, quoted := range quotedName().FindAllStringSubmatch(attr(n, a.Key), mostControls) {
				remember(p.byTarget, quoted[1], n)
			}
		case "aria-expanded":
			toggles = true
		case "class":
			toggles = toggles || n.Hidden == nil && namesAccordion(a.Val)
			if n.FirstChild != n.LastChild && namesStrip(a.Val) {
				p.addStrip(n)
			}
		case "role":
			if a.Val == "tab" {
				p.noteTab(n)
			}
		}
	}
	if toggles && !names {
		p.noteToggle(n)
	}
	if mayBeTab(n) {
		p.noteStrip(n)
	}
}

// quotedName finds what may be a panel's id in a call such as openTab(event, 'linux').
var quotedName = lazy.Regexp(`['"]#?([\w-]+)['"]`)

func namesAccordion(class string) bool {
	return containsAny(class, "ccordion", "collapsible", "faq")
}

func remember(controls map[string][]*view.Node, id string, n *view.Node) {
	if len(controls[id]) < mostControls {
		controls[id] = append(controls[id], n)
	}
}

func (p *panels) noteTab(tab *view.Node) {
	if id := attr(tab, "id"); id != "" {
		p.tabs[id] = tab
	}
	for n, level := tab.Parent, 0; n != nil && level < tabDistance; n, level = n.Parent, level+1 {
		if p.tabsIn[n] == nil {
			p.tabsIn[n] = tab
		}
	}
}

// noteToggle takes a toggle that names no panel to open what follows it, or
// what follows the heading that it is in.
func (p *panels) noteToggle(toggle *view.Node) {
	if tagOf(toggle) == atom.Dt && !hasAttr(toggle, "aria-expanded") && !namesAccordion(attr(toggle.Parent, "class")+attr(toggle, "class")) {
		return
	}
	n := toggle
	for level := 0; level < 2 && n.Parent != nil && nextElement(n) == nil; level++ {
		n = n.Parent
	}
	panel := nextElement(n)
	if panel == nil || panel.Hidden == nil && panel.FirstChild == nil {
		return
	}
	if hasAttr(toggle, "aria-expanded") || tagOf(toggle) == atom.Dt || namesPanel(attr(panel, "class")) {
		p.beside[panel] = toggle
	}
}

func namesPanel(class string) bool {
	return containsAny(strings.ToLower(class), "panel", "content", "body", "answer", "collaps") || namesAccordion(class) && strings.Contains(class, "text")
}

// hasControl reports whether a control that shows opens panel.
func (p *panels) hasControl(panel *view.Node, shows func(*view.Node) bool) bool {
	id := attr(panel, "id")
	if slices.ContainsFunc(p.byTarget[id], shows) {
		return true
	}
	for _, link := range p.byLink[id] {
		if (isSwitch(link) || isTabbed(panel)) && shows(link) {
			return true
		}
	}
	if toggle := p.beside[panel]; toggle != nil && shows(toggle) {
		return true
	}
	if details := panel.Parent; details != nil && tagOf(details) == atom.Details && attr(details, "data-collapsed") == "true" {
		summary := findChild(details, "summary") // Docusaurus hides the content too, to slide it open
		return summary != nil && shows(summary)
	}
	if tab := p.tabOf[panel]; tab != nil {
		return shows(tab)
	}
	if attr(panel, "role") != "tabpanel" {
		return false
	}
	if tab := p.tabs[attr(panel, "aria-labelledby")]; tab != nil {
		return shows(tab)
	}
	for n, level := panel.Parent, 0; n != nil && level < tabDistance; n, level = n.Parent, level+1 {
		if tab := p.tabsIn[n]; tab != nil {
			// Tabs that name their panels open no others.
			return !hasAttr(tab, "aria-controls") && shows(tab)
		}
	}
	return false
}

// isSwitch tells a link that opens its target from one that only jumps to it.
func isSwitch(link *view.Node) bool {
	if hasAttr(link, "data-toggle") || hasAttr(link, "data-bs-toggle") || hasAttr(link, "aria-expanded") {
		return true
	}
	for n, level := link, 0; n != nil && level < 3; n, level = n.Parent, level+1 {
		if isTabbed(n) {
			return true
		}
	}
	return false
}

func isTabbed(n *view.Node) bool {
	names := strings.ToLower(attr(n, "role") + " " + attr(n, "class") + " " + attr(n, "id"))
	return containsAny(strings.ReplaceAll(names, "table", ""), "tab", "accordion", "collaps", "toggle")
}
