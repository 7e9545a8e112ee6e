// Package mediatype tells the kinds of text that are read from downloads.
package mediatype

import (
	"bytes"
	"net/http"
	"strings"

	htmlcharset "golang.org/x/net/html/charset"
)

// Type is a media type that is read. It is always one of our constants, never
// a server's own words.
type Type string

// The types that are read.
const (
	HTML     Type = "text/html"
	Text     Type = "text/plain"
	Markdown Type = "text/markdown"
	JSON     Type = "application/json"
	XML      Type = "application/xml" // feeds too
)

// FromHeader returns the type that a Content-Type names, if it is one that is read.
func FromHeader(contentType string) (Type, bool) {
	name := nameIn(contentType)
	switch name {
	case "text/html", xhtml:
		return HTML, true
	case "text/plain":
		return Text, true
	case "text/markdown", "text/x-markdown":
		return Markdown, true
	case "application/json", "text/json", "application/x-ndjson", "application/jsonl":
		return JSON, true
	case "application/xml", "text/xml":
		return XML, true
	}
	switch {
	case !strings.HasPrefix(name, "application/"):
		return "", false
	case strings.HasSuffix(name, "+json"):
		return JSON, true
	case strings.HasSuffix(name, "+xml"):
		return XML, true
	}
	return "", false
}

const xhtml = "application/xhtml+xml"

// IsXHTML reports whether a Content-Type has browsers read HTML by the rules of XML.
func IsXHTML(contentType string) bool { return nameIn(contentType) == xhtml }

func nameIn(contentType string) string {
	name, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	return strings.TrimSpace(name)
}

// IsWebArchive reports whether content is MHTML. Its markup is encoded as in an
// e-mail, so read as HTML it would hide nothing.
func IsWebArchive(content []byte) bool {
	head := bytes.ToLower(bytes.TrimPrefix(content[:min(len(content), 4*HeadBytes)], []byte("\ufeff")))
	startsWithHeader := bytes.HasPrefix(head, []byte("from:")) || bytes.HasPrefix(head, []byte("mime-version:"))
	return startsWithHeader && bytes.Contains(head, []byte("\ncontent-type: multipart/related"))
}

// Sniff returns the type of content that came without one, as a browser would.
func Sniff(content []byte) (Type, bool) {
	return FromHeader(http.DetectContentType(bytes.TrimPrefix(content, []byte("\ufeff"))))
}

// HeadBytes is how much of the content [IsDownload] looks at.
const HeadBytes = 1024

// signatures start formats whose first kilobyte can be almost all printable.
// Short ones that also start words, such as BM and ID3, are left to the count
// of control bytes.
var signatures = []string{
	"%PDF-", "%!PS-Adobe", `{\rtf`, "!<arch>\n", "GIF87a", "GIF89a", "\x89PNG", "\xff\xd8\xff",
	"PK\x03\x04", "PK\x05\x06", "\x1f\x8b", "Rar!\x1a", "7z\xbc\xaf", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "BZh91AY",
	"\x7fELF", "MZ\x90", "\x00asm", "\xca\xfe\xba\xbe", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe",
	"\xfe\xed\xfa", "\xd0\xcf\x11\xe0", "\xed\xab\xee\xdb", "SQLite format 3\x00", "OggS\x00",
}

// IsDownload reports whether content's first bytes show that it is not text.
// charset is the declared encoding, if any.
func IsDownload(content []byte, charset string) bool {
	head := content[:min(len(content), HeadBytes)]
	for _, s := range signatures {
		if bytes.HasPrefix(head, []byte(s)) {
			return true
		}
	}
	if bytes.HasPrefix(head, []byte("MZ")) && bytes.IndexByte(head, 0) >= 0 {
		return true
	}
	// UTF-32 would pass for UTF-16, in which its markup is text and hides nothing.
	if bytes.HasPrefix(head, []byte("\xff\xfe\x00\x00")) {
		return true
	}
	// UTF-16 is full of control bytes.
	if _, name := htmlcharset.Lookup(charset); strings.HasPrefix(name, "utf-16") ||
		bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		return false
	}
	// Real pages hold a stray control byte or two; a tenth of compressed data is such bytes.
	controls := 0
	for _, b := range head {
		if b < ' ' && !strings.ContainsRune("\t\n\v\f\r\x1b", rune(b)) {
			controls++
		}
	}
	return controls > 4 && controls*25 > len(head)
}
