package cascade

import (
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// function is an @function rule: https://www.w3.org/TR/css-mixins-1/
type function struct {
	name       string
	layer      layerID
	parameters []parameter
	// body holds the local variables, and the result as one more.
	body block
}

type parameter struct {
	name     string
	syntax   string // such as "<length>", or "" for any
	fallback []css.Token
}

func (p *sheetParser) addFunction(item *css.Item, g *group) {
	prelude := p.budget.Tokenize(item.Text)
	if len(prelude) == 0 || !isCall(&prelude[0]) {
		return
	}
	f := &function{name: prelude[0].Text, layer: g.layer}
	for _, part := range css.Split(prelude[0].Args) {
		if name, fallback, _ := css.Cut(part, ':'); len(name) > 0 {
			own := parameter{name: name[0].Text, fallback: fallback}
			if len(name) == 4 && name[1].IsDelim('<') {
				own.syntax = "<" + name[2].Text + ">"
			}
			f.parameters = append(f.parameters, own)
		}
	}
	p.functionBody(f, item.Block)
	p.functions = append(p.functions, f)
}

func (p *sheetParser) functionBody(f *function, text string) {
	var item css.Item
	parser := css.NewParser(text, css.Mixed)
	for p.budget.Spend(len(text) / 2); parser.Next(&item) && p.budget.Spend(stepsPerDeclaration); {
		switch {
		case item.Kind == css.Declaration:
			f.body.variables = append(f.body.variables, variable{name: item.Name, text: item.Text})
		case item.Kind != css.AtRule:
		case item.Name == "media" && p.mediaHolds(item.Text), item.Name == "supports" && supports(p.budget.Tokenize(item.Text)):
			p.functionBody(f, item.Block)
		}
	}
	p.budget.Fail(parser.Err())
}

func isCall(t *css.Token) bool { return t.Kind == css.Function && strings.HasPrefix(t.Text, "--") }

// call evaluates a custom function. What it does not declare, it takes from its caller.
func (s *Styler) call(caller *variables, t *css.Token) ([]css.Token, bool) {
	f := s.functions[t.Text].rule
	if f == nil || !s.budget.Spend(stepsPerStyle+stepsPerDeclaration*len(f.parameters)) {
		return nil, false
	}
	arguments := css.Split(t.Args)
	if len(t.Args) == 0 {
		arguments = nil
	}
	given := &variables{parent: caller, element: s.element.Node, resolved: map[string]*resolution{"result": {}}}
	for i, p := range f.parameters {
		r := &resolution{}
		if i < len(arguments) {
			r.value, r.valid = s.substitute(caller, withoutBraces(arguments[i]))
			r.valid = r.valid && (p.syntax == "" || len(r.value) == 1 && isOfType(&r.value[0], p.syntax))
		} else if p.fallback == nil {
			return nil, false
		}
		if !r.valid && p.fallback != nil && !hasSubstitution(p.fallback) {
			r.value, r.valid = p.fallback, true
		}
		given.resolved[p.name] = r
	}
	result, ok := s.lookup(&variables{parent: given, element: given.element, matches: []match{{block: &f.body}}}, "result")
	return result, ok && len(arguments) <= len(f.parameters)
}

// withoutBraces unwraps an argument that holds commas.
func withoutBraces(argument []css.Token) []css.Token {
	if len(argument) == 1 && argument[0].Kind == css.Braces {
		return argument[0].Args
	}
	return argument
}
