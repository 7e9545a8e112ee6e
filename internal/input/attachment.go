package input

import (
	"context"
	"errors"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/mail"
	"example.com/plainview/internal/model/document"
)

// HasAttachments reports whether r's format can carry other files.
func (r *Reader) HasAttachments() bool { return r.Name == "mail" }

// Attachment follows raw.Part.Attachments, and returns the file there with its reader.
func (r *Reader) Attachment(ctx context.Context, raw document.Raw) (*Reader, document.Raw, error) {
	options, depth := raw.Options, 0
	for number := range options.Part.Attachments.Numbers() {
		if depth++; depth > limit.MailDepth {
			return nil, raw, limit.Exceeded("attachments within attachments", limit.MailDepth)
		}
		if !r.HasAttachments() {
			return nil, raw, errors.New("that attachment is not a mail, and has no attachments")
		}
		var err error
		if raw, err = mail.Attachment(raw, number); err != nil {
			return nil, raw, err
		}
		if r, err = forAttachment(raw); err != nil {
			return nil, raw, err
		}
	}
	if !r.IsDocument && len(raw.Body) > limit.TextBytes {
		return nil, raw, limit.Exceeded("bytes of text", limit.TextBytes)
	}
	raw.Options = options
	return r, raw, ctx.Err()
}

// forAttachment goes by the name first, as the program that a person opens it with does.
func forAttachment(raw document.Raw) (*Reader, error) {
	if raw.Name == "" || byExtension(raw) == nil && find(func(r *Reader) bool { return r.readsType(raw.MediaType) }) != nil {
		return ForResponse(raw)
	}
	return ForFile(raw, "")
}
