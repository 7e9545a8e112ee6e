// Package dom turns bytes into text, and text into an HTML tree of bounded size.
package dom

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/plainview/internal/base/lazy"
)

// Decode returns data as UTF-8. The encoding is that of a byte-order mark, else
// declaredCharset, else the document's own declaration, else UTF-8: nothing is
// guessed. A label that names no encoding is passed over, as browsers do. lossy
// reports bytes that the encoding does not define.
func Decode(data []byte, declaredCharset string, isHTML bool) (text string, lossy bool, err error) {
	label := declaredCharset
	if hasByteOrderMark(data) {
		label = "utf-8" // BOMOverride takes over
	} else if !IsCharset(label) {
		label = ownCharset(data, isHTML)
	}
	encoding, name := charset.Lookup(label)
	if name == "gbk" { // https://encoding.spec.whatwg.org/#gbk-decoder
		encoding, _ = charset.Lookup("gb18030")
	}
	if name == "utf-8" && utf8.Valid(data) {
		return string(bytes.TrimPrefix(data, []byte("\ufeff"))), false, nil
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), data)
	if err != nil {
		return "", false, err
	}
	text = strings.ToValidUTF8(string(decoded), "\ufffd")
	return text, strings.Contains(text, "\ufffd"), nil
}

// IsCharset reports whether browsers know an encoding by this label.
func IsCharset(label string) bool {
	encoding, _ := charset.Lookup(label)
	return encoding != nil
}

func hasByteOrderMark(data []byte) bool {
	return bytes.HasPrefix(data, []byte("\xef\xbb\xbf")) ||
		bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff"))
}

// ownCharset returns the label that a document declares, or that of UTF-8.
func ownCharset(data []byte, isHTML bool) string {
	label := ""
	if isHTML {
		label = metaCharset(data)
	}
	if label == "" && bytes.HasPrefix(data, []byte("<?xml")) {
		declaration, _, _ := bytes.Cut(data, []byte(">"))
		label = labelIn(string(declaration))
	}
	// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
	if _, name := charset.Lookup(label); name == "" || strings.HasPrefix(name, "utf-16") {
		return "utf-8"
	}
	return label
}

// metaCharset returns the first label in a <meta> that names an encoding, as a browser does.
func metaCharset(data []byte) string {
	tokens := html.NewTokenizer(bytes.NewReader(data))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := tokens.Raw()
		if kind == html.TextToken || len(raw) < 5 || !bytes.EqualFold(raw[:5], []byte("<meta")) {
			continue
		}
		if label := charsetOf(tokens.Token()); IsCharset(label) {
			return label
		}
	}
	return ""
}

func charsetOf(meta html.Token) string {
	if meta.Data != "meta" {
		return ""
	}
	content, pragma := "", false
	for _, a := range meta.Attr {
		switch a.Key {
		case "charset":
			return strings.Trim(a.Val, " \t\r\n/")
		case "content":
			content = a.Val
		case "http-equiv":
			pragma = strings.EqualFold(a.Val, "content-type")
		}
	}
	if !pragma {
		return ""
	}
	return labelIn(content)
}

var labelPattern = lazy.Regexp(`(?i)(?:charset|encoding)\s*=\s*["']?([^\s"';?]+)`)

func labelIn(declaration string) string {
	if match := labelPattern().FindStringSubmatch(declaration); match != nil {
		return match[1]
	}
	return ""
}
