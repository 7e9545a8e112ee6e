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

// reserve is the time before the deadline in which no spare screenshot or viewport snapshot is taken.
const reserve = 8 * time.Second

// heights are the places in the viewport where a word is tried before it counts
// as unseen, since fixed bars cover some of them.
var heights = [...]float64{0.15, 0.5, 0.85}

// candidate is a word whose pixels have not been seen yet.
type candidate struct {
	*snapshot.Word
	box      snapshot.Rect // in the present view
	seen     bool
	tried    [len(heights)]bool
	failedIn string // the last view that did not show it
	onScreen bool   // in any view
}

func (c *candidate) open() bool { return !c.seen && slices.Contains(c.tried[:], false) }

// pixelCheck scrolls to words as a person could, and sees whether erasing them
// changes the picture.
type pixelCheck struct {
	driver *driver
	byTop  []*candidate
	shots  int
}

// startPixelCheck tries the words in the present view, which scrolling may never bring back.
func startPixelCheck(d *driver, words []*snapshot.Word, scrolled snapshot.Rect) (*pixelCheck, error) {
	candidates := make([]*candidate, len(words))
	for i, word := range words {
		candidates[i] = &candidate{Word: word}
	}
	slices.SortStableFunc(candidates, func(a, b *candidate) int { return cmp.Compare(a.Line().Y, b.Line().Y) })
	check := &pixelCheck{driver: d, byTop: candidates}
	_, err := check.examine(check.near(scrolled.Y), fmt.Sprint([][2]float64{{scrolled.X, scrolled.Y}}))
	return check, err
}

// checkViewport marks the words that the present view does not show.
func checkViewport(d *driver, words []*snapshot.Word, scrolled snapshot.Rect) error {
	check, err := startPixelCheck(d, words, scrolled)
	for _, c := range check.byTop {
		if !c.seen {
			c.Unseen(c.onScreen)
		}
	}
	return err
}

