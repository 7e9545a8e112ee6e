package cascade

import (
	_ "embed"
	"strings"
	"sync"

	"example.com/plainview/internal/css"
	"example.com/plainview/internal/property"
	"example.com/plainview/internal/selector"
)

// truth is the three-valued logic of conditions, in which "and" is the lesser
// of two values and "or" the greater.
type truth int8

const (
	malformed truth = iota - 2
	no
	unknown
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// evaluate reads not, and, or and parentheses. It asks leaf about all else.
func evaluate(tokens []css.Token, leaf func(*css.Token) truth) truth {
	operand := func(t *css.Token) truth {
		if t.Kind == css.Parens {
			if inner := evaluate(t.Args, leaf); inner != malformed {
				return inner
			}
		} else if t.Kind != css.Function {
			return malformed
		}
		return leaf(t)
	}
	if len(tokens) == 2 && tokens[0].Keyword() == "not" {
		if result := operand(&tokens[1]); result != malformed {
			return -result
		}
	}
	if len(tokens)%2 == 0 {
		return malformed
	}
	result := operand(&tokens[0])
	for i := 1; i < len(tokens) && result != malformed; i += 2 {
		switch operator, next := tokens[i].Keyword(), operand(&tokens[i+1]); {
		case next == malformed || operator != tokens[1].Keyword():
			return malformed
		case operator == "and":
			result = min(result, next)
		case operator == "or":
			result = max(result, next)
		default:
			return malformed
		}
	}
	return result
}

func supports(condition []css.Token) bool { return evaluate(condition, supportsFeature) == yes }

// chromiumProperties is every name that CSS.supports() accepts in Chromium.
//
//go:embed properties.txt
var chromiumProperties string

var knownProperties = sync.OnceValue(func() map[string]bool {
	known := map[string]bool{}
	for name := range strings.FieldsSeq(chromiumProperties) {
		known[name] = true
	}
	return known
})

func supportsFeature(t *css.Token) truth {
	switch {
	case t.IsFunction("selector"):
		list, _ := selector.Parse(t.Args, selector.Context{}) // past a limit, it is not supported
		return truthOf(len(list) == 1)
	case t.Kind == css.Function:
		return truthOf(t.Text == "font-tech" || t.Text == "font-format" || t.Text == "at-rule")
	case len(t.Args) < 2 || !t.Args[1].IsDelim(':'):
		return no
	}
	name := t.Args[0].Keyword()
	value, _ := css.CutImportant(t.Args[2:])
	if p := property.Lookup(name); p != nil {
		return truthOf(isWideKeyword(css.Keyword(value)) || hasSubstitution(value) || property.Supports(p, value))
	}
	// The values of other properties are not checked, but for other browsers' prefixes.
	keyword := css.Keyword(value)
	foreign := strings.HasPrefix(keyword, "-") && !strings.HasPrefix(keyword, "-webkit-")
	return truthOf(strings.HasPrefix(name, "--") || knownProperties()[name] && len(value) > 0 && !foreign)
}
