package browser

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"slices"
	"sort"
	"time"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/visibility/browser/cdp"
	"example.com/plainview/internal/visibility/browser/pixels"
	"example.com/plainview/internal/visibility/browser/snapshot"
)

// spareShots is how many screenshots go to text that nothing casts doubt on.
// Past them, such text is taken as seen, which keeps long pages quick.
const spareShots = 20

// reserve is the time before the deadline in which no spare screenshot or glance is taken.
const reserve = 8 * time.Second

// heights are the places in the viewport where a word is tried before it counts
// as unseen, since fixed bars cover some of them.
var heights = [...]float64{0.15, 0.5, 0.85}

// trial is a word whose pixels have not been seen yet.
type trial struct {
	*snapshot.Word
	box      snapshot.Rect // in the present view
	seen     bool
	tried    [len(heights)]bool
	failedIn string // the last view that did not show it
	onScreen bool   // in any view
}

func (t *trial) open() bool { return !t.seen && slices.Contains(t.tried[:], false) }

// looker scrolls to words as a person could, and sees whether erasing them
// changes the picture.
type looker struct {
	hands *hands
	byTop []*trial
	shots int
}

// firstLook tries the words in the present view, which scrolling may never bring back.
func firstLook(h *hands, words []*snapshot.Word, scrolled snapshot.Rect) (*looker, error) {
	trials := make([]*trial, len(words))
	for i, word := range words {
		trials[i] = &trial{Word: word}
	}
	slices.SortStableFunc(trials, func(a, b *trial) int { return cmp.Compare(a.Line().Y, b.Line().Y) })
	l := &looker{hands: h, byTop: trials}
	_, err := l.examine(l.near(scrolled.Y), fmt.Sprint([][2]float64{{scrolled.X, scrolled.Y}}))
	return l, err
}

// lookHere marks the words that the present view does not show.
func lookHere(h *hands, words []*snapshot.Word, scrolled snapshot.Rect) error {
	l, err := firstLook(h, words, scrolled)
	for _, t := range l.byTop {
		if !t.seen {
			t.Unseen(t.onScreen)
		}
	}
	return err
}

// look marks the words that leave no readable trace in any view.
func look(h *hands, words []*snapshot.Word, scrolled snapshot.Rect) error {
	l, err := firstLook(h, words, scrolled)
	if err != nil {
		return err
	}
	trials := l.byTop
	for _, t := range trials {
		if t.Doubtful() {
			if err := l.decide(t); err != nil {
				return err
			}
		}
	}
	for budget, i := l.shots+spareShots, 0; i < len(trials); i++ {
		if t := trials[i]; l.shots < budget && hasTime(h.ctx) || t.failedIn != "" {
			if err := l.decide(t); err != nil {
				return err
			}
		}
	}
	return nil
}

// lookBriefly is look for as long as spare screenshots last, with the words that are
// most likely hidden first. The others are taken as seen.
func lookBriefly(h *hands, words []*snapshot.Word, scrolled snapshot.Rect) error {
	if !hasTime(h.ctx) {
		return nil
	}
	l, err := firstLook(h, words, scrolled)
	if err != nil {
		return err
	}
	likely := slices.DeleteFunc(slices.Clone(l.byTop), func(t *trial) bool { return !t.Faint() && !t.Overlaid() })
	for _, t := range append(likely, l.byTop...) {
		if l.shots >= spareShots || !hasTime(h.ctx) {
			break
		}
		if err := l.decide(t); err != nil {
			return err
		}
	}
	return nil
}

// hasTime is false when spare work could cost the page its deadline.
func hasTime(ctx context.Context) bool {
	deadline, ok := ctx.Deadline()
	return !ok || time.Until(deadline) > reserve
}

// decide tries a word at each height until it is seen.
func (l *looker) decide(target *trial) error {
	for i, height := range heights {
		if target.seen || target.tried[i] {
			continue
		}
		scrollers := target.Scrollers()
		offsets, err := l.hands.scrollTo(target.Spot(), scrollers, height)
		if err != nil {
			return err
		}
		if reached, err := l.inView([]*trial{target}); err != nil {
			return err
		} else if len(reached) == 0 {
			continue
		}
		failed, err := l.examine(l.near(target.Line().Y), viewName(scrollers, offsets))
		if err != nil {
			return err
		}
		// One view serves as an attempt for the words around the target, too.
		for _, t := range failed {
			if t.ScrollsWith(target.Word) {
				t.tried[i] = true
			} else if _, inPane := t.Pane(); !inPane {
				t.tried[min(len(heights)-1, max(0, int(t.box.Y)*len(heights)/snapshot.Height))] = true
			}
		}
	}
	if !target.seen {
		target.tried = [...]bool{true, true, true}
		target.Unseen(target.onScreen)
	}
	return nil
}

