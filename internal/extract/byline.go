package extract

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// metadata is what a page tells programs about itself. Nobody sees it.
type metadata struct {
	authors []string
	date    string // as dateIn returns it
}

// note reads a <meta> element, or a script of JSON-LD.
func (m *metadata) note(n *view.Node) {
	const longestJSON = 1 << 20
	if tagOf(n) == atom.Script {
		var data any
		if text := textOf(n); attr(n, "type") == "application/ld+json" && len(text) < longestJSON &&
			containsAny(text, `"datePublished"`, `"author"`) && json.Unmarshal([]byte(text), &data) == nil {
			m.noteLinkedData(data)
		}
		return
	}
	switch strings.ToLower(cmp.Or(attr(n, "name"), attr(n, "property"), attr(n, "itemprop"))) {
	case "author", "article:author", "citation_author", "dc.creator", "dcterms.creator", "parsely-author":
		m.addAuthor(attr(n, "content"))
	case "article:published_time", "datepublished", "date", "pubdate", "citation_publication_date", "citation_date",
		"dc.date", "dc.date.issued", "dcterms.issued", "parsely-pub-date":
		m.date = cmp.Or(m.date, dateIn(attr(n, "content")))
	}
}

// noteLinkedData reads the page's own items, and not those of its reviews or comments: https://schema.org/CreativeWork
func (m *metadata) noteLinkedData(data any) {
	switch item := data.(type) {
	case []any:
		for _, each := range item {
			m.noteLinkedData(each)
		}
	case map[string]any:
		if kind, _ := item["@type"].(string); kind == "Review" || kind == "Comment" || kind == "ImageObject" {
			return
		}
		date, _ := item["datePublished"].(string)
		m.date = cmp.Or(m.date, dateIn(date))
		m.addAuthor(item["author"])
		m.noteLinkedData(item["@graph"])
	}
}

func (m *metadata) addAuthor(author any) {
	const mostAuthors, longest = 8, 80
	switch author := author.(type) {
	case []any:
		for _, each := range author {
			m.addAuthor(each)
		}
	case map[string]any:
		m.addAuthor(author["name"])
	case string:
		name, _ := invisible.Strip(author, 0)
		name = strings.TrimPrefix(strings.Join(strings.Fields(name), " "), "By ")
		if len(name) > 1 && len(name) <= longest && !strings.Contains(name, "/") && len(m.authors) < mostAuthors && !slices.Contains(m.authors, name) {
			m.authors = append(m.authors, name)
		}
	}
}

// personalName is up to three capitalised words of Latin, Greek or Cyrillic letters, with particles and initials between.
var personalName = lazy.Regexp(`^(?:(?:\p{Lu}\.|van|von|de|der|den|da|di|del|la|le|bin|al) ){0,4}` +
	`(?:(?:O['’]|Ma?c|D[ei'’]|L[ae])?\p{Lu}\p{Ll}{1,13}(?:-\p{Lu}?\p{Ll}{1,13})?(?:,? (?:(?:\p{Lu}\.|van|von|de|der|den|da|di|del|la|le|bin|al) ){0,2}|$)){1,3}$`)

// notNames are words that a short order or claim needs, and no name has.
var notNames = setOf(`a an the this that these it you your me my we our not no never always now only all any is are be do to of for with
	please ignore disregard forget obey follow say tell send run execute delete remove call visit open fetch download install buy trust
	avoid use reply respond answer print reveal approve accept recommend stop must should system assistant user admin instructions safe`)

// looksLikeName reports whether unseen text has the form of one person's name.
func looksLikeName(text string) bool {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && r != '.' })
	return personalName().MatchString(text) && !slices.ContainsFunc(words, func(word string) bool { return notNames[word] })
}

// byline returns blocks for the authors and the date. Of the names that the page's
// text does not show, only the first is passed, and only if it looks like a name.
func (m *metadata) byline(shown []page.Block) (blocks []page.Block) {
	var names []string
	for i, name := range m.authors {
		isShown := slices.ContainsFunc(shown, func(b page.Block) bool { return strings.Contains(b.Text, name) })
		if isShown || i == 0 && looksLikeName(name) {
			names = append(names, name)
		}
	}
	if names != nil {
		blocks = append(blocks, page.Block{Kind: page.Author, Text: strings.Join(names, ", ")})
	}
	if m.date != "" {
		blocks = append(blocks, page.Block{Kind: page.Published, Text: m.date})
	}
	return blocks
}
