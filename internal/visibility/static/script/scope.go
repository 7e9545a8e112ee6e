package script

import (
	"github.com/tdewolff/parse/v2/js"
)

// scope holds the variables of a function or a block.
type scope struct {
	outer      *scope
	variables  map[string]*variable
	isFunction bool
	this       value // nil where it is that of the outer scope
}

type variable struct {
	value value
	doubt int // in which it was declared
}

func (e *evaluator) newScope(outer *scope) *scope {
	e.spend(stepsPerScope)
	return &scope{outer: outer}
}

func (e *evaluator) find(name string, in *scope) *variable {
	for ; in != nil && e.spend(1); in = in.outer {
		if v := in.variables[name]; v != nil {
			return v
		}
	}
	return nil
}

func (e *evaluator) declare(name string, v value, in *scope) {
	if in.variables == nil {
		in.variables = map[string]*variable{}
	}
	in.variables[name] = &variable{v, e.doubt}
}

func (e *evaluator) lookUp(name string, in *scope) value {
	v := e.find(name, in)
	if v == nil || e.namesJQuery(name, v) {
		return e.windowMember(name)
	}
	return v.value
}

// namesJQuery reports whether a variable is the page's own copy of jQuery, for which ours stands in.
func (e *evaluator) namesJQuery(name string, v *variable) bool {
	if name != "$" && name != "jQuery" || v != e.global.variables[name] {
		return false
	}
	library := e.global.variables["jQuery"]
	return isUnknown(v.value) || library != nil && library.value == v.value && isCallable(v.value)
}

// assign sets a variable. One that was declared outside the present doubt may keep
// its old value, so it becomes unknown.
func (e *evaluator) assign(name string, v value, in *scope) {
	target := e.find(name, in)
	switch {
	case e.thrown:
	case target == nil:
		e.setWindowMember(name, v)
	case target.doubt >= e.doubt:
		target.value = v
	case target.value != v:
		target.value = unknown{}
		e.escape(v)
	}
}

// hoist declares the variables that var gives a whole function.
func (e *evaluator) hoist(declarations []*js.VarDecl, in *scope) {
	for _, declaration := range declarations {
		for _, element := range declaration.List {
			e.eachName(element.Binding, func(name string) {
				switch {
				case in.variables[name] != nil:
				case in == e.global: // another script may have set it
					e.declare(name, e.globalBeforeDeclaration(name), in)
				default:
					e.declare(name, nil, in)
				}
			})
		}
	}
}

func (e *evaluator) globalBeforeDeclaration(name string) value {
	if v := e.windowMember(name); e.hasUnknown || !isUnknown(v) {
		return v
	}
	return nil
}

func (e *evaluator) eachName(binding js.IBinding, visit func(name string)) {
	if !e.spend(stepsPerExpression) {
		return
	}
	switch b := binding.(type) {
	case *js.Var:
		visit(string(b.Name()))
	case *js.BindingArray:
		for _, element := range b.List {
			e.eachName(element.Binding, visit)
		}
		e.eachName(b.Rest, visit)
	case *js.BindingObject:
		for _, item := range b.List {
			e.eachName(item.Value.Binding, visit)
		}
		if b.Rest != nil {
			visit(string(b.Rest.Name()))
		}
	}
}

// bind gives a value to a name or a pattern. With isNew it declares the names in the scope.
func (e *evaluator) bind(element js.BindingElement, v value, isNew bool, in *scope) {
	if !e.spend(stepsPerExpression) {
		return
	}
	if v == nil && element.Default != nil {
		v = e.evaluate(element.Default, in)
	}
	switch b := element.Binding.(type) {
	case *js.Var:
		if isNew {
			e.declare(string(b.Name()), v, in)
		} else {
			e.assign(string(b.Name()), v, in)
		}
	case *js.BindingArray:
		for i, part := range b.List {
			e.bind(part, e.member(v, float64(i)), isNew, in)
		}
		e.bind(js.BindingElement{Binding: b.Rest}, unknown{}, isNew, in)
	case *js.BindingObject:
		for _, item := range b.List {
			if item.Key != nil {
				e.bind(item.Value, e.member(v, e.propertyName(item.Key, in)), isNew, in)
			}
		}
		if b.Rest != nil {
			e.bind(js.BindingElement{Binding: b.Rest}, unknown{}, isNew, in)
		}
	}
}

func (e *evaluator) declareAll(declaration *js.VarDecl, in *scope) {
	isNew := declaration.TokenType != js.VarToken
	for _, element := range declaration.List {
		if isNew || element.Default != nil {
			e.bind(element, nil, isNew, in)
		}
	}
}

// place is where an assignment goes: a variable, a property, or neither.
type place struct {
	*evaluator
	in          *scope // of a variable
	name        string
	holder, key value
}

func (e *evaluator) place(target js.IExpr, in *scope) place {
	switch t := target.(type) {
	case *js.Var:
		return place{evaluator: e, in: in, name: string(t.Name())}
	case *js.DotExpr:
		return place{evaluator: e, holder: e.evaluate(t.X, in), key: dotName(t)}
	case *js.IndexExpr:
		return place{evaluator: e, holder: e.evaluate(t.X, in), key: e.evaluate(t.Y, in)}
	case *js.GroupExpr:
		return e.place(t.X, in)
	}
	e.giveUp() // a pattern would set variables to values that we do not know
	return place{evaluator: e, holder: unknown{}}
}

func (p place) read() value {
	if p.in != nil {
		return p.lookUp(p.name, p.in)
	}
	return p.member(p.holder, p.key)
}

func (p place) write(v value) value {
	if p.in != nil {
		p.assign(p.name, v, p.in)
	} else {
		p.setMember(p.holder, p.key, v)
	}
	return v
}
