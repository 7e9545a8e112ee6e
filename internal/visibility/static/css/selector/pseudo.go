package selector

import (
	"cmp"
	"slices"
	"strings"

	"example.com/plainview/internal/visibility/static/css"
)

// The names here are those that Chromium knows, because a name that it does not
// know drops the whole rule.

func (p *parser) pseudoElement(s *Selector, t *css.Token) bool {
	pseudo := controlPart
	switch name := t.Keyword(); {
	case p.depth > 0:
		return false
	case t.IsFunction("slotted"):
		inner := p.compoundArgument(t.Args)
		if inner == nil {
			return false
		}
		pseudo, s.slotted = Slotted, inner.subject
		s.add(inner.Specificity)
	case t.IsFunction("part") && len(t.Args) > 0:
		for _, part := range t.Args {
			if part.Kind != css.Ident {
				return false
			}
			pseudo, s.parts = Part, append(s.parts, part.Text)
		}
	case t.Kind == css.Function:
		if !strings.HasPrefix(t.Text, "view-transition-") && !oneOf(t.Text, "cue highlight scroll-button") &&
			(t.Text != "picker" || css.Keyword(t.Args) != "select") {
			return false
		}
	default:
		pseudo = pseudoElementNamed(name)
		if pseudo == NoPseudo || p.Unforgiving && isMadeUp(name) {
			return false
		}
	}
	if (s.Pseudo == Slotted || s.Pseudo == Part) && s.Inner == NoPseudo && pseudo != Slotted && pseudo != Part {
		s.Inner, pseudo = pseudo, s.Pseudo
	} else if s.Pseudo != NoPseudo {
		holdsMarker := (s.Pseudo == Before || s.Pseudo == After) && pseudo == Marker
		if !holdsMarker && !s.Pseudo.isElementLike() {
			return false
		}
		pseudo = OtherPseudo
	}
	s.Pseudo = pseudo
	s.add(typeWeight)
	return true
}

func pseudoElementNamed(name string) Pseudo {
	switch name {
	case "before":
		return Before
	case "after":
		return After
	case "first-line":
		return FirstLine
	case "details-content":
		return DetailsContent
	case "marker":
		return Marker
	case "first-letter", "placeholder", "selection", "backdrop", "cue",
		"grammar-error", "spelling-error", "target-text", "search-text", "view-transition", "checkmark",
		"picker-icon", "scroll-marker-group", "permission-icon":
		return OtherPseudo
	case "scroll-marker", "column", "file-selector-button":
		return controlPart
	}
	if strings.HasPrefix(name, "-webkit-") {
		return controlPart
	}
	return NoPseudo
}

// isMadeUp tells the -webkit- names that a sheet only tolerates from those that select something.
func isMadeUp(name string) bool {
	rest, prefixed := strings.CutPrefix(name, "-webkit-")
	part, _, _ := strings.Cut(rest, "-")
	return prefixed && !oneOf(part, "scrollbar resizer slider progress meter search input inner file color calendar datetime date media textfield")
}

// isElementLike reports whether p can have states and pseudo-elements of its own.
func (p Pseudo) isElementLike() bool { return p == Part || p == DetailsContent || p == controlPart }

// takesClass reports whether a pseudo-class may follow p. Those about its place in the tree never may.
func (p Pseudo) takesClass(class *css.Token) bool {
	isStructural := structuralState(class.Keyword()) != nil || strings.HasPrefix(class.Text, "nth-") || class.IsFunction("has")
	return p.isElementLike() && !isStructural || p == OtherPseudo && class.Keyword() == "window-inactive"
}

// isLegacyPseudoElement reports whether name may be written after one colon.
func isLegacyPseudoElement(name string) bool {
	return name == "before" || name == "after" || name == "first-line" || name == "first-letter"
}

func oneOf(word, words string) bool { return HasWord(words, word) }

func (p *parser) pseudoClass(s *Selector, t *css.Token) bool {
	name := t.Keyword()
	switch {
	case isLegacyPseudoElement(name):
		return p.pseudoElement(s, t)
	case s.Pseudo != NoPseudo && !cmp.Or(s.Inner, s.Pseudo).takesClass(t):
		return false
	case t.Kind == css.Function:
		return p.functionalClass(s, t.Text, t.Args)
	case name == "scope":
		p.scoped = p.scoped || p.Parent == nil
		s.require(test{kind: isScope}, classWeight)
	case name == "host":
		s.require(test{kind: isHost}, classWeight)
	case needsInteraction(name):
		s.require(test{kind: never}, classWeight)
	default:
		state := stateNamed(name)
		if state == nil {
			return false
		}
		s.require(test{kind: inState, state: state}, classWeight)
	}
	return true
}

