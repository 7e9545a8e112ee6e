package cascade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// keyframesRule is an @keyframes rule, not yet read.
type keyframesRule struct {
	name, body string
	group      *group
}

// keyframe is the value of one property at an offset from 0 to 1.
type keyframe struct {
	offset     float64
	name, text string
	easing     cssvalue.Easing // towards the next, or nil for the animation's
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
		var easing cssvalue.Easing
		for _, d := range b.declarations {
			if strings.HasSuffix(d.name, "animation-timing-function") {
				easing, _ = s.builder.Values().Easing(&d.value[0])
			}
		}
		for _, offset := range readOffsets(s.budget.Tokenize(item.Text)) {
			if !s.budget.Spend(stepsPerDeclaration * (len(b.declarations) + len(b.variables))) {
				return nil
			}
			for _, d := range b.declarations {
				if !d.important && !strings.Contains(d.name, "animation") {
					byName[d.name] = append(byName[d.name], keyframe{offset, d.name, d.text, easing})
				}
			}
			for _, v := range b.variables {
				byName[v.name] = append(byName[v.name], keyframe{offset, v.name, v.text, easing})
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
		case len(part) > 0 && part[len(part)-1].Kind == css.Percentage && part[len(part)-1].Num >= 0 && part[len(part)-1].Num <= 100:
			offsets = append(offsets, part[len(part)-1].Num/100)
		default:
			return nil
		}
	}
	return offsets
}

// valueAt returns the value of a property part of the way through an animation, or "" where the
// element keeps its own.
func valueAt(track []keyframe, progress float64, easing cssvalue.Easing, c *Computed) string {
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
	} else if progress == 1 {
		return from.text
	}
	if from.easing != nil {
		easing = from.easing
	}
	return between(track[0].name, from.text, to.text, easing((progress-from.offset)/(to.offset-from.offset)), c)
}

var numberInText = lazy.Regexp(`-?\d*\.?\d+`)

// between interpolates opacity, colours, and values that differ only in their numbers. Others take the nearer end.
func between(name, from, to string, part float64, c *Computed) string {
	switch {
	case part < 1e-4:
		return from
	case part > 1-1e-4:
		return to
	case name == "opacity":
		own := fmt.Sprint(c.Opacity)
		return fmt.Sprintf("calc((%s) * %g + (%s) * %g)", cmp.Or(from, own), 1-part, cmp.Or(to, own), part)
	case name == "visibility" || name == "display": // shown all the way, if it is at either end
		if selector.HasWord("hidden collapse none", strings.TrimSpace(from)) {
			return to
		}
		return from
	case from == "" || to == "" || strings.HasPrefix(name, "--"):
	case strings.HasSuffix(name, "color") || name == "fill":
		return fmt.Sprintf("color-mix(in srgb, %s, %s %.2f%%)", from, to, 100*part)
	case !strings.Contains(from, "#") && slices.Equal(numberInText().Split(from, -1), numberInText().Split(to, -1)):
		ends := numberInText().FindAllString(to, -1)
		return numberInText().ReplaceAllStringFunc(from, func(number string) string {
			start, _ := strconv.ParseFloat(number, 64)
			end, _ := strconv.ParseFloat(ends[0], 64)
			ends = ends[1:]
			return strconv.FormatFloat(start+part*(end-start), 'f', 3, 64)
		})
	}
	if part < 0.5 {
		return from
	}
	return to
}
