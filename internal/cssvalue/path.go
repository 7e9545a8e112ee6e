package cssvalue

import (
	"math"
	"strconv"
	"strings"
)

// PathShape returns a polygon with the bounds of SVG path data, or larger ones:
// it has the control points of curves. Like a browser, it stops at an error.
func PathShape(data string) *Shape {
	s := &Shape{polygon: true}
	var pen, start [2]float64
	add := func(x, y float64) { s.corners = append(s.corners, Point{Pixels(finite(x)), Pixels(finite(y))}) }
	for r := (pathReader{data: data}); r.next(); {
		var origin [2]float64
		if r.command >= 'a' {
			origin = pen
		}
		switch args := r.args; r.command | 0x20 {
		case 'z':
			pen = start
		case 'h':
			pen[0] = origin[0] + args[0]
		case 'v':
			pen[1] = origin[1] + args[0]
		case 'a':
			end := [2]float64{origin[0] + args[5], origin[1] + args[6]}
			reach := max(2*math.Abs(args[0]), 2*math.Abs(args[1]), math.Hypot(end[0]-pen[0], end[1]-pen[1]))
			add(pen[0]-reach, pen[1]-reach)
			add(pen[0]+reach, pen[1]-reach)
			add(pen[0]+reach, pen[1]+reach)
			pen, s.curved = end, true
		default:
			for ; len(args) > 2; args = args[2:] {
				add(origin[0]+args[0], origin[1]+args[1])
				s.curved = true
			}
			if pen = [2]float64{origin[0] + args[0], origin[1] + args[1]}; r.command|0x20 == 'm' {
				start = pen
			}
		}
		add(pen[0], pen[1])
	}
	if len(s.corners) == 0 {
		return EmptyShape()
	}
	return s
}

// IsRectangle reports whether a path is four upright sides, and so fills its bounds.
func (s *Shape) IsRectangle() bool {
	c := s.corners
	for len(c) > 4 && c[len(c)-1] == c[0] {
		c = c[:len(c)-1]
	}
	if len(c) != 4 || s.curved {
		return false
	}
	a, b := Point{c[0].X, c[2].Y}, Point{c[2].X, c[0].Y}
	return c[1] == a && c[3] == b || c[1] == b && c[3] == a
}

// pathReader reads https://www.w3.org/TR/SVG2/paths.html#PathDataBNF
type pathReader struct {
	data    string
	command byte
	args    []float64
}

func (r *pathReader) skipSeparators() { r.data = strings.TrimLeft(r.data, " \t\n\r\f,") }

func (r *pathReader) next() bool {
	const commands, arguments = "zhvmltsqca", "0112224467"
	switch r.skipSeparators(); {
	case r.data == "":
		return false
	case r.data[0] >= 'A':
		r.command, r.data = r.data[0], r.data[1:]
	case r.command|0x20 == 'z':
		return false
	case r.command|0x20 == 'm': // more points are lines
		r.command--
	}
	kind := strings.IndexByte(commands, r.command|0x20)
	if kind < 0 {
		return false
	}
	r.args = r.args[:0]
	for i := range arguments[kind] - '0' {
		v, ok := r.number(commands[kind] == 'a' && (i == 3 || i == 4))
		if !ok {
			return false
		}
		r.args = append(r.args, v)
	}
	return true
}

// number reads a number, or the single digit of an arc's flag.
func (r *pathReader) number(isFlag bool) (float64, bool) {
	r.skipSeparators()
	end := 0
	for hasPoint := false; end < len(r.data) && (!isFlag || end == 0); end++ {
		c := r.data[end]
		isSign := (c == '-' || c == '+') && (end == 0 || r.data[end-1]|0x20 == 'e')
		if !isSign && c-'0' > 9 && c|0x20 != 'e' && (c != '.' || hasPoint) {
			break
		}
		hasPoint = hasPoint || c == '.'
	}
	v, err := strconv.ParseFloat(r.data[:end], 64)
	r.data = r.data[end:]
	return finite(v), err == nil
}
