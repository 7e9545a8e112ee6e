// Package paint decides which text a person sees, and names the cause where they do not.
//
// It works in two steps. Marking finds what styles alone settle, such as
// display: none. Then a scene is built from an estimate of the layout, to find
// text that is off screen, cut off, covered, tiny or lost in its background.
// What the scene finds counts only if the other estimate's scene agrees.
package paint

import (
	"slices"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cascade"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// Page is a document to be checked.
type Page struct {
	Root   *layout.Box
	Styler *cascade.Styler
	Budget *css.Budget
	// HasScripts is true if the page may change after it has loaded.
	HasScripts bool
	// SheetsMissing is true if some of its styles are not known.
	SheetsMissing bool
	// SVGElement returns the box of the SVG element with an id, or nil.
	SVGElement func(id string) *layout.Box
	// Picture says what is known of the image at an address.
	Picture func(address string) cssvalue.Image
	// LinkedPicture is Picture for one that must be fetched. It may be nil.
	LinkedPicture func(cssvalue.Link) cssvalue.Image
	// Disclosures are the closed <details>.
	Disclosures []Disclosure
}

// Disclosure is a closed <details>.
type Disclosure struct {
	Details *view.Node
	// Marker is the text that the browser draws to open it by, or nil. It has a box, but no place in the view.
	Marker *view.Node
}

// MarkHidden sets Hidden on the page's nodes. The result counts only while the budget lasts.
func MarkHidden(p Page) {
	a := analysis{Page: p, body: bodyOf(p.Root)}
	a.mark(p.Root, marking{opacity: 1})

	unseen := a.examine(layout.Roomy, nil)
	if a.needsLayout && slices.ContainsFunc(unseen, unseenRun.dependsOnLayout) {
		unseen = a.examine(layout.Compact, unseen)
	}
	a.record(unseen)
	a.checkControls()
}

type analysis struct {
	Page
	body *layout.Box // or nil
	// needsLayout is true once anything is found that can be out of place, or cut off.
	needsLayout bool
	causes      map[causeKey]*view.Cause
	// columns holds, for a cell, what its columns do to it, if anything.
	columns map[*layout.Box]column
	fields  []*layout.Box // each <input> and <textarea>
	sets    map[string]property.Set
	// wrappers is built on first use.
	wrappers *wrappers
}

func bodyOf(root *layout.Box) *layout.Box {
	b := root.FirstChild
	for b != nil && b.Node.Source.Data != "body" {
		b = b.Next
	}
	return b
}

// finding is a reason for not being seen.
type finding struct {
	reason page.Reason
	at     *layout.Box
	// properties are those that may be to blame, with spaces between.
	properties string
	transient  bool
}

type causeKey struct {
	finding
	outer *view.Cause
}

// stepsPerCause is about the bytes that one takes.
const stepsPerCause = 200

// cause adds a finding to a chain.
func (a *analysis) cause(f finding, outer *view.Cause) *view.Cause {
	a.Budget.Spend(stepsPerCause)
	set, known := a.sets[f.properties]
	if !known {
		if a.sets == nil {
			a.sets = map[string]property.Set{}
		}
		set = property.Longhands(f.properties)
		a.sets[f.properties] = set
	}
	source := a.Styler.Blame(f.at.Style, set)
	return &view.Cause{
		Cause: page.Cause{Reason: f.reason, Rule: source.Rule, Sheet: source.Sheet},
		At:    f.at.Node, Outer: outer, Transient: f.transient || a.awaitsLoading(f.reason, source.Rule),
	}
}

// sharedCause is cause for a finding that many nodes have.
func (a *analysis) sharedCause(f finding, outer *view.Cause) *view.Cause {
	key := causeKey{f, outer}
	if a.causes[key] == nil {
		if a.causes == nil {
			a.causes = map[causeKey]*view.Cause{}
		}
		a.causes[key] = a.cause(f, outer)
	}
	return a.causes[key]
}
