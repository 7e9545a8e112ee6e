package script

import (
	"slices"

	"golang.org/x/net/html"
)

const (
	mostOpeners = 4  // that are kept for one element
	mostTargets = 64 // that are tried for one listener
)

// click calls the handlers of a click that a script makes itself, as on the first of its tabs.
func (e *evaluator) click(target *html.Node) {
	for n := target; n != nil && e.spend(len(e.listeners)); n = n.Parent {
		for _, l := range e.listeners {
			if l.element == n && (l.selector == "" || e.matches(target, l.selector) == true) {
				e.dispatch(l, target)
			}
		}
	}
}

func (e *evaluator) dispatch(l listener, target *html.Node) {
	this := l.element
	if l.selector != "" {
		this = target
	}
	event := newEvent("click", target, this)
	e.declare("event", event, e.global)
	e.call(l.callback, this, arguments{event})
}

// tryClicks finds the controls that bring back what the scripts have hidden, which
// makes it a tab or a panel. No change is made.
func (e *evaluator) tryClicks() {
	if len(e.changed) == 0 {
		return
	}
	for _, l := range e.listeners {
		e.control = l.element
		e.begin(e.newDoubt())
		for _, target := range e.targetsOf(l) {
			e.control = target
			e.begin(e.newDoubt())
			e.dispatch(l, target)
		}
	}
}

// targetsOf returns the elements on which a click reaches a listener.
func (e *evaluator) targetsOf(l listener) []*html.Node {
	targets, _ := e.query(l.element, l.selector, mostTargets)
	if l.selector == "" && l.element != e.Document {
		targets, _ = e.query(l.element, "a, button, li", mostTargets)
		targets = append(targets, l.element)
	}
	return targets
}

// noteOpener records that the control being tried may show n.
func (e *evaluator) noteOpener(n *html.Node) {
	openers := e.result.Openers[n]
	if len(openers) == mostOpeners || slices.Contains(openers, e.control) {
		return
	}
	for at := n; at != nil && e.spend(stepsPerNode); at = at.Parent {
		if e.changed[at] {
			e.result.Openers[n] = append(openers, e.control)
			return
		}
	}
}
