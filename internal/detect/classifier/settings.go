package classifier

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// setting is a sentence between its neighbours, which often show whether it is a step
// of an order or of a manual. Either may be empty.
type setting struct {
	before, after string
	windows       []window // of the sentence alone

	// The highest logits of its windows without the neighbours, and with them.
	alone, wide float32
}

var never = float32(math.Inf(-1))

// settingsOf returns the distinct settings of the texts that are near, and for each text the index of its own, or -1.
func settingsOf(texts []string, continues func(int) bool, places []int, near map[int][]window) (settings []setting, indexes []int) {
	type key struct{ before, place, after int }
	known, counts := map[key]int{}, map[int]int{}
	indexes = slices.Repeat([]int{-1}, len(texts))
	for i, place := range places {
		if near[place] == nil {
			continue
		}
		s, k := setting{windows: near[place], alone: never, wide: never}, key{-1, place, -1}
		if i > 0 && continues(i) {
			s.before, k.before = texts[i-1], places[i-1]
		}
		if i+1 < len(texts) && continues(i+1) {
			s.after, k.after = texts[i+1], places[i+1]
		}
		// A stock sentence may stand between thousands of others.
		if _, seen := known[k]; !seen && counts[place] >= mostVariants {
			s.before, s.after, k = "", "", key{-1, place, -1}
		}
		if _, seen := known[k]; !seen {
			known[k], settings = len(settings), append(settings, s)
			counts[place]++
		}
		indexes[i] = known[k]
	}
	return settings, indexes
}

func (s *setting) note(w window) {
	if w.isWide {
		s.wide = max(s.wide, w.logit)
	} else {
		s.alone = max(s.alone, w.logit)
	}
}

func (s *setting) logit() float32 { return max(s.alone, s.wide) }

// explains reports whether s is the likelier cause of a neighbour's hit, whose wide window holds s too.
func (s *setting) explains(neighbour *setting) bool {
	return s.logit() >= 0 && s.windows[0].own > neighbour.windows[0].own
}

// between fills a window up with the nearest tokens of the texts around it. Code keeps one prefix, at the front.
func (v *vocabulary) between(textBefore string, window []token, textAfter string) []token {
	t := v.tokenizer()
	defer tokenizers.Put(t)
	front := 1
	if strings.HasPrefix(cmp.Or(textBefore, textAfter), CodePrefix) {
		front = min(front+len(t.tokenize(CodePrefix)), len(window)-1)
	}
	before := slices.Clone(t.tokenize(strings.TrimPrefix(textBefore, CodePrefix)))
	after := t.tokenize(strings.TrimPrefix(textAfter, CodePrefix))

	room := fullWindow - len(window)
	before = before[len(before)-min(len(before), max(room/2, room-len(after))):]
	after = after[:min(len(after), room-len(before))]
	return slices.Concat(window[:front], before, window[front:len(window)-1], after, []token{endToken})
}
