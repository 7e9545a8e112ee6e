package cascade

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
)

// settleTime is how long after loading a page is looked at, in seconds.
const settleTime = 10

// animate returns the values that animations leave c with, or nil.
func (s *Styler) animate(c *Computed) *block {
	if c.Display == property.None {
		return nil // and so no animation starts
	}
	var b *block
	for _, a := range c.Animation.List() {
		k := s.findKeyframes(a.Name)
		progress, state := progressOf(a)
		if k == nil || state == inactive {
			continue
		}
		if b == nil {
			b = &block{}
		}
		b.selector, b.sheet = "@keyframes "+a.Name, k.group.sheet.Name
		for _, track := range s.tracksOf(k) {
			if !s.budget.Spend(stepsPerDeclaration + len(track) + css.StepsPerArea*longestValue(track)) {
				return nil
			}
			text := valueAt(track, progress, a.Easing, c)
			if state == running {
				text = s.mostVisible(track, c)
			}
			if a.Adds && track[0].name == "opacity" && text != "" {
				text = fmt.Sprintf("calc(%g + %s)", c.Opacity, text)
			}
			if text != "" {
				b.add(track[0].name, text, s.budget)
			}
		}
	}
	return b
}

func (s *Styler) findKeyframes(name string) *keyframesRule {
	for t := cmp.Or(s.element.Shadow, s.element.Tree); t != nil; t = t.Outer {
		if k, found := t.index.keyframes[name]; found {
			return k.rule
		}
	}
	return nil
}

type playState uint8

const (
	inactive playState = iota
	resting
	running
)

// progressOf returns where an animation has come to rest, if it has.
func progressOf(a property.Animation) (float64, playState) {
	elapsed := settleTime - a.Delay
	a.Paused = a.Paused || a.Timeline == property.ByNothing
	if a.Paused {
		elapsed = -a.Delay
	}
	var iterations float64
	ended := a.Duration == 0 || elapsed >= a.Duration*a.Iterations
	switch {
	case a.Timeline == property.ByScrolling:
		return 0, running
	case elapsed < 0:
		ended = false
		if a.Fill&property.Backwards == 0 {
			return 0, inactive
		}
	case ended:
		iterations = min(a.Iterations, math.MaxInt32)
		if a.Fill&property.Forwards == 0 {
			return 0, inactive
		}
	case a.Paused || a.Duration > 6*settleTime: // too slow for anyone to wait for
		iterations = elapsed / a.Duration
	default:
		return 0, running
	}
	whole, progress := math.Modf(iterations)
	if ended && progress == 0 && whole > 0 {
		whole, progress = whole-1, 1
	}
	if (a.Direction&property.Reverse != 0) != (a.Direction&property.Alternate != 0 && math.Mod(whole, 2) == 1) {
		progress = 1 - progress
	}
	return progress, resting
}

// mostVisible returns a value for a property that keeps changing. Text that shows
// at any moment counts as shown, so only what never changes may hide it.
func (s *Styler) mostVisible(track []keyframe, c *Computed) string {
	first, last := track[0], track[len(track)-1]
	complete := first.offset == 0 && last.offset == 1
	if complete && !slices.ContainsFunc(track, func(k keyframe) bool { return k.text != first.text }) {
		return first.text
	}
	if first.name != "opacity" {
		return "unset"
	}
	best, text := -1.0, ""
	if !complete {
		best = float64(c.Opacity)
	}
	for _, k := range track {
		value := s.budget.Tokenize(k.text)
		if len(value) != 1 || value[0].Kind != css.Number {
			return "unset"
		}
		if value[0].Num > best {
			best, text = value[0].Num, k.text
		}
	}
	return text
}

func longestValue(track []keyframe) (length int) {
	for _, k := range track {
		length = max(length, len(k.text))
	}
	return length
}
