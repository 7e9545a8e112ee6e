package mail

import (
	"bytes"
	"errors"
	"mime"
	"net/url"
	"strings"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/dom"
)

var (
	errDamaged  = errors.New("the mail is damaged: its parts cannot be found")
	errNoHeader = errors.New("this is not a mail: it has no header")
)

// entity is a message, or one of its parts.
type entity struct {
	header    header
	mediaType string
	body      []byte // still in its transfer encoding
	parts     []*entity
	// unseen is the text before the first part and after the last.
	unseen [][]byte
}

// header has the first value of each field, by its name in lower case.
type header map[string]string

// cutHeader is more forgiving than package net/mail, as mail clients are: the
// header ends at a blank line, and a line that is not a field is passed over.
func cutHeader(message []byte) (header, []byte) {
	h := header{}
	for len(message) > 0 {
		end := bytes.IndexByte(message, '\n') + 1
		if end > 0 && len(bytes.TrimRight(message[:end], "\r\n")) == 0 {
			return h, message[end:]
		}
		for end > 0 && end < len(message) && (message[end] == ' ' || message[end] == '\t') { // a folded line
			next := bytes.IndexByte(message[end:], '\n')
			if end += next + 1; next < 0 {
				end = 0
			}
		}
		if end == 0 {
			end = len(message)
		}
		name, value, isField := strings.Cut(string(message[:end]), ":")
		if name = strings.ToLower(strings.TrimSpace(name)); isField && h[name] == "" && len(h) < mostFields {
			h[name] = strings.Join(strings.Fields(value), " ")
		}
		message = message[end:]
	}
	return h, nil
}

const mostFields = 10_000

// text returns a field with its encoded words decoded.
func (h header) text(name string) string { return decodeWords(h[name]) }

// kind returns a field's value before its parameters, in lower case.
func (h header) kind(name string) string {
	value, _, _ := strings.Cut(h[name], ";")
	value, _, _ = strings.Cut(value, "(") // a comment
	return strings.ToLower(strings.TrimSpace(value))
}

var looseParameter = lazy.Regexp(`;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^;]*))`)

// parameter also reads what package mime does not: a name with spaces and no quotes,
// and a value of RFC 2231 in another encoding than UTF-8.
func (h header) parameter(field, name string) string {
	if _, parameters, err := mime.ParseMediaType(h[field]); err == nil && parameters[name] != "" {
		return parameters[name]
	}
	const most = 16
	for _, match := range looseParameter().FindAllStringSubmatch(h[field], most) {
		switch key, value := strings.ToLower(match[1]), match[2]+strings.TrimSpace(match[3]); {
		case key == name && value != "":
			return value
		case key == name+"*":
			return decodeExtended(value)
		}
	}
	return ""
}

// decodeExtended reads a value of the form charset'language'percent-encoded.
func decodeExtended(value string) string {
	label, _, _ := strings.Cut(value, "'")
	encoded, err := url.PathUnescape(value[strings.LastIndexByte(value, '\'')+1:])
	if err != nil {
		return ""
	}
	text, _, _ := dom.Decode([]byte(encoded), knownCharset(label), false) // it is empty on an error
	return text
}

// splitter counts the parts of one message.
type splitter struct{ parts int }

func (s *splitter) entity(source []byte, defaultType string, depth int) (*entity, error) {
	if s.parts++; s.parts > limit.MailParts {
		return nil, limit.Exceeded("parts of a mail", limit.MailParts)
	}
	if depth > limit.MailDepth {
		return nil, limit.Exceeded("nested parts of a mail", limit.MailDepth)
	}
	e := &entity{mediaType: defaultType}
	e.header, e.body = cutHeader(source)
	if declared := e.header.kind("content-type"); strings.Contains(declared, "/") {
		e.mediaType = declared
	}
	if !strings.HasPrefix(e.mediaType, "multipart/") {
		return e, nil
	}
	if defaultType = "text/plain"; e.mediaType == "multipart/digest" {
		defaultType = messageType
	}
	pieces, epilogue := cutParts(e.body, e.header.parameter("content-type", "boundary"))
	if len(pieces) < 2 {
		return nil, errDamaged // its source would show what the parts hide
	}
	e.unseen = [][]byte{pieces[0], epilogue}
	for _, piece := range pieces[1:] {
		part, err := s.entity(piece, defaultType, depth+1)
		if err != nil {
			return nil, err
		}
		e.parts = append(e.parts, part)
	}
	return e, nil
}

// cutParts returns the preamble and then each part. Package multipart drops the
// preamble, and refuses a mail that is cut short.
func cutParts(body []byte, boundary string) (pieces [][]byte, epilogue []byte) {
	delimiter := []byte("--" + boundary)
	start, end := 0, 0
	for line := range bytes.Lines(body) {
		end += len(line)
		rest, found := bytes.CutPrefix(line, delimiter)
		if rest = bytes.TrimSpace(rest); !found || boundary == "" || len(rest) > 0 && string(rest) != "--" {
			continue
		}
		piece := bytes.TrimSuffix(body[start:end-len(line)], []byte("\n"))
		pieces, start = append(pieces, bytes.TrimSuffix(piece, []byte("\r"))), end
		if len(rest) > 0 || len(pieces) > limit.MailParts+1 {
			return pieces, body[end:]
		}
	}
	return append(pieces, body[start:]), nil
}
