package cascade

import (
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/css/selector"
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

func supportsFeature(t *css.Token) truth {
	switch keyword := css.Keyword(t.Args); {
	case t.IsFunction("selector"):
		list, _ := selector.Parse(t.Args, selector.Context{Unforgiving: true}) // past a limit, it is not supported
		return truthOf(len(list) == 1)
	case t.IsFunction("font-format"):
		return truthOf(selector.HasWord("collection opentype truetype woff woff2", keyword))
	case t.IsFunction("font-tech"):
		return truthOf(selector.HasWord("color-cbdt color-colrv0 color-colrv1 color-sbix features-aat features-opentype palettes variations", keyword))
	case t.IsFunction("at-rule"):
		return truthOf(len(t.Args) == 1 && t.Args[0].Kind == css.AtKeyword && selector.HasWord(atRules, css.Lower(t.Args[0].Text)))
	case t.Kind == css.Function || len(t.Args) < 2 || !t.Args[1].IsDelim(':'):
		return no
	}
	name := t.Args[0].Keyword()
	value, _ := css.CutImportant(t.Args[2:])
	if isWideKeyword(css.Keyword(value)) || hasSubstitution(value) || strings.HasPrefix(name, "--") {
		return truthOf(isWellFormed(value) && (strings.HasPrefix(name, "--") || property.Exists(name)))
	}
	return truthOf(property.Supports(name, value))
}

const atRules = `container counter-style font-face font-feature-values font-palette-values function import keyframes layer media
	namespace page position-try property scope starting-style supports view-transition -webkit-keyframes`
