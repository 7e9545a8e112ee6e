package property

import (
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// The sides of a box, as indexes.
const (
	Top = iota
	Right
	Bottom
	Left
)

// The axes, as indexes.
const (
	X = iota
	Y
)

// WritingMode is the way in which lines run and stack.
type WritingMode struct {
	Vertical bool
	// Leftward is true if vertical lines stack from right to left.
	Leftward bool
	// Upward is true if vertical lines are read from the bottom.
	Upward bool
}

// blockStart returns the side of the first line.
func (i *Inherited) blockStart() int {
	switch {
	case i.Leftward:
		return Right
	case i.Vertical:
		return Left
	}
	return Top
}

// inlineStart returns the side at which lines begin.
func (i *Inherited) inlineStart() int {
	side := Left
	if i.Vertical {
		side = Top
	}
	if i.RTL != i.Upward {
		return opposite(side)
	}
	return side
}

// ReadsBackwards reports whether content starts at the right, for X, or at the bottom, for Y.
func (i *Inherited) ReadsBackwards(axis int) bool {
	end := [...]int{X: Right, Y: Bottom}[axis]
	return i.blockStart() == end || i.inlineStart() == end
}

func opposite(side int) int { return (side + 2) % 4 }

var sideNames = [...]string{"top", "right", "bottom", "left"}

// edges defines a longhand for each side of a box, such as border-top-width, with their
// shorthand and their logical names. Its name is split where that of a side goes.
func edges[T any](t *table, prefix, suffix string, field func(s *Style, side int) *T, read reader[T]) {
	var sides [4]*Property
	for side, name := range sideNames {
		if prefix != "inset" {
			name = prefix + "-" + name + suffix
		}
		longhand(t, name, func(s *Style) *T { return field(s, side) }, read)
		sides[side] = t.byName[name]
	}
	t.byName[prefix+suffix] = inTurn(sides[:]...)
	t.logical(prefix, suffix, sides, inTurn)
}

// logical defines the names of sides by the flow of text. join makes one property of two sides.
func (t *table) logical(prefix, suffix string, sides [4]*Property, join func(...*Property) *Property) {
	var ends, pairs [4]*Property // by the side at the start
	for side := range sides {
		ends[side] = sides[opposite(side)]
		pairs[side] = join(sides[side], ends[side])
	}
	define := func(axis string, start func(*Inherited) int) {
		for name, by := range map[string]*[4]*Property{"-start": &sides, "-end": &ends, "": &pairs} {
			t.relative(prefix+axis+name+suffix, func(i *Inherited) *Property { return by[start(i)] })
		}
	}
	define("-block", (*Inherited).blockStart)
	define("-inline", (*Inherited).inlineStart)
}

// relative defines a property whose meaning depends on the flow of text.
func (t *table) relative(name string, physical func(*Inherited) *Property) {
	usual := physical(t.initial.Inherited)
	t.byName[name] = &Property{Longhands: usual.Longhands, parse: usual.parse, physical: physical}
}

// axes defines the logical names of a property for each axis.
func (t *table) axes(inline, block, across, down string) {
	by := map[bool]*Property{false: t.byName[across], true: t.byName[down]}
	t.relative(inline, func(i *Inherited) *Property { return by[i.Vertical] })
	t.relative(block, func(i *Inherited) *Property { return by[!i.Vertical] })
}

func union(parts []*Property) (s Set) {
	for _, part := range parts {
		s = s.Union(part.Longhands)
	}
	return s
}

// inTurn returns a shorthand whose last values may be left out, as those of margin.
func inTurn(parts ...*Property) *Property {
	return &Property{Longhands: union(parts), parse: func(b *Builder, into *Style, value []css.Token) bool {
		for side, part := range parts {
			i := cssvalue.SideIndex(side, len(value))
			if !part.parse(b, into, value[i:i+1]) {
				return false
			}
		}
		return len(value) <= len(parts)
	}}
}

// alike returns a shorthand that gives each part the whole value.
func alike(parts ...*Property) *Property {
	return &Property{Longhands: union(parts), parse: func(b *Builder, into *Style, value []css.Token) bool {
		for _, part := range parts {
			if !part.parse(b, into, value) {
				return false
			}
		}
		return true
	}}
}

// sides defines a shorthand by [inTurn].
func (t *table) sides(name, longhands string) { t.byName[name] = inTurn(t.list(longhands)...) }
