package mail

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/input/htmltree"
	"example.com/plainview/internal/model/document"
)

// isSavedPage reports whether a browser wrote the header, and shows none of it.
func (m *message) isSavedPage() bool {
	return strings.Contains(m.header["from"], "Saved by") && m.header["to"] == "" && m.header.kind("content-type") == "multipart/related"
}

var shownFields = []string{"From", "Sender", "Reply-To", "To", "Cc", "Bcc", "Date"}

// heading returns what a client shows above the message. The attachments are
// there too, so that the first part of a long mail names them.
func (r *reader) heading() document.Parsed {
	m, subject := r.message, r.field("subject")
	b := htmltree.New(subject)
	b.Text(b.Add(b.Body, atom.H1), subject)
	fields := b.Add(b.Body, atom.P)
	for _, name := range shownFields {
		if value := r.field(strings.ToLower(name)); value != "" {
			b.Text(fields, name+": "+value)
			b.Add(fields, atom.Br)
		}
	}
	if len(m.attachments) > 0 {
		b.Text(b.Add(b.Body, atom.P), "Attachments, by section name:")
	}
	list := b.Add(b.Body, atom.Ul)
	for i, e := range m.attachments {
		b.Text(b.Add(list, atom.Li), fmt.Sprintf("attachment=%d: %s (%s)", i+1, e.label(), e.size()))
	}
	if b.Body.FirstChild.FirstChild != nil || fields.FirstChild != nil {
		b.Add(b.Body, atom.Hr)
	}
	if m.isSealed {
		b.Text(b.Add(b.Body, atom.P), "[encrypted or signed content, not read]")
	}
	return document.Parsed{Tree: b.Root, Offline: true}
}

// field returns a field of the header. Bytes that are not UTF-8 are in the encoding of the mail's text.
func (r *reader) field(name string) string {
	value := r.header[name]
	if !utf8.ValidString(value) {
		label := ""
		if len(r.shown) > 0 {
			label = r.shown[0].charset([]byte(value))
		}
		var lossy bool
		value, lossy, _ = dom.Decode([]byte(value), label, false) // it is empty on an error
		r.lossy = r.lossy || lossy
	}
	return decodeWords(value)
}

func (e *entity) label() string {
	const longest = 255 // bytes in a file's name
	name := e.name()
	if name == "" && e.mediaType == messageType {
		h, _ := cutHeader(e.body)
		name = strings.TrimSuffix("a mail: "+h.text("subject"), ": ")
	}
	name = strings.ToValidUTF8(name[:min(len(name), longest)], "")
	if e.mediaType == "text/calendar" {
		return cmp.Or(name, "a calendar entry")
	}
	return cmp.Or(name, "a file")
}

// size is an estimate, so that nothing is decoded that is not read.
func (e *entity) size() string {
	const base64Line, bytesInLine = 77, 57
	size := float64(len(e.body))
	if e.header.kind("content-transfer-encoding") == "base64" {
		size = size * bytesInLine / base64Line
	}
	if size >= 1e6 {
		return fmt.Sprintf("%.1f MB", size/1e6)
	}
	return fmt.Sprintf("%.0f KB", max(size/1e3, 1))
}
