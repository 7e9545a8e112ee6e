package mail

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"

	"example.com/plainview/internal/base/lazy"
)

// charsetAliases are the names that mail programs write and browsers do not know.
var charsetAliases = map[string]string{"cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5"}

// knownCharset returns the name by which browsers know an encoding, or label if they have none.
func knownCharset(label string) string {
	_, name := charset.Lookup(cmp.Or(charsetAliases[strings.ToLower(label)], label))
	return cmp.Or(name, label)
}

var (
	words = mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	// wordStart matches up to an encoded word's text, with the language of RFC 2231.
	wordStart = lazy.Regexp(`=\?([\w.:-]+)(?:\*[\w-]*)?(\?[bBqQ]\?)`)
)

// decodeWords renames each charset first, or package mime would take ISO-8859-1 at
// its word and lose the euro signs, dashes and quotes of windows-1252.
func decodeWords(value string) string {
	renamed := wordStart().ReplaceAllStringFunc(value, func(start string) string {
		match := wordStart().FindStringSubmatch(start)
		return "=?" + knownCharset(match[1]) + match[2]
	})
	if decoded, err := words.DecodeHeader(renamed); err == nil {
		value = decoded
	}
	return strings.ToValidUTF8(value, "\ufffd")
}

// content returns the body without its transfer encoding.
func (e *entity) content() []byte {
	switch e.header.kind("content-transfer-encoding") {
	case "base64":
		return decodeBase64(e.body)
	case "quoted-printable":
		return decodeQuoted(e.body)
	}
	return e.body
}

// decodeQuoted keeps the bytes that should have been escaped, as mail clients do.
// Package quotedprintable refuses them.
func decodeQuoted(encoded []byte) []byte {
	content := make([]byte, 0, len(encoded))
	for line := range bytes.Lines(encoded) {
		lineEnd := line[len(bytes.TrimRight(line, "\r\n")):]
		line, isSoft := bytes.CutSuffix(bytes.TrimRight(line, " \t\r\n"), []byte("="))
		for i := 0; i < len(line); i++ {
			content = append(content, line[i])
			if line[i] == '=' && i+2 < len(line) {
				if _, err := hex.Decode(content[len(content)-1:], line[i+1:i+3]); err == nil {
					i += 2
				}
			}
		}
		if !isSoft {
			content = append(content, lineEnd...)
		}
	}
	return content
}

// decodeBase64 passes over other characters, as RFC 2045 asks, and goes on after padding.
func decodeBase64(encoded []byte) []byte {
	content := make([]byte, 0, base64.RawStdEncoding.DecodedLen(len(encoded)))
	var letters []byte
	for run := range bytes.SplitSeq(encoded, []byte("=")) {
		letters = letters[:0]
		for _, c := range run {
			if c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '+' || c == '/' {
				letters = append(letters, c)
			}
		}
		content, _ = base64.RawStdEncoding.AppendDecode(content, letters) // it can only fail on one last letter, which holds no byte
	}
	return content
}

// unflow joins the lines that the sender's program wrapped, as RFC 3676 says. If
// deletesSpace, the space at the end of such a line was only its sign.
func unflow(text string, deletesSpace bool) string {
	const signatureLine = "-- "
	var out strings.Builder
	isOpen, openQuotes := false, ""
	for line := range strings.SplitSeq(text, "\n") {
		rest := strings.TrimLeft(line, ">")
		quotes := line[:len(line)-len(rest)]
		rest = strings.TrimPrefix(rest, " ")
		if !isOpen || quotes != openQuotes || rest == signatureLine {
			out.WriteString("\n" + quotes)
			if quotes != "" && rest != "" {
				out.WriteString(" ")
			}
		}
		if isOpen, openQuotes = strings.HasSuffix(rest, " ") && rest != signatureLine, quotes; isOpen && deletesSpace {
			rest = rest[:len(rest)-1]
		}
		out.WriteString(rest)
	}
	return out.String()[1:]
}

// charset returns the encoding of a part's content. Programs write ASCII when they were told of none.
func (e *entity) charset(content []byte) string {
	label := e.header.parameter("content-type", "charset")
	if strings.EqualFold(label, "us-ascii") && utf8.Valid(content) {
		return "utf-8"
	}
	return knownCharset(label)
}
