package convert

import (
	"cmp"
	"context"
	"encoding/xml"
	"html"
	"io"
	"strings"

	"example.com/plainview/internal/base/limit"
)

// Feed returns the HTML for an RSS or Atom feed: its title, and each entry's
// title, link, date, author and content. ok is false for other XML, and for a
// feed too broken to read.
func Feed(ctx context.Context, text string) (page string, ok bool, err error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	r := &feedReader{text: text, decoder: decoder}
	if ok, err = r.read(ctx); !ok || err != nil {
		return "", false, err
	}

	var out strings.Builder
	out.WriteString("<!doctype html><title>" + html.EscapeString(r.feed.plainTitle) + "</title><body>")
	r.feed.write(&out, "h1")
	for _, e := range r.entries {
		e.write(&out, "h2")
	}
	return out.String(), true, nil
}

// entry is an item of a feed, or the feed's own heading. All but link and
// plainTitle are HTML.
type entry struct {
	title, plainTitle, link, date, author, summary, content string
}

func (e *entry) write(out *strings.Builder, heading string) {
	title := e.title
	if e.link != "" {
		title = `<a href="` + html.EscapeString(e.link) + `">` + cmp.Or(title, html.EscapeString(e.link)) + "</a>"
	}
	// A table cell keeps one entry's unclosed tags from reaching the next.
	out.WriteString(`<table role="presentation"><tr><td><article><` + heading + ">" + title + "</" + heading + ">")
	out.WriteString("<p>" + strings.Trim(e.date+", "+e.author, ", ") + "</p>")
	out.WriteString("<div>" + cmp.Or(e.content, e.summary) + "</div></article></td></tr></table>\n")
}

type feedReader struct {
	text    string
	decoder *xml.Decoder
	isAtom  bool
	tokens  int
	feed    entry
	entries []*entry
}

func (r *feedReader) read(ctx context.Context) (ok bool, err error) {
	current, depth := &r.feed, 0
	for {
		token, err := r.decoder.Token()
		if err != nil {
			return false, nil //nolint:nilerr // it is then read as any other XML
		}
		switch t := token.(type) {
		case xml.EndElement:
			if depth--; depth == 0 {
				return len(r.entries) > 0 || r.feed.title != "", nil
			}
			current = &r.feed
		case xml.StartElement:
			switch name := t.Name.Local; {
			case depth == 0 && name != "rss" && name != "feed" && name != "RDF":
				return false, nil
			case depth == 0:
				r.isAtom = name == "feed"
				depth++
			case depth < 3 && (name == "item" || name == "entry"):
				current = &entry{}
				r.entries = append(r.entries, current)
				depth++
			case depth == 1 && name == "channel":
				depth++
			default:
				if ok, err := r.field(ctx, t, current); !ok {
					return false, err
				}
			}
			if len(r.entries) > limit.Blocks {
				return false, limit.Exceeded("feed entries", limit.Blocks)
			}
		}
	}
}

// field reads the element that start opens into e.
func (r *feedReader) field(ctx context.Context, start xml.StartElement, e *entry) (ok bool, err error) {
	var text strings.Builder
	from := r.decoder.InputOffset()
	to, hasElements, inName := from, false, false
	for depth := 1; depth > 0; {
		if r.tokens++; r.tokens%1024 == 1 && ctx.Err() != nil {
			return false, ctx.Err()
		}
		if depth > limit.Depth {
			return false, limit.Exceeded("nested elements", limit.Depth)
		}
		to = r.decoder.InputOffset()
		token, err := r.decoder.Token()
		if err != nil {
			return false, nil //nolint:nilerr // it is then read as any other XML
		}
		switch t := token.(type) {
		case xml.StartElement:
			depth, hasElements, inName = depth+1, true, t.Name.Local == "name"
		case xml.EndElement:
			depth, inName = depth-1, false
		case xml.CharData:
			if depth == 1 || inName {
				text.Write(t)
			}
		}
	}
	words := strings.TrimSpace(text.String())
	markup := words
	if hasElements {
		markup = r.text[from:to]
	}
	r.assign(e, start, words, markup, hasElements)
	return true, nil
}

func (r *feedReader) assign(e *entry, field xml.StartElement, words, markup string, hasElements bool) {
	attrs := map[string]string{}
	for _, a := range field.Attr {
		attrs[a.Name.Local] = a.Value
	}
	isPlain := r.isAtom && !hasElements && !strings.Contains(attrs["type"], "html")
	if isPlain {
		markup = html.EscapeString(words)
	}
	switch field.Name.Local {
	case "title":
		if !r.isAtom && !strings.Contains(words, "</") { // RSS does not say which it is
			markup, isPlain = html.EscapeString(html.UnescapeString(words)), true
		}
		if e.title == "" && isPlain {
			e.plainTitle = html.UnescapeString(markup)
		}
		e.title = cmp.Or(e.title, markup)
	case "link":
		if rel := attrs["rel"]; rel == "" || rel == "alternate" {
			e.link = cmp.Or(e.link, attrs["href"], words)
		}
	case "pubDate", "published", "updated", "date":
		e.date = cmp.Or(e.date, html.EscapeString(words))
	case "author", "creator":
		e.author = cmp.Or(e.author, html.EscapeString(words))
	case "description", "summary", "subtitle":
		e.summary = cmp.Or(e.summary, markup)
	case "encoded", "content":
		if r.isAtom || field.Name.Local == "encoded" {
			e.content = cmp.Or(e.content, markup)
		}
	}
}
