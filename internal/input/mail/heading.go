package mail

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/net/html/atom"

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
func (m *message) heading() document.Parsed {
	subject := m.header.text("subject")
	b := htmltree.New(subject)
	b.Text(b.Add(b.Body, atom.H1), subject)
	fields := b.Add(b.Body, atom.P)
	for _, name := range shownFields {
		if value := m.header.text(strings.ToLower(name)); value != "" {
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
	return document.Parsed{Tree: b.Root, Offline: true}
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
