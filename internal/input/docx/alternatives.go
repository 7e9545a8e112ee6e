package docx

import (
	"encoding/xml"
	"slices"
	"strings"
)

// The names that an mc:AlternateContent gets. The children of the first stand in its place.
const (
	chosenAlternative  = "chosen alternative"
	unknownAlternative = "unknown alternative"
)

// alternatives chooses among versions of the same content as Word does, or a file
// could show one to Word and another to us. See ECMA-376, part 3.
type alternatives struct {
	spaces map[string]string // the usual prefix for each of the file's own
}

func (a alternatives) declare(attributes []xml.Attr) {
	for _, attribute := range attributes {
		if attribute.Name.Space != "xmlns" {
			continue
		}
		usual := prefixOf(attribute.Value)
		if earlier, found := a.spaces[attribute.Name.Local]; found && earlier != usual {
			usual = unknownPrefix // scopes are not kept
		}
		a.spaces[attribute.Name.Local] = usual
	}
}

// choose takes the first choice if every Word knows what it requires. Otherwise it
// depends on the version, and only a fallback as short as an emoji passes.
func (a alternatives) choose(n *node) {
	isUnknown := func(prefix string) bool { return a.spaces[prefix] == "" || a.spaces[prefix] == unknownPrefix }
	chosen := n.child("mc:Fallback")
	if len(n.children) > 0 && !slices.ContainsFunc(strings.Fields(n.children[0].attribute("Requires")), isUnknown) {
		chosen = n.children[0]
	} else if !isOneShortText(chosen) {
		n.name = unknownAlternative
		return
	}
	n.name, n.children = chosenAlternative, chosen.children
}

func isOneShortText(n *node) bool {
	const longestEmoji = 32
	return n != nil && len(n.children) == 1 && n.children[0].name == "w:t" && len(n.children[0].text) <= longestEmoji
}
