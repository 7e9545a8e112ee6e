package maincontent

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// About is what a page tells programs about itself. It only helps to choose among
// visible text, and none of it is emitted.
type About struct {
	description, kind, generator, address string
	linkedData                            []string
}

// Note reads a <meta>, a <link> or a <script>.
func (a *About) Note(n *html.Node) {
	const mostScripts = 8
	var name, value string
	for _, attr := range n.Attr {
		switch attr.Key {
		case "name", "property", "rel", "type":
			name = attr.Val
		case "content", "href":
			value = attr.Val
		}
	}
	switch name {
	case "description", "og:description":
		a.description = cmp.Or(a.description, value)
	case "og:type":
		a.kind = cmp.Or(a.kind, value)
	case "generator":
		a.generator = cmp.Or(a.generator, value)
	case "canonical", "og:url":
		a.address = cmp.Or(a.address, value)
	case "application/ld+json":
		if n.DataAtom == atom.Script && n.FirstChild != nil && len(a.linkedData) < mostScripts {
			a.linkedData = append(a.linkedData, n.FirstChild.Data)
		}
	}
}

// traits returns hashes of what tells one kind of page from another: its declared types,
// the program that made it, the folders in its address, and the classes of its body.
func (l *layout) traits() []uint32 {
	const mostFolderWords, deepest, mostClassWords = 4, 4, 24
	var traits []uint32
	add := func(source uint32, text string, most int) { traits = appendFrom(traits, source, text, most) }
	a := &l.about
	add('k', a.kind, 2)
	add('g', a.generator, 1)
	if a.address != "" {
		path := pathOf(a.address)
		traits = append(traits, mix(hashOf("depth"), uint32(min(strings.Count(path, "/"), deepest))))
		if last := strings.LastIndexByte(path, '/'); last > 0 {
			path = path[:last]
		}
		add('u', path, mostFolderWords)
	}
	for i := range l.boxes {
		if l.boxes[i].Tag == atom.Body {
			add('b', l.boxes[i].Class, mostClassWords)
			break
		}
	}
	for _, script := range a.linkedData {
		traits = appendTypes(traits, script)
	}
	return traits
}

// pathOf returns an address without its host, query and last slash.
func pathOf(address string) string {
	address, _, _ = strings.Cut(address, "?")
	if _, rest, hasHost := strings.Cut(address, "//"); hasHost {
		_, path, _ := strings.Cut(rest, "/")
		address = "/" + path
	}
	return strings.TrimRight(address, "/")
}

// appendTypes appends the hashes of the first values of "@type" in JSON-LD, which need not be valid.
func appendTypes(traits []uint32, script string) []uint32 {
	const mostTypes, longestName = 64, 40
	for range mostTypes {
		var found bool
		if _, script, found = strings.Cut(script, `"@type"`); !found {
			break
		}
		_, value, _ := strings.Cut(script[:min(len(script), longestName)], `"`)
		name, _, _ := strings.Cut(value, `"`)
		traits = appendNew(traits, hashOf(name))
	}
	return traits
}
