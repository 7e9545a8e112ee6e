package snapshot

import (
	"math"
	"slices"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility"
)

// This file is about closed <details>. Their content has no reliable boxes and no
// pixels, so it is checked in a second snapshot, for which they are opened.

// ClosedDetails returns the closed <details> that hold text.
func (t *Tree) ClosedDetails() []Ref {
	var refs []Ref
	for _, n := range t.nodes {
		if n.isClosedDetails && slices.ContainsFunc(n.children, func(child *node) bool { return !child.is("summary") && child.hasText() }) {
			refs = append(refs, n.ref())
		}
	}
	return refs
}

// Folded returns a test for whether a word of another snapshot lies in a closed <details> in t.
func (t *Tree) Folded() func(*Word) bool {
	folded := map[identity]bool{}
	for _, n := range t.nodes {
		if n.isText() && n.isFolded() {
			folded[n.identity()] = true
		}
	}
	return func(w *Word) bool { return folded[w.node.identity()] }
}

func (n *node) isFolded() bool {
	for cause := n.subtreeCauses; cause != nil; cause = cause.Outer {
		if cause.Reason == page.ClosedDetails {
			return true
		}
	}
	return false
}

// AddOpened takes the same page with its [Tree.ClosedDetails] opened, and gives their
// text the causes that still hide it there.
func (t *Tree) AddOpened(opened *Tree) {
	here, there, at := t.byIdentity(), opened.byIdentity(), opened.causeNodes()
	for _, n := range t.nodes {
		twin := there[n.identity()]
		if !n.isText() || twin == nil || !n.isFolded() {
			continue
		}
		t.ensureWords(n)
		for _, w := range n.words {
			remaining := twin.view.Hidden
			if same := twin.wordAt(w.from); same != nil {
				remaining = same.cause()
			}
			for ; remaining != nil; remaining = remaining.Outer {
				if e := here[at[remaining].identity()]; e != nil && !hasCause(w.cause(), remaining.Reason, e) {
					w.hidden = t.cause(remaining.Reason, e, w.cause())
				}
			}
		}
	}
}

// ensureWords splits a text node that has no lines.
func (t *Tree) ensureWords(n *node) {
	if len(n.lines) == 0 && len(n.words) == 0 {
		n.lines = []*line{{hidden: n.view.Hidden, end: math.MaxInt}}
		n.words = t.split(n)
	}
}

func hasCause(chain *view.Cause, reason page.Reason, at *node) bool {
	for chain != nil && (chain.Reason != reason || chain.At != at.view) {
		chain = chain.Outer
	}
	return chain != nil
}

// markerShows reports whether the browser draws anything of its own to open the closed
// <details> n by: the triangle of its summary, or else the word "Details".
func (n *node) markerShows() bool {
	holder := n
	if summary := n.child("summary"); summary != nil {
		holder = summary
		if summary.style.get(display) != "list-item" {
			return false
		}
		if i := slices.IndexFunc(summary.children, func(c *node) bool { return c.pseudo == "marker" && c.boxed }); i >= 0 {
			holder = summary.children[i]
		} else if summary.boxed {
			return false
		}
	}
	if holder.boxed {
		hidden, _ := holder.flow.pass(holder.box)
		if hidden.at != nil && n.view.Hidden == nil || min(holder.box.W, holder.box.H) < visibility.MinStrip {
			return false
		}
	}
	isFaint := holder.contrast() < visibility.MinContrast
	return visibility.SameCauses(holder.view.Hidden, n.view.Hidden) && holder.styled.style.hasReadableSize() && !isFaint
}
