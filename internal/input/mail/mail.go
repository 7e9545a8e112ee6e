// Package mail reads an e-mail, or a web page saved as MHTML, as a mail client
// shows it: the header, the HTML part if there is one, and a list of the attachments.
package mail

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/mediatype"
)

const messageType = "message/rfc822"

// mailFields are those that other text with lines of "name: value" seldom has.
var mailFields = []string{
	"from", "mime-version", "message-id", "received", "return-path", "delivered-to", "dkim-signature", "arc-seal", "x-received",
	"authentication-results", "content-transfer-encoding",
}

// Recognises knows a mail by a header that starts on the first line, and has two fields that are typical of one.
func Recognises(head document.Raw) bool {
	start := withLineFeeds(withoutByteCount(mediatype.TextStart(head.Body)))
	if bytes.HasPrefix(start, []byte("Received: from ")) && bytes.Contains(start, []byte("\nReceived: ")) {
		return true // these fields alone can fill the head
	}
	if bytes.HasPrefix(start, []byte(mboxLine)) {
		_, start, _ = bytes.Cut(start, []byte("\n"))
	}
	name, _, _ := bytes.Cut(start, []byte(":"))
	if bytes.ContainsFunc(name, func(r rune) bool { return r != '-' && (r|0x20 < 'a' || r|0x20 > 'z') && (r < '0' || r > '9') }) {
		return false
	}
	h, _ := cutHeader(start)
	typical := 0
	for _, field := range mailFields {
		if h[field] != "" {
			typical++
		}
	}
	return typical > 1 || typical == 1 && (strings.Contains(h["content-type"], "/") || h["subject"] != "" && strings.Contains(h["from"], "@"))
}

// mboxLine starts each mail in a mailbox, and some programs save a single mail with it.
const mboxLine = "From "

var nextInMbox = lazy.Regexp(`\nFrom \S+ .*\d\d:\d\d.*\n[\w-]+:`)

// withoutByteCount takes a mail out of Apple's .emlx, which has its length on a line before it and a property list after it.
func withoutByteCount(file []byte) []byte {
	const longest = 32
	line, _, found := bytes.Cut(file[:min(len(file), longest)], []byte("\n"))
	count, err := strconv.Atoi(string(bytes.TrimSpace(line)))
	if !found || err != nil || count <= 0 {
		return file
	}
	rest := file[len(line)+1:]
	if count < len(rest) && bytes.HasPrefix(bytes.TrimSpace(rest[count:]), []byte("<?xml")) {
		return rest[:count]
	}
	return rest
}

// withLineFeeds converts a mail whose first line ends in a lone carriage return, or in the
// doubled one that writing it as text on Windows leaves. Its header could not be read otherwise.
func withLineFeeds(body []byte) []byte {
	if end := bytes.IndexAny(body, "\r\n"); end < 0 || body[end] == '\n' || bytes.HasPrefix(body[end:], []byte("\r\n")) {
		return body
	}
	return []byte(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(string(body)))
}

func parse(body []byte) (*message, error) {
	if bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff")) {
		text, _, err := dom.Decode(body, "", false)
		if err != nil {
			return nil, err
		}
		body = []byte(text)
	}
	body = withLineFeeds(withoutByteCount(bytes.TrimLeft(body, "\ufeff \t\r\n")))
	if bytes.HasPrefix(body, []byte(mboxLine)) && nextInMbox().Match(body) {
		return nil, errors.New("this is a mailbox with several mails: save one of them as .eml")
	}
	top, err := (&splitter{}).entity(body, "text/plain", 1)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(append([]string{"to", "subject", "date", "content-type"}, mailFields...), func(f string) bool { return top.header[f] != "" }) {
		return nil, errNoHeader
	}
	m := &message{header: top.header, resources: map[string]*entity{}}
	m.sort(top)
	return m, nil
}

// Read is the [document.ReadFunc] for mail. Each part is styled by itself, so
// that none can hide or restyle the header.
func Read(ctx context.Context, raw document.Raw) (document.Parsed, error) {
	m, err := parse(raw.Body)
	if err != nil {
		return document.Parsed{}, err
	}
	r := &reader{message: m, sheets: map[*entity]string{}}
	if !m.isSavedPage() {
		r.Parts = append(r.Parts, r.heading())
	}
	for _, e := range m.shown {
		if err := r.show(ctx, e); err != nil {
			return document.Parsed{}, err
		}
	}
	r.withhold()
	return r.Parsed, ctx.Err()
}

// Attachment returns the attachment of a mail that is listed under a number.
func Attachment(raw document.Raw, number int) (document.Raw, error) {
	m, err := parse(raw.Body)
	if err != nil {
		return document.Raw{}, err
	}
	if number < 1 || number > len(m.attachments) {
		return document.Raw{}, fmt.Errorf("there is no attachment %d: the mail has %d", number, len(m.attachments))
	}
	e := m.attachments[number-1]
	content := e.content()
	return document.Raw{Body: content, MediaType: e.mediaType, Charset: e.charset(content), Name: e.name()}, nil
}
