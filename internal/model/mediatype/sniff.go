package mediatype

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/atom"
	htmlcharset "golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/plainview/internal/base/lazy"
)

// HeadBytes is how much of a document is looked at to tell its format.
const HeadBytes = 4096

// TextStart returns the start of content as UTF-8, without a byte-order mark or
// leading white space.
func TextStart(content []byte) []byte {
	// An error only means that the head was cut within a character.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content[:min(len(content), HeadBytes)])
	return bytes.TrimLeft(text, space+"\f")
}

var firstTag = lazy.Regexp(`^(?i)<(?:!doctype\s+html|!--|([a-z][a-z0-9]*)[\s/>])`)

// StartsLikeHTML reports whether content begins with HTML's doctype, a comment, or
// a tag of HTML.
func StartsLikeHTML(content []byte) bool {
	match := firstTag().FindSubmatch(TextStart(content))
	return match != nil && (match[1] == nil || atom.Lookup(bytes.ToLower(match[1])) != 0)
}

// signatures start formats whose first kilobyte can be almost all printable.
// Short ones that also start words, such as BM and ID3, are left to the count
// of control bytes.
var signatures = []string{
	"%PDF-", "%!PS-Adobe", `{\rtf`, "!<arch>\n", "GIF87a", "GIF89a", "\x89PNG", "\xff\xd8\xff",
	"PK\x03\x04", "PK\x05\x06", "\x1f\x8b", "Rar!\x1a", "7z\xbc\xaf", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "BZh91AY",
	"\x7fELF", "MZ\x90", "\x00asm", "\xca\xfe\xba\xbe", "\xcf\xfa\xed\xfe", "\xce\xfa\xed\xfe",
	"\xfe\xed\xfa", "\xd0\xcf\x11\xe0", "\xed\xab\xee\xdb", "SQLite format 3\x00", "OggS\x00",
}

// IsBinary reports whether content's first bytes show that it is not text.
// charset is the declared encoding, if any.
func IsBinary(content []byte, charset string) bool {
	head := content[:min(len(content), 1024)]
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
