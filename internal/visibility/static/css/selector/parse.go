package selector

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/visibility/static/css"
)

// Context is where a selector list stands.
type Context struct {
	// Parent is what & stands for in a nested rule.
	Parent List
	// Scoped is true directly inside @scope.
	Scoped bool
	// Unforgiving is true in @supports, where an invalid argument spoils :is() and :where() too.
	Unforgiving bool
	// Namespaces maps the prefixes of @namespace, "" for the default, to URLs.
	Namespaces map[string]string
}

// Parse returns the selectors in tokens, or nil if any is invalid, since one
// invalid selector drops its whole rule. Its only errors are of type *limit.Error.
func Parse(tokens []css.Token, context Context) (List, error) {
	p := parser{Context: context}
	var list List
	for more := true; more; {
		var part []css.Token
		part, tokens, more = css.Cut(tokens, ',')
		s := p.topLevel(part)
		if s == nil {
			return nil, p.err
		}
		list = append(list, s)
	}
	return list, p.err
}

type parser struct {
	Context
	depth  int  // of selector lists within selectors
	inHas  bool // :has() cannot nest
	scoped bool // the current selector mentions :scope or &
	err    error
}

// topLevel parses one selector, and makes it relative to its parent rule or scope.
func (p *parser) topLevel(tokens []css.Token) *Selector {
	p.scoped = false
	if p.Parent == nil && !p.Scoped {
		return p.complex(tokens)
	}
	combinator, tokens := cutCombinator(tokens)
	s := p.complex(tokens)
	if s != nil && (combinator != ' ' || !s.scoped) {
		s.attach(combinator, p.nesting(s))
	}
	return s
}

// nesting returns the test that & stands for, and adds its specificity to s.
func (p *parser) nesting(s *Selector) test {
	if p.Parent == nil {
		return test{kind: isScope}
	}
	s.add(p.Parent.specificity())
	return test{kind: isAny, list: p.Parent}
}

func (s *Selector) add(weight uint32) { s.Specificity = addSpecificity(s.Specificity, weight) }

// attach puts a compound of one test at the left end of s.
func (s *Selector) attach(combinator byte, t test) {
	leftmost := s.subject
	for leftmost.left != nil {
		leftmost = leftmost.left
	}
	leftmost.combinator, leftmost.left = combinator, &compound{tests: []test{t}}
}

func cutCombinator(tokens []css.Token) (byte, []css.Token) {
	if len(tokens) > 0 && isCombinator(&tokens[0]) {
		return tokens[0].Text[0], tokens[1:]
	}
	return ' ', tokens
}

func isCombinator(t *css.Token) bool { return t.IsDelim('>') || t.IsDelim('+') || t.IsDelim('~') }

func (p *parser) complex(tokens []css.Token) *Selector {
	s := &Selector{}
	var combinator byte
	for count := 1; ; count++ {
		end := min(1, len(tokens))
		for end < len(tokens) && !tokens[end].Spaced && !isCombinator(&tokens[end]) {
			end++
		}
		s.subject = &compound{left: s.subject, combinator: combinator}
		if end == 0 || s.Pseudo != NoPseudo || !p.compound(s, tokens[:end]) {
			return nil
		}
		if end == len(tokens) {
			s.scoped = p.scoped
			return s
		}
		if count > limit.StyleNesting { // matching recurses once for each
			p.err = css.ErrTooDeep()
			return nil
		}
		combinator, tokens = cutCombinator(tokens[end:])
	}
}

// compound parses the tests of s.subject.
func (p *parser) compound(s *Selector, tokens []css.Token) bool {
	tokens, ok := p.typeSelector(s, tokens)
	for ok && len(tokens) > 0 {
		t, used := &tokens[0], 1
		switch {
		case t.IsDelim(':') && len(tokens) > 2 && tokens[1].IsDelim(':'):
			ok, used = p.pseudoElement(s, &tokens[2]), 3
		case t.IsDelim(':') && len(tokens) > 1:
			ok, used = p.pseudoClass(s, &tokens[1]), 2
		case s.Pseudo != NoPseudo:
			return false
		case t.Kind == css.Hash && t.Identifier:
			s.require(test{kind: hasID, name: t.Text}, idWeight)
		case t.IsDelim('.') && len(tokens) > 1 && tokens[1].Kind == css.Ident:
			s.require(test{kind: hasClass, name: tokens[1].Text}, classWeight)
			used = 2
		case t.Kind == css.Brackets:
			ok = p.attribute(s, t.Args)
		case t.IsDelim('&'):
			p.scoped = true
			s.require(p.nesting(s), 0)
		default:
			return false
		}
		tokens = tokens[used:]
	}
	return ok
}

