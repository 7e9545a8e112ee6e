package browser

import (
	"errors"
	"slices"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/browser/cdp"
	"example.com/plainview/internal/visibility/browser/snapshot"
)

func (t *tab) render() (*view.Document, error) {
	d, pass, err := t.settle()
	if err != nil {
		return nil, err
	}
	atFreeze := t.traffic.update(func(t *tally) { t.isClosed = true })
	if err := t.freeze(d); err != nil {
		return nil, err
	}
	_, commits := t.progress()
	tree, err := t.readAll(d, pass)
	if err != nil {
		return nil, err
	}
	if _, now := t.progress(); now != commits {
		return nil, errors.New("the page navigated while it was being read")
	}
	doc, tally := tree.Document(), t.traffic.update(nil)
	doc.Scripted, doc.URL, doc.SheetsMissing = true, tally.movedTo, tally.sheetsMissing || atFreeze.pendingSheets > 0
	doc.SheetFailures = tally.sheets.Failures()
	return doc, nil
}

// readAll reads a frozen page, and then the other states that a reader finds it in.
func (t *tab) readAll(d *driver, pass *scrollPass) (*snapshot.Tree, error) {
	if pass != nil {
		if err := pass.script.call("restore", nil); err != nil {
			return nil, err
		}
	}
	tree, err := read(d, checkPixels)
	if err != nil {
		return nil, err
	}
	if err := t.blame(tree.CauseSources()); err != nil {
		return nil, err
	}
	dismissal := tree.Dismissal()
	if err := errors.Join(readBehindDialog(d, tree, dismissal), readClosedDetails(d, tree)); err != nil {
		return nil, err
	}
	// Closing a dialog is our doing, so the page is not run again after it.
	if pass != nil && len(dismissal) == 0 {
		err = pass.repeat(tree)
	}
	if pass != nil && pass.firstScreen != nil {
		tree.Add(pass.firstScreen)
	}
	return tree, err
}

// readBehindDialog closes a dialog, and notes in tree what that uncovers.
func readBehindDialog(d *driver, tree *snapshot.Tree, dismissal []snapshot.Override) error {
	if len(dismissal) == 0 {
		return nil
	}
	if err := apply(d, "restyle", dismissal); err != nil {
		return err
	}
	uncovered, err := read(d, checkPixels)
	if err == nil {
		tree.Uncover(uncovered)
	}
	return err
}

// readClosedDetails opens every closed <details> for a moment, and notes in tree what
// stays unseen in them.
func readClosedDetails(d *driver, tree *snapshot.Tree) error {
	closed, isFolded := tree.ClosedDetails(), tree.Folded()
	if len(closed) == 0 {
		return nil
	}
	if err := apply(d, "openDetails", closed); err != nil {
		return err
	}
	opened, err := read(d, func(d *driver, words []*snapshot.Word, scrolled snapshot.Rect) error {
		return checkBriefly(d, slices.DeleteFunc(words, func(w *snapshot.Word) bool { return !isFolded(w) }), scrolled)
	})
	if err != nil {
		return err
	}
	tree.AddOpened(opened)
	return apply(d, "closeDetails", closed)
}

// read checks a frozen page by its styles and boxes, and has check decide the rest.
func read(d *driver, check func(*driver, []*snapshot.Word, snapshot.Rect) error) (*snapshot.Tree, error) {
	tree, err := captureSnapshot(d)
	if err != nil {
		return nil, err
	}
	// Only a snapshot finds closed shadow roots and frames, whose animations must end too.
	if closedRootNodes := tree.ClosedRootNodes(); len(closedRootNodes) > 0 {
		if err := apply(d, "finishLoading", closedRootNodes); err != nil {
			return nil, err
		}
		if tree, err = captureSnapshot(d); err != nil {
			return nil, err
		}
	}
	if err := complete(d, tree); err != nil {
		return nil, err
	}
	var recoloured bool
	if err := d.top.call("isRecoloured", &recoloured); err != nil {
		return nil, err
	}
	return tree, check(d, tree.Classify(recoloured), tree.Scrolled())
}

func captureSnapshot(d *driver) (*snapshot.Tree, error) {
	var elements int
	if err := d.top.call("finishLoading", &elements, []snapshot.Ref{}); err != nil {
		return nil, err
	}
	if elements > limit.BrowserNodes {
		return nil, snapshot.TooManyNodes()
	}
	var snap snapshot.Snapshot
	params := cdp.Params{"computedStyles": snapshot.Properties(), "includePaintOrder": true}
	if err := d.session.Call(d.ctx, "DOMSnapshot.captureSnapshot", params, &snap); err != nil {
		return nil, err
	}
	return snapshot.Build(&snap)
}

// complete adds what a snapshot leaves out: the browser's own shadow trees, and
// the styles of elements without a box.
func complete(d *driver, tree *snapshot.Tree) error {
	var hosts []snapshot.Subtree
	for _, id := range tree.ShadowHosts() {
		var got struct{ Node snapshot.Subtree }
		params := cdp.Params{"backendNodeId": id, "depth": snapshot.ShadowDepth, "pierce": true}
		if err := d.session.Call(d.ctx, "DOM.describeNode", params, &got); err != nil && !cdp.Refused(err) {
			return err
		}
		hosts = append(hosts, got.Node)
	}
	if err := tree.AddShadows(hosts); err != nil {
		return err
	}
	styles, err := d.styles(tree.Unstyled())
	tree.SetStyles(styles)
	return err
}
