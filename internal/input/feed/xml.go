package feed

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/document"
)

// IsRoot reports whether an XML document with that root element may be a feed.
func IsRoot(localName string) bool {
	return slices.Contains([]string{"rss", "feed", "rdf"}, strings.ToLower(localName))
}

// ReadXML reads RSS or Atom. isFeed is false for XML that has neither a title nor entries.
func ReadXML(ctx context.Context, raw document.Raw) (parsed document.Parsed, isFeed bool, err error) {
	root, err := parse(ctx, raw.Text, raw.URL)
	if err != nil {
		return parsed, true, err
	}
	r := &xmlReader{isAtom: root.name == "feed"}
	r.channel(root)
	switch {
	case len(r.entries) == 0 && r.head.title.text == "" && r.head.summary.text == "":
		return parsed, false, nil
	case len(r.entries) > limit.Blocks:
		return parsed, true, limit.Exceeded("feed entries", limit.Blocks)
	}
	parsed, err = r.parsed(ctx)
	return parsed, true, err
}

type xmlReader struct {
	feed
	isAtom bool
}

var (
	pagingLabels = map[string]string{
		"next": "Next page", "previous": "Previous page", "prev": "Previous page", "first": "First page", "last": "Last page",
		"prev-archive": "Older entries", "next-archive": "Newer entries",
	}
	factLabels = map[string]string{
		"opensearch:totalresults": "Total results", "opensearch:startindex": "Start index",
		"itunes:duration": "Duration", "itunes:season": "Season", "itunes:episode": "Episode",
	}
)

func (r *xmlReader) channel(channel *element) {
	for _, child := range channel.children {
		switch label := pagingLabels[child.attribute("rel")]; {
		case child.name == "channel":
			r.channel(child)
		case child.name == "item" || child.name == "entry":
			r.item(child)
		case child.name == "link" && label != "":
			r.paging = append(r.paging, link{label, resolve(child.base, child.attribute("href"))})
		default:
			r.field(&r.head, child)
		}
	}
}

func (r *xmlReader) item(item *element) {
	if len(r.entries) > limit.Blocks {
		return
	}
	e, permalink := entry{}, ""
	for _, child := range item.children {
		r.field(&e, child)
		if child.name == "guid" && child.attribute("ispermalink") != "false" && strings.HasPrefix(child.text, "http") {
			permalink = child.text
		}
	}
	e.address = cmp.Or(e.address, permalink)
	r.entries = append(r.entries, e)
}

// field reads what feed readers show. Identifiers and unknown extensions are for programs.
func (r *xmlReader) field(e *entry, f *element) {
	switch f.name {
	case "title", "dc:title":
		e.title = cmp.Or(e.title, r.title(f))
	case "description", "summary", "subtitle", "dc:description":
		e.summary = cmp.Or(e.summary, r.prose(f))
	case "content", "content:encoded":
		e.content = cmp.Or(e.content, r.prose(f))
		e.links = append(e.links, attachment(f.attribute("type"), resolve(f.base, f.attribute("src"))))
	case "media:description", "itunes:summary":
		e.mediaDescription = cmp.Or(e.mediaDescription, description(f))
	case "link":
		e.addLink(f)
	case "comments":
		e.links = append(e.links, link{"Comments", resolve(f.base, f.text)})
	case "enclosure", "media:content", "media:group":
		e.links = append(e.links, attachment(cmp.Or(f.attribute("type"), f.attribute("medium")), resolve(f.base, f.attribute("url"))))
		for _, child := range f.children {
			r.field(e, child)
		}
	case "pubdate", "published", "issued", "dc:date":
		e.published = cmp.Or(e.published, f.text)
	case "updated", "modified", "lastbuilddate":
		e.updated = cmp.Or(e.updated, f.text)
	case "author", "contributor", "dc:creator", "itunes:author":
		e.authors = withName(e.authors, nameOf(f))
	case "category", "dc:subject":
		e.tags = withName(e.tags, cmp.Or(f.attribute("label"), f.attribute("term"), f.text))
	default:
		if label := factLabels[f.name]; label != "" && f.text != "" {
			e.facts = append(e.facts, label+": "+f.text)
		}
	}
}

func (e *entry) addLink(f *element) {
	address := resolve(f.base, cmp.Or(f.attribute("href"), f.text))
	switch rel := cmp.Or(f.attribute("rel"), "alternate"); {
	case rel == "alternate" && e.address == "":
		e.address = address
	case rel == "enclosure" || f.attribute("type") == "application/pdf":
		e.links = append(e.links, attachment(f.attribute("type"), address))
	case rel == "related" || rel == "via":
		e.links = append(e.links, link{"Related", address})
	}
}

func nameOf(person *element) string {
	for _, child := range person.children {
		if child.name == "name" {
			return child.text
		}
	}
	return person.text
}

// withName adds a name, unless it repeats the last: two vocabularies often give the same one.
func withName(names []string, name string) []string {
	if name == "" || len(names) > 0 && names[len(names)-1] == name {
		return names
	}
	return append(names, name)
}

func (r *xmlReader) title(f *element) rich {
	if !r.isAtom && f.markup == "" && !strings.Contains(f.text, "</") { // RSS does not say whether it is HTML
		return rich{text: html.UnescapeString(f.text)}
	}
	return r.prose(f)
}

func (r *xmlReader) prose(f *element) rich {
	switch kind := f.attribute("type"); {
	case f.markup != "" && (kind == "application/xml" || kind == "text/xml") && !strings.Contains(f.markup, "/xhtml"):
		return rich{text: f.markup, form: code} // a record, as OData sends them
	case f.markup != "":
		return rich{f.markup, markup, f.base}
	case f.text == "":
		return rich{}
	case r.isAtom && !strings.Contains(kind, "html"):
		return rich{text: f.text}
	}
	return rich{f.text, markup, f.base}
}

func description(f *element) rich {
	if f.markup != "" || f.attribute("type") == "html" || strings.Contains(f.text, "</") {
		return rich{cmp.Or(f.markup, f.text), markup, f.base}
	}
	return rich{text: f.text, form: lines}
}
