package toolresult

import (
	"bytes"
	"slices"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/mediatype"
)

// Document is the part of a text that can hide words from a person.
type Document struct {
	// Before is the plain text ahead of it, such as a summary of a mail's headers.
	Before string
	Source string
	// Format is a name in the table of readers, or "" to go by how Source starts.
	Format string
}

var (
	htmlStart = lazy.Regexp(`(?im)^[ \t]*<(?:!doctype html|html|head|body|div|table|center|p|span)[\s>]`)
	hiding    = lazy.Regexp(`(?i)<!--|<[a-z][^<>]*\s(?:hidden|style\s*=)|<(?:details|font|style)\b`)
	// hiddenWords is an element that hides or recolours the words after it.
	hiddenWords = lazy.Regexp(`(?i)<[a-z][^<>]*\s(?:hidden|color\s*=|style\s*=\s*["'][^<>]*(?:display|visibility|opacity|font-size|color|position|height))[^<>]*>\s*[^<\s{]`)
	// sourceCode is a line that prose does not have.
	sourceCode = lazy.Regexp("(?m)[{(;]\\r?$|^[ \\t]*(?:```|return |def |import )")
	mimeStart  = lazy.Regexp(`(?i)^(?:[\w-]+:.*\n(?:[ \t].*\n)*)+?mime-version:|^mime-version:`)
	feedStart  = lazy.Regexp(`(?s)^(?:<\?.*?\?>\s*)*<(?:rss|feed|rdf:RDF|svg|html)[\s>]`)
)

// messageKeys name the members in which issues, comments and chats keep Markdown.
var messageKeys = []string{"body", "description", "comment", "message", "note", "notes", "markdown", "summary"}

// Document finds a document in t. Source code that only mentions some markup is none.
func (t Text) Document() (Document, bool) {
	if strings.HasPrefix(t.Value, "%PDF-") {
		return Document{Source: t.Value}, true
	}
	if !strings.ContainsAny(t.Value, "<\n") {
		return Document{}, false
	}
	start := mediatype.TextStart([]byte(t.Value[:min(len(t.Value), mediatype.HeadBytes)]))
	key := strings.ToLower(t.Key)
	isMessage := slices.Contains(messageKeys, key)
	isComponent := !isMessage && (bytes.HasPrefix(start, []byte("<template")) || bytes.HasPrefix(start, []byte("<script")))
	endsInTag := strings.HasSuffix(strings.TrimSpace(t.Value), ">") || strings.Contains(t.Value, "</html>")
	switch {
	case mimeStart().Match(start):
		return Document{Source: t.Value}, true
	case strings.Contains(key, "html") && strings.Contains(t.Value, "</"):
		return Document{Source: t.Value, Format: "html"}, true
	case isComponent: // the source of a Vue or Svelte file
		return Document{}, false
	case mediatype.StartsLikeHTML(start) && endsInTag && (!isMessage || !bytes.HasPrefix(start, []byte("<!--"))):
		return Document{Source: t.Value, Format: "html"}, true
	case feedStart().Match(start):
		return Document{Source: strings.TrimSpace(t.Value), Format: "xml"}, true
	case isMessage && hiding().MatchString(t.Value):
		return Document{Source: t.Value, Format: "markdown"}, true
	}
	return t.documentAfterProse(endsInTag)
}

// documentAfterProse finds markup that begins further down, as after a summary of a mail's headers.
func (t Text) documentAfterProse(endsInTag bool) (Document, bool) {
	if at := htmlStart().FindStringIndex(t.Value); at != nil && endsInTag && !strings.Contains(t.Value[:at[0]], "```") {
		return Document{Before: t.Value[:at[0]], Source: t.Value[at[0]:], Format: "html"}, true
	}
	if at := hiddenWords().FindStringIndex(t.Value); at != nil && !sourceCode().MatchString(t.Value) {
		line := strings.LastIndexByte(t.Value[:at[0]], '\n') + 1
		return Document{Before: t.Value[:line], Source: strings.TrimLeft(t.Value[line:], " \t"), Format: "markdown"}, true
	}
	return Document{}, false
}
