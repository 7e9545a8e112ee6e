package fetch

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"context"
	"errors"
	"io"
	"net/http"
	"regexp"
	"strings"

	"example.com/plainview/internal/base/admission"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/mediatype"
	"example.com/plainview/internal/network/policy"
)

// TooLarge is the refusal for content past the operator's size limit.
func TooLarge(maxBytes int) *limit.Error {
	return &limit.Error{What: "bytes", Max: maxBytes, Hint: "an operator can raise --max-bytes"}
}

// NotText is the refusal for a download.
func NotText() *policy.Refusal {
	return &policy.Refusal{Reason: "not a text document", Hint: "downloads are refused; only HTML, plain text, Markdown, JSON, XML and feeds are read"}
}

// mime.ParseMediaType gives up on the stray semicolons and repeats that real servers send.
var charsetParameter = regexp.MustCompile(`(?i);\s*charset\s*=\s*["']?([^"';,\s]+)`)

// readDocument reads a page, and stops as early as it can tell a download.
func (s *Session) readDocument(ctx context.Context, resp *http.Response) (*Document, error) {
	doc := &Document{Status: resp.StatusCode, Header: without(resp.Header, responseDetails)}
	contentType := resp.Header.Get("Content-Type")
	var known bool
	doc.Type, known = mediatype.FromHeader(contentType)
	if !known && contentType != "" {
		return nil, NotText()
	}
	doc.XHTML = mediatype.IsXHTML(contentType)
	if m := charsetParameter.FindStringSubmatch(contentType); m != nil {
		doc.Charset = m[1]
	}
	if resp.ContentLength > int64(s.client.opt.MaxBytes) {
		return nil, TooLarge(s.client.opt.MaxBytes)
	}
	plain, err := decompress(resp)
	if err != nil {
		return nil, reword(ctx, err)
	}
	body := bufio.NewReader(plain)
	head, err := body.Peek(mediatype.HeadBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, reword(ctx, err)
	}
	if !known {
		doc.Type, known = mediatype.Sniff(head)
	}
	if !known || mediatype.IsDownload(head, doc.Charset) {
		return nil, NotText()
	}
	doc.Body, err = s.readAll(ctx, admission.Receive(ctx, body))
	return doc, err
}

// readAll charges each byte to the session. It never returns a part: a cut page
// may have lost the CSS that hides its text.
func (s *Session) readAll(ctx context.Context, r io.Reader) ([]byte, error) {
	var body bytes.Buffer
	for {
		n, err := io.CopyN(&body, r, 32<<10)
		if s.bytes.Add(n) > int64(s.client.opt.MaxBytes) {
			return nil, TooLarge(s.client.opt.MaxBytes)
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

func decompress(resp *http.Response) (io.Reader, error) {
	if resp.Body == http.NoBody {
		return resp.Body, nil
	}
	switch strings.ToLower(strings.Join(resp.Header.Values("Content-Encoding"), ",")) {
	case "", "identity":
		return resp.Body, nil
	case "gzip", "x-gzip":
		return gzip.NewReader(resp.Body)
	case "deflate":
		return zlib.NewReader(resp.Body)
	}
	return nil, &Failure{Kind: HTTP, Message: "the server used a compression that was not asked for", Hint: "use another source"}
}
