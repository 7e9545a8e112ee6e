package maincontent

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// appendNames appends the hashes of a box's tag and of the words in its role, id, classes
// and other attributes, if they are new.
func appendNames(names []uint32, b *Box) []uint32 {
	var buffer [mostNames + mostAttributeNames + 1]uint32
	own := append(buffer[:0], mix(hashOf(b.Tag.String()), '<'))
	own = appendWords(own, b.Role, true, mostNames)
	if isNamedByID(b) {
		own = appendWords(own, b.ID, true, mostNames)
	}
	own = appendWords(own, b.Class, true, mostNames)
	if b.Element != nil {
		own = appendAttributeNames(own, b.Element, len(own)+mostAttributeNames)
	}
	for _, name := range own {
		if len(names) < mostGroupNames {
			names = appendNew(names, name)
		}
	}
	return names
}

// appendAttributeNames appends the words that name an element where a build tool has
// made its classes meaningless: those of a custom tag, of microdata, and of labels for tests.
func appendAttributeNames(names []uint32, n *html.Node, most int) []uint32 {
	const mostValueWords = 4
	if n.DataAtom == 0 {
		names = appendWords(names, n.Data, true, most)
	}
	for _, a := range firstAttributes(n) {
		key, isData := strings.CutPrefix(startOf(a.Key), "data-")
		switch {
		case key == "itemprop", key == "aria-label", isData && namesByValue(key):
			names = appendWords(names, a.Val, true, min(len(names)+mostValueWords, most))
		case key == "itemtype":
			address := startOf(a.Val)
			names = appendWords(names, address[strings.LastIndexByte(address, '/')+1:], true, most)
		case key != "class" && key != "id" && key != "role" && key != "href":
			names = appendWords(names, key, true, most)
		}
	}
	return names
}

func firstAttributes(n *html.Node) []html.Attribute {
	const most = 12
	return n.Attr[:min(len(n.Attr), most)]
}

// namesByValue reports whether a data attribute's value names its element, as that of data-testid does.
func namesByValue(key string) bool {
	for _, part := range [...]string{"test", "component", "type", "name", "role", "module", "qa"} {
		if strings.Contains(key, part) {
			return true
		}
	}
	return false
}

// appendFrom appends the hashes of the first words of a name, kept apart from those of other sources.
func appendFrom(names []uint32, source uint32, text string, most int) []uint32 {
	var buffer [mostNames]uint32
	for _, word := range appendWords(buffer[:0], text, true, most) {
		names = appendNew(names, mix(word, source))
	}
	return names
}

func appendNew(hashes []uint32, hash uint32) []uint32 {
	if slices.Contains(hashes, hash) {
		return hashes
	}
	return append(hashes, hash)
}
