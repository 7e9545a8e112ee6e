package cssvalue

import (
	"math"
	"slices"

	"example.com/plainview/internal/visibility/static/css"
)

// Easing is a timing function: https://www.w3.org/TR/css-easing-2/
type Easing func(progress float64) float64

// Ease is the initial timing function.
func Ease(progress float64) float64 { return bezier(0.25, 0.1, 0.25, 1)(progress) }

// Easing reads a timing function.
func (c *Context) Easing(t *css.Token) (Easing, bool) {
	switch t.Keyword() {
	case "linear":
		return bezier(0, 0, 1, 1), true
	case "ease":
		return Ease, true
	case "ease-in":
		return bezier(0.42, 0, 1, 1), true
	case "ease-out":
		return bezier(0, 0, 0.58, 1), true
	case "ease-in-out":
		return bezier(0.42, 0, 0.58, 1), true
	case "step-start":
		return steps(1, "start"), true
	case "step-end":
		return steps(1, "end"), true
	}
	args, isList := commaSeparated(t.Args)
	var v [4]float64
	switch {
	case t.IsFunction("linear"):
		return c.linearEasing(css.Split(t.Args))
	case t.IsFunction("cubic-bezier") && isList && len(args) == 4:
		ok := readAll(args, v[:], c.Number)
		return bezier(v[0], v[1], v[2], v[3]), ok && v[0] == clamp01(v[0]) && v[2] == clamp01(v[2])
	case t.IsFunction("steps") && isList && len(args) <= 2:
		count, ok := c.Number(args[0])
		return steps(count, args[len(args)-1].Keyword()), ok && count >= 1
	}
	return nil, false
}

func bezier(x1, y1, x2, y2 float64) Easing {
	at := func(t, a, b float64) float64 { return 3*(1-t)*t*((1-t)*a+t*b) + t*t*t }
	return func(progress float64) float64 {
		t := progress
		for step := 0.5; step > 1e-6 && at(t, x1, x2) != progress; step /= 2 {
			t = clamp01(t + math.Copysign(step, progress-at(t, x1, x2)))
		}
		return at(t, y1, y2)
	}
}

func steps(count float64, position string) Easing {
	first, jumps := 0.0, count
	switch position {
	case "start", "jump-start":
		first = 1
	case "jump-both":
		first, jumps = 1, count+1
	case "jump-none":
		jumps = max(1, count-1)
	}
	return func(progress float64) float64 { return min(1, (math.Floor(progress*count)+first)/jumps) }
}

// linearEasing reads linear(), whose points are spread out as the stops of a gradient are.
func (c *Context) linearEasing(points [][]css.Token) (Easing, bool) {
	var values []float64
	var ramp Ramp
	for _, point := range points {
		if len(point) == 0 || len(point) > 3 {
			return nil, false
		}
		value, ok := c.Number(&point[0])
		if !ok {
			return nil, false
		}
		if len(point) == 1 {
			values, ramp.stops = append(values, value), append(ramp.stops, Length{})
		}
		for _, place := range point[1:] {
			values, ramp.stops = append(values, value), append(ramp.stops, Percent(place.Num))
		}
	}
	places := ramp.places(1)
	return func(progress float64) float64 {
		next, _ := slices.BinarySearch(places, math.Nextafter(progress, 2))
		if next == 0 || next == len(places) {
			return values[max(0, next-1)]
		}
		return values[next-1] + (values[next]-values[next-1])*(progress-places[next-1])/(places[next]-places[next-1])
	}, len(points) > 1
}
