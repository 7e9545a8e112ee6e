package input

import (
	"context"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/input/csv"
	"example.com/plainview/internal/input/docx"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/input/json"
	"example.com/plainview/internal/input/mail"
	"example.com/plainview/internal/input/markdown"
	"example.com/plainview/internal/input/pdf"
	"example.com/plainview/internal/input/text"
	"example.com/plainview/internal/input/xml"
	"example.com/plainview/internal/model/document"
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
	// Decodes is true for text whose parts have encodings of their own, so that the reader takes its bytes.
	Decodes bool
	// Markup is true for a format that can hide text. Served as plain text, its
	// source is what a person sees, so then its extension does not choose it.
	Markup bool
	// IsDocument is true for a format that has the size limit for documents, and that an operator can refuse.
	IsDocument bool

	read document.ReadFunc
	// memory, if set, estimates what reading takes where the size of the file does not tell.
	memory func(body []byte) int
}

// readers has one row for each format. The first row that matches is taken.
var readers = []*Reader{
	htmlReader,
	{
		Name: "markdown", MediaType: "text/markdown", Markup: true, read: markdown.Read,
		Types: []string{"text/markdown", "text/x-markdown", "text/mdx"}, Extensions: []string{"md", "markdown", "mdx", "mdown", "mkd"},
	},
	{
		Name: "json", MediaType: "application/json", read: readJSON, Recognises: json.Recognises,
		Types: []string{
			"application/json", "text/json", "application/x-ndjson", "application/ndjson", "application/jsonl", "application/jsonlines",
			"application/*+json",
		},
		Extensions: []string{"json", "jsonl", "ndjson", "jsonc", "jsonld", "geojson", "ipynb", "har", "webmanifest"},
	},
	{
		Name: "xml", MediaType: "application/xml", Markup: true, read: xml.Read, Recognises: xml.Recognises,
		Types: []string{"application/xml", "text/xml", "application/*+xml", "text/*+xml", "image/svg+xml"}, Extensions: xmlExtensions,
	},
	{
		Name: "csv", MediaType: "text/csv", read: csv.Read,
		Types: []string{"text/csv", "text/tab-separated-values", "application/csv"}, Extensions: []string{"csv", "tsv"},
	},
	{
		Name: "mail", MediaType: "message/rfc822", IsDocument: true, Decodes: true, read: mail.Read, Recognises: mail.Recognises,
		Types: []string{"message/rfc822", "message/global", "application/x-mimearchive"}, Extensions: []string{"eml", "emlx", "mht", "mhtml"},
	},
	{
		Name: "docx", MediaType: docxType, IsDocument: true, Binary: true, read: docx.Read, memory: docx.Memory, Recognises: docx.Recognises,
		Types: []string{docxType}, Extensions: []string{"docx", "docm", "dotx", "dotm"},
	},
	pdfReader,
	textReader,
}

const docxType = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"

var xmlExtensions = []string{"xml", "rss", "atom", "rdf", "svg", "opml", "pom", "xsd", "xsl", "xslt", "wsdl", "plist", "csproj", "gpx", "kml"}

var htmlReader = &Reader{
	Name: "html", MediaType: "text/html", Markup: true, read: readHTML,
	Types: []string{"text/html", xhtmlType}, Extensions: []string{"html", "htm", "shtml", "xhtml", "xht"},
	Recognises: startsLikeHTML,
}

var pdfReader = &Reader{
	Name: "pdf", MediaType: "application/pdf", Binary: true, IsDocument: true, read: pdf.Read,
	Types: []string{"application/pdf", "application/x-pdf"}, Extensions: []string{"pdf"}, Recognises: pdf.Recognises,
}

var textReader = &Reader{
	Name: "text", MediaType: "text/plain", read: readText,
	Types: text.Types(), Extensions: text.Extensions(),
}

// Read runs the reader, after decoding the bytes of a text format.
func (r *Reader) Read(ctx context.Context, raw document.Raw) (doc Document, err error) {
	if !r.Binary && !r.Decodes {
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

// Memory estimates the bytes of memory that reading a file takes.
func (r *Reader) Memory(body []byte) int {
	if r.memory != nil {
		return r.memory(body)
	}
	return admission.Estimate(body)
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
