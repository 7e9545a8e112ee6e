package cascade

import (
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/cssvalue"
)

// MediaHolds reports whether a media query list holds in the reference browser:
// https://www.w3.org/TR/mediaqueries-5/
func MediaHolds(queries string, budget *css.Budget) bool {
	return queries == "" || mediaHolds(budget.Tokenize(queries))
}

func mediaHolds(tokens []css.Token) bool {
	return len(tokens) == 0 || slices.ContainsFunc(css.Split(tokens), func(query []css.Token) bool { return mediaQuery(query) == yes })
}

func mediaQuery(tokens []css.Token) truth {
	modifier := ""
	if len(tokens) > 1 && tokens[1].Kind == css.Ident && (tokens[0].Keyword() == "not" || tokens[0].Keyword() == "only") {
		modifier, tokens = tokens[0].Keyword(), tokens[1:]
	}
	if len(tokens) == 0 || tokens[0].Kind != css.Ident || tokens[0].Keyword() == "not" {
		return evaluate(tokens, mediaFeature)
	}
	if slices.Contains([]string{"and", "or", "only", "not", "layer"}, tokens[0].Keyword()) {
		return malformed
	}
	result := truthOf(tokens[0].Keyword() == "screen" || tokens[0].Keyword() == "all")
	if len(tokens) > 1 {
		if tokens[1].Keyword() != "and" || len(tokens) > 3 && tokens[3].Keyword() == "or" {
			return malformed
		}
		result = min(result, evaluate(tokens[2:], mediaFeature))
	}
	if modifier == "not" && result != malformed {
		return -result
	}
	return result
}

func mediaFeature(t *css.Token) truth {
	return area{cssvalue.ViewportWidth, cssvalue.ViewportHeight}.feature(t)
}

// area is the viewport or a container, as queries see it.
type area struct{ width, height float64 }

// feature evaluates "(name)", "(name: value)" or a range.
func (a area) feature(t *css.Token) truth {
	args := t.Args
	if t.Kind != css.Parens || len(args) == 0 {
		return unknown
	}
	name := args[0].Keyword()
	switch choices := a.choices(name); {
	case choices != nil && len(args) == 1:
		return truthOf(choices[0] != "none" && choices[0] != "no-preference")
	case choices != nil && args[1].IsDelim(':') && slices.Contains(choices, css.Keyword(args[2:])):
		return truthOf(choices[0] == css.Keyword(args[2:]))
	case len(args) == 1:
		return a.compare(name, ">", []css.Token{{Kind: css.Number, Integer: true}})
	case !args[1].IsDelim(':'):
		return a.inRange(args)
	}
	name = strings.TrimPrefix(name, "-webkit-")
	if rest, found := strings.CutPrefix(name, "min-"); found {
		return a.compare(rest, ">=", args[2:])
	}
	if rest, found := strings.CutPrefix(name, "max-"); found {
		return a.compare(rest, "<=", args[2:])
	}
	return a.compare(name, "=", args[2:])
}

// choices returns the values of a discrete feature, the one that holds first.
func (a area) choices(name string) []string {
	switch name {
	case "orientation":
		if a.height >= a.width {
			return []string{"portrait", "landscape"}
		}
		return []string{"landscape", "portrait"}
	case "prefers-color-scheme":
		return []string{"light", "dark"}
	case "prefers-reduced-motion", "prefers-reduced-transparency":
		return []string{"no-preference", "reduce"}
	case "prefers-contrast":
		return []string{"no-preference", "more", "less", "custom"}
	case "forced-colors":
		return []string{"none", "active"}
	case "hover", "any-hover":
		return []string{"hover", "none"}
	case "pointer", "any-pointer":
		return []string{"fine", "coarse", "none"}
	case "scripting":
		return []string{"enabled", "none", "initial-only"}
	case "update":
		return []string{"fast", "slow", "none"}
	case "color-gamut":
		return []string{"srgb", "p3", "rec2020"}
	case "dynamic-range":
		return []string{"standard", "high"}
	case "display-mode":
		return []string{"browser", "standalone", "fullscreen", "minimal-ui", "picture-in-picture", "window-controls-overlay"}
	case "scan":
		return []string{"none", "progressive", "interlace"}
	case "device-posture":
		return []string{"continuous", "folded"}
	case "overflow-block", "overflow-inline":
		return []string{"scroll", "none", "paged"}
	}
	return nil
}

// splitRange takes apart forms such as "width > 1px" and "1px <= width < 2px".
func splitRange(tokens []css.Token) (terms [][]css.Token, operators []string) {
	start := 0
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.IsDelim('=') && i == start && i > 0 && !t.Spaced:
			operators[len(operators)-1] += "="
			start = i + 1
		case t.IsDelim('<') || t.IsDelim('>') || t.IsDelim('='):
			terms, operators, start = append(terms, tokens[start:i]), append(operators, t.Text), i+1
		}
	}
	return append(terms, tokens[start:]), operators
}

func (a area) inRange(tokens []css.Token) truth {
	terms, operators := splitRange(tokens)
	if len(terms) == 2 && css.Keyword(terms[0]) != "" {
		return a.compare(css.Keyword(terms[0]), operators[0], terms[1])
	}
	if len(terms) < 2 || len(terms) > 3 || len(terms) == 3 && operators[0][0] != operators[1][0] {
		return unknown
	}
	name := css.Keyword(terms[1])
	result := a.compare(name, strings.NewReplacer("<", ">", ">", "<").Replace(operators[0]), terms[0])
	if len(terms) == 3 {
		result = min(result, a.compare(name, operators[1], terms[2]))
	}
	return result
}

func (a area) compare(name, operator string, value []css.Token) truth {
	c := cssvalue.Initial()
	actual, read := 0.0, c.Number
	switch strings.TrimPrefix(name, "device-") {
	case "width", "inline-size":
		actual, read = a.width, c.Px
	case "height", "block-size":
		actual, read = a.height, c.Px
	case "aspect-ratio":
		actual = a.width / a.height
	case "resolution":
		actual, read = 1, c.Resolution
	case "pixel-ratio", "transform-3d", "-webkit-transform-3d", "horizontal-viewport-segments", "vertical-viewport-segments":
		actual = 1
	case "color":
		actual = 8
	case "monochrome", "color-index", "grid":
	default:
		return unknown
	}
	if len(value) != 1 && (len(value) != 3 || !value[1].IsDelim('/')) {
		return unknown
	}
	wanted, ok := read(&value[0])
	if name == "color" || name == "monochrome" || name == "color-index" || name == "grid" {
		ok = ok && (value[0].Integer || value[0].Kind == css.Function)
	}
	if len(value) == 3 {
		wanted /= value[2].Num
	}
	if !ok {
		return unknown
	}
	return relates(actual, operator, wanted)
}

func relates(left float64, operator string, right float64) truth {
	switch {
	case left == right:
		return truthOf(strings.HasSuffix(operator, "="))
	case left < right:
		return truthOf(operator[0] == '<')
	}
	return truthOf(operator[0] == '>')
}
