package extract

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/view"
)

// A point is x + yi, with y downwards. An outline is the corners of one subpath.
type (
	point   = complex128
	outline []point
)

// The strokes of the two signs, each within a unit square.
var (
	tickStrokes  = [][2]point{{0.04 + 0.55i, 0.36 + 0.93i}, {0.36 + 0.93i, 0.96 + 0.05i}}
	crossStrokes = [][2]point{{0.04 + 0.04i, 0.96 + 0.96i}, {0.04 + 0.96i, 0.96 + 0.04i}}
)

// answerOfShape tells a tick or a cross by its outline, since many sites give their icons no name.
func answerOfShape(svg *view.Node) string {
	var outlines []outline
	for n := svg.FirstChild; n != nil; n = following(n, svg, true) {
		if hasAttr(n, "transform") {
			return ""
		}
		switch n.Source.Data {
		case "path":
			outlines = append(outlines, outlinesOf(ownAttr(n, "d"))...)
		case "polyline", "polygon":
			outlines = append(outlines, outlinesOf("M"+attr(n, "points"))...)
		case "line":
			outlines = append(outlines, outlinesOf(strings.Join([]string{"M", attr(n, "x1"), attr(n, "y1"), attr(n, "x2"), attr(n, "y2")}, " "))...)
		}
	}
	// The sign may stand in a disc, a ring or a box, which are the widest outlines.
	const mostFrames = 2
	width := func(o outline) float64 { _, size := boundsOf(o); return math.Max(real(size), imag(size)) }
	slices.SortStableFunc(outlines, func(a, b outline) int { return int(math.Round(100 * (width(b) - width(a)))) })
	for frames := 0; frames <= mostFrames && frames < len(outlines); frames++ {
		switch {
		case follows(outlines[frames:], tickStrokes):
			return tick
		case follows(outlines[frames:], crossStrokes):
			return cross
		}
	}
	return ""
}

func boundsOf(points []point) (corner, size point) {
	left, top, right, bottom := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, p := range points {
		left, top, right, bottom = min(left, real(p)), min(top, imag(p)), max(right, real(p)), max(bottom, imag(p))
	}
	return complex(left, top), complex(right-left, bottom-top)
}

// follows reports whether outlines, scaled to a unit square, keep close to some strokes and run along all of them.
func follows(outlines []outline, strokes [][2]point) bool {
	const tolerance, flattest = 0.17, 0.55
	corner, size := boundsOf(slices.Concat(outlines...))
	if ratio := imag(size) / real(size); !(ratio > flattest && ratio < 1/flattest) {
		return false
	}
	scaled := func(p point) point { return complex(real(p-corner)/real(size), imag(p-corner)/imag(size)) }
	var edges [][2]point
	for _, o := range outlines {
		for i := 1; i < len(o); i++ {
			edges = append(edges, [2]point{scaled(o[i-1]), scaled(o[i])})
		}
	}
	return keepsNear(edges, strokes, tolerance) && keepsNear(strokes, edges, tolerance)
}

// keepsNear reports whether the ends and the middle of each of lines are near one of others.
func keepsNear(lines, others [][2]point, tolerance float64) bool {
	for _, line := range lines {
		for _, p := range [...]point{line[0], (line[0] + line[1]) / 2, line[1]} {
			if !slices.ContainsFunc(others, func(other [2]point) bool { return distance(p, other) <= tolerance }) {
				return false
			}
		}
	}
	return true
}

func distance(p point, line [2]point) float64 {
	offset := p - line[0]
	if along := line[1] - line[0]; along != 0 {
		offset -= along * complex(min(max(real(offset/along), 0), 1), 0)
	}
	return math.Hypot(real(offset), imag(offset))
}

var (
	pathNumber = lazy.Regexp(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?`)
	// pathArguments gives the numbers that each command takes: https://www.w3.org/TR/SVG2/paths.html#PathData
	pathArguments = map[byte]int{'m': 2, 'l': 2, 'h': 1, 'v': 1, 'c': 6, 's': 4, 'q': 4, 't': 2, 'a': 7}
)

// outlinesOf returns the corners of path data, with a straight edge for each curve. It gives none for a long path.
func outlinesOf(data string) (outlines []outline) {
	const longest, separators = 1200, " ,\n\t\r"
	var at point
	var command byte
	for len(data) <= longest {
		if data = strings.TrimLeft(data, separators); data == "" {
			return outlines
		}
		if data[0] > '9' {
			command, data = data[0], data[1:]
		}
		kind, last := command|0x20, len(outlines)-1
		if kind == 'z' && last >= 0 {
			at, command = outlines[last][0], 0
			outlines[last] = append(outlines[last], at)
			continue
		}
		var x, y float64 // the last two numbers
		for i := range pathArguments[kind] {
			data = strings.TrimLeft(data, separators)
			digits := pathNumber().FindString(data)
			if digits == "" {
				return nil
			}
			if kind == 'a' && (i == 3 || i == 4) { // flags need no separator
				digits = digits[:1]
			}
			x = y
			y, _ = strconv.ParseFloat(digits, 64)
			data = data[len(digits):]
		}
		if pathArguments[kind] == 0 || kind != 'm' && last < 0 {
			return nil
		}
		at = moved(at, command, x, y)
		if kind == 'm' {
			outlines, command = append(outlines, outline{at}), command-1 // further pairs are lines
		} else {
			outlines[last] = append(outlines[last], at)
		}
	}
	return nil
}

// moved returns where a command with the last two numbers x and y ends.
func moved(from point, command byte, x, y float64) point {
	switch command {
	case 'H':
		return complex(y, imag(from))
	case 'V':
		return complex(real(from), y)
	case 'h':
		return from + complex(y, 0)
	case 'v':
		return from + complex(0, y)
	}
	if command >= 'a' {
		return from + complex(x, y)
	}
	return complex(x, y)
}
