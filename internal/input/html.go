package input

import (
	"bytes"
	"context"

	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/input/mail"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/mediatype"
)

const xhtmlType = "application/xhtml+xml"

func readHTML(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	if raw.MediaType == "" && isWebArchive(raw.Body) {
		return mail.Read(ctx, raw)
	}
	if raw.MediaType == xhtmlType || raw.MediaType == "" && (raw.Extension() == "xhtml" || raw.Extension() == "xht") {
		tree, err := dom.ParseXHTML(ctx, raw.Text)
		return document.Parsed{Tree: tree, BrowserType: xhtmlType}, err
	}
	tree, err := dom.Parse(ctx, raw.Text)
	return document.Parsed{Tree: tree, BrowserType: "text/html"}, err
}

// startsLikeHTML looks past an XML declaration, which many pages have that are not well formed.
func startsLikeHTML(head document.Raw) bool {
	start := mediatype.TextStart(head.Body)
	if declaration, rest, _ := bytes.Cut(start, []byte("?>")); bytes.HasPrefix(declaration, []byte("<?xml")) {
		rest = bytes.ToLower(bytes.TrimSpace(rest))
		return bytes.HasPrefix(rest, []byte("<html")) || bytes.HasPrefix(rest, []byte("<!doctype html"))
	}
	return mediatype.StartsLikeHTML(start)
}

// isWebArchive reports whether content is MHTML. Its markup is encoded as in an
// e-mail, so read as HTML it would hide nothing.
func isWebArchive(content []byte) bool {
	head := mediatype.TextStart(content)
	if bytes.HasPrefix(head, []byte("<")) {
		return false
	}
	head = bytes.ToLower(head)
	startsWithHeader := bytes.HasPrefix(head, []byte("from:")) || bytes.HasPrefix(head, []byte("mime-version:"))
	return startsWithHeader && bytes.Contains(head, []byte("\ncontent-type: multipart/related"))
}