// needsInteraction reports whether name is a pseudo-class that matches nothing
// until a person or a script acts.
func needsInteraction(name string) bool {
	switch name {
	case "hover", "active", "visited", "target", "modal", "popover-open", "fullscreen", "picture-in-picture",
		"autofill", "-internal-autofill-selected", "granted", "user-valid", "user-invalid", "past", "future", "current", "xr-overlay", "target-current",
		"target-before", "target-after", "interest-source", "interest-target", "active-view-transition",
		"-webkit-autofill", "-webkit-full-screen", "-webkit-full-screen-ancestor", "-webkit-drag",
		"-webkit-full-page-media", "window-inactive", "horizontal", "vertical", "decrement", "increment",
		"start", "end", "double-button", "single-button", "no-button", "corner-present":
		return true
	}
	return false
}

func (p *parser) functionalClass(s *Selector, name string, args []css.Token) bool {
	switch name {
	case "is", "-webkit-any":
		list, valid := p.arguments(args)
		weight := list.specificity()
		if name == "-webkit-any" {
			weight = classWeight
		}
		s.require(test{kind: isAny, list: list}, weight)
		return valid || !p.Unforgiving && name == "is"
	case "where":
		list, valid := p.arguments(args)
		s.require(test{kind: isAny, list: list}, 0)
		return valid || !p.Unforgiving
	case "not":
		list, valid := p.arguments(args)
		s.require(test{kind: isNone, list: list}, list.specificity())
		return valid
	case "has":
		list := p.relatives(args)
		s.require(test{kind: hasRelative, list: list}, list.specificity())
		return list != nil
	case "nth-child", "nth-last-child", "nth-of-type", "nth-last-of-type":
		return p.nth(s, name, args)
	case "host", "host-context":
		inner := p.compoundArgument(args)
		if inner == nil {
			return false
		}
		kind := isHost
		if name == "host-context" {
			kind = inHostContext
		}
		s.require(test{kind: kind, list: List{inner}}, addSpecificity(inner.Specificity, classWeight))
	case "lang":
		s.require(test{kind: hasLanguage, name: css.Keyword(args)}, classWeight)
		return css.Keyword(args) != ""
	case "dir":
		s.require(test{kind: hasDirection, name: css.Keyword(args)}, classWeight)
		return css.Keyword(args) != ""
	case "state", "active-view-transition-type":
		s.require(test{kind: never}, classWeight)
		return len(args) > 0
	default:
		return false
	}
	return true
}

// arguments returns the valid selectors of a list, and whether all were.
func (p *parser) arguments(tokens []css.Token) (list List, valid bool) {
	p.depth++
	defer func() { p.depth-- }()
	parts := css.Split(tokens)
	for _, part := range parts {
		if s := p.complex(part); s != nil {
			list = append(list, s)
		} else if mentionsParent(part) { // it counts even in a selector that is dropped
			p.scoped = true
		}
	}
	return list, len(list) == len(parts)
}

func mentionsParent(tokens []css.Token) bool {
	return slices.ContainsFunc(tokens, func(t css.Token) bool { return t.IsDelim('&') || mentionsParent(t.Args) })
}

func (p *parser) compoundArgument(tokens []css.Token) *Selector {
	list, valid := p.arguments(tokens)
	if !valid || len(list) != 1 || list[0].subject.left != nil {
		return nil
	}
	return list[0]
}

// relatives parses the arguments of :has(), each tied to the anchor on its left.
func (p *parser) relatives(tokens []css.Token) (list List) {
	if p.inHas {
		return nil
	}
	p.inHas = true
	defer func() { p.inHas = false }()
	for _, part := range css.Split(tokens) {
		combinator, rest := cutCombinator(part)
		parsed, valid := p.arguments(rest)
		if !valid {
			return nil
		}
		parsed[0].attach(combinator, test{kind: isAnchor})
		list = append(list, parsed[0])
	}
	return list
}
