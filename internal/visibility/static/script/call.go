package script

import (
	"bytes"
	"strings"

	"github.com/tdewolff/parse/v2/js"
	"golang.org/x/net/html"
)

func (e *evaluator) evaluateCall(x *js.CallExpr, in *scope) value {
	holder, key, callee := e.access(x.X, in)
	if x.Prec == js.OpOpt && isNullish(callee) {
		return nil
	}
	args := e.evaluateArguments(&x.Args, in)
	if isStreamingCall(x, args) {
		return nil
	}
	if name, ok := key.(string); ok && isUnknown(callee) && (changingMethod(name) || name == "setAttribute" && bearsOnVisibility(args.at(0))) {
		e.noteUnfollowed()
	}
	return e.call(callee, holder, args)
}

// isStreamingCall knows how React puts late content in place, as in $RC("B:0", "S:0").
// Extraction follows that itself, and labels the content as deferred.
func isStreamingCall(x *js.CallExpr, args arguments) bool {
	callee, isNamed := x.X.(*js.Var)
	id, _ := args.at(0).(string)
	return isNamed && len(callee.Name()) == len("$RC") && bytes.HasPrefix(callee.Name(), []byte("$R")) && strings.Contains(id, ":")
}

func (e *evaluator) evaluateArguments(list *js.Args, in *scope) (args arguments) {
	if list == nil {
		return nil
	}
	for _, arg := range list.List {
		items, complete := e.spread(arg.Value, arg.Rest, in)
		args = append(args, items...)
		if !complete {
			args = append(args, unknown{})
		}
	}
	return args
}

func (e *evaluator) call(callee, this value, args arguments) value {
	if e.depth >= maxDepth {
		e.giveUp()
	}
	if !e.spend(stepsPerExpression + len(args)) {
		return unknown{}
	}
	e.depth++
	defer func() { e.depth-- }()
	switch f := callee.(type) {
	case *function:
		return e.callFunction(f, this, args)
	case *builtin:
		return f.call(args)
	case jqueryFunction:
		return e.callJQuery(args)
	case unknown:
		return e.callUnknown(args)
	}
	return e.fail()
}

// fail stands for a TypeError. Where unknown code may have supplied what is missing,
// the script is taken to go on.
func (e *evaluator) fail() value {
	e.thrown = e.thrown || !e.hasUnknown
	return unknown{}
}

func (e *evaluator) callFunction(f *function, this value, args arguments) value {
	if e.doubt != 0 && e.active[f.body] { // whether the recursion ends is not known
		return unknown{}
	}
	wasActive := e.active[f.body]
	e.active[f.body] = true
	defer func() { e.active[f.body] = wasActive }()

	in := e.newScope(f.scope)
	in.isFunction = true
	if !f.isArrow {
		in.this = this
		if isNullish(this) {
			in.this = window{}
		}
		e.declare("arguments", e.newArray(args[:len(args):len(args)]), in)
	}
	for i, parameter := range f.parameters.List {
		e.bind(parameter, args.at(i), true, in)
	}
	if f.parameters.Rest != nil {
		e.bind(js.BindingElement{Binding: f.parameters.Rest}, e.newArray(args.from(len(f.parameters.List))), true, in)
	}
	e.hoist(f.body.VarDecls, in)

	doubt, mayLeave := e.doubt, e.mayLeave
	e.mayLeave = onward
	result := e.block(f.body.List, in)
	known := e.mayLeave == onward && !f.isAsync
	e.doubt, e.mayLeave = doubt, mayLeave
	return orUnknown(result.value, known)
}

// callUnknown stands for a function that is not followed.
func (e *evaluator) callUnknown(args arguments) value {
	for _, arg := range args {
		e.escape(arg)
	}
	return unknown{}
}

// escape notes that code which is not followed gets a value. It may call a function,
// at any time, and it may hide an element, or put back one that was removed.
func (e *evaluator) escape(v value) {
	switch v := v.(type) {
	case *function:
		e.mayRun(v, unknown{}, nil)
	case *html.Node:
		e.restore(v)
		if v.Type == html.ElementNode && e.holdsText(v) {
			e.noteUnfollowed()
		}
	case *selection:
		for _, n := range v.nodes {
			e.escape(n)
		}
	case *object:
		e.spend(len(v.keys))
		for _, key := range v.keys {
			if f, ok := v.properties[key].(*function); ok {
				e.mayRun(f, v, nil)
			}
		}
	}
}

