package cssvalue

import (
	"math"

	"example.com/plainview/internal/visibility/static/css"
)

// calculator evaluates math functions: https://www.w3.org/TR/css-values-4/#math
type calculator struct {
	*Context
	hundred float64
}

// nominalReference stands in for the length that percentages refer to, where a
// function such as min() must compare them with pixels before layout.
const nominalReference = 1000

func (q quantity) nominal() float64 { return q.value + q.share*nominalReference }

func (q quantity) scaled(by float64) quantity {
	q.value *= by
	if q.share != 0 {
		q.share *= by
	}
	return q
}

func (d dimension) times(e dimension, power int) dimension {
	return dimension{d.length + power*e.length, d.angle + power*e.angle, d.time + power*e.time, d.resolution + power*e.resolution}
}

func (c calculator) sum(tokens []css.Token) (total quantity, ok bool) {
	total, tokens, ok = c.product(tokens)
	for ok && len(tokens) > 0 {
		operator := &tokens[0]
		if len(tokens) < 2 || !operator.Spaced || !tokens[1].Spaced || !operator.IsDelim('+') && !operator.IsDelim('-') {
			return total, false
		}
		var term quantity
		term, tokens, ok = c.product(tokens[1:])
		if operator.IsDelim('-') {
			term = term.scaled(-1)
		}
		total.value, total.share = total.value+term.value, total.share+term.share
		ok = ok && term.dimension == total.dimension && term.isPercent == total.isPercent
	}
	return total, ok
}

func (c calculator) product(tokens []css.Token) (result quantity, rest []css.Token, ok bool) {
	if len(tokens) == 0 {
		return result, nil, false
	}
	result, ok = c.operand(&tokens[0])
	for rest = tokens[1:]; ok && len(rest) > 1 && (rest[0].IsDelim('*') || rest[0].IsDelim('/')); rest = rest[2:] {
		var factor quantity
		factor, ok = c.operand(&rest[1])
		result.isPercent = result.isPercent != factor.isPercent
		factor.isPercent = result.isPercent
		if rest[0].IsDelim('/') {
			result = result.scaled(1 / factor.nominal())
			result.dimension = result.times(factor.dimension, -1)
			continue
		}
		if result.share == 0 {
			result, factor = factor, result
		}
		result = result.scaled(factor.nominal())
		result.dimension = result.times(factor.dimension, 1)
	}
	return result, rest, ok
}

func (c calculator) operand(t *css.Token) (quantity, bool) {
	switch t.Keyword() {
	case "pi":
		return quantity{value: math.Pi}, true
	case "e":
		return quantity{value: math.E}, true
	case "infinity":
		return quantity{value: math.Inf(1)}, true
	case "-infinity":
		return quantity{value: math.Inf(-1)}, true
	case "nan":
		return quantity{value: math.NaN()}, true
	}
	switch t.Kind {
	case css.Parens:
		return c.sum(t.Args)
	case css.Function:
		return c.function(t)
	default:
		return c.quantity(t, c.hundred)
	}
}

// arguments evaluates a list of values, which must share a dimension.
func (c calculator) arguments(parts [][]css.Token) ([]quantity, bool) {
	args := make([]quantity, len(parts))
	for i, part := range parts {
		var ok bool
		args[i], ok = c.sum(part)
		if !ok || args[i].dimension != args[0].dimension || args[i].isPercent != args[0].isPercent {
			return nil, false
		}
	}
	return args, len(args) > 0
}

func (c calculator) function(t *css.Token) (quantity, bool) {
	switch t.Text {
	case "calc", "-webkit-calc":
		return c.sum(t.Args)
	case "clamp":
		return c.clamp(css.Split(t.Args))
	case "round":
		return c.round(css.Split(t.Args))
	case "random":
		return c.random(css.Split(t.Args))
	case "progress", "min", "max", "hypot", "abs", "sign", "mod", "rem", "pow", "log", "atan2",
		"sqrt", "exp", "sin", "cos", "tan", "asin", "acos", "atan":
	default:
		return quantity{}, false
	}
	args, ok := c.arguments(css.Split(t.Args))
	switch {
	case !ok:
		return quantity{}, false
	case t.Text == "min" || t.Text == "max" || t.Text == "hypot":
		return reduce(t.Text, args), true
	case t.Text == "progress" && len(args) == 3:
		return quantity{value: clamp01((args[0].nominal() - args[1].nominal()) / (args[2].nominal() - args[1].nominal()))}, true
	case len(args) == 1:
		return unary(t.Text, args[0])
	case len(args) == 2:
		return binary(t.Text, args[0], args[1])
	}
	return quantity{}, false
}

