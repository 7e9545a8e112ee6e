package input

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"example.com/plainview/internal/input/pdf"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/model/refusal"
)

// NotText is the refusal for a format that has no reader.
func NotText() *refusal.Error {
	return &refusal.Error{Reason: refusal.NotText, Hint: "downloads are refused; the formats that are read are " + strings.Join(Names(), ", ")}
}

// Names lists the formats as --type calls them.
func Names() []string {
	var names []string
	for _, r := range readers {
		if !slices.Contains(names, r.Name) {
			names = append(names, r.Name)
		}
	}
	return names
}

// ForResponse chooses the reader for a server's response, from its first bytes.
// The declared type decides, as in a browser. A name counts where the type says too little.
func ForResponse(raw document.Raw) (*Reader, error) {
	head := headOf(raw)
	return choose(head, func() *Reader {
		switch head.MediaType {
		case "", "unknown/unknown", "application/unknown":
			return byContent(head, textReader)
		case "text/plain":
			if r := byExtension(head); r != nil && !r.Markup && !r.Binary {
				return r
			}
		case "application/rls-services+xml": // what Debian's servers call Rust
			return textReader
		}
		if r := find(func(r *Reader) bool { return r.readsType(head.MediaType) }); r != nil {
			return r
		}
		// A browser would download it, and then it is a file like any other. Servers send
		// source code under many types: TypeScript as video, for one.
		if r := byExtension(head); r != nil && r != htmlReader {
			return r
		}
		return find(func(r *Reader) bool { return r.IsDocument && r.recognises(head) })
	})
}

// ForFile chooses the reader for content at hand. format is one of [Names], or ""
// to go by the name and then by the content.
func ForFile(raw document.Raw, format string) (*Reader, error) {
	named := find(func(r *Reader) bool { return r.Name == format })
	if format != "" && named == nil {
		return nil, fmt.Errorf("type must be one of %s", strings.Join(Names(), ", "))
	}
	raw = headOf(raw)
	reader, err := choose(raw, func() *Reader {
		switch r := byExtension(raw); {
		case named != nil:
			return named
		case r != nil:
			return r
		case raw.Name == "" || raw.Name == "-": // nothing says that it is not a part of a page
			return byContent(raw, htmlReader)
		}
		return byContent(raw, textReader)
	})
	if refused, ok := errors.AsType[*refusal.Error](err); ok && *refused == *NotText() {
		refused.Hint = cmp.Or(unreadKind(raw.Body), refused.Hint+"; UTF-16 needs a byte-order mark or --charset, and UTF-32 is not read")
	}
	return reader, err
}

func headOf(raw document.Raw) document.Raw {
	raw.Body = raw.Body[:min(len(raw.Body), mediatype.HeadBytes)]
	return raw
}

// choose lets the bytes of a binary format overrule whatever is claimed for them.
func choose(head document.Raw, claimed func() *Reader) (*Reader, error) {
	if r := find(func(r *Reader) bool { return r.Binary && r.recognises(head) }); r != nil {
		return r, nil
	}
	switch r := claimed(); {
	case r != nil && r.Binary:
		if err := mislabelled(head.Body); err != nil {
			return nil, err
		}
		return r, nil
	case r != nil && !mediatype.IsBinary(head.Body, head.Charset):
		return r, nil
	case pdf.FollowsOtherBytes(head):
		return pdfReader, nil
	}
	return nil, NotText()
}

func find(matches func(*Reader) bool) *Reader {
	if i := slices.IndexFunc(readers, matches); i >= 0 {
		return readers[i]
	}
	return nil
}

func byContent(head document.Raw, otherwise *Reader) *Reader {
	if r := find(func(r *Reader) bool { return r.recognises(head) }); r != nil {
		return r
	}
	return otherwise
}

func byExtension(raw document.Raw) *Reader {
	return find(func(r *Reader) bool { return slices.Contains(r.Extensions, raw.Extension()) })
}

func (r *Reader) recognises(head document.Raw) bool { return r.Recognises != nil && r.Recognises(head) }

func (r *Reader) readsType(mediaType string) bool {
	return slices.ContainsFunc(r.Types, func(pattern string) bool {
		matches, _ := path.Match(pattern, mediaType) // the patterns are our own, and valid
		return matches
	})
}
