package cascade

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/property"
	"example.com/plainview/internal/selector"
)

// settleTime is how long after loading a page is looked at, in seconds.
const settleTime = 10

// keyframesRule is an @keyframes rule, not yet read.
type keyframesRule struct {
	name, body string
	group      *group
}

type rankedKeyframes struct {
	*keyframesRule
	rank int32
}

// keyframe is the value of one property at an offset from 0 to 1.
type keyframe struct {
	offset     float64
	name, text string
}

func (p *sheetParser) addKeyframes(item *css.Item, g *group) {
	if name := p.budget.Tokenize(item.Text); len(name) == 1 && name[0].Text != "" {
		p.keyframes = append(p.keyframes, keyframesRule{name[0].Text, item.Block, g})
	}
}

// tracksOf returns the keyframes of each property, by offset.
func (s *Styler) tracksOf(k *keyframesRule) [][]keyframe {
	if tracks, known := s.tracks[k]; known {
		return tracks
	}
	byName := map[string][]keyframe{}
	var item css.Item
	for parser := css.NewParser(k.body, css.Rules); parser.Next(&item); {
		b := parseBlock(item.Block, css.Declarations, s.budget)
		for _, offset := range readOffsets(s.budget.Tokenize(item.Text)) {
			if !s.budget.Spend(stepsPerDeclaration * (len(b.declarations) + len(b.variables))) {
				return nil
			}
			for _, d := range b.declarations {
				if !d.important {
					byName[d.name] = append(byName[d.name], keyframe{offset, d.name, d.text})
				}
			}
			for _, v := range b.variables {
				byName[v.name] = append(byName[v.name], keyframe{offset, v.name, v.text})
			}
		}
	}
	var tracks [][]keyframe
	for _, name := range slices.Sorted(maps.Keys(byName)) { // a shorthand sorts before its longhands
		slices.SortStableFunc(byName[name], func(a, b keyframe) int { return cmp.Compare(a.offset, b.offset) })
		tracks = append(tracks, byName[name])
	}
	if s.tracks == nil {
		s.tracks = map[*keyframesRule][][]keyframe{}
	}
	s.tracks[k] = tracks
	return tracks
}

func readOffsets(tokens []css.Token) (offsets []float64) {
	for _, part := range css.Split(tokens) {
		switch keyword := css.Keyword(part); {
		case keyword == "from":
			offsets = append(offsets, 0)
		case keyword == "to":
			offsets = append(offsets, 1)
		case len(part) > 0 && part[len(part)-1].Kind == css.Percentage:
			offsets = append(offsets, part[len(part)-1].Num/100)
		}
	}
	return offsets
}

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
			if !s.budget.Spend(stepsPerDeclaration + len(track)) {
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
			return k.keyframesRule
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
	if a.Paused = a.Paused || a.Timeline == property.ByNothing; a.Paused {
		elapsed = -a.Delay
	}
	var iterations float64
	ended := a.Duration == 0 || elapsed >= a.Duration*a.Iterations
	switch {
	case a.Timeline == property.ByScrolling:
		return 0, running
	case elapsed < 0:
		if ended = false; a.Fill&property.Backwards == 0 {
			return 0, inactive
		}
	case ended:
		if iterations = min(a.Iterations, math.MaxInt32); a.Fill&property.Forwards == 0 {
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

// valueAt returns the value of a property part of the way through an animation, or "" where the
// element keeps its own. Opacity is interpolated. Others take the nearer keyframe's value.
func valueAt(track []keyframe, progress float64, easing property.Easing, c *Computed) string {
	from, to := keyframe{offset: 0}, keyframe{offset: 1}
	for _, k := range track {
		if k.offset <= progress {
			from = k
		} else if k.offset <= to.offset {
			to = k
		}
	}
	if progress == 1 && from.offset < 1 {
		return ""
	}
	part := (progress - from.offset) / max(to.offset-from.offset, 1e-9)
	if steps := float64(easing.Steps); steps > 0 && progress < 1 {
		if part = math.Floor(part*steps) / steps; easing.AtStart {
			part += 1 / steps
		}
	}
	switch name := track[0].name; {
	case part <= 0:
		return from.text
	case part >= 1:
		return to.text
	case name == "opacity":
		own := fmt.Sprint(c.Opacity)
		return fmt.Sprintf("calc((%s) * %g + (%s) * %g)", cmp.Or(from.text, own), 1-part, cmp.Or(to.text, own), part)
	case name == "visibility" || name == "display": // shown all the way, if it is at either end
		if selector.HasWord("hidden collapse none", strings.TrimSpace(from.text)) {
			return to.text
		}
		return from.text
	case part < 0.5:
		return from.text
	}
	return to.text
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
