package cascade

import (
	"math"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// registration is an @property rule.
type registration struct {
	name     string
	layer    layerID
	syntax   []string // the alternatives
	inherits bool
	initial  []css.Token
}

func (p *sheetParser) register(item *css.Item, g *group) {
	r := &registration{name: strings.TrimSpace(item.Text), layer: g.layer}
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
	r.inherits = inherits == "true"
	if (r.inherits || inherits == "false") && r.accepts(r.initial) && (slices.Contains(r.syntax, "*") || isAbsolute(r.initial)) {
		p.registrations = append(p.registrations, r)
	}
}

// isAbsolute reports whether a value is the same for every element, as an initial one must be.
func isAbsolute(value []css.Token) bool {
	return !hasSubstitution(value) && !slices.ContainsFunc(value, func(t css.Token) bool {
		return t.Kind == css.Dimension && selector.HasWord("em rem ex ch lh rlh cap ic", t.Text) || !isAbsolute(t.Args)
	})
}

// sizesItself reports whether the font size, which is being computed, would depend on itself through a value.
func (s *Styler) sizesItself(r *registration, v *variables, value []css.Token) bool {
	return s.sizesFont && v.fontSize == nil && !slices.Contains(r.syntax, "*") && !isAbsolute(value)
}

// computed settles a value where it is declared, so that descendants inherit a length and not its unit.
func (s *Styler) computed(r *registration, v *variables, value []css.Token) []css.Token {
	c := *s.builder.Values()
	if v.fontSize != nil {
		c.FontSize = *v.fontSize
	}
	if len(value) == 1 && value[0].Kind != css.Number && !slices.Contains(r.syntax, "*") {
		if number, ok := c.Number(&value[0]); ok && slices.Contains(r.syntax, "<integer>") {
			return []css.Token{{Kind: css.Number, Num: math.Floor(number + 0.5), Integer: true}}
		}
		if px, ok := c.Px(&value[0]); ok {
			return []css.Token{{Kind: css.Dimension, Num: px, Text: "px"}}
		}
	}
	return value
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
	case "<number>":
		_, ok = c.Number(t)
	case "<integer>":
		_, ok = c.Number(t)
		ok = ok && (t.Integer || t.Kind == css.Function)
	case "<time>":
		_, ok = c.Time(t)
	case "<string>":
		ok = t.Kind == css.String
	case "<image>":
		_, ok = c.Image(t)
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
