package browser

import (
	"errors"

	"example.com/plainview/internal/browser/cdp"
	"example.com/plainview/internal/browser/scene"
	"example.com/plainview/internal/limit"
	"example.com/plainview/internal/view"
)

func (t *tab) render() (*view.Document, error) {
	w, err := t.settle()
	if err != nil {
		return nil, err
	}
	_, commits := t.progress()
	tree, err := read(w)
	if err != nil {
		return nil, err
	}
	if err := t.blame(tree.Culprits()); err != nil {
		return nil, err
	}
	if err := readBehindDialog(w, tree); err != nil {
		return nil, err
	}
	doc := tree.Document()
	if _, now := t.progress(); now != commits {
		return nil, errors.New("the page navigated while it was being read")
	}
	tally := t.traffic.update(nil)
	doc.Scripted, doc.URL, doc.SheetsMissing = true, tally.movedTo, tally.sheetsMissing
	return doc, nil
}

// read decides for each word of a frozen page whether it is seen.
func read(w *world) (*scene.Tree, error) {
	tree, err := snapshot(w, nil)
	if err != nil {
		return nil, err
	}
	// Only a snapshot finds closed shadow roots, whose animations must end too.
	if insiders := tree.InClosedRoots(); len(insiders) > 0 {
		if tree, err = snapshot(w, insiders); err != nil {
			return nil, err
		}
	}
	// A snapshot has no styles for elements without a box.
	ids := tree.Unstyled()
	var styles [][]string
	if err := errors.Join(w.hold(ids), w.call("styles", &styles, ids, scene.Properties())); err != nil {
		return nil, err
	}
	tree.SetStyles(styles)
	var recoloured bool
	if err := w.call("isRecoloured", &recoloured); err != nil {
		return nil, err
	}
	return tree, look(w, tree.Judge(recoloured), tree.Scrolled())
}

// readBehindDialog closes a dialog that hides much of the page, and notes in
// tree what that uncovers.
func readBehindDialog(w *world, tree *scene.Tree) error {
	dismissal := tree.Dismissal()
	if len(dismissal) == 0 {
		return nil
	}
	var ids []int
	for _, override := range dismissal {
		ids = append(ids, override.ID)
	}
	if err := errors.Join(w.hold(ids), w.call("restyle", nil, dismissal)); err != nil {
		return err
	}
	uncovered, err := read(w)
	if err != nil {
		return err
	}
	tree.Uncover(uncovered)
	return nil
}

func snapshot(w *world, insiders []int) (*scene.Tree, error) {
	var elements int
	if err := errors.Join(w.hold(insiders), w.call("still", &elements, append([]int{}, insiders...))); err != nil {
		return nil, err
	}
	if elements > limit.BrowserNodes {
		return nil, scene.TooManyNodes()
	}
	var snap scene.Snapshot
	params := cdp.Params{"computedStyles": scene.Properties(), "includePaintOrder": true}
	if err := w.session.Call(w.ctx, "DOMSnapshot.captureSnapshot", params, &snap); err != nil {
		return nil, err
	}
	return scene.Build(&snap)
}
