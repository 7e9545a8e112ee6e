package property

import (
	"hash/crc32"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// Grid is the values of grid layout, for a container and for an item. X is about columns, and Y about rows.
type Grid struct {
	// Template and Auto are the tracks that are listed, and those that are added. Either may be nil.
	Template, Auto [2]*Tracks
	Areas          *Areas
	// ByColumn is true if items fill a column before the next.
	ByColumn bool
	// Place holds the lines at which an item starts and ends.
	Place [2][2]GridLine
}

// Tracks is a list of columns or rows.
type Tracks struct {
	List []Track
	// Fills is true if the list repeats as often as it fits.
	Fills bool
	// Unknown is true for what is not followed here, such as a subgrid.
	Unknown bool
}

// Track is the bounds of a column or row. One that is not definite depends on the content.
type Track struct {
	Min, Max cssvalue.Length
	// Flexible is true if the upper bound is Fraction of the spare room.
	Flexible bool
	Fraction float32
}

// Areas holds, by [GridLine.Name], the lines around each named area, counted from zero.
type Areas map[uint32][2][2]int

// GridLine is where an item starts or ends. Its zero value is automatic.
type GridLine struct {
	// Name is a hash, or zero.
	Name   uint32
	Number int16
	Span   bool
}

// mostTracks bounds a list. A longer one is unknown.
const mostTracks = 256

func (t *table) defineGrid() {
	for axis, name := range [...]string{"column", "row"} {
		longhand(t, "grid-template-"+name+"s", func(s *Style) **Tracks { return &s.Grid.Template[axis] }, (*Builder).tracks)
		longhand(t, "grid-auto-"+name+"s", func(s *Style) **Tracks { return &s.Grid.Auto[axis] }, (*Builder).tracks)
		longhand(t, "grid-"+name+"-start", func(s *Style) *GridLine { return &s.Grid.Place[axis][0] }, (*Builder).gridLine)
		longhand(t, "grid-"+name+"-end", func(s *Style) *GridLine { return &s.Grid.Place[axis][1] }, (*Builder).gridLine)
		t.shorthand("grid-"+name, "grid-"+name+"-start grid-"+name+"-end", func(b *Builder, into *Style, value []css.Token) bool {
			return b.gridLines(value, &into.Grid.Place[axis][0], &into.Grid.Place[axis][1])
		})
	}
	t.shorthand("grid-area", "grid-row grid-column", func(b *Builder, into *Style, value []css.Token) bool {
		place := &into.Grid.Place
		return b.gridLines(value, &place[Y][0], &place[X][0], &place[Y][1], &place[X][1])
	})
	longhand(t, "grid-template-areas", func(s *Style) **Areas { return &s.Grid.Areas }, readAreas)
	longhand(t, "grid-auto-flow", func(s *Style) *bool { return &s.Grid.ByColumn }, func(_ *Builder, value []css.Token) (bool, bool) {
		return hasKeyword(value, "column"), value[0].Kind == css.Ident
	})
	t.shorthand("grid-template", "grid-template-rows grid-template-columns grid-template-areas", (*Builder).grid)
	t.shorthand("grid", "grid-template grid-auto-rows grid-auto-columns grid-auto-flow", (*Builder).grid)
}

// grid reads "rows / columns", of which one may be automatic, and the rows may name areas.
func (b *Builder) grid(into *Style, value []css.Token) bool {
	rows, columns, _ := css.Cut(value, '/')
	into.Grid.Areas, _ = readAreas(b, rows)
	into.Grid.ByColumn = hasKeyword(columns, "auto-flow")
	for axis, list := range [...][]css.Token{columns, rows} {
		target := &into.Grid.Template[axis]
		if hasKeyword(list, "auto-flow") {
			target = &into.Grid.Auto[axis]
		}
		var sizes []css.Token
		for i, t := range list {
			switch {
			case t.Keyword() == "auto-flow" || t.Keyword() == "dense":
			case t.Kind != css.String:
				sizes = append(sizes, t)
			case i+1 == len(list) || list[i+1].Kind == css.String || list[i+1].Kind == css.Brackets:
				sizes = append(sizes, css.Token{Kind: css.Ident, Text: "auto"})
			}
		}
		var ok bool
		*target, ok = b.tracks(sizes)
		if !ok {
			return false
		}
	}
	return true
}

func (b *Builder) tracks(value []css.Token) (*Tracks, bool) {
	if len(value) == 0 || css.Keyword(value) == "none" {
		return nil, true
	}
	list := &Tracks{Unknown: value[0].Keyword() == "subgrid"}
	for i := 0; i < len(value) && !list.Unknown; i++ {
		t, times := value[i:i+1], int32(1)
		if t[0].IsFunction("repeat") {
			count, pattern, _ := css.Cut(t[0].Args, ',')
			t = pattern
			if len(count) != 1 {
				return nil, false
			}
			times, _ = b.integer(&count[0])
			if count[0].Kind == css.Ident {
				times, list.Fills = 1, true
			}
		}
		var pattern []Track
		for j := range t {
			if track, ok := b.track(&t[j]); ok {
				pattern = append(pattern, track)
			} else if t[j].Kind != css.Brackets {
				return nil, false
			}
		}
		times = max(0, min(times, mostTracks))
		list.Unknown = len(list.List)+int(times)*len(pattern) >= mostTracks || list.Fills && len(value) > 1
		if !list.Unknown {
			list.List = append(list.List, slices.Repeat(pattern, int(times))...)
		}
	}
	return list, list.Unknown || len(list.List) > 0
}

func (b *Builder) track(t *css.Token) (Track, bool) {
	switch keyword := t.Keyword(); {
	case t.Kind == css.Dimension && t.Text == "fr":
		return Track{Flexible: true, Fraction: float32(min(t.Num, 1e6))}, t.Num >= 0
	case keyword == "auto":
		return Track{}, true
	case keyword == "min-content" || keyword == "max-content" || t.IsFunction("fit-content"):
		return Track{Max: cssvalue.Length{Kind: cssvalue.FitContent}}, true
	case t.IsFunction("minmax") && len(t.Args) == 3:
		low, isLow := b.track(&t.Args[0])
		high, isHigh := b.track(&t.Args[2])
		high.Min = low.Min
		return high, isLow && isHigh && !low.Flexible
	}
	l, ok := b.nonNegativeLength(t)
	return Track{Min: l, Max: l}, ok
}

func readAreas(_ *Builder, value []css.Token) (*Areas, bool) {
	areas, row := Areas{}, 0
	for _, t := range value {
		if t.Kind != css.String {
			continue
		}
		for column, name := range strings.Fields(t.Text) {
			area, known := areas[hashName(name)]
			if !known {
				area = [2][2]int{{column}, {row}}
			}
			area[X][1], area[Y][1] = column+1, row+1
			areas[hashName(name)] = area
		}
		row++
	}
	if row == 0 {
		return nil, css.Keyword(value) == "none"
	}
	return &areas, true
}

func hashName(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) | 1 }

// gridLines reads lines that slashes separate. One that is left out repeats an earlier name.
func (b *Builder) gridLines(value []css.Token, lines ...*GridLine) bool {
	more := true
	for i, line := range lines {
		if !more {
			if earlier := lines[max(0, i-2)]; earlier.Number == 0 {
				line.Name = earlier.Name
			}
			continue
		}
		var part []css.Token
		var ok bool
		part, value, more = css.Cut(value, '/')
		*line, ok = b.gridLine(part)
		if !ok {
			return false
		}
	}
	return !more
}

func (b *Builder) gridLine(value []css.Token) (line GridLine, ok bool) {
	for i := range value {
		switch t := &value[i]; {
		case t.Keyword() == "auto":
		case t.Keyword() == "span":
			line.Span = true
		case t.Kind == css.Ident:
			line.Name = hashName(t.Text)
		default:
			number, ok := b.integer(t)
			line.Number = int16(max(-mostTracks, min(number, mostTracks)))
			if !ok || number == 0 {
				return line, false
			}
		}
	}
	return line, len(value) > 0
}
