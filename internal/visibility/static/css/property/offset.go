package property

import (
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// Motion is the place of a box along a path.
type Motion struct {
	Path     *MotionPath
	Distance cssvalue.Length
}

// MotionPath is a line through points, or a ray from the middle of the containing block.
type MotionPath struct {
	Points [][2]float64
	// Direction is that of a ray, which has no points.
	Direction [2]float64
}

// Anchoring is how a box takes its place from another.
type Anchoring struct {
	// Name is that by which others refer to this box, and Target that of the box which it refers to.
	Name, Target *string
	// Beside is true if position-area puts it next to its target.
	Beside bool
}

// defineOffsets defines the ways to place a box by a path or by another box.
func (t *table) defineOffsets() {
	longhand(t, "offset-path", func(s *Style) **MotionPath { return &s.Motion.Path }, readMotionPath)
	longhand(t, "offset-distance", func(s *Style) *cssvalue.Length { return &s.Motion.Distance }, one((*Builder).length))
	t.shorthand("offset", "offset-path offset-distance", func(b *Builder, into *Style, value []css.Token) bool {
		if i := slices.IndexFunc(value, func(t css.Token) bool { return t.IsFunction("path") || t.IsFunction("ray") }); i >= 0 {
			into.Motion.Path, _ = readMotionPath(b, value[i:i+1])
			if i+1 < len(value) {
				into.Motion.Distance, _ = b.length(&value[i+1])
			}
		}
		return true
	})

	name := func(_ *Builder, value []css.Token) (*string, bool) {
		if strings.HasPrefix(value[0].Text, "--") {
			return &value[0].Text, value[0].Kind == css.Ident
		}
		return nil, value[0].Kind == css.Ident
	}
	longhand(t, "anchor-name", func(s *Style) **string { return &s.Anchoring.Name }, name)
	longhand(t, "position-anchor", func(s *Style) **string { return &s.Anchoring.Target }, name)
	longhand(t, "position-area", func(s *Style) *bool { return &s.Anchoring.Beside }, unless("none"))
}

// inset reads the distance from a side of the containing block. Of one that is
// measured from an anchor, it keeps only where along the anchor.
func (b *Builder) inset(t *css.Token) (cssvalue.Length, bool) {
	anchor := findAnchor(t)
	if anchor == nil {
		return b.lengthOrAuto(t)
	}
	l := cssvalue.Length{Kind: cssvalue.Anchored}
	if _, fallback, _ := css.Cut(anchor.Args, ','); len(fallback) == 1 {
		px, _ := b.values.Px(&fallback[0])
		l.Px, l.Relative = float32(px), true
	}
	switch {
	case hasKeyword(anchor.Args, "center"):
		l.Share = 0.5
	case hasKeyword(anchor.Args, "right"), hasKeyword(anchor.Args, "bottom"), hasKeyword(anchor.Args, "end"):
		l.Share = 1
	}
	return l, true
}

func findAnchor(t *css.Token) (anchor *css.Token) {
	if t.IsFunction("anchor") {
		return t
	}
	for i := 0; i < len(t.Args) && anchor == nil; i++ {
		anchor = findAnchor(&t.Args[i])
	}
	return anchor
}

// readMotionPath returns nil for the shapes that keep a box within its containing block.
func readMotionPath(b *Builder, value []css.Token) (*MotionPath, bool) {
	switch t := &value[0]; {
	case t.IsFunction("path") && len(t.Args) == 1 && t.Args[0].Kind == css.String:
		points := cssvalue.PathPoints(t.Args[0].Text)
		return &MotionPath{Points: points}, len(points) > 0
	case t.IsFunction("ray") && len(t.Args) > 0:
		angle, ok := b.values.Angle(&t.Args[0])
		sin, cos := math.Sincos(angle * math.Pi / 180)
		return &MotionPath{Direction: [2]float64{sin, -cos}}, ok
	}
	return nil, true
}
