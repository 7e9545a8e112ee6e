package script

import (
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// maxDepth bounds the nesting of expressions and calls together, and so the stack.
const maxDepth = 400

func (e *evaluator) evaluate(expression js.IExpr, in *scope) value {
	if e.depth >= maxDepth {
		e.giveUp()
	}
	if !e.spend(stepsPerExpression) {
		return unknown{}
	}
	e.depth++
	v := e.evaluateWithin(expression, in)
	e.depth--
	return v
}

func (e *evaluator) evaluateWithin(expression js.IExpr, in *scope) value {
	switch x := expression.(type) {
	case nil:
		return nil
	case *js.Var:
		return e.lookUp(string(x.Name()), in)
	case *js.LiteralExpr:
		return e.literal(x, in)
	case *js.GroupExpr:
		return e.evaluate(x.X, in)
	case *js.DotExpr, *js.IndexExpr:
		_, _, v := e.access(x, in)
		return v
	case *js.CallExpr:
		return e.evaluateCall(x, in)
	case *js.NewExpr:
		return e.construct(x, in)
	case *js.UnaryExpr:
		return e.unary(x, in)
	case *js.BinaryExpr:
		return e.binary(x, in)
	case *js.CondExpr:
		return e.conditional(x, in)
	case *js.CommaExpr:
		var last value
		for _, part := range x.List {
			last = e.evaluate(part, in)
		}
		return last
	case *js.VarDecl:
		e.declareAll(x, in)
	case *js.TemplateExpr:
		return e.template(x, in)
	case *js.ArrayExpr:
		return e.arrayLiteral(x, in)
	case *js.ObjectExpr:
		return e.objectLiteral(x, in)
	case *js.ArrowFunc:
		return &function{parameters: &x.Params, body: &x.Body, scope: in, isArrow: true, isAsync: x.Async}
	case *js.FuncDecl:
		return e.functionLiteral(x, in)
	case *js.MethodDecl:
		return orUnknown(&function{parameters: &x.Params, body: &x.Body, scope: in, isAsync: x.Async}, !x.Get && !x.Set && !x.Generator)
	case *js.ClassDecl:
		e.class(x, in)
	}
	return unknown{}
}

func (e *evaluator) functionLiteral(x *js.FuncDecl, in *scope) value {
	f := &function{parameters: &x.Params, body: &x.Body, scope: in, isAsync: x.Async}
	if x.Name != nil && x.Name.Decl == js.ExprDecl { // only its own body knows the name
		f.scope = e.newScope(in)
		e.declare(string(x.Name.Name()), f, f.scope)
	}
	return orUnknown(f, !x.Generator)
}

// class is not followed, so any of its methods may run.
func (e *evaluator) class(x *js.ClassDecl, in *scope) {
	for _, element := range x.List {
		if element.Method != nil {
			e.escape(e.evaluate(element.Method, in))
		}
	}
}

func (e *evaluator) literal(x *js.LiteralExpr, in *scope) value {
	e.spend(len(x.Data) / bytesPerStep)
	switch x.TokenType {
	case js.StringToken:
		return unquote(x.Data)
	case js.TrueToken, js.FalseToken:
		return x.TokenType == js.TrueToken
	case js.NullToken:
		return null{}
	case js.RegExpToken:
		return pattern(x.Data)
	case js.IdentifierToken: // a property's name
		return string(x.Data)
	case js.ThisToken:
		for in.this == nil && in.outer != nil {
			in = in.outer
		}
		return in.this
	}
	if number, err := strconv.ParseInt(string(x.Data), 0, 64); err == nil {
		return float64(number)
	}
	number, err := strconv.ParseFloat(string(x.Data), 64)
	return orUnknown(number, err == nil)
}

func unquote(literal []byte) string { return unescape(string(literal[1 : len(literal)-1])) }

// unescape follows https://tc39.es/ecma262/#prod-EscapeSequence
func unescape(text string) string {
	if !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found || rest == "" {
			return out.String()
		}
		r, _, tail, err := strconv.UnquoteChar(text[len(before):], 0)
		switch {
		case err == nil:
			out.WriteRune(r)
			text = tail
		case rest[0] == '\n':
			text = rest[1:]
		default:
			out.WriteByte(rest[0])
			text = rest[1:]
		}
	}
}

func (e *evaluator) template(x *js.TemplateExpr, in *scope) value {
	var text value = ""
	for _, part := range x.List { // each piece lies between "`" or "}" and "${"
		text = e.operate(js.AddToken, text, unescape(string(part.Value[1:len(part.Value)-2])))
		text = e.operate(js.AddToken, text, e.evaluate(part.Expr, in))
	}
	return orUnknown(e.operate(js.AddToken, text, unquote(x.Tail)), x.Tag == nil)
}

func (e *evaluator) conditional(x *js.CondExpr, in *scope) value {
	truth, known := toBool(e.evaluate(x.Cond, in))
	switch {
	case !known:
		e.inDoubt(func() { e.escape(e.evaluate(x.X, in)) })
		e.inDoubt(func() { e.escape(e.evaluate(x.Y, in)) })
		return unknown{}
	case truth:
		return e.evaluate(x.X, in)
	}
	return e.evaluate(x.Y, in)
}

func (e *evaluator) arrayLiteral(x *js.ArrayExpr, in *scope) value {
	array := e.newArray(nil)
	for _, element := range x.List {
		items, complete := e.spread(element.Value, element.Spread, in)
		if !array.isPartial {
			array.items, array.isPartial = append(array.items, items...), !complete
		}
	}
	return array
}

// spread evaluates one item of a list, which may stand for many.
func (e *evaluator) spread(x js.IExpr, spreads bool, in *scope) (items []value, complete bool) {
	v := e.evaluate(x, in)
	if spreads {
		return e.itemsOf(v)
	}
	return []value{v}, true
}

func (e *evaluator) objectLiteral(x *js.ObjectExpr, in *scope) value {
	o := &object{doubt: e.doubt}
	for _, p := range x.List {
		name := p.Name
		if m, ok := p.Value.(*js.MethodDecl); ok {
			name = &m.Name.PropertyName
		}
		var key value = unknown{}
		if name != nil {
			key = e.propertyName(name, in)
		} else if v, ok := p.Value.(*js.Var); ok && !p.Spread {
			key = string(v.Name())
		}
		e.setMember(o, key, e.evaluate(p.Value, in))
	}
	return o
}

func (e *evaluator) propertyName(name *js.PropertyName, in *scope) value {
	if name.Computed != nil {
		return e.evaluate(name.Computed, in)
	}
	return e.literal(&name.Literal, in)
}

func dotName(x *js.DotExpr) value {
	name, ok := x.Y.(js.LiteralExpr)
	return orUnknown(string(name.Data), ok)
}

// access evaluates an expression, and returns its holder and key too if it is a property.
func (e *evaluator) access(expression js.IExpr, in *scope) (holder, key, v value) {
	var isOptional bool
	switch x := expression.(type) {
	case *js.DotExpr:
		holder, key, isOptional = e.evaluate(x.X, in), dotName(x), x.Prec == js.OpOpt
	case *js.IndexExpr:
		holder, key, isOptional = e.evaluate(x.X, in), e.evaluate(x.Y, in), x.Prec == js.OpOpt
	default:
		return nil, nil, e.evaluate(expression, in)
	}
	if isOptional && isNullish(holder) {
		return nil, nil, nil
	}
	return holder, key, e.member(holder, key)
}
