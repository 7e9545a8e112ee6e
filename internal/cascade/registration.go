package cascade

import (
	"slices"
	"strings"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/cssvalue"
)

// registration is an @property rule.
type registration struct {
	name     string
	syntax   []string // the alternatives
	inherits bool
	initial  []css.Token
}

func (p *sheetParser) register(item *css.Item) {
	r := &registration{name: strings.TrimSpace(item.Text)}
	var inherits string
	var descriptor css.Item
	for parser := css.NewParser(item.Block, css.Declarations); parser.Next(&descriptor); {
		switch value := p.budget.Tokenize(descriptor.Text); descriptor.Name {
		case "syntax":
			if len(value) == 1 && value[0].Kind == css.String {
				r.syntax = strings.FieldsFunc(value[0].Text, func(r rune) bool { return r == '|' || r == ' ' })
			}
		case "inherits":
			inherits = css.Keyword(value)
		case "initial-value":
			r.initial = value
		}
	}
	const mostAlternatives = 64 // more than any real syntax, and it keeps accepts cheap
	if len(r.syntax) > mostAlternatives {
		r.syntax = []string{"*"}
	}
	if r.inherits = inherits == "true"; (r.inherits || inherits == "false") && r.accepts(r.initial) {
		p.registrations = append(p.registrations, r)
	}
}

// initialValue works on nil, which stands for a property that is not registered.
func (r *registration) initialValue() ([]css.Token, bool) {
	if r == nil {
		return nil, false
	}
	return r.initial, len(r.initial) > 0
}

func (r *registration) accepts(value []css.Token) bool {
	return slices.ContainsFunc(r.syntax, func(syntax string) bool {
		if syntax == "*" || strings.HasSuffix(syntax, "+") || strings.HasSuffix(syntax, "#") || syntax == "<transform-list>" {
			return syntax == "*" || len(value) > 0
		}
		return len(value) == 1 && isOfType(&value[0], syntax)
	})
}

func isOfType(t *css.Token, syntax string) (ok bool) {
	var c cssvalue.Context
	switch syntax {
	case "<number>", "<integer>":
		_, ok = c.Number(t)
	case "<length>":
		_, ok = c.Px(t)
	case "<length-percentage>":
		_, ok = c.Length(t)
	case "<percentage>":
		ok = t.Kind == css.Percentage || t.Kind == css.Function
	case "<angle>":
		_, ok = c.Angle(t)
	case "<color>":
		_, ok = c.Color(t)
	case "<custom-ident>":
		ok = t.Kind == css.Ident
	default:
		ok = strings.HasPrefix(syntax, "<") || t.Kind == css.Ident && t.Text == syntax
	}
	return ok
}
