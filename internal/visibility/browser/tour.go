package browser

import (
	"context"
	_ "embed"
	"errors"
	"time"

	"example.com/plainview/internal/visibility/browser/snapshot"
)

const (
	// glanceBudget is how many elements the glances at one page may read in all, and
	// glanceCost how many the rest of a glance counts for.
	glanceBudget = 15_000
	glanceCost   = 1000
	// glanceTime is how long a reader stays at a place before its text counts as seen.
	glanceTime = 250 * time.Millisecond
)

//go:embed tour.js
var tourScript string

// tour is a scroll through a running page. Scripts may show and hide text on the
// way, which the frozen page does not, so a tour also glances at single screens.
type tour struct {
	tab    *tab
	hands  *hands
	script *world
	plan   struct{ Stops, Elements int }

	opening   *snapshot.Tree // the first screen before any scrolling, if it was read
	responded bool
	spent     int // of glanceBudget
}

// takeTour scrolls through the page and back. It returns nil if nothing scrolls.
func (t *tab) takeTour(h *hands) (*tour, error) {
	script, err := newWorld(t.ctx, t.session, t.frameID, tourScript)
	if err != nil {
		return nil, err
	}
	tr := &tour{tab: t, hands: h, script: script}
	if err := script.call("plan", &tr.plan); err != nil || tr.plan.Stops == 0 {
		return nil, err
	}
	if tr.canGlance() {
		if tr.opening, err = tr.glance(); err != nil {
			return nil, err
		}
	}
	for stop := range tr.plan.Stops {
		_, responded, err := tr.visit(stop)
		if err != nil {
			return nil, err
		}
		tr.responded = tr.responded || responded
	}
	return tr, t.awaitScripts(h)
}

// visit returns how far down the page a stop is, and whether scripts responded to it.
func (tr *tour) visit(stop int) (top float64, responded bool, err error) {
	err = errors.Join(tr.script.call("visit", &top, stop), tr.hands.awaitFrame(), tr.script.call("hasResponded", &responded))
	return top, responded, err
}

func (tr *tour) canGlance() bool {
	return tr.spent+tr.plan.Elements+glanceCost <= glanceBudget && hasTime(tr.tab.ctx)
}

// glance freezes the page for as long as it takes to read what is on the screen.
func (tr *tour) glance() (*snapshot.Tree, error) {
	tr.spent += tr.plan.Elements + glanceCost
	// The page sees what a glance leaves behind, so its eraser is never used again.
	h, err := tr.tab.newHands()
	if err != nil {
		return nil, err
	}
	if err := tr.tab.freeze(h); err != nil {
		return nil, err
	}
	tree, err := read(h, lookHere)
	return tree, errors.Join(err, tr.tab.thaw(h))
}

// repeat takes the tour of a frozen page again, now that all that happens only
// once has happened, and corrects tree wherever scripts still respond.
func (tr *tour) repeat(tree *snapshot.Tree) error {
	if !tr.responded || !tr.canGlance() {
		return nil
	}
	if err := errors.Join(
		tr.script.call("scrollPage", nil, tree.Scrolled().Y), tr.tab.thaw(tr.hands), tr.hands.awaitFrame(), tr.script.call("forget", nil),
	); err != nil {
		return err
	}
	var tops []float64
	for stop := 0; stop < tr.plan.Stops && tr.canGlance(); stop++ {
		top, responded, err := tr.visit(stop)
		if err == nil && responded {
			tops = append(tops, top)
			_, err = tr.linger(tree)
		}
		if err != nil {
			return err
		}
	}
	for _, word := range tree.Missed(tops) {
		if err := tr.seek(tree, word); err != nil {
			return err
		}
	}
	return nil
}

// seek tries a word that the frozen page shows at each height of the running one.
func (tr *tour) seek(tree *snapshot.Tree, word *snapshot.Word) error {
	var last *snapshot.Tree
	for _, height := range heights {
		if !word.Unconfirmed() || !tr.canGlance() {
			return nil
		}
		err := tr.script.call("scrollPage", nil, word.Line().Y-height*snapshot.Height)
		if err == nil {
			last, err = tr.linger(tree)
		}
		if err != nil {
			return err
		}
	}
	tree.Retract(word, last)
	return nil
}

// linger waits, glances, and adds what that shows to tree.
func (tr *tour) linger(tree *snapshot.Tree) (*snapshot.Tree, error) {
	select {
	case <-time.After(glanceTime):
	case <-tr.tab.ctx.Done():
		return nil, context.Cause(tr.tab.ctx)
	}
	glance, err := tr.glance()
	if err == nil {
		tree.Add(glance)
	}
	return glance, err
}
