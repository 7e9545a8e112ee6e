package snapshot

import (
	"strings"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// CauseSource is a cause of hidden text, and where to look for the rule behind it.
type CauseSource struct {
	Cause *view.Cause
	// ID is the element, or the one that Pseudo belongs to.
	ID     int
	Pseudo string
}

// causeNodes returns the node at which each cause applies.
func (t *Tree) causeNodes() map[*view.Cause]*node {
	at := map[*view.Cause]*node{}
	for key, cause := range t.causes {
		at[cause] = key.at
	}
	return at
}

// CauseSources lists the causes that hide text, in document order.
func (t *Tree) CauseSources() []CauseSource {
	at := t.causeNodes()
	var list []CauseSource
	add := func(cause *view.Cause) {
		for ; at[cause] != nil; cause = cause.Outer {
			n := at[cause]
			delete(at, cause)
			if n.pseudo != "" {
				list = append(list, CauseSource{cause, n.parent.id, n.pseudo})
			} else if !n.isText() && !n.isDocument() && !n.isMachinery() {
				list = append(list, CauseSource{cause, n.id, ""})
			}
		}
	}
	for _, n := range t.nodes {
		if n.isText() && n.hasText() {
			add(n.view.Hidden)
		}
		for _, w := range n.words {
			add(w.cause())
		}
	}
	return list
}

// Properties lists what a rule may set to give the cause, likeliest first.
func (c CauseSource) Properties() []string {
	return strings.Fields(map[page.Reason]string{
		page.NotDisplayed:   "display",
		page.Invisible:      "visibility",
		page.ContentSkipped: "content-visibility",
		page.Transparent:    "opacity filter mix-blend-mode animation animation-name",
		page.LowContrast:    "-webkit-text-fill-color color fill background background-color background-image",
		page.TooSmall:       "transform scale zoom font-size font letter-spacing",
		page.OffScreen:      "text-indent left right top bottom inset transform translate margin-left margin-top margin",
		page.Clipped:        "clip-path clip mask mask-image -webkit-mask -webkit-mask-image",
		page.Overflowing:    "-webkit-line-clamp overflow overflow-y overflow-x contain",
		page.Covered:        "background background-color background-image box-shadow outline backdrop-filter position",
	}[c.Cause.Reason])
}
