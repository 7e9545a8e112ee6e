package layout

import (
	"math"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
)

// Transform returns what b's transform does to the coordinates of its parent,
// and whether it has one.
func (b *Box) Transform(budget *css.Budget) (cssvalue.Matrix, bool) {
	s := b.Style
	if !b.IsTransformed() {
		if text, ok := b.Node.Attr("transform"); ok && b.Kind == Graphic {
			return svgTransform(budget.Tokenize(text))
		}
		return cssvalue.Matrix{}, false
	}
	width, height := b.Rect.Size(X), b.Rect.Size(Y)
	origin := b.Rect.Min.Plus(Vector{width / 2, height / 2})
	switch {
	case b.Kind == Graphic:
		origin = Vector{s.Origin.X.Of(0), s.Origin.Y.Of(0)}
	case s.Origin.X.Kind == cssvalue.Definite:
		origin = b.Rect.Min.Plus(Vector{s.Origin.X.Of(width), s.Origin.Y.Of(height)})
	}
	m := cssvalue.Translation(origin[X], origin[Y], 0)
	for _, t := range [...]*cssvalue.Transform{s.Translate, s.Rotate, s.Scale, s.Transform} {
		if t != nil {
			m = m.Times(t.For(width, height))
		}
	}
	return m.Times(cssvalue.Translation(-origin[X], -origin[Y], 0)), true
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