func (s *Selector) require(t test, weight uint32) {
	s.subject.tests = append(s.subject.tests, t)
	s.add(weight)
}

// cutNamespace removes "prefix|", and returns the prefix's URL: "*" for any.
func (p *parser) cutNamespace(tokens []css.Token, fallback string) (url string, rest []css.Token, ok bool) {
	isName := func(i int) bool { return i < len(tokens) && (tokens[i].Kind == css.Ident || tokens[i].IsDelim('*')) }
	switch {
	case isName(1) && tokens[0].IsDelim('|'):
		return "", tokens[1:], true
	case !isName(0) || !isName(2) || !tokens[1].IsDelim('|'):
		return fallback, tokens, true
	case tokens[0].IsDelim('*'):
		return "*", tokens[2:], true
	}
	url, ok = p.Namespaces[tokens[0].Text]
	return url, tokens[2:], ok
}

func (p *parser) typeSelector(s *Selector, tokens []css.Token) (rest []css.Token, ok bool) {
	fallback, hasDefault := p.Namespaces[""]
	if !hasDefault {
		fallback = "*"
	}
	url, tokens, ok := p.cutNamespace(tokens, fallback)
	if url != "*" {
		s.require(test{kind: inNamespace, name: url}, 0)
	}
	switch {
	case tokens[0].Kind == css.Ident:
		name := tokens[0].Keyword()
		s.require(test{kind: isTag, name: name, tag: atom.Lookup([]byte(name))}, typeWeight)
	case !tokens[0].IsDelim('*'):
		return tokens, ok
	}
	return tokens[1:], ok
}

func (p *parser) attribute(s *Selector, tokens []css.Token) bool {
	url, tokens, ok := p.cutNamespace(tokens, "")
	if !ok || len(tokens) == 0 || tokens[0].Kind != css.Ident {
		return false
	}
	t := test{kind: hasAttribute, name: tokens[0].Keyword(), anyNamespace: url != ""}
	if url != "" && url != "*" && url != "http://www.w3.org/1999/xlink" {
		t.kind = never
	}
	tokens = tokens[1:]
	if len(tokens) > 0 && !t.comparison(tokens) {
		return false
	}
	s.require(t, classWeight)
	return true
}

// comparison parses the operator, value and flag of an attribute selector.
func (t *test) comparison(tokens []css.Token) bool {
	if len(tokens) < 2 || tokens[0].Kind != css.Delim || !strings.Contains("=~|^$*", tokens[0].Text) {
		return false
	}
	t.operator = tokens[0].Text[0]
	if t.operator != '=' {
		tokens = tokens[1:]
		if len(tokens) < 2 || !tokens[0].IsDelim('=') || tokens[0].Spaced {
			return false
		}
	}
	value, flag := &tokens[1], tokens[2:]
	// Chromium does not know the flag "s".
	if value.Kind != css.Ident && value.Kind != css.String || len(flag) > 0 && css.Keyword(flag) != "i" {
		return false
	}
	t.value, t.fold = value.Text, len(flag) > 0 || foldsValue(t.name)
	if t.fold {
		t.value = css.Lower(t.value)
	}
	return true
}

// foldsValue reports whether HTML compares an attribute's values without case:
// https://html.spec.whatwg.org/multipage/semantics-other.html#case-sensitivity-of-selectors
func foldsValue(name string) bool {
	switch name {
	case "accept", "accept-charset", "align", "alink", "axis", "bgcolor", "charset", "checked", "clear",
		"codetype", "color", "compact", "declare", "defer", "dir", "direction", "disabled", "enctype", "face",
		"frame", "hreflang", "http-equiv", "lang", "language", "link", "media", "method", "multiple", "nohref",
		"noresize", "noshade", "nowrap", "readonly", "rel", "rev", "rules", "scope", "scrolling", "selected",
		"shape", "target", "text", "type", "valign", "valuetype", "vlink":
		return true
	}
	return false
}
