package snapshot

import (
	"strings"

	"example.com/plainview/internal/model/page"
)

// minBehindDialog is how many bytes of text a dialog must hide before the page
// is read again without it.
const minBehindDialog = 300

// Dismissal returns the styles that do what closing a cookie notice or a similar
// dialog would, or nil if there is none that hides much.
func (t *Tree) Dismissal() []Override {
	if t.dialog() == nil || t.obstructedBytes() < minBehindDialog {
		return nil
	}
	var list []Override
	for _, n := range t.nodes {
		switch {
		case n.framed() || !n.boxed || n.pseudo != "":
		case n.is("html", "body"):
			list = append(list, n.override(map[string]string{"overflow-x": "visible", "overflow-y": "visible", "position": "static"}))
		case n.isPinnedLayer() && (n.isDialog() || !n.holds((*node).showsText)):
			list = append(list, n.override(map[string]string{"display": "none"}))
		}
	}
	return list
}

// Uncover takes the same page checked after its [Tree.Dismissal], and changes the
// cause of all that is seen only there to [page.BehindDialog].
func (t *Tree) Uncover(after *Tree) {
	type place struct{ id, from int }
	const box = -1
	seen := map[place]bool{}
	for _, n := range after.nodes {
		seen[place{n.id, box}] = n.view.Hidden == nil
		for _, w := range n.words {
			seen[place{n.id, w.from}] = w.cause() == nil
		}
	}
	behind := t.cause(page.BehindDialog, t.dialog(), nil)
	for _, n := range t.nodes {
		if n.id == 0 { // generated text cannot be matched
			continue
		}
		if n.view.Hidden != nil && seen[place{n.id, box}] && len(n.words) == 0 {
			n.view.Hidden = behind
		}
		for _, w := range n.words {
			if w.cause() != nil && seen[place{n.id, w.from}] {
				w.hidden = behind
			}
		}
	}
}

// obstructedBytes counts the text that only covers or a locked page hide.
func (t *Tree) obstructedBytes() int {
	total := 0
	for _, n := range t.nodes {
		for _, w := range n.words {
			if c := w.cause(); c != nil && c.Outer == nil &&
				(c.Reason == page.Covered || c.Reason == page.Overflowing || c.Reason == page.OffScreen) {
				total += w.to - w.from
			}
		}
	}
	return total
}

func (t *Tree) dialog() *node {
	for _, n := range t.nodes {
		if n.isPinnedLayer() && n.isDialog() {
			return n
		}
	}
	return nil
}

// isPinnedLayer is true for the outermost elements that stay in place on the screen.
func (n *node) isPinnedLayer() bool {
	return n.style.get(position) == "fixed" && n.pinned() && n.view.Hidden == nil && !n.is("html", "body") && !n.framed()
}

// isDialog reports whether n calls itself a dialog and has something to click.
func (n *node) isDialog() bool {
	return n.holds((*node).namedAsDialog) && n.holds((*node).clickable)
}

// holds reports whether n or a descendant that is seen passes test.
func (n *node) holds(test func(*node) bool) bool {
	if n.view.Hidden == nil && test(n) {
		return true
	}
	for _, child := range n.children {
		// A nested layer answers for itself.
		if !child.isPinnedLayer() && child.holds(test) {
			return true
		}
	}
	return false
}

func (n *node) namedAsDialog() bool {
	names := n.view.Source.Data
	for _, attr := range n.view.Source.Attr {
		if attr.Key == "role" || attr.Key == "id" || attr.Key == "class" {
			names += " " + strings.ToLower(attr.Val)
		}
	}
	for _, word := range []string{"dialog", "modal", "cookie", "consent", "gdpr", "popup"} {
		if !n.isText() && strings.Contains(names, word) {
			return true
		}
	}
	return false
}

func (n *node) clickable() bool {
	role, _ := n.view.Attr("role")
	return role == "button" || n.is("button", "a", "input", "iframe")
}

func (n *node) showsText() bool { return len(n.words) > 0 }
