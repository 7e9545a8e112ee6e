package mail

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
)

// embedSheet makes a <style> of a link to a stylesheet that the message carries.
// Any other stays a link, which is announced as not loaded.
func (r *reader) embedSheet(link *html.Node, base *url.URL) {
	attribute := func(name string) string {
		if i := slices.IndexFunc(link.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
			return strings.TrimSpace(link.Attr[i].Val)
		}
		return ""
	}
	if rel := strings.Fields(strings.ToLower(attribute("rel"))); !slices.Contains(rel, "stylesheet") || slices.Contains(rel, "alternate") {
		return
	}
	if css, found := r.sheetAt(attribute("href"), base, nil); found {
		link.Data, link.DataAtom = "style", atom.Style
		link.AppendChild(&html.Node{Type: html.TextNode, Data: css})
	}
}

var importRule = lazy.Regexp(`(?i)@import\s*(?:url\(\s*["']?([^"'()\s]+)["']?\s*\)|["']([^"'\n]+)["'])`)

// sheetAt returns a stylesheet that the message carries, with those that it imports as data: URLs.
func (r *reader) sheetAt(address string, base *url.URL, importers []*entity) (css string, found bool) {
	sheet := r.resources[address]
	if absolute, err := base.Parse(address); err == nil && absolute.Scheme != "cid" {
		base = absolute
		if sheet == nil {
			sheet = r.resources[absolute.String()]
		}
	}
	if sheet == nil || sheet.mediaType != "text/css" || len(importers) > limit.ImportDepth || slices.Contains(importers, sheet) {
		return "", false
	}
	css, isDecoded := r.sheets[sheet]
	if !isDecoded {
		var err error
		if css, _, err = sheet.text(); err != nil {
			return "", false
		}
		r.sheets[sheet] = css
	}
	if !r.hasRoomFor(css) {
		return "", false
	}
	return importRule().ReplaceAllStringFunc(css, func(rule string) string {
		match := importRule().FindStringSubmatch(rule)
		if imported, found := r.sheetAt(match[1]+match[2], base, append(importers, sheet)); found && r.hasRoomFor(imported) {
			return `@import url("data:text/css;charset=utf-8;base64,` + base64.StdEncoding.EncodeToString([]byte(imported)) + `")`
		}
		return rule
	}), true
}

// hasRoomFor counts a copy of a sheet, since links and imports can name one many times.
func (r *reader) hasRoomFor(css string) bool {
	r.sheetBytes += len(css)
	return r.sheetBytes <= limit.TextBytes
}
