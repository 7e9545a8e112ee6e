package extract

import (
	"slices"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// states tells collapsed and deferred text from concealed text.
type states struct {
	root     *view.Node
	known    map[*view.Cause]state
	controls *panels // built on first use
	// segments are the hidden elements that a streaming script puts in place.
	segments map[*view.Node]bool
	// usable holds the controls and <details> that have been looked at.
	usable map[*view.Node]bool
	depth  int

	lastCause *view.Cause
	lastState state
}

type state struct {
	visibility page.Visibility
	// concealedBy is a cause that nothing lifts, or nil.
	concealedBy *page.Cause
}

func newStates(root *view.Node) *states {
	return &states{root: root, known: map[*view.Cause]state{}, segments: map[*view.Node]bool{}, usable: map[*view.Node]bool{}}
}

func (s *states) panels() *panels {
	if s.controls == nil {
		s.controls = findPanels(s.root)
	}
	return s.controls
}

func (s *states) visibilityOf(n *view.Node) page.Visibility {
	visibility, _ := s.of(n.Hidden)
	return visibility
}

// of returns the state of text with a chain of causes. It is passed only if
// every one of them can be lifted.
func (s *states) of(cause *view.Cause) (page.Visibility, *page.Cause) {
	if cause == nil {
		return page.Visible, nil
	}
	if cause != s.lastCause {
		found, known := s.known[cause]
		if !known {
			// A control within the panel that it opens must not open it.
			s.known[cause] = state{concealedBy: &cause.Cause}
			found = s.compute(cause)
			s.known[cause] = found
		}
		s.lastCause, s.lastState = cause, found
	}
	return s.lastState.visibility, s.lastState.concealedBy
}

func (s *states) compute(cause *view.Cause) state {
	visibility, concealedBy := s.of(cause.Outer)
	switch {
	case concealedBy != nil && (concealedBy.Reason == page.NotDisplayed || s.opens(cause)):
		return state{concealedBy: concealedBy}
	case concealedBy != nil:
	case s.opens(cause):
		return state{visibility: max(visibility, page.Collapsed)}
	case cause.Transient || cause.Reason == page.NotDisplayed && s.segments[cause.At]:
		return state{visibility: page.Deferred}
	}
	return state{concealedBy: &cause.Cause}
}

// opens reports whether a person can lift a cause with a click.
func (s *states) opens(cause *view.Cause) bool {
	const longestChain = 32 // of panels whose controls are in other panels
	if cause.Reason == page.BehindDialog {
		return true
	}
	if cause.At == nil || s.depth > longestChain {
		return false
	}
	s.depth++
	defer func() { s.depth-- }()

	switch cause.Reason {
	case page.ClosedDetails:
		return s.showsSummary(cause.At)
	case page.NotDisplayed, page.Invisible, page.ContentSkipped, page.Transparent, page.Overflowing:
		if isText(cause.At) || !canBePanel(cause.At) {
			return false
		}
		return slices.ContainsFunc(cause.Openers, s.shows) || s.panels().hasControl(cause.At, s.shows)
	}
	return false
}

// isOpenedByControl reports whether a control that shows names a panel, and says that it is closed.
func (s *states) isOpenedByControl(panel *view.Node) bool {
	id := attr(panel, "id")
	return id != "" && canBePanel(panel) && slices.ContainsFunc(s.panels().byTarget[id], func(control *view.Node) bool {
		return (attr(control, "aria-expanded") == "false" || attr(control, "aria-selected") == "false") && s.shows(control)
	})
}

// shows reports whether a control has words that a person can get to see.
func (s *states) shows(control *view.Node) bool {
	return s.once(control, func() bool {
		return findNear(control, func(n *view.Node) bool { return hasWords(n) && s.passes(n) }) != nil
	})
}

func (s *states) passes(n *view.Node) bool {
	_, concealedBy := s.of(n.Hidden)
	return concealedBy == nil
}

func (s *states) once(n *view.Node, decide func() bool) bool {
	usable, known := s.usable[n]
	if !known {
		usable = decide()
		s.usable[n] = usable
	}
	return usable
}

func (s *states) showsSummary(at *view.Node) bool {
	details := at
	for details != nil && (tagOf(details) != atom.Details || hasAttr(details, "open")) {
		details = details.Parent
	}
	return details != nil && s.once(details, func() bool {
		for n := details.FirstChild; n != nil; n = n.NextSibling {
			if tagOf(n) == atom.Summary {
				return s.passes(n) || s.shows(n)
			}
		}
		return true // the browser supplies one
	})
}

// canBePanel rules out what is not content: pop-ups, menus and the page's head.
func canBePanel(n *view.Node) bool {
	switch tagOf(n) {
	case atom.Head, atom.Dialog, atom.Nav, atom.Img, atom.Input, atom.Option:
		return false
	}
	switch attr(n, "role") {
	case "dialog", "alertdialog", "menu", "listbox", "tooltip", "navigation":
		return false
	}
	return n.FirstChild != nil && !containsAny(attr(n, "class"), "modal", "popup", "dropdown", "menu")
}
