package cssvalue

import (
	"math"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// Matrix is a three-dimensional transform, by rows.
type Matrix [4][4]float64

// Identity returns the transform that changes nothing.
func Identity() Matrix { return Scaling(1, 1, 1) }

// Scaling returns the transform that scales along each axis.
func Scaling(x, y, z float64) Matrix { return Matrix{{x}, {1: y}, {2: z}, {3: 1}} }

// Translation returns the transform that moves along each axis.
func Translation(x, y, z float64) Matrix {
	return Matrix{{1, 0, 0, x}, {0, 1, 0, y}, {0, 0, 1, z}, {3: 1}}
}

// Rotation returns the transform that turns by degrees about an axis.
func Rotation(x, y, z, angle float64) Matrix {
	length := math.Sqrt(x*x + y*y + z*z)
	if length == 0 {
		return Identity()
	}
	x, y, z = x/length, y/length, z/length
	sin, cos := math.Sincos(angle / degrees)
	k := 1 - cos
	return Matrix{
		{cos + x*x*k, x*y*k - z*sin, x*z*k + y*sin},
		{x*y*k + z*sin, cos + y*y*k, y*z*k - x*sin},
		{x*z*k - y*sin, y*z*k + x*sin, cos + z*z*k},
		{3: 1},
	}
}

// Perspective returns the transform of a viewer at the given distance.
func Perspective(distance float64) Matrix {
	m := Identity()
	m[3][2] = -1 / max(distance, 1)
	return m
}

// Times returns the transform that applies n and then m.
func (m Matrix) Times(n Matrix) (product Matrix) {
	for i := range 4 {
		for j := range 4 {
			product[i][j] = m[i][0]*n[0][j] + m[i][1]*n[1][j] + m[i][2]*n[2][j] + m[i][3]*n[3][j]
		}
	}
	return product
}

// FacesAway reports whether m shows the back of a box.
func (m Matrix) FacesAway() bool {
	front := m[0][0]*m[1][1] - m[0][1]*m[1][0]
	return front*m.determinant() < -1e-9
}

// IsSingular reports whether m flattens space, in which case nothing is drawn.
func (m Matrix) IsSingular() bool { return m.determinant() == 0 }

func (m Matrix) determinant() float64 {
	return m[0][0]*(m[1][1]*m[2][2]-m[1][2]*m[2][1]) - m[0][1]*(m[1][0]*m[2][2]-m[1][2]*m[2][0]) +
		m[0][2]*(m[1][0]*m[2][1]-m[1][1]*m[2][0])
}

// Transform is a list of transform functions, reduced to one matrix for a box of
// no size, and what each pixel of its width and height adds through percentages.
type Transform struct {
	base              Matrix
	perWidth, perHigh [4]float64
}

// NewTransform returns the transform that applies m.
func NewTransform(m Matrix) *Transform { return &Transform{base: m} }

// NewTranslation returns the transform that moves by lengths.
func NewTranslation(x, y Length, z float64) *Transform {
	t := NewTransform(Identity())
	t.translate(x, y, z)
	return t
}

// For returns the matrix for a box of the given size. A nil transform changes nothing.
func (t *Transform) For(width, height float64) Matrix {
	if t == nil {
		return Identity()
	}
	m := t.base
	for i := range m {
		m[i][3] += t.perWidth[i]*width + t.perHigh[i]*height
	}
	return m
}

func (t *Transform) translate(x, y Length, z float64) {
	for i, row := range t.base {
		t.perWidth[i] += row[0] * float64(x.Share)
		t.perHigh[i] += row[1] * float64(y.Share)
	}
	t.base = t.base.Times(Translation(float64(x.Px), float64(y.Px), z))
}

// Transform reads a list of transform functions. None gives nil.
func (c *Context) Transform(tokens []css.Token) (*Transform, bool) {
	if css.Keyword(tokens) == "none" {
		return nil, true
	}
	t := NewTransform(Identity())
	for i := range tokens {
		args, ok := commaSeparated(tokens[i].Args)
		if !ok || tokens[i].Kind != css.Function {
			return nil, false
		}
		if axes, found := strings.CutPrefix(tokens[i].Text, "translate"); found {
			ok = c.translate(t, axes, args)
		} else {
			var m Matrix
			m, ok = c.matrix(tokens[i].Text, args)
			t.base = t.base.Times(m)
		}
		if !ok {
			return nil, false
		}
	}
	return t, true
}

// commaSeparated returns the single tokens of a list.
func commaSeparated(tokens []css.Token) ([]*css.Token, bool) {
	var args []*css.Token
	for i := range tokens {
		if i%2 == 0 {
			args = append(args, &tokens[i])
		} else if !tokens[i].IsDelim(',') {
			return nil, false
		}
	}
	return args, len(tokens)%2 == 1
}

// firstAxis returns the axis of a function's first argument, given the suffix
// of its name, and whether it has a fitting number of arguments.
func firstAxis(suffix string, count int) (axis int, ok bool) {
	switch suffix {
	case "":
		return 0, count <= 2
	case "3d":
		return 0, count == 3
	case "x", "y", "z":
		return int(suffix[0] - 'x'), count == 1
	}
	return 0, false
}

func (c *Context) translate(t *Transform, suffix string, args []*css.Token) bool {
	var by [3]Length
	axis, ok := firstAxis(suffix, len(args))
	for i := 0; ok && i < len(args); i++ {
		by[axis+i], ok = c.Length(args[i])
	}
	t.translate(by[0], by[1], float64(by[2].Px))
	return ok && by[2].Share == 0
}

func readAll(args []*css.Token, into []float64, read func(*css.Token) (float64, bool)) (ok bool) {
	for i, t := range args {
		into[i], ok = read(t)
		if !ok {
			return false
		}
	}
	return true
}

func (c *Context) matrix(name string, args []*css.Token) (Matrix, bool) {
	if suffix, found := strings.CutPrefix(name, "scale"); found {
		by := [3]float64{1, 1, 1}
		axis, ok := firstAxis(suffix, len(args))
		ok = ok && readAll(args, by[axis:], c.Fraction)
		if suffix == "" && len(args) == 1 {
			by[1] = by[0]
		}
		return Scaling(by[0], by[1], by[2]), ok
	}
	var v [16]float64
	m := Identity()
	switch count := len(args); {
	case name == "matrix" && count == 6:
		ok := readAll(args, v[:], c.Number)
		return Matrix{{v[0], v[2], 0, v[4]}, {v[1], v[3], 0, v[5]}, {2: 1}, {3: 1}}, ok
	case name == "matrix3d" && count == 16:
		ok := readAll(args, v[:], c.Number)
		for i, value := range v {
			m[i%4][i/4] = value
		}
		return m, ok
	case name == "rotate3d" && count == 4:
		ok := readAll(args[:3], v[:], c.Number) && readAll(args[3:], v[3:], c.Angle)
		return Rotation(v[0], v[1], v[2], v[3]), ok
	case name == "skew" && count <= 2, (name == "skewx" || name == "skewy") && count == 1:
		ok := readAll(args, v[:], c.Angle)
		if name == "skewy" {
			v[0], v[1] = 0, v[0]
		}
		m[0][1], m[1][0] = math.Tan(v[0]/degrees), math.Tan(v[1]/degrees)
		return m, ok
	case count != 1:
		return m, false
	case name == "perspective":
		if distance, ok := c.Px(args[0]); ok {
			return Perspective(distance), distance >= 0
		}
		return m, args[0].Keyword() == "none"
	}
	angle, ok := c.Angle(args[0])
	switch name {
	case "rotatex":
		return Rotation(1, 0, 0, angle), ok
	case "rotatey":
		return Rotation(0, 1, 0, angle), ok
	case "rotate", "rotatez":
		return Rotation(0, 0, 1, angle), ok
	}
	return m, false
}
