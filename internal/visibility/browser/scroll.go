package browser

import (
	"context"
	_ "embed"
	"errors"
	"time"

	"example.com/plainview/internal/visibility/browser/snapshot"
)

const (
	// captureBudget is how many elements the viewport snapshots of one page may read in all, and
	// captureCost how many the rest of a viewport snapshot counts for.
	captureBudget = 15_000
	captureCost   = 1000
	// readingTime is how long a reader stays at a place before its text counts as seen.
	readingTime = 250 * time.Millisecond
)

//go:embed scroll.js
var scrollScript string

// scrollPass is a scroll through a running page. Scripts may show and hide text on the
// way, which the frozen page does not, so it also takes snapshots of single viewports.
type scrollPass struct {
	tab    *tab
	driver *driver
	script *world
	plan   struct{ Stops, Elements int }

	firstScreen *snapshot.Tree // the first screen before any scrolling, if it was read
	responded   bool
	spent       int // of captureBudget
}

// runScrollPass scrolls through the page and back. It returns nil if nothing scrolls.
func (t *tab) runScrollPass(d *driver) (*scrollPass, error) {
	script, err := newWorld(t.ctx, t.session, t.frameID, scrollScript)
	if err != nil {
		return nil, err
	}
	pass := &scrollPass{tab: t, driver: d, script: script}
	if err := script.call("plan", &pass.plan); err != nil || pass.plan.Stops == 0 {
		return nil, err
	}
	if pass.canCapture() {
		if pass.firstScreen, err = pass.captureViewport(); err != nil {
			return nil, err
		}
	}
	for stop := range pass.plan.Stops {
		_, responded, err := pass.visit(stop)
		if err != nil {
			return nil, err
		}
		pass.responded = pass.responded || responded
	}
	return pass, t.awaitScripts(d)
}

// visit returns how far down the page a stop is, and whether scripts responded to it.
func (pass *scrollPass) visit(stop int) (top float64, responded bool, err error) {
	err = errors.Join(pass.script.call("visit", &top, stop), pass.driver.awaitFrame(), pass.script.call("hasResponded", &responded))
	return top, responded, err
}

func (pass *scrollPass) canCapture() bool {
	return pass.spent+pass.plan.Elements+captureCost <= captureBudget && hasTime(pass.tab.ctx)
}

// captureViewport freezes the page for as long as it takes to read what is on the screen.
func (pass *scrollPass) captureViewport() (*snapshot.Tree, error) {
	pass.spent += pass.plan.Elements + captureCost
	// The page sees what a viewport snapshot leaves behind, so its eraser is never used again.
	d, err := pass.tab.newDriver()
	if err != nil {
		return nil, err
	}
	if err := pass.tab.freeze(d); err != nil {
		return nil, err
	}
	tree, err := read(d, checkViewport)
	return tree, errors.Join(err, pass.tab.thaw(d))
}

// repeat takes the scroll pass of a frozen page again, now that all that happens only
// once has happened, and corrects tree wherever scripts still respond.
func (pass *scrollPass) repeat(tree *snapshot.Tree) error {
	if !pass.responded || !pass.canCapture() {
		return nil
	}
	if err := errors.Join(
		pass.script.call("scrollPage", nil, tree.Scrolled().Y), pass.tab.thaw(pass.driver), pass.driver.awaitFrame(), pass.script.call("forget", nil),
	); err != nil {
		return err
	}
	var tops []float64
	for stop := 0; stop < pass.plan.Stops && pass.canCapture(); stop++ {
		top, responded, err := pass.visit(stop)
		if err == nil && responded {
			tops = append(tops, top)
			_, err = pass.waitAndCapture(tree)
		}
		if err != nil {
			return err
		}
	}
	for _, word := range tree.Missed(tops) {
		if err := pass.retryWord(tree, word); err != nil {
			return err
		}
	}
	return nil
}

// retryWord tries a word that the frozen page shows at each height of the running one.
func (pass *scrollPass) retryWord(tree *snapshot.Tree, word *snapshot.Word) error {
	var last *snapshot.Tree
	for _, height := range heights {
		if !word.Unconfirmed() || !pass.canCapture() {
			return nil
		}
		err := pass.script.call("scrollPage", nil, word.Line().Y-height*snapshot.Height)
		if err == nil {
			last, err = pass.waitAndCapture(tree)
		}
		if err != nil {
			return err
		}
	}
	tree.Retract(word, last)
	return nil
}

// waitAndCapture waits, takes a viewport snapshot, and adds what that shows to tree.
func (pass *scrollPass) waitAndCapture(tree *snapshot.Tree) (*snapshot.Tree, error) {
	select {
	case <-time.After(readingTime):
	case <-pass.tab.ctx.Done():
		return nil, context.Cause(pass.tab.ctx)
	}
	captureViewport, err := pass.captureViewport()
	if err == nil {
		tree.Add(captureViewport)
	}
	return captureViewport, err
}
