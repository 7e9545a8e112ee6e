package plainview

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

// Source describes content for [Gate.Clean]. Every field is optional.
type Source struct {
	Name string // of the file
	// Type is by default what Name's extension says, or else HTML.
	Type Type
	// Charset plays the part of the Content-Type header's, and must be a name that browsers know.
	Charset string
	// BaseURL makes relative links absolute. It is never fetched.
	BaseURL string
	Query   Query
}

// Type is a kind of content.
type Type string

// The kinds of content.
const (
	TypeHTML     Type = "html"
	TypeMarkdown Type = "markdown"
	TypeText     Type = "text"
	TypeJSON     Type = "json"
	TypeXML      Type = "xml" // feeds too
)

func (s Source) label() string { return cmp.Or(s.Name, s.BaseURL, "input") }

func (s Source) extension() string {
	return strings.TrimPrefix(strings.ToLower(filepath.Ext(s.Name)), ".")
}

func (s Source) mediaType() mediatype.Type {
	switch cmp.Or(string(s.Type), s.extension()) {
	case "markdown", "md":
		return mediatype.Markdown
	case "text", "txt", "log", "csv", "tsv", "yaml", "yml", "toml", "ini", "rst":
		return mediatype.Text
	case "json", "jsonl":
		return mediatype.JSON
	case "xml", "rss", "atom":
		return mediatype.XML
	}
	return mediatype.HTML
}

func (g *Gate) scanSource(ctx context.Context, content []byte, source Source) (*scanned, error) {
	if err := oneOf("type", source.Type, TypeHTML, TypeMarkdown, TypeText, TypeJSON, TypeXML); err != nil {
		return nil, err
	}
	if source.Charset != "" && !dom.IsCharset(source.Charset) {
		return nil, errors.New("charset must be a name that browsers know, such as utf-8, iso-8859-1, shift_jis, euc-kr or gbk")
	}
	doc := &fetch.Document{Type: source.mediaType(), Charset: source.Charset, Body: content}
	doc.XHTML = source.Type == "" && (source.extension() == "xhtml" || source.extension() == "xht")
	if doc.Type == mediatype.HTML && mediatype.IsWebArchive(content) {
		return nil, errors.New("this is a single-file web archive (MHTML), which is not read: save the page as HTML")
	}
	if source.BaseURL != "" {
		var err error
		if doc.URL, err = policy.Parse(source.BaseURL); err != nil {
			return nil, errors.New("base-url must be an http or https URL without credentials")
		}
	}
	if len(content) > g.config.MaxBytes {
		return nil, fetch.TooLarge(g.config.MaxBytes)
	}
	if mediatype.IsDownload(content, source.Charset) {
		refusal := fetch.NotText()
		refusal.Hint += "; UTF-16 needs a byte-order mark or --charset, and UTF-32 is not read"
		return nil, refusal
	}
	in, err := parse(ctx, doc)
	if err != nil {
		return nil, err
	}
	return g.scan(ctx, in, nil)
}
