package plainview

import (
	"context"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/input"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/network/fetch"
	"example.com/plainview/internal/network/policy"
)

// parsed is a document that its format's reader has read.
type parsed struct {
	fetched *fetch.Document // without a Location for content at hand that has no base URL
	reader  *input.Reader
	input.Document
	isAttachment bool
	// noMain is true if the page is given once, and whole. A fetched one is kept for any later query.
	noMain bool
}

func (in *parsed) baseURL() string {
	if in.fetched.Location == nil {
		return ""
	}
	return in.fetched.Location.String()
}

func parse(ctx context.Context, reader *input.Reader, doc *fetch.Document) (*parsed, error) {
	doc.Options = readOptions(ctx)
	in := &parsed{fetched: doc, reader: reader, isAttachment: reader.HasAttachments() && doc.Part.Attachments != ""}
	raw := doc.Raw
	var err error
	if in.isAttachment {
		if in.reader, raw, err = reader.Attachment(ctx, raw); err != nil {
			return nil, err
		}
	}
	if err = admission.Work(ctx, in.reader.Memory(raw.Body)); err != nil {
		return nil, err
	}
	in.Document, err = in.reader.Read(ctx, raw)
	if in.isAttachment {
		in.Offline, in.BrowserType = true, "" // a request would tell the sender that it was read
	}
	return in, err
}

// acceptDownload decides from a response's first bytes whether to read on.
func (g *Gate) acceptDownload(head document.Raw) (*limit.Error, error) {
	reader, err := input.ForResponse(head)
	if err != nil {
		return nil, err
	}
	return g.sizeLimit(reader)
}

func parseResponse(ctx context.Context, doc *fetch.Document) (*parsed, error) {
	reader, err := input.ForResponse(doc.Raw)
	if err != nil {
		return nil, err
	}
	return parse(ctx, reader, doc)
}

// fetchAndParse follows refreshes as the redirects that they are.
func fetchAndParse(ctx context.Context, session *fetch.Session, u *policy.URL) (*parsed, error) {
	for {
		doc, err := session.Page(ctx, u)
		if err != nil {
			return nil, err
		}
		in, err := parseResponse(ctx, doc)
		if err != nil {
			return nil, err
		}
		target, refreshes := in.refresh()
		if !refreshes {
			return in, nil
		}
		if u, err = doc.Location.Resolve(target); err != nil {
			return nil, err
		}
		if u.String() == doc.Location.String() {
			return in, nil // a page that reloads itself
		}
	}
}

func (in *parsed) refresh() (target string, ok bool) {
	if in.BrowserType == "" {
		return extract.Refresh(in.fetched.Header.Get("Refresh"), nil)
	}
	return extract.Refresh(in.fetched.Header.Get("Refresh"), in.Tree)
}
