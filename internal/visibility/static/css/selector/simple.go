package selector

import (
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
)

func (m *Matcher) test(t *test, n *html.Node) bool {
	switch t.kind {
	case isTag:
		if t.tag != 0 && n.Namespace == "" {
			return n.DataAtom == t.tag
		}
		return css.EqualFold(n.Data, t.name)
	case hasID:
		id, _ := m.attribute(n, "id")
		return id == t.name || m.Quirks && css.EqualFold(id, t.name)
	case hasClass:
		classes, _ := m.attribute(n, "class")
		return HasWord(classes, t.name) || m.Quirks && len(t.name) <= len(classes) && HasWord(css.Lower(classes), css.Lower(t.name))
	case hasAttribute:
		value, ok := m.attribute(n, t.name)
		return ok && t.accepts(value) && (n.Namespace == "" || t.anyNamespace || hasPlainAttribute(n, t.name))
	case inNamespace:
		return namespaceURL(n) == t.name
	case isAny:
		return m.MatchAny(t.list, n)
	case isNone:
		return !m.MatchAny(t.list, n)
	case hasRelative:
		return m.has(t, n)
	case isNth:
		return m.isNth(t.nth, n)
	case isScope:
		return n == m.Scope || m.Scope == nil && isRoot(m, n)
	case isAnchor:
		return n == m.anchor
	case hasLanguage:
		return startsWithSubtag(css.Lower(m.language(n)), t.name)
	case hasDirection:
		return m.Direction(n) == t.name
	case inState:
		return t.state(m, n)
	default:
		return false
	}
}

// hasPlainAttribute tells href from xlink:href.
func hasPlainAttribute(n *html.Node, name string) bool {
	return slices.ContainsFunc(n.Attr, func(a html.Attribute) bool { return a.Namespace == "" && css.EqualFold(a.Key, name) })
}

func (t *test) accepts(value string) bool {
	if t.fold {
		value = css.Lower(value)
	}
	switch t.operator {
	case '=':
		return value == t.value
	case '~':
		return HasWord(value, t.value)
	case '|':
		return startsWithSubtag(value, t.value)
	case '^':
		return t.value != "" && strings.HasPrefix(value, t.value)
	case '$':
		return t.value != "" && strings.HasSuffix(value, t.value)
	case '*':
		return t.value != "" && strings.Contains(value, t.value)
	}
	return true
}

func startsWithSubtag(value, subtag string) bool {
	rest, found := strings.CutPrefix(value, subtag)
	return found && (rest == "" || rest[0] == '-')
}

// HasWord reports whether word is one of the words that white space separates in list.
func HasWord(list, word string) bool {
	for word != "" {
		at := strings.Index(list, word)
		if at < 0 {
			break
		}
		found, rest := cutWord(list[at:])
		if found == word && (at == 0 || css.IsSpace(list[at-1])) {
			return true
		}
		list = rest
	}
	return false
}

// cutWord slices text around its first white space.
func cutWord(text string) (word, rest string) {
	for i := range len(text) {
		if c := text[i]; c <= ' ' && css.IsSpace(c) {
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