// checkPixels marks the words that leave no readable trace in any view.
func checkPixels(d *driver, words []*snapshot.Word, scrolled snapshot.Rect) error {
	check, err := startPixelCheck(d, words, scrolled)
	if err != nil {
		return err
	}
	candidates := check.byTop
	for _, c := range candidates {
		if c.Doubtful() {
			if err := check.decide(c); err != nil {
				return err
			}
		}
	}
	for budget, i := check.shots+spareShots, 0; i < len(candidates); i++ {
		if c := candidates[i]; check.shots < budget && hasTime(d.ctx) || c.failedIn != "" {
			if err := check.decide(c); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkBriefly is checkPixels for as long as spare screenshots last, with the words that are
// most likely hidden first. The others are taken as seen.
func checkBriefly(d *driver, words []*snapshot.Word, scrolled snapshot.Rect) error {
	if !hasTime(d.ctx) {
		return nil
	}
	check, err := startPixelCheck(d, words, scrolled)
	if err != nil {
		return err
	}
	likely := slices.DeleteFunc(slices.Clone(check.byTop), func(c *candidate) bool { return !c.Faint() && !c.Overlaid() })
	for _, c := range append(likely, check.byTop...) {
		if check.shots >= spareShots || !hasTime(d.ctx) {
			break
		}
		if err := check.decide(c); err != nil {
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
func (check *pixelCheck) decide(target *candidate) error {
	for i, height := range heights {
		if target.seen || target.tried[i] {
			continue
		}
		scrollers := target.Scrollers()
		offsets, err := check.driver.scrollTo(target.Spot(), scrollers, height)
		if err != nil {
			return err
		}
		if reached, err := check.inView([]*candidate{target}); err != nil {
			return err
		} else if len(reached) == 0 {
			continue
		}
		failed, err := check.examine(check.near(target.Line().Y), viewName(scrollers, offsets))
		if err != nil {
			return err
		}
		// One view serves as an attempt for the words around the target, too.
		for _, c := range failed {
			if c.ScrollsWith(target.Word) {
				c.tried[i] = true
			} else if _, inPane := c.Pane(); !inPane {
				c.tried[min(len(heights)-1, max(0, int(c.box.Y)*len(heights)/snapshot.Height))] = true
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

// near returns the open candidates that may share a view with the line at y.
func (check *pixelCheck) near(y float64) []*candidate {
	var found []*candidate
	first := sort.Search(len(check.byTop), func(i int) bool { return check.byTop[i].Line().Y >= y-snapshot.Height })
	for _, c := range check.byTop[first:] {
		if c.Line().Y > y+snapshot.Height {
			break
		}
		if c.open() {
			found = append(found, c)
		}
	}
	return found
}

// examine tests the candidates that lie in the present view, and returns those that
// it does not show.
func (check *pixelCheck) examine(candidates []*candidate, view string) (failed []*candidate, err error) {
	if candidates, err = check.inView(candidates); err != nil {
		return nil, err
	}
	fresh := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return c.failedIn == view })
	if len(fresh) > 0 {
		if err := check.compare(fresh); err != nil {
			return nil, err
		}
	}
	for _, c := range fresh {
		c.onScreen = true
		if !c.seen {
			c.failedIn = view
		}
	}
	return slices.DeleteFunc(candidates, func(c *candidate) bool { return c.seen }), nil
}

// compare marks the candidates whose erasure shows in the present view.
func (check *pixelCheck) compare(candidates []*candidate) error {
	before, err := check.screenshot(nil)
	if err != nil {
		return err
	}
	for rest := candidates; len(rest) > 0; {
		var group []*candidate
		group, rest = apart(rest)
		after, err := check.screenshot(group)
		if err != nil {
			return err
		}
		for _, c := range group {
			c.seen = pixels.Readable(before, after, c.box.Pixels(), c.Text())
		}
	}
	// A cover that moves by itself, such as an animated image, also changes pixels.
	overlaid := slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !c.seen || !c.Overlaid() })
	if len(overlaid) == 0 {
		return nil
	}
	again, err := check.screenshot(nil)
	if err != nil {
		return err
	}
	for _, c := range overlaid {
		c.seen = !pixels.Readable(before, again, c.box.Pixels(), c.Text())
	}
	return nil
}

// inView locates candidates, and keeps those that are scrolled into sight.
func (check *pixelCheck) inView(candidates []*candidate) ([]*candidate, error) {
	var spots []snapshot.Spot
	for _, c := range candidates {
		spots = append(spots, c.Spot())
		if pane, ok := c.Pane(); ok {
			spots = append(spots, pane)
		}
	}
	boxes, err := check.driver.locate(spots)
	if err != nil {
		return nil, err
	}
	var kept []*candidate
	for _, c := range candidates {
		c.box = boxes[c.Spot()]
		port := snapshot.Viewport()
		if pane, ok := c.Pane(); ok {
			port = port.Intersect(boxes[pane])
		}
		if shown := c.box.Intersect(port); shown.W > max(0, min(c.box.W, port.W)/2) && shown.H > max(0, min(c.box.H, port.H)/2) {
			kept = append(kept, c)
		}
	}
	return kept, nil
}

// apart picks candidates that can be erased together without one being credited
// with another's pixels. Those of one text node stay together, since some
// erasers take all of it.
func apart(candidates []*candidate) (group, rest []*candidate) {
	boxes := map[snapshot.Passage][]image.Rectangle{}
	for _, c := range candidates {
		boxes[c.Passage()] = append(boxes[c.Passage()], c.box.Pixels())
	}
	var taken pixels.Claims
	admitted := map[snapshot.Passage]bool{}
	for _, c := range candidates {
		passage := c.Passage()
		if _, asked := admitted[passage]; !asked {
			admitted[passage] = c.Faint() == candidates[0].Faint() && taken.Claim(boxes[passage])
		}
		if admitted[passage] {
			group = append(group, c)
		} else {
			rest = append(rest, c)
		}
	}
	return group, rest
}

// screenshot takes a screenshot without the glyphs of the given candidates.
func (check *pixelCheck) screenshot(erased []*candidate) (image.Image, error) {
	check.shots++
	if check.shots > limit.Screenshots {
		return nil, limit.Exceeded("screenshots of a rendered page", limit.Screenshots)
	}
	var spots []snapshot.Spot
	var overrides []snapshot.Override
	done := map[snapshot.Passage]bool{}
	for _, c := range erased {
		if c.Highlightable() {
			spots = append(spots, c.Spot())
		}
		if !done[c.Passage()] {
			done[c.Passage()] = true
			overrides = append(overrides, c.Erasers()...)
		}
	}
	if err := check.driver.erase(spots, overrides); err != nil {
		return nil, err
	}
	var shot struct{ Data []byte }
	if err := check.driver.session.Call(check.driver.ctx, "Page.captureScreenshot", cdp.Params{"optimizeForSpeed": true}, &shot); err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(shot.Data))
}
