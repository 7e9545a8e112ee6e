package script

import (
	"github.com/tdewolff/parse/v2/js"
)

// flow is how a statement ends. Each jump leaves more than the one before it.
type flow uint8

const (
	onward flow = iota
	continues
	breaks
	returns
)

// outcome is a flow, with the value that a function returns.
type outcome struct {
	flow  flow
	value value
}

func (e *evaluator) block(statements []js.IStmt, in *scope) outcome {
	for _, statement := range statements {
		if f, ok := statement.(*js.FuncDecl); ok && f.Name != nil {
			e.declareFunction(f, in)
		}
	}
	e.spend(len(statements))
	for _, statement := range statements {
		if result := e.execute(statement, in); result.flow != onward {
			return result
		}
	}
	return outcome{}
}

// declareFunction makes a function known in the whole enclosing function, even from a block.
func (e *evaluator) declareFunction(f *js.FuncDecl, in *scope) {
	home := in
	for !home.isFunction {
		home = home.outer
	}
	e.declare(string(f.Name.Name()), e.evaluate(f, in), home)
}

func (e *evaluator) execute(statement js.IStmt, in *scope) outcome {
	if !e.spend(stepsPerExpression) {
		return outcome{flow: returns}
	}
	switch s := statement.(type) {
	case *js.ExprStmt:
		e.evaluate(s.Value, in)
	case *js.VarDecl:
		e.declareAll(s, in)
	case *js.BlockStmt:
		return e.block(s.List, e.newScope(in))
	case *js.IfStmt:
		return e.branch(s, in)
	case *js.ForStmt:
		in = e.newScope(in)
		e.evaluate(s.Init, in)
		return e.loop(s.Cond, s.Post, s.Body, false, in)
	case *js.WhileStmt:
		return e.loop(s.Cond, nil, s.Body, false, in)
	case *js.DoWhileStmt:
		return e.loop(s.Cond, nil, s.Body, true, in)
	case *js.ForOfStmt:
		items, complete := e.itemsOf(e.evaluate(s.Value, in))
		return e.loopOver(items, complete, s.Init, s.Body, in)
	case *js.ForInStmt:
		keys, complete := e.keysOf(e.evaluate(s.Value, in))
		return e.loopOver(keys, complete, s.Init, s.Body, in)
	case *js.SwitchStmt:
		return e.choose(s, e.newScope(in))
	case *js.BranchStmt:
		return e.jump(s)
	case *js.ReturnStmt:
		return outcome{returns, e.evaluate(s.Value, in)}
	case *js.ThrowStmt:
		e.thrown = true
	case *js.TryStmt:
		return e.try(s, in)
	case *js.LabelledStmt:
		return e.execute(s.Value, in)
	case *js.WithStmt:
		e.giveUp()
	case *js.ClassDecl:
		if v := e.evaluate(s, in); s.Name != nil {
			e.declare(string(s.Name.Name()), v, in)
		}
	case *js.ImportStmt:
		e.hasUnknown = true
		e.result.External = append(e.result.External, unquote(s.Module))
	}
	return outcome{}
}

func (e *evaluator) jump(s *js.BranchStmt) outcome {
	switch {
	case s.Label != nil: // where it leads is not followed
		e.mayJump(returns)
		return outcome{flow: breaks}
	case s.Type == js.BreakToken:
		return outcome{flow: breaks}
	}
	return outcome{flow: continues}
}

// mayJump puts all that a jump would skip in doubt.
func (e *evaluator) mayJump(jump flow) {
	if jump != onward {
		e.mayLeave, e.doubt = max(e.mayLeave, jump), e.newDoubt()
	}
}

// land ends the doubt of the jumps that reach no further than here.
func (e *evaluator) land(jump flow, doubt int) {
	if e.mayLeave <= jump {
		e.mayLeave, e.doubt = onward, doubt
	}
}

// perhaps executes what may or may not run, and returns the widest jump that it may take.
func (e *evaluator) perhaps(run func() outcome) (jump flow) {
	before := e.mayLeave
	e.mayLeave = onward
	e.inDoubt(func() {
		if result := run(); !e.thrown {
			jump = result.flow
		}
	})
	jump, e.mayLeave = max(jump, e.mayLeave), before
	return jump
}

