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
	h, tr, err := t.settle()
	if err != nil {
		return nil, err
	}
	atFreeze := t.traffic.update(func(t *tally) { t.sealed = true })
	if err := t.freeze(h); err != nil {
		return nil, err
	}
	_, commits := t.progress()
	tree, err := t.readAll(h, tr)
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
func (t *tab) readAll(h *hands, tr *tour) (*snapshot.Tree, error) {
	if tr != nil {
		if err := tr.script.call("restore", nil); err != nil {
			return nil, err
		}
	}
	tree, err := read(h, look)
	if err != nil {
		return nil, err
	}
	if err := t.blame(tree.Culprits()); err != nil {
		return nil, err
	}
	dismissal := tree.Dismissal()
	if err := errors.Join(readBehindDialog(h, tree, dismissal), readClosedDetails(h, tree)); err != nil {
		return nil, err
	}
	// Closing a dialog is our doing, so the page is not run again after it.
	if tr != nil && len(dismissal) == 0 {
		err = tr.repeat(tree)
	}
	if tr != nil && tr.opening != nil {
		tree.Add(tr.opening)
	}
	return tree, err
}

// readBehindDialog closes a dialog, and notes in tree what that uncovers.
func readBehindDialog(h *hands, tree *snapshot.Tree, dismissal []snapshot.Override) error {
	if len(dismissal) == 0 {
		return nil
	}
	if err := apply(h, "restyle", dismissal); err != nil {
		return err
	}
	uncovered, err := read(h, look)
	if err == nil {
		tree.Uncover(uncovered)
	}
	return err
}

// readClosedDetails opens every closed <details> for a moment, and notes in tree what
// stays unseen in them.
func readClosedDetails(h *hands, tree *snapshot.Tree) error {
	closed, isFolded := tree.ClosedDetails(), tree.Folded()
	if len(closed) == 0 {
		return nil
	}
	if err := apply(h, "openDetails", closed); err != nil {
		return err
	}
	opened, err := read(h, func(h *hands, words []*snapshot.Word, scrolled snapshot.Rect) error {
		return lookBriefly(h, slices.DeleteFunc(words, func(w *snapshot.Word) bool { return !isFolded(w) }), scrolled)
	})
	if err != nil {
		return err
	}
	tree.AddOpened(opened)
	return apply(h, "closeDetails", closed)
}

// read judges a frozen page by its styles and boxes, and has check decide the rest.
func read(h *hands, check func(*hands, []*snapshot.Word, snapshot.Rect) error) (*snapshot.Tree, error) {
	tree, err := captureSnapshot(h)
	if err != nil {
		return nil, err
	}
	// Only a snapshot finds closed shadow roots and frames, whose animations must end too.
	if insiders := tree.Insiders(); len(insiders) > 0 {
		if err := apply(h, "still", insiders); err != nil {
			return nil, err
		}
		if tree, err = captureSnapshot(h); err != nil {
			return nil, err
		}
	}
	if err := complete(h, tree); err != nil {
		return nil, err
	}
	var recoloured bool
	if err := h.top.call("isRecoloured", &recoloured); err != nil {
		return nil, err
	}
	return tree, check(h, tree.Judge(recoloured), tree.Scrolled())
}

func captureSnapshot(h *hands) (*snapshot.Tree, error) {
	var elements int
	if err := h.top.call("still", &elements, []snapshot.Ref{}); err != nil {
		return nil, err
	}
	if elements > limit.BrowserNodes {
		return nil, snapshot.TooManyNodes()
	}
	var snap snapshot.Snapshot
	params := cdp.Params{"computedStyles": snapshot.Properties(), "includePaintOrder": true}
	if err := h.session.Call(h.ctx, "DOMSnapshot.captureSnapshot", params, &snap); err != nil {
		return nil, err
	}
	return snapshot.Build(&snap)
}

// complete adds what a snapshot leaves out: the browser's own shadow trees, and
// the styles of elements without a box.
func complete(h *hands, tree *snapshot.Tree) error {
	var hosts []snapshot.Subtree
	for _, id := range tree.ShadowHosts() {
		var got struct{ Node snapshot.Subtree }
		params := cdp.Params{"backendNodeId": id, "depth": snapshot.ShadowDepth, "pierce": true}
		if err := h.session.Call(h.ctx, "DOM.describeNode", params, &got); err != nil && !cdp.Refused(err) {
			return err
		}
		hosts = append(hosts, got.Node)
	}
	if err := tree.AddShadows(hosts); err != nil {
		return err
	}
	styles, err := h.styles(tree.Unstyled())
	tree.SetStyles(styles)
	return err
}
