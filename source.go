package plainview

import (
	"cmp"
	"context"
	"errors"

	"example.com/plainview/internal/input"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

// Source describes content for [Gate.Clean]. Every field is optional.
type Source struct {
	Name string // of the file
	// Type is by default what Name's extension says, or else what the content starts
	// like. Content with no name and no sign of another format is HTML.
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
	TypeCSV      Type = "csv"
	TypeMail     Type = "mail"
	TypeWord     Type = "docx"
	TypePDF      Type = "pdf"
)

// Types lists the kinds of content that are read.
func Types() []string { return input.Names() }

func (s Source) label() string { return cmp.Or(s.Name, s.BaseURL, "input") }

func (g *Gate) scanSource(ctx context.Context, content []byte, source Source) (*scanned, error) {
	if source.Charset != "" && !dom.IsCharset(source.Charset) {
		return nil, errors.New("charset must be a name that browsers know, such as utf-8, iso-8859-1, shift_jis, euc-kr or gbk")
	}
	doc := &fetch.Document{Raw: document.Raw{Body: content, Charset: source.Charset, Name: source.Name}}
	if source.BaseURL != "" {
		var err error
		if doc.Location, err = policy.Parse(source.BaseURL); err != nil {
			return nil, errors.New("base-url must be an http or https URL without credentials")
		}
		doc.URL = doc.Location.String()
	}
	reader, err := input.ForFile(doc.Raw, string(source.Type))
	if err != nil {
		return nil, err
	}
	size, err := g.sizeLimit(reader)
	if err != nil {
		return nil, err
	}
	if len(content) > size.Max {
		return nil, size
	}
	if source.Type != "" {
		doc.MediaType = reader.MediaType
	}
	in, err := parse(ctx, reader, doc)
	if err != nil {
		return nil, err
	}
	in.noMain = cmp.Or(source.Query.Content, g.config.Content) != ContentMain
	return g.scan(ctx, in, nil)
}