func (e *evaluator) construct(x *js.NewExpr, in *scope) value {
	callee, args := e.evaluate(x.X, in), e.evaluateArguments(x.Args, in)
	if _, isDefined := callee.(*function); !isDefined {
		return e.call(callee, nil, args)
	}
	instance := &object{isPartial: true, doubt: e.doubt} // its prototype is not followed
	if result := e.call(callee, instance, args); !isPrimitive(result) {
		return result
	}
	return instance
}

// functionMember returns call, apply and bind.
func (e *evaluator) functionMember(f value, name string) value {
	invoke := func(this value, args arguments) value {
		if b, ok := f.(*builtin); ok && b.name != "" && !isNullish(this) {
			return e.call(e.member(this, b.name), this, args)
		}
		return e.call(f, this, args)
	}
	switch name {
	case "call":
		return method(func(args arguments) value { return invoke(args.at(0), args.from(1)) })
	case "apply":
		return method(func(args arguments) value {
			items, complete := e.itemsOf(args.at(1))
			if !complete && args.at(1) != nil {
				items = append(items, unknown{})
			}
			return invoke(args.at(0), items)
		})
	case "bind":
		return method(func(bound arguments) value {
			return method(func(args arguments) value {
				return invoke(bound.at(0), append(append(arguments{}, bound.from(1)...), args...))
			})
		})
	}
	return unknown{}
}

// member returns a property of any value.
func (e *evaluator) member(holder, key value) value {
	name, known := toString(key)
	switch {
	case isNullish(holder):
		return e.fail()
	case !known || !e.spend(len(name)/bytesPerStep):
		return unknown{}
	}
	v := e.namedMember(holder, name)
	if b, ok := v.(*builtin); ok && b.name == "" && isList(holder) {
		b.name = name
	}
	return v
}

func (e *evaluator) namedMember(holder value, name string) value {
	switch h := holder.(type) {
	case *object:
		return e.objectMember(h, name)
	case string:
		return e.stringMember(h, name)
	case pattern:
		return e.patternMember(h, name)
	case *function, *builtin:
		return e.functionMember(h, name)
	case window:
		return e.lookUp(name, e.global)
	case *html.Node:
		return e.nodeMember(h, name)
	case inlineStyle:
		return e.styleMember(h.element, name)
	case classList:
		return e.classListMember(h.element, name)
	case dataset:
		return e.datasetMember(h.element, name)
	case jqueryFunction:
		return e.jqueryMember(name)
	case *selection:
		return e.selectionMember(h, name)
	case *promise:
		return e.promiseMember(h, name)
	}
	// Whatever has these is an element, though we do not know which.
	switch name {
	case "style":
		return inlineStyle{}
	case "classList":
		return classList{}
	case "addEventListener", "on":
		return e.listenMethod(nil)
	}
	return unknown{}
}

func (e *evaluator) setMember(holder, key, v value) {
	if !e.spend(stepsPerItem) {
		return
	}
	name, known := toString(key)
	switch h := holder.(type) {
	case nil, null:
		e.fail()
	case *object:
		e.setObjectMember(h, name, known, v)
	case window:
		if known {
			e.assign(name, v, e.global)
		}
	case *html.Node:
		if known {
			e.setNodeMember(h, name, v)
		} else {
			e.escape(h)
		}
	case inlineStyle:
		e.setStyleMember(h.element, key, v)
	case classList:
		e.setAttribute(h.element, "class", v)
	case dataset:
		e.setAttribute(h.element, "data-"+hyphenated(name), orUnknown(v, known))
	default:
		if changingProperty(name) {
			e.noteUnfollowed()
		}
		if event, isHandler := handledEvent(name); isHandler {
			e.listen(nil, event, v)
		} else if isCallable(v) {
			e.escape(v)
		}
	}
}
