package cssvalue

import (
	"math"
	"strconv"
	"strings"
)

// longestPath bounds the work on one path, in bytes.
const longestPath = 4096

// PathBounds returns a rectangle that holds an SVG path and the control points of
// its curves, and whether the path fills it. A long path has no bounds.
func PathBounds(data string) (bounds *Shape, fills bool) {
	if len(data) > longestPath {
		return &Shape{}, false
	}
	points, _, curved := trace(data)
	if len(points) == 0 {
		return EmptyShape(), false
	}
	low, high := points[0], points[0]
	for _, p := range points {
		low, high = pair{min(low[0], p[0]), min(low[1], p[1])}, pair{max(high[0], p[0]), max(high[1], p[1])}
	}
	point := func(p pair) Point { return Point{Pixels(finite(p[0])), Pixels(finite(p[1]))} }
	return Rectangle(point(low), point(high)), !curved && isRectangle(points)
}

// enclosesArea reports whether any part of a path is more than a straight line.
func enclosesArea(data string) bool {
	points, starts, _ := trace(data)
	for part, start := range starts {
		end := len(points)
		if part+1 < len(starts) {
			end = starts[part+1]
		}
		for o, i := points[start], start+2; i < end; i++ {
			if a, b := points[i-1], points[i]; math.Abs((a[0]-o[0])*(b[1]-o[1])-(b[0]-o[0])*(a[1]-o[1])) > 1 {
				return true
			}
		}
	}
	return false
}

// PathPoints returns the points that an SVG path runs through or near, from its start.
func PathPoints(data string) [][2]float64 {
	points, _, _ := trace(data[:min(len(data), longestPath)])
	return points
}

// PathLength returns the length of the straight lines between points.
func PathLength(points [][2]float64) (length float64) {
	for i := 1; i < len(points); i++ {
		length += math.Hypot(points[i][0]-points[i-1][0], points[i][1]-points[i-1][1])
	}
	return length
}

type pair = [2]float64

// trace returns the points of a path, and the index at which each of its parts starts.
// Like a browser, it stops at an error.
func trace(data string) (points []pair, starts []int, curved bool) {
	var pen, start pair
	add := func(x, y float64) { points = append(points, pair{x, y}) }
	for r := (pathReader{data: data}); r.next(); {
		var origin pair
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
			end := pair{origin[0] + args[5], origin[1] + args[6]}
			reach := max(2*math.Abs(args[0]), 2*math.Abs(args[1]), math.Hypot(end[0]-pen[0], end[1]-pen[1]))
			add(pen[0]-reach, pen[1]-reach)
			add(pen[0]+reach, pen[1]-reach)
			add(pen[0]+reach, pen[1]+reach)
			pen, curved = end, true
		default:
			for ; len(args) > 2; args = args[2:] {
				add(origin[0]+args[0], origin[1]+args[1])
				curved = true
			}
			pen = pair{origin[0] + args[0], origin[1] + args[1]}
			if r.command|0x20 == 'm' {
				start, starts = pen, append(starts, len(points))
			}
		}
		add(pen[0], pen[1])
	}
	return points, starts, curved
}

// isRectangle reports whether points are the corners of an upright one, in order.
func isRectangle(p []pair) bool {
	for len(p) > 4 && p[len(p)-1] == p[0] {
		p = p[:len(p)-1]
	}
	if len(p) != 4 {
		return false
	}
	a, b := pair{p[0][0], p[2][1]}, pair{p[2][0], p[0][1]}
	return p[1] == a && p[3] == b || p[1] == b && p[3] == a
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
	r.skipSeparators()
	switch {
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
