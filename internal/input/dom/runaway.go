package dom

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// runawayDepth is how many formatting elements may stay open before they are
// closed, which leaves the rest of the parser's depth to the page's structure.
const runawayDepth = 400

// closeRunawayFormatting rewrites a page that opens hundreds of formatting tags
// and never closes them, which browsers show and the parser refuses. Past
// runawayDepth, a tag closes the last one of its name if it takes that one's
// place in every respect, so that no way of hiding text is lost.
func closeRunawayFormatting(text string) (flatter string, changed bool) {
	var out strings.Builder
	out.Grow(len(text))
	open := map[atom.Atom][]html.Token{}
	depth := 0
	tokens := html.NewTokenizer(strings.NewReader(text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := string(tokens.Raw()) // Token changes it in place
		tag := tokens.Token()
		same := open[tag.DataAtom]
		switch {
		case !isFormatting(tag.DataAtom):
		case kind == html.EndTagToken:
			if len(same) > 0 {
				open[tag.DataAtom] = same[:len(same)-1]
				depth--
			}
		case depth >= runawayDepth && len(same) > 0 && supersedes(tag, same[len(same)-1]):
			out.WriteString("</" + tag.Data + ">")
			same[len(same)-1] = tag
			changed = true
		default:
			open[tag.DataAtom] = append(same, tag)
			if depth++; depth > 100*runawayDepth {
				return "", false
			}
		}
		out.WriteString(raw)
	}
	return out.String(), changed
}

func isFormatting(tag atom.Atom) bool {
	switch tag {
	case atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.S,
		atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		return true
	}
	return false
}

// supersedes reports whether next repeats or overrides all of last's attributes.
func supersedes(next, last html.Token) bool {
	const mostAttributes = 8
	if len(last.Attr) > mostAttributes {
		return false
	}
	for _, old := range last.Attr {
		overridable := old.Key == "color" || old.Key == "size" || old.Key == "face"
		if !slices.ContainsFunc(next.Attr, func(a html.Attribute) bool {
			return a.Key == old.Key && (a.Val == old.Val || overridable && a.Val != "")
		}) {
			return false
		}
	}
	return true
}
