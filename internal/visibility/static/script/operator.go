package script

import (
	"math"

	"github.com/tdewolff/parse/v2/js"

	"example.com/plainview/internal/base/limit"
)

// operate applies a binary operator that evaluates both of its sides.
func (e *evaluator) operate(op js.TokenType, a, b value) value {
	if isUnknown(a) || isUnknown(b) {
		return unknown{}
	}
	textA, isTextA := a.(string)
	textB, isTextB := b.(string)
	e.spend((len(textA) + len(textB)) / bytesPerStep)
	switch op {
	case js.EqEqEqToken, js.NotEqEqToken:
		return (a == b) == (op == js.EqEqEqToken)
	case js.EqEqToken, js.NotEqToken:
		equal, known := looselyEqual(a, b)
		return orUnknown(equal == (op == js.EqEqToken), known)
	case js.InToken:
		member := e.member(b, a)
		return orUnknown(member != nil, !isUnknown(member))
	case js.AddToken, js.AddEqToken:
		if isTextA || isTextB {
			left, knownLeft := toString(a)
			right, knownRight := toString(b)
			return orUnknown(left+right, knownLeft && knownRight && len(left)+len(right) <= limit.ScriptBytes)
		}
	}
	x, knownX := toNumber(a)
	y, knownY := toNumber(b)
	if !knownX || !knownY || isTextA && isTextB {
		return unknown{}
	}
	return calculate(op, x, y)
}

func calculate(op js.TokenType, x, y float64) value {
	switch op {
	case js.AddToken, js.AddEqToken:
		return x + y
	case js.SubToken, js.SubEqToken:
		return x - y
	case js.MulToken, js.MulEqToken:
		return x * y
	case js.DivToken, js.DivEqToken:
		return x / y
	case js.ModToken, js.ModEqToken:
		return math.Mod(x, y)
	case js.LtToken:
		return x < y
	case js.LtEqToken:
		return x <= y
	case js.GtToken:
		return x > y
	case js.GtEqToken:
		return x >= y
	}
	return unknown{}
}

func looselyEqual(a, b value) (equal, known bool) {
	if isNullish(a) || isNullish(b) {
		return isNullish(a) == isNullish(b), true
	}
	if typeOf(a) == typeOf(b) {
		return a == b, true
	}
	x, knownX := toNumber(a)
	y, knownY := toNumber(b)
	return x == y, knownX && knownY
}

// logical evaluates &&, || and ??, whose right side may not run.
func (e *evaluator) logical(op js.TokenType, left value, right func() value) value {
	truth, known := toBool(left)
	if !known {
		var other value
		e.inDoubt(func() { other = right() })
		// "unknown && false" is false either way, and "unknown || true" is true.
		if truth, known := toBool(other); known && (op == js.AndToken && !truth || op == js.OrToken && other == true) {
			return truth
		}
		return unknown{}
	}
	switch op {
	case js.AndToken, js.AndEqToken:
		truth = !truth
	case js.NullishToken, js.NullishEqToken:
		truth = !isNullish(left)
	}
	if truth {
		return left
	}
	return right()
}

func (e *evaluator) unary(x *js.UnaryExpr, in *scope) value {
	switch x.Op {
	case js.PreIncrToken, js.PreDecrToken, js.PostIncrToken, js.PostDecrToken:
		return e.increment(x, in)
	case js.DeleteToken:
		e.place(x.X, in).write(nil)
		return true
	}
	v := e.evaluate(x.X, in)
	number, isNumber := toNumber(v)
	switch x.Op {
	case js.NotToken:
		truth, known := toBool(v)
		return orUnknown(!truth, known)
	case js.NegToken:
		return orUnknown(-number, isNumber)
	case js.PosToken:
		return orUnknown(number, isNumber)
	case js.TypeofToken:
		return typeOf(v)
	case js.VoidToken:
		return nil
	case js.AwaitToken:
		return e.await(v)
	}
	return unknown{}
}

func (e *evaluator) increment(x *js.UnaryExpr, in *scope) value {
	target, step := e.place(x.X, in), 1.0
	if x.Op == js.PreDecrToken || x.Op == js.PostDecrToken {
		step = -1
	}
	before, known := toNumber(target.read())
	target.write(orUnknown(before+step, known))
	if x.Op == js.PostIncrToken || x.Op == js.PostDecrToken {
		step = 0
	}
	return orUnknown(before+step, known)
}

func (e *evaluator) binary(x *js.BinaryExpr, in *scope) value {
	right := func() value { return e.evaluate(x.Y, in) }
	switch x.Op {
	case js.AndToken, js.OrToken, js.NullishToken:
		return e.logical(x.Op, e.evaluate(x.X, in), right)
	case js.EqToken:
		target := e.place(x.X, in)
		return target.write(right())
	case js.AndEqToken, js.OrEqToken, js.NullishEqToken:
		target := e.place(x.X, in)
		return e.logical(x.Op, target.read(), func() value { return target.write(right()) })
	case js.AddEqToken, js.SubEqToken, js.MulEqToken, js.DivEqToken, js.ModEqToken, js.ExpEqToken,
		js.LtLtEqToken, js.GtGtEqToken, js.GtGtGtEqToken, js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken:
		target := e.place(x.X, in)
		return target.write(e.operate(x.Op, target.read(), right()))
	}
	return e.operate(x.Op, e.evaluate(x.X, in), right())
}
