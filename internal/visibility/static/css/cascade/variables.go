package cascade

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/selector"
)

// variables is the custom properties of an element. Frameworks declare hundreds
// that no property of ours reads, so each is resolved when it is first asked for.
type variables struct {
	parent   *variables
	matches  []match // those that declare any
	element  *html.Node
	resolved map[string]*resolution
	// fontSize is the element's, once that is known.
	fontSize *float64
}

type resolution struct {
	value           []css.Token
	valid           bool
	pending, cyclic bool
}

func (s *Styler) declareVariables(parent *variables, matches []match) *variables {
	var own []match
	readsElement := false
	for _, m := range matches {
		if len(m.block.variables) > 0 {
			own = append(own, m)
		}
		readsElement = readsElement || m.block.readsElement
	}
	// Declaring again what the parent declared changes nothing. Declaring nothing
	// does, if the parent's include some that do not inherit.
	if !readsElement && (parent != nil && slices.Equal(own, parent.matches) || own == nil && (parent == nil || s.registrations == nil)) {
		return parent
	}
	return &variables{parent: parent, matches: own, element: s.element.Node}
}

// declared returns the strongest declaration of a custom property among some matches.
func (s *Styler) declared(matches []match, name string) (best *variable) {
	var bestMatch *match
	for i := range matches {
		m := &matches[i]
		s.budget.Spend(len(m.block.variables) * (1 + len(name)/64))
		for j := range m.block.variables {
			if d := &m.block.variables[j]; d.name == name && (best == nil ||
				!best.important || d.important && compareMatches(m, bestMatch, true) >= 0) {
				best, bestMatch = d, m
			}
		}
	}
	if best != nil && css.EqualFold(strings.TrimSpace(best.text), "revert-rule") {
		return s.declared(matches[:slices.IndexFunc(matches, func(m match) bool { return m.block == bestMatch.block })], name)
	}
	if best != nil && css.EqualFold(strings.TrimSpace(best.text), "revert-layer") {
		return s.declared(matches[:slices.IndexFunc(matches, func(m match) bool { return m.level == bestMatch.level })], name)
	}
	return best
}

// lookup returns the value of a custom property, and whether it has one.
func (s *Styler) lookup(v *variables, name string) ([]css.Token, bool) {
	s.budget.Spend(css.StepsPerBox + len(name)/css.BytesPerStep)
	registered := s.registrations[name].rule
	if v == nil {
		return registered.initialValue()
	}
	if r := v.resolved[name]; r != nil {
		if r.pending {
			s.markCycle(r)
		}
		return r.value, r.valid
	}
	if !s.budget.Spend(stepsPerDeclaration) {
		return nil, false
	}
	if v.resolved == nil {
		v.resolved = map[string]*resolution{}
	}
	r := &resolution{}
	v.resolved[name] = r
	keyword := "unset"
	if d := s.declared(v.matches, name); d != nil {
		s.resolve(v, d, r)
		keyword = css.Keyword(r.value)
		if registered != nil && !isWideKeyword(keyword) && (!r.valid || !registered.accepts(r.value)) {
			keyword = "unset"
		} else if registered != nil && s.sizesItself(registered, v, r.value) {
			r.value, r.valid = nil, false
		} else if registered != nil {
			r.value = s.computed(registered, v, r.value)
		}
	}
	switch {
	case !isWideKeyword(keyword):
	case keyword == "inherit" || keyword != "initial" && (registered == nil || registered.inherits):
		r.value, r.valid = s.lookup(v.parent, name)
	default:
		r.value, r.valid = registered.initialValue()
	}
	return r.value, r.valid
}

func (s *Styler) resolve(v *variables, d *variable, r *resolution) {
	if len(s.resolving) > limit.StyleNesting {
		s.budget.Fail(css.ErrTooDeep())
		return
	}
	r.pending, s.resolving = true, append(s.resolving, r)
	tokens, _ := css.CutImportant(s.budget.Tokenize(d.text))
	value, ok := s.substitute(v, tokens)
	r.pending, s.resolving = false, s.resolving[:len(s.resolving)-1]
	if ok && !r.cyclic {
		r.value, r.valid = value, true
	}
}

// markCycle makes every property on the way from r back to r invalid.
func (s *Styler) markCycle(r *resolution) {
	for _, member := range s.resolving[slices.Index(s.resolving, r):] {
		member.cyclic = true
	}
}

