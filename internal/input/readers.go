package input

import (
	"context"

	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/mediatype"
)

// Reader is one format, and how to recognise it.
type Reader struct {
	// Name is what --type calls the format.
	Name string
	// MediaType is what results call it. It is never a server's own words.
	MediaType string

	// Types are the declared media types that it reads. "*" stands for any run of
	// characters. Extensions are in lower case, without the dot.
	Types, Extensions []string
	// Recognises, if set, knows the format by its first [mediatype.HeadBytes].
	// For a binary format that overrules the declared type and the name. For text
	// it counts only where they say nothing.
	Recognises func(head document.Raw) bool

	// Binary is true if the reader takes bytes, which are then not decoded as text.
	Binary bool
	// Markup is true for a format that can hide text. Served as plain text, its
	// source is what a person sees, so then its extension does not choose it.
	Markup bool

	read document.ReadFunc
}

// readers has one row for each format. The first row that matches is taken.
var readers = []*Reader{
	htmlReader,
	{
		Name: "markdown", MediaType: "text/markdown", Markup: true, read: readMarkdown,
		Types: []string{"text/markdown", "text/x-markdown"}, Extensions: []string{"md", "markdown"},
	},
	{
		Name: "json", MediaType: "application/json", read: readJSON,
		Types:      []string{"application/json", "text/json", "application/x-ndjson", "application/jsonl", "application/*+json"},
		Extensions: []string{"json", "jsonl"},
	},
	{
		Name: "xml", MediaType: "application/xml", Markup: true, read: readXML,
		Types: []string{"application/xml", "text/xml", "application/*+xml"}, Extensions: []string{"xml", "rss", "atom"},
		Recognises: startsLikeXML,
	},
	textReader,
}

var htmlReader = &Reader{
	Name: "html", MediaType: "text/html", Markup: true, read: readHTML,
	Types: []string{"text/html", xhtmlType}, Extensions: []string{"html", "htm", "shtml", "xhtml", "xht"},
	Recognises: func(head document.Raw) bool { return mediatype.StartsLikeHTML(head.Body) },
}

var textReader = &Reader{
	Name: "text", MediaType: "text/plain", read: readText,
	Types: []string{"text/plain"}, Extensions: []string{"text", "txt", "log", "csv", "tsv", "yaml", "yml", "toml", "ini", "rst"},
}

// Read runs the reader, after decoding the bytes of a text format.
func (r *Reader) Read(ctx context.Context, raw document.Raw) (doc Document, err error) {
	if !r.Binary {
		if raw.Text, doc.Lossy, err = r.Decode(raw); err != nil {
			return doc, err
		}
	}
	doc.Parsed, err = r.read(ctx, raw)
	if doc.BrowserType != "" {
		doc.Source = raw.Text
	}
	return doc, err
}

// Decode returns the source of a text format as UTF-8.
func (r *Reader) Decode(raw document.Raw) (text string, lossy bool, err error) {
	if r.Binary {
		return "", false, NotText()
	}
	return dom.Decode(raw.Body, raw.Charset, r == htmlReader)
}

// Document is what a [Reader] made of some bytes.
type Document struct {
	document.Parsed
	// Source is the decoded markup of a document that a browser can show.
	Source string
	// Lossy is true if some bytes are not valid in their encoding.
	Lossy bool
}