func (e *evaluator) branch(s *js.IfStmt, in *scope) outcome {
	then := func() outcome { return e.execute(s.Body, in) }
	otherwise := func() outcome { return e.execute(s.Else, in) }
	switch truth, known := toBool(e.evaluate(s.Cond, in)); {
	case !known:
		e.mayJump(max(e.perhaps(then), e.perhaps(otherwise)))
		return outcome{}
	case truth:
		return then()
	}
	return otherwise()
}

// round executes a loop's body once, and reports whether the loop is over.
func (e *evaluator) round(body js.IStmt, in *scope) (result outcome, over bool) {
	doubt := e.doubt
	result = e.execute(body, in)
	e.land(continues, doubt)
	if result.flow == returns {
		return result, true
	}
	return outcome{}, result.flow == breaks || e.thrown
}

// furtherRounds stands for any number of rounds.
func (e *evaluator) furtherRounds(run func() outcome) {
	if e.perhaps(run) == returns {
		e.mayJump(returns)
	}
}

func (e *evaluator) loop(condition, step js.IExpr, body js.IStmt, runsFirst bool, in *scope) outcome {
	defer e.land(breaks, e.doubt)
	for doubt, skipped := e.doubt, e.skipped; ; runsFirst = false {
		truth, known := true, true
		if condition != nil && !runsFirst {
			truth, known = toBool(e.evaluate(condition, in))
		}
		if known && !truth {
			return outcome{}
		}
		// A loop such as "while (e.firstChild)" never ends if its changes are not made.
		if !known || e.doubt != doubt || step == nil && e.skipped != skipped {
			e.furtherRounds(func() outcome {
				e.evaluate(step, in)
				return e.execute(body, in)
			})
			return outcome{}
		}
		if result, over := e.round(body, in); over {
			return result
		}
		in = e.nextRoundScope(step, in)
		e.evaluate(step, in)
	}
}

// nextRoundScope copies the variables of a for loop, since closures keep those of their own round.
func (e *evaluator) nextRoundScope(step js.IExpr, in *scope) *scope {
	if step == nil || len(in.variables) == 0 {
		return in
	}
	next := e.newScope(in.outer)
	next.variables = map[string]*variable{}
	for name, v := range in.variables {
		next.variables[name] = new(*v)
	}
	e.spend(stepsPerItem * len(in.variables))
	return next
}

func (e *evaluator) loopOver(items []value, complete bool, target js.IExpr, body *js.BlockStmt, in *scope) outcome {
	defer e.land(breaks, e.doubt)
	enter := func(item value) *scope {
		inner := e.newScope(in)
		if declaration, ok := target.(*js.VarDecl); ok && len(declaration.List) == 1 {
			e.bind(declaration.List[0], item, declaration.TokenType != js.VarToken, inner)
		} else {
			e.place(target, in).write(item)
		}
		return inner
	}
	for _, item := range items {
		if result, over := e.round(body, enter(item)); over {
			return result
		}
	}
	if !complete {
		e.furtherRounds(func() outcome { return e.execute(body, enter(unknown{})) })
	}
	return outcome{}
}

func (e *evaluator) choose(s *js.SwitchStmt, in *scope) outcome {
	subject, start := e.evaluate(s.Init, in), len(s.List)
	for i, clause := range s.List {
		if clause.Cond == nil {
			start = i
			continue
		}
		matches, known := toBool(e.operate(js.EqEqEqToken, subject, e.evaluate(clause.Cond, in)))
		if !known {
			for _, clause := range s.List {
				if jump := e.perhaps(func() outcome { return e.block(clause.List, in) }); jump != breaks {
					e.mayJump(jump)
				}
			}
			return outcome{}
		}
		if matches {
			start = i
			break
		}
	}
	defer e.land(breaks, e.doubt)
	for _, clause := range s.List[start:] {
		if result := e.block(clause.List, in); result.flow == breaks {
			break
		} else if result.flow != onward {
			return result
		}
	}
	return outcome{}
}

// try takes unknown calls to succeed, so a handler runs only for an exception that was seen.
func (e *evaluator) try(s *js.TryStmt, in *scope) outcome {
	result := e.execute(s.Body, in)
	if e.thrown && s.Catch != nil {
		e.thrown = false
		inner := e.newScope(in)
		e.bind(js.BindingElement{Binding: s.Binding}, unknown{}, true, inner)
		result = e.execute(s.Catch, inner)
	}
	if s.Finally != nil {
		thrown := e.thrown
		e.thrown = false
		if last := e.execute(s.Finally, in); last.flow != onward {
			return last
		}
		e.thrown = e.thrown || thrown
	}
	return result
}