func isSubstitution(t *css.Token) bool {
	if t.Kind != css.Function {
		return false
	}
	switch t.Text {
	case "var", "env", "attr", "if", "sibling-index", "sibling-count":
		return true
	}
	return isCall(t)
}

func hasSubstitution(tokens []css.Token) bool {
	for i := range tokens {
		if isSubstitution(&tokens[i]) || hasSubstitution(tokens[i].Args) {
			return true
		}
	}
	return false
}

// isWellFormed checks what can be checked of a value before substitution.
func isWellFormed(tokens []css.Token) bool {
	for i := range tokens {
		t := &tokens[i]
		if t.Kind == css.Bad || t.IsDelim('!') || !isWellFormed(t.Args) {
			return false
		}
		if name, _, _ := css.Cut(t.Args, ','); t.IsFunction("var") && (!strings.HasPrefix(css.Keyword(name), "--") || len(name[0].Text) == 2) {
			return false
		}
	}
	return true
}

// substitute replaces var() and its like, and reports whether all had a value.
func (s *Styler) substitute(v *variables, tokens []css.Token) ([]css.Token, bool) {
	if !hasSubstitution(tokens) {
		return tokens, true
	}
	var result []css.Token
	count := 0
	for _, t := range tokens {
		replacement := []css.Token{t}
		var ok bool
		if isSubstitution(&t) {
			replacement, ok = s.replacement(v, &t)
		} else {
			replacement[0].Args, ok = s.substitute(v, t.Args)
		}
		size := css.Count(replacement)
		count += size
		if count > limit.StyleTokens {
			s.budget.Fail(css.ErrTooManyTokens())
		}
		if !s.budget.Spend(size*css.StepsPerToken/2) || !ok {
			return nil, false
		}
		result = append(result, replacement...)
		if len(replacement) > 0 {
			result[len(result)-len(replacement)].Spaced = t.Spaced
		}
	}
	return result, true
}

func (s *Styler) replacement(v *variables, t *css.Token) (value []css.Token, ok bool) {
	switch {
	case t.Text == "if":
		return s.choose(v, t.Args)
	case isCall(t):
		return s.call(v, t)
	case strings.HasPrefix(t.Text, "sibling-"):
		s.budget.Spend(stepsPerStyle)
		number, count := s.matcher.Siblings(s.element.Node)
		if t.Text == "sibling-count" {
			number = count
		}
		return []css.Token{{Kind: css.Number, Num: float64(number), Integer: true}}, len(t.Args) == 0
	}
	subject, fallback, hasFallback := css.Cut(t.Args, ',')
	switch {
	case len(subject) == 0:
		return nil, false
	case t.Text == "var":
		value, ok = s.lookup(v, subject[0].Text)
	case t.Text == "env":
		value, ok = []css.Token{{Kind: css.Dimension, Text: "px"}}, strings.HasPrefix(subject[0].Text, "safe-area-")
	case v != nil:
		value, ok = s.attribute(v.element, subject)
		ok = ok || len(subject) == 1 && !hasFallback // an empty string
	}
	if ok || !hasFallback {
		return value, ok
	}
	return s.substitute(v, fallback)
}

// attribute reads attr(name), attr(name unit) and attr(name type()).
func (s *Styler) attribute(n *html.Node, args []css.Token) ([]css.Token, bool) {
	text, ok := selector.Attribute(n, args[0].Keyword())
	if len(args) == 1 || args[1].Keyword() == "raw-string" {
		return []css.Token{{Kind: css.String, Text: text}}, ok && s.budget.Spend(len(text))
	}
	if unit := args[1].Text; args[1].Kind != css.Function && unit != "number" {
		text = strings.TrimSpace(text) + unit
	}
	return s.budget.Tokenize(text), ok
}

// choose evaluates if(condition: value; …).
func (s *Styler) choose(v *variables, branches []css.Token) ([]css.Token, bool) {
	leaf := func(t *css.Token) truth {
		inner := []css.Token{{Kind: css.Parens, Args: t.Args}}
		switch t.Text {
		case "style":
			return s.styleQuery(v, t.Args)
		case "media":
			return truthOf(mediaHolds(inner) || mediaHolds(t.Args))
		case "supports":
			return truthOf(supports(inner))
		}
		return unknown
	}
	for len(branches) > 0 {
		var branch []css.Token
		branch, branches, _ = css.Cut(branches, ';')
		if condition, value, _ := css.Cut(branch, ':'); css.Keyword(condition) == "else" || evaluate(condition, leaf) == yes {
			return s.substitute(v, value)
		}
	}
	return nil, true
}
