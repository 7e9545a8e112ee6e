package detect

import (
	"cmp"
	"context"
	"slices"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/rules"
)

// rejoinMargin is how many bytes on each side of a removal are searched again. No rule's match is as long.
const rejoinMargin = 8 << 10

// rejoin searches the blocks as they will read once the findings are removed,
// since the sentences on either side of one may then make an instruction.
func (sc *scan) rejoin(ctx context.Context) error {
	sc.wantsDecoded = false
	for round, known := 0, 0; len(sc.byUnit) > known; round++ {
		if round > limit.Rejoinings {
			return limit.Exceeded("instructions wrapped around one another", limit.Rejoinings)
		}
		known = len(sc.byUnit)
		text, stretches := sc.remainder()
		for _, stretch := range stretches {
			err := sc.search(ctx, text[stretch.start:stretch.end], func(hit rules.Hit, matched string) {
				hit.Start, hit.End = stretch.start+hit.Start, stretch.start+hit.End
				e := extent{hit.Start, hit.End}
				if text[e.start:e.end] == sc.stream.text[e.start:e.end] {
					return // nothing was removed from within it
				}
				sc.recordHit(hit, matched, slices.DeleteFunc(sc.stream.unitsIn(e), func(u unit) bool { return text[u.start] == ' ' }))
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// remainder returns the blocks with spaces in place of what was found, and the stretches around those places.
func (sc *scan) remainder() (string, []extent) {
	var removed []extent
	for _, f := range sc.found {
		for _, u := range f.units {
			if u.part.kind == blockPart {
				removed = append(removed, u.extent)
			}
		}
	}
	if removed == nil {
		return "", nil
	}
	slices.SortFunc(removed, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	text := []byte(sc.stream.text[:sc.stream.blocksEnd])
	var stretches []extent
	for _, e := range removed {
		for i := e.start; i < e.end; i++ {
			text[i] = ' '
		}
		around := sc.stream.withMargin(e)
		if last := len(stretches) - 1; last >= 0 && around.start <= stretches[last].end {
			stretches[last].end = max(stretches[last].end, around.end)
		} else {
			stretches = append(stretches, around)
		}
	}
	return string(text), stretches
}

// withMargin widens e by rejoinMargin, in whole characters, within the blocks.
func (s *stream) withMargin(e extent) extent {
	e = extent{max(e.start-rejoinMargin, 0), min(e.end+rejoinMargin, s.blocksEnd)}
	for e.start > 0 && !utf8.RuneStart(s.text[e.start]) {
		e.start--
	}
	for e.end < s.blocksEnd && !utf8.RuneStart(s.text[e.end]) {
		e.end++
	}
	return e
}
