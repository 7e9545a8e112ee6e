package fetch

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/network/policy"
)

// Document is a whole response in a format that is read.
type Document struct {
	document.Raw
	Location  *policy.URL // after redirects
	Redirects int
	Status    int
	Header    http.Header // for a browser; never emitted
}

// readDocument reads a page, and stops as early as it can tell a download.
func (s *Session) readDocument(ctx context.Context, resp *http.Response, u *policy.URL) (*Document, error) {
	declared := mediatype.FromHeader(resp.Header)
	doc := &Document{
		Raw:      document.Raw{MediaType: declared.Essence, Charset: declared.Charset, Name: u.FileName(), URL: u.String()},
		Location: u, Redirects: s.redirects, Status: resp.StatusCode, Header: without(resp.Header, responseDetails),
	}
	plain, err := decompress(resp)
	if err != nil {
		return nil, reword(ctx, err)
	}
	body := bufio.NewReaderSize(plain, mediatype.HeadBytes)
	head, err := body.Peek(mediatype.HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, reword(ctx, err)
	}
	doc.Body = head
	size, err := s.client.opt.Accept(doc.Raw)
	if err != nil {
		return nil, err
	}
	if resp.ContentLength > int64(size.Max) {
		return nil, size
	}
	doc.Body, err = s.readAll(ctx, admission.Receive(ctx, body), size)
	return doc, err
}

// readAll charges each byte to the session, and returns size once that is passed.
// It never returns a part: a cut page may have lost the CSS that hides its text.
func (s *Session) readAll(ctx context.Context, r io.Reader, size *limit.Error) ([]byte, error) {
	var body bytes.Buffer
	for {
		n, err := io.CopyN(&body, r, 32<<10)
		if s.bytes.Add(n) > int64(size.Max) {
			return nil, size
		}
		if errors.Is(err, io.EOF) {
			return body.Bytes(), nil
		}
		if errors.Is(err, admission.ErrBusy) {
			return nil, err
		}
		if err != nil {
			return nil, reword(ctx, err)
		}
	}
}
