package mail

import (
	"cmp"
	"slices"
	"strings"
)

// message is a mail with its parts sorted by what a mail client does with them.
type message struct {
	header      header
	shown       []*entity
	attachments []*entity
	// unseen are the other alternatives, and the text around parts.
	unseen []*entity
	// resources are what the HTML refers to, by their addresses.
	resources map[string]*entity
	// isSealed is true if content is wrapped by S/MIME or PGP.
	isSealed bool
}

func (m *message) sort(e *entity) {
	for _, text := range e.unseen {
		m.unseen = append(m.unseen, &entity{body: text})
	}
	m.isSealed = m.isSealed || e.mediaType == "multipart/encrypted" || strings.HasSuffix(e.mediaType, "pkcs7-mime")
	switch {
	case e.mediaType == "multipart/alternative":
		m.sortAlternatives(e)
	case e.mediaType == "multipart/related":
		m.sortRelated(e)
	case e.parts != nil:
		for _, part := range e.parts {
			m.sort(part)
		}
	case e.isBody():
		m.shown = append(m.shown, e)
	default:
		m.attachments = append(m.attachments, e)
	}
}

// sortAlternatives shows the last that has HTML, or else the last that has text.
func (m *message) sortAlternatives(e *entity) {
	chosen := e.parts[len(e.parts)-1]
	for _, mediaType := range [...]string{"text/plain", "text/html"} {
		for _, part := range e.parts {
			if part.holds(mediaType) {
				chosen = part
			}
		}
	}
	for _, part := range e.parts {
		if part == chosen || part.mediaType == "text/calendar" {
			m.sort(part)
		} else {
			m.withhold(part)
		}
	}
}

func (m *message) withhold(e *entity) {
	if e.mediaType == "text/plain" || e.mediaType == "text/html" {
		m.unseen = append(m.unseen, e)
	}
	for _, part := range e.parts {
		m.withhold(part)
	}
}

// sortRelated shows the root. The other parts are its pictures and stylesheets, unless they are sent as files.
func (m *message) sortRelated(e *entity) {
	start := e.header.parameter("content-type", "start")
	root := max(slices.IndexFunc(e.parts, func(part *entity) bool { return start != "" && part.header["content-id"] == start }), 0)
	m.sort(e.parts[root])
	for i, part := range e.parts {
		switch {
		case i == root:
		case part.header.kind("content-disposition") == "attachment" || part.name() != "" && !strings.HasPrefix(part.mediaType, "image/"):
			m.attachments = append(m.attachments, part)
			fallthrough
		default:
			m.resources[part.header.text("content-location")] = part
			m.resources["cid:"+strings.Trim(part.header["content-id"], "<>")] = part
		}
	}
}

func (e *entity) holds(mediaType string) bool {
	return e.mediaType == mediaType && e.isBody() || slices.ContainsFunc(e.parts, func(part *entity) bool { return part.holds(mediaType) })
}

// isBody reports whether a client shows a part in the message, and not as a file.
func (e *entity) isBody() bool {
	disposition := e.header.kind("content-disposition")
	return (e.mediaType == "text/plain" || e.mediaType == "text/html") && (disposition == "inline" || disposition == "" && e.name() == "")
}

// name returns the file name of a part, or "".
func (e *entity) name() string {
	return decodeWords(cmp.Or(e.header.parameter("content-disposition", "filename"), e.header.parameter("content-type", "name")))
}