// viewName is the same for two views that show the same.
func viewName(scrollers []snapshot.Scroller, offsets [][2]float64) string {
	if len(scrollers) == 1 && scrollers[0].Page {
		return fmt.Sprint(offsets)
	}
	return fmt.Sprint(scrollers, offsets)
}

// near returns the open trials that may share a view with the line at y.
func (l *looker) near(y float64) []*trial {
	var found []*trial
	first := sort.Search(len(l.byTop), func(i int) bool { return l.byTop[i].Line().Y >= y-snapshot.Height })
	for _, t := range l.byTop[first:] {
		if t.Line().Y > y+snapshot.Height {
			break
		}
		if t.open() {
			found = append(found, t)
		}
	}
	return found
}

// examine tests the trials that lie in the present view, and returns those that
// it does not show.
func (l *looker) examine(trials []*trial, view string) (failed []*trial, err error) {
	if trials, err = l.inView(trials); err != nil {
		return nil, err
	}
	fresh := slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return t.failedIn == view })
	if len(fresh) > 0 {
		if err := l.compare(fresh); err != nil {
			return nil, err
		}
	}
	for _, t := range fresh {
		if t.onScreen = true; !t.seen {
			t.failedIn = view
		}
	}
	return slices.DeleteFunc(trials, func(t *trial) bool { return t.seen }), nil
}

// compare marks the trials whose erasure shows in the present view.
func (l *looker) compare(trials []*trial) error {
	before, err := l.shoot(nil)
	if err != nil {
		return err
	}
	for rest := trials; len(rest) > 0; {
		var group []*trial
		group, rest = apart(rest)
		after, err := l.shoot(group)
		if err != nil {
			return err
		}
		for _, t := range group {
			t.seen = pixels.Readable(before, after, t.box.Pixels(), t.Text())
		}
	}
	// A cover that moves by itself, such as an animated image, also changes pixels.
	overlaid := slices.DeleteFunc(slices.Clone(trials), func(t *trial) bool { return !t.seen || !t.Overlaid() })
	if len(overlaid) == 0 {
		return nil
	}
	again, err := l.shoot(nil)
	if err != nil {
		return err
	}
	for _, t := range overlaid {
		t.seen = !pixels.Readable(before, again, t.box.Pixels(), t.Text())
	}
	return nil
}

// inView locates trials, and keeps those that are scrolled into sight.
func (l *looker) inView(trials []*trial) ([]*trial, error) {
	var spots []snapshot.Spot
	for _, t := range trials {
		spots = append(spots, t.Spot())
		if pane, ok := t.Pane(); ok {
			spots = append(spots, pane)
		}
	}
	boxes, err := l.hands.locate(spots)
	if err != nil {
		return nil, err
	}
	var kept []*trial
	for _, t := range trials {
		t.box = boxes[t.Spot()]
		port := snapshot.Viewport()
		if pane, ok := t.Pane(); ok {
			port = port.Intersect(boxes[pane])
		}
		if shown := t.box.Intersect(port); shown.W > max(0, min(t.box.W, port.W)/2) && shown.H > max(0, min(t.box.H, port.H)/2) {
			kept = append(kept, t)
		}
	}
	return kept, nil
}

// apart picks trials that can be erased together without one being credited
// with another's pixels. Those of one text node stay together, since some
// erasers take all of it.
func apart(trials []*trial) (group, rest []*trial) {
	boxes := map[snapshot.Passage][]image.Rectangle{}
	for _, t := range trials {
		boxes[t.Passage()] = append(boxes[t.Passage()], t.box.Pixels())
	}
	var taken pixels.Claims
	admitted := map[snapshot.Passage]bool{}
	for _, t := range trials {
		passage := t.Passage()
		if _, asked := admitted[passage]; !asked {
			admitted[passage] = t.Faint() == trials[0].Faint() && taken.Claim(boxes[passage])
		}
		if admitted[passage] {
			group = append(group, t)
		} else {
			rest = append(rest, t)
		}
	}
	return group, rest
}

// shoot takes a screenshot without the glyphs of the given trials.
func (l *looker) shoot(erased []*trial) (image.Image, error) {
	if l.shots++; l.shots > limit.Screenshots {
		return nil, limit.Exceeded("screenshots of a rendered page", limit.Screenshots)
	}
	var spots []snapshot.Spot
	var overrides []snapshot.Override
	done := map[snapshot.Passage]bool{}
	for _, t := range erased {
		if t.Highlightable() {
			spots = append(spots, t.Spot())
		}
		if !done[t.Passage()] {
			done[t.Passage()] = true
			overrides = append(overrides, t.Erasers()...)
		}
	}
	if err := l.hands.erase(spots, overrides); err != nil {
		return nil, err
	}
	var shot struct{ Data []byte }
	if err := l.hands.session.Call(l.hands.ctx, "Page.captureScreenshot", cdp.Params{"optimizeForSpeed": true}, &shot); err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(shot.Data))
}
