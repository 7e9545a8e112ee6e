package layout

import (
	"math"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/property"
)

// Transform returns what b's transform does to the coordinates of its parent,
// and whether it has one.
func (b *Box) Transform(budget *css.Budget) (cssvalue.Matrix, bool) {
	s := b.Style
	if b.Kind == Graphic && (b.Display == property.Contents || b.Node.Source.Data == "tspan" || b.Node.Source.Data == "textPath") {
		return cssvalue.Matrix{}, false
	}
	if !b.IsTransformed() {
		if text, ok := b.Node.Attr("transform"); ok && b.Kind == Graphic {
			return svgTransform(budget.Tokenize(text))
		}
		return cssvalue.Matrix{}, false
	}
	own := b.Rect
	if b.Kind == Graphic && !s.OwnBox {
		own = Rect{}
	} else if b.Kind == Graphic && b.Rect == (Rect{}) {
		own = b.contentBounds(budget)
	}
	width, height, origin := own.Size(X), own.Size(Y), own.Centre()
	if s.Origin.X.Kind == cssvalue.Definite || b.Kind == Graphic {
		origin = own.Min.Plus(Vector{s.Origin.X.Of(width), s.Origin.Y.Of(height)})
	}
	moved := origin
	if path := s.Motion.Path; path != nil && budget.Spend(css.StepsPerPoint*len(path.Points)) {
		moved = alongPath(path, s.Motion.Distance, own)
	}
	m := cssvalue.Translation(moved[X], moved[Y], 0)
	for _, t := range [...]*cssvalue.Transform{s.Translate, s.Rotate, s.Scale, s.Transform} {
		if t != nil {
			m = m.Times(t.For(width, height))
		}
	}
	return m.Times(cssvalue.Translation(-origin[X], -origin[Y], 0)), true
}

// contentBounds returns the bounds of what is in a group or in the text of a drawing.
func (b *Box) contentBounds(budget *css.Budget) (bounds Rect) {
	for child := b.FirstChild; child != nil && budget.Spend(css.StepsPerItem); child = child.Next {
		r := child.Rect
		if r == (Rect{}) {
			r = child.contentBounds(budget)
		}
		if bounds == (Rect{}) {
			bounds = r
		} else if r != (Rect{}) {
			bounds = bounds.Union(r)
		}
	}
	return bounds
}

// alongPath returns the point at a distance along the path of a box.
func alongPath(path *property.MotionPath, distance cssvalue.Length, own Rect) Vector {
	if len(path.Points) == 0 {
		length := distance.Of(own.Size(Y) / 2)
		return own.Centre().Plus(Vector{path.Direction[X] * length, path.Direction[Y] * length})
	}
	left, at := max(0, distance.Of(cssvalue.PathLength(path.Points))), Vector(path.Points[0])
	for _, next := range path.Points[1:] {
		step := Vector(next).Minus(at)
		length := math.Hypot(step[X], step[Y])
		part := min(1, left/max(length, 1e-9))
		at, left = at.Plus(Vector{step[X] * part, step[Y] * part}), left-part*length
	}
	return own.Min.Plus(at)
}

// Perspective returns how the parent of b shows its depth.
func (b *Box) Perspective() cssvalue.Matrix {
	if b.Parent == nil || b.Parent.Style.Perspective == 0 || b.Parent.IsInline() {
		return cssvalue.Identity()
	}
	eye := b.Parent.Rect.At(Vector{}).Centre()
	return cssvalue.Translation(eye[X], eye[Y], 0).Times(cssvalue.Perspective(float64(b.Parent.Style.Perspective))).Times(cssvalue.Translation(-eye[X], -eye[Y], 0))
}

// svgTransform reads the transform attribute, whose grammar is not that of CSS.
func svgTransform(tokens []css.Token) (cssvalue.Matrix, bool) {
	m, name := cssvalue.Identity(), ""
	for _, t := range tokens {
		if t.Kind == css.Ident || t.Kind == css.Function {
			name = css.Lower(t.Text)
		}
		if t.Kind == css.Ident || t.IsDelim(',') {
			continue
		}
		var args []float64
		for _, arg := range t.Args {
			if arg.Kind == css.Number || arg.Text == "px" || arg.Text == "deg" {
				args = append(args, arg.Num)
			}
		}
		step, ok := svgStep(name, args)
		if !ok {
			return m, false
		}
		m = m.Times(step)
	}
	return m, true
}

func svgStep(name string, args []float64) (cssvalue.Matrix, bool) {
	var v [6]float64
	count, m := len(args), cssvalue.Identity()
	copy(v[:], args)
	switch {
	case count == 0:
		return m, false
	case name == "translate" && count <= 2:
		return cssvalue.Translation(v[0], v[1], 0), true
	case name == "scale" && count <= 2:
		return cssvalue.Scaling(v[0], v[count-1], 1), true
	case name == "rotate" && (count == 1 || count == 3):
		return cssvalue.Translation(v[1], v[2], 0).Times(cssvalue.Rotation(0, 0, 1, v[0])).Times(cssvalue.Translation(-v[1], -v[2], 0)), true
	case name == "matrix" && count == 6:
		return cssvalue.Matrix{{v[0], v[2], 0, v[4]}, {v[1], v[3], 0, v[5]}, {2: 1}, {3: 1}}, true
	case name == "skewx":
		m[0][1] = math.Tan(v[0] * math.Pi / 180)
	case name == "skewy":
		m[1][0] = math.Tan(v[0] * math.Pi / 180)
	default:
		return m, false
	}
	return m, count == 1
}