// random returns the middle of the range.
func (c calculator) random(parts [][]css.Token) (quantity, bool) {
	if _, ok := c.sum(parts[0]); !ok { // it says which elements share the value
		parts = parts[1:]
	}
	args, ok := c.arguments(parts)
	if !ok || len(args) < 2 || len(args) > 3 {
		return quantity{}, false
	}
	return quantity{value: (args[0].nominal() + max(args[0].nominal(), args[1].nominal())) / 2, dimension: args[0].dimension}, true
}

func reduce(name string, args []quantity) quantity {
	result := args[0]
	if name == "hypot" {
		result, _ = unary("abs", result)
	}
	for _, q := range args[1:] {
		switch {
		case name == "hypot":
			result = quantity{value: math.Hypot(result.nominal(), q.nominal()), dimension: q.dimension}
		case math.IsNaN(q.value), name == "min" && q.nominal() < result.nominal(), name == "max" && q.nominal() > result.nominal():
			result = q
		}
	}
	return result
}

func (c calculator) clamp(parts [][]css.Token) (quantity, bool) {
	if len(parts) != 3 {
		return quantity{}, false
	}
	result, ok := c.sum(parts[1])
	bound := func(part []css.Token, name string) {
		if css.Keyword(part) != "none" {
			q, valid := c.sum(part)
			ok = ok && valid && q.dimension == result.dimension
			result = reduce(name, []quantity{result, q})
		}
	}
	bound(parts[2], "min")
	bound(parts[0], "max")
	return result, ok
}

func (c calculator) round(parts [][]css.Token) (quantity, bool) {
	strategy := func(v float64) float64 { return math.Floor(v + 0.5) }
	switch css.Keyword(parts[0]) {
	case "nearest":
		parts = parts[1:]
	case "up":
		strategy, parts = math.Ceil, parts[1:]
	case "down":
		strategy, parts = math.Floor, parts[1:]
	case "to-zero":
		strategy, parts = math.Trunc, parts[1:]
	}
	args, ok := c.arguments(parts)
	if !ok || len(args) > 2 || len(args) == 1 && args[0].dimension != (dimension{}) {
		return quantity{}, false
	}
	step := 1.0
	if len(args) == 2 {
		step = math.Abs(args[1].nominal())
	}
	return quantity{value: strategy(args[0].nominal()/step) * step, dimension: args[0].dimension}, true
}

const degrees = 180 / math.Pi

func unary(name string, q quantity) (quantity, bool) {
	x, isNumber, isAngle := q.nominal(), q.dimension == dimension{}, q.dimension == dimension{angle: 1}
	radians := x
	if isAngle {
		radians /= degrees
	}
	number := func(v float64) quantity { return quantity{value: v} }
	angle := func(v float64) quantity { return quantity{value: v * degrees, dimension: dimension{angle: 1}} }
	switch name {
	case "abs":
		return q.scaled(math.Copysign(1, x)), true
	case "sign":
		if x != 0 {
			x = math.Copysign(1, x)
		}
		return number(x), true
	case "sin":
		return number(math.Sin(radians)), isNumber || isAngle
	case "cos":
		return number(math.Cos(radians)), isNumber || isAngle
	case "tan":
		return number(math.Tan(radians)), isNumber || isAngle
	case "asin":
		return angle(math.Asin(x)), isNumber
	case "acos":
		return angle(math.Acos(x)), isNumber
	case "atan":
		return angle(math.Atan(x)), isNumber
	case "sqrt":
		return number(math.Sqrt(x)), isNumber
	case "exp":
		return number(math.Exp(x)), isNumber
	case "log":
		return number(math.Log(x)), isNumber
	}
	return q, false
}

func binary(name string, a, b quantity) (quantity, bool) {
	x, y, isNumber := a.nominal(), b.nominal(), a.dimension == dimension{}
	switch name {
	case "mod":
		return quantity{value: x - y*math.Floor(x/y), dimension: a.dimension}, true
	case "rem":
		return quantity{value: math.Mod(x, y), dimension: a.dimension}, true
	case "atan2":
		return quantity{value: math.Atan2(x, y) * degrees, dimension: dimension{angle: 1}}, true
	case "pow":
		return quantity{value: math.Pow(x, y)}, isNumber
	case "log":
		return quantity{value: math.Log(x) / math.Log(y)}, isNumber
	}
	return a, false
}
