package browser

import (
	"context"
	_ "embed"
	"errors"
	"time"

	"example.com/plainview/internal/visibility/browser/cdp"
	"example.com/plainview/internal/visibility/browser/snapshot"
)

// frameTime bounds the wait for a picture, since a sandboxed page reports none.
const frameTime = 500 * time.Millisecond

//go:embed driver.js
var driverScript string

// driver is driver.js in a page and in its frames. Each frame needs its own copy,
// since no script reaches into one that is sandboxed.
type driver struct {
	ctx     context.Context
	session cdp.Session
	top     *world
	worlds  map[snapshot.Frame]*world // the page's own too
}

func (t *tab) newDriver() (*driver, error) {
	top, err := newWorld(t.ctx, t.session, t.frameID, driverScript)
	if err != nil {
		return nil, err
	}
	return &driver{ctx: t.ctx, session: t.session, top: top, worlds: map[snapshot.Frame]*world{{}: top}}, nil
}

// target is anything that names a node.
type target interface{ Node() snapshot.Ref }

// inFrames calls do once for each frame that items lie in, after its world has
// taken hold of their nodes.
func inFrames[T target](d *driver, items []T, do func(snapshot.Frame, *world, []T) error) error {
	shares, ids := map[snapshot.Frame][]T{}, map[snapshot.Frame][]int{}
	for _, item := range items {
		ref := item.Node()
		shares[ref.Frame], ids[ref.Frame] = append(shares[ref.Frame], item), append(ids[ref.Frame], ref.ID)
	}
	for frame, share := range shares {
		w, err := d.worldOf(frame)
		if err == nil {
			err = errors.Join(w.hold(ids[frame]), do(frame, w, share))
		}
		if err := unlessGone(frame, err); err != nil {
			return err
		}
	}
	return nil
}

func (d *driver) worldOf(frame snapshot.Frame) (*world, error) {
	if w := d.worlds[frame]; w != nil {
		return w, nil
	}
	w, err := newWorld(d.ctx, d.session, frame.ID, driverScript)
	if err == nil {
		d.worlds[frame] = w
	}
	return w, err
}

// unlessGone drops the refusal that comes of a frame which has lost its document
// or its box. Its words are then not found, and so not seen.
func unlessGone(frame snapshot.Frame, err error) error {
	if frame != (snapshot.Frame{}) && cdp.Refused(err) {
		return nil
	}
	return err
}

// apply passes each frame's items to a function of driver.js.
func apply[T target](d *driver, name string, items []T) error {
	return inFrames(d, items, func(_ snapshot.Frame, w *world, share []T) error { return w.call(name, nil, share) })
}

// awaitFrame waits until the running page has been painted.
func (d *driver) awaitFrame() error {
	ctx, cancel := context.WithTimeout(d.ctx, frameTime)
	defer cancel()
	if err := d.top.callWithin(ctx, "nextFrame", nil, nil); ctx.Err() == nil {
		return err
	}
	return context.Cause(d.ctx)
}

// styles returns the values of [snapshot.Properties] for elements, by their ids.
func (d *driver) styles(elements []snapshot.Ref) (map[int][]string, error) {
	styles := map[int][]string{}
	return styles, inFrames(d, elements, func(_ snapshot.Frame, w *world, share []snapshot.Ref) error {
		return w.call("styles", &styles, share, snapshot.Properties())
	})
}

// locate finds spots on the screen.
func (d *driver) locate(spots []snapshot.Spot) (map[snapshot.Spot]snapshot.Rect, error) {
	boxes := map[snapshot.Spot]snapshot.Rect{}
	return boxes, inFrames(d, spots, func(frame snapshot.Frame, w *world, share []snapshot.Spot) error {
		var got struct {
			Viewport snapshot.Rect
			Boxes    []snapshot.Rect
		}
		if err := w.call("locate", &got, share); err != nil {
			return err
		}
		if frame != (snapshot.Frame{}) {
			var owner struct {
				Model struct{ Content snapshot.Quad }
			}
			if err := d.session.Call(d.ctx, "DOM.getBoxModel", cdp.Params{"backendNodeId": frame.Owner}, &owner); err != nil {
				return err
			}
			for i, box := range got.Boxes {
				got.Boxes[i] = owner.Model.Content.Project(box, got.Viewport)
			}
		}
		for i, box := range got.Boxes {
			boxes[share[i]] = box
		}
		return nil
	})
}

// scrollTo brings a spot to a fraction of the height of each scroller around it,
// from the innermost outwards, and returns their offsets.
func (d *driver) scrollTo(spot snapshot.Spot, scrollers []snapshot.Scroller, fraction float64) (offsets [][2]float64, err error) {
	offsets = make([][2]float64, len(scrollers))
	for i, scroller := range scrollers {
		port := snapshot.Spot{Ref: scroller.Ref}
		boxes, err := d.locate([]snapshot.Spot{spot, port})
		if err == nil {
			err = inFrames(d, []snapshot.Spot{port}, func(_ snapshot.Frame, w *world, _ []snapshot.Spot) error {
				return w.call("scroll", &offsets[i], scroller, boxes[spot], boxes[port], fraction)
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return offsets, nil
}

// erase takes the glyphs of some words out of the picture, after putting back
// those of the last call.
func (d *driver) erase(spots []snapshot.Spot, overrides []snapshot.Override) error {
	for frame, w := range d.worlds {
		if err := unlessGone(frame, w.call("unerase", nil)); err != nil {
			return err
		}
	}
	return errors.Join(apply(d, "eraseRanges", spots), apply(d, "eraseByStyle", overrides))
}
