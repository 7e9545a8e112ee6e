package convert

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// XHTML rewrites what HTML would read differently from XML: any element may close
// itself, and a CDATA section is text. Otherwise <script/> would swallow the page,
// and a CDATA section would spoil a stylesheet's first rule.
func XHTML(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	out.WriteString("<!doctype html>") // XML has no quirks mode
	tokens := html.NewTokenizer(strings.NewReader(text))
	tokens.AllowCDATA(true)
	inCode := false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw, name := string(tokens.Raw()), ""
		if kind == html.StartTagToken || kind == html.SelfClosingTagToken {
			tag, _ := tokens.TagName()
			name = string(tag)
		}
		switch {
		case kind == html.SelfClosingTagToken && !slices.Contains(voidElements, name):
			tokens.NextIsNotRawText()
			raw = strings.TrimSuffix(raw, "/>") + "></" + name + ">"
		case kind == html.TextToken && inCode:
			// Scripts and sheets read "<\/" as "</", which HTML might take for their end.
			raw = strings.ReplaceAll(characterData(raw, asCode, unchanged), "</", `<\/`)
		case kind == html.TextToken:
			raw = characterData(raw, unchanged, html.EscapeString)
		}
		out.WriteString(raw)
		inCode = kind == html.StartTagToken && (name == "style" || name == "script")
	}
	return out.String()
}

var voidElements = strings.Fields("area base br col embed frame hr img input link meta param source track wbr")

func unchanged(text string) string { return text }

// asCode reads a part of a script or a sheet, in which XML knows comments and references.
func asCode(text string) string {
	var out strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, "<!--")
		out.WriteString(html.UnescapeString(before))
		_, text, _ = strings.Cut(rest, "-->")
	}
	return out.String()
}

// characterData drops the marks around CDATA sections, and rewrites what lies outside and inside them.
func characterData(text string, outside, inside func(string) string) string {
	var out strings.Builder
	for text != "" {
		before, rest, _ := strings.Cut(text, "<![CDATA[")
		section, after, _ := strings.Cut(rest, "]]>")
		out.WriteString(outside(before))
		out.WriteString(inside(section))
		text = after
	}
	return out.String()
}
