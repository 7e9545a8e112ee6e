package pipe

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"example.com/plainview"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/guard"
)

// Protocol changes only when a client of the last one would break.
const Protocol = 1

// greeting is the first line of output.
type greeting struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
}

// request has the fields of every op.
type request struct {
	ID           *int64  `json:"id"`
	Op           string  `json:"op"`
	Options      options `json:"options"`
	Conversation string  `json:"conversation"`

	URL     string      `json:"url"`
	Text    string      `json:"text"`
	Content *string     `json:"content"`
	Bytes   []byte      `json:"content_base64"`
	Type    string      `json:"type"`
	BaseURL string      `json:"base_url"`
	Query   query       `json:"query"`
	Crawl   crawlBounds `json:"crawl"`
	Tool    string      `json:"tool"`

	Fence         plainview.FenceStyle `json:"fence"`
	FenceExcerpts int                  `json:"fence_excerpts"`

	Step   step    `json:"step"`
	Events []event `json:"events"`
	Target int64   `json:"target"`
}

type query struct {
	Start        int    `json:"start"`
	MaxChars     *int   `json:"max_chars"` // nil is the operator's, and 0 no cap
	MaxBytes     int    `json:"max_bytes"`
	Content      string `json:"content"`
	Format       string `json:"format"`
	NoLinks      bool   `json:"no_links"`
	Outline      bool   `json:"outline"`
	OutlineDepth int    `json:"outline_depth"`
	Section      string `json:"section"`
	Find         string `json:"find"`

	ChunkChars int `json:"chunk_chars"`
}

type event struct {
	plainview.Event
	Source string `json:"source"`
}

// The kinds of event besides the watchdog's.
const (
	eventUser   plainview.EventKind = "user"
	eventCanary plainview.EventKind = "canary"
)

type reply struct {
	ID     *int64   `json:"id"`
	Result any      `json:"result,omitempty"`
	Error  *failure `json:"error,omitempty"`
}

type failure struct {
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Hint    string `json:"hint,omitempty"`
}

// setupError is a gate that could not be opened.
type setupError struct{ error }

func describe(err error) *failure {
	if blocked, ok := errors.AsType[*plainview.BlockedError](err); ok {
		return &failure{"blocked", blocked.Reason, blocked.Hint}
	}
	if failed, ok := errors.AsType[*plainview.FetchError](err); ok {
		return &failure{"failed", failed.Message, failed.Hint}
	}
	if exceeded, ok := errors.AsType[*limit.Error](err); ok {
		return &failure{"blocked", err.Error(), exceeded.Advice()}
	}
	kind := "invalid"
	switch {
	case is[setupError](err):
		kind = "setup"
	case errors.Is(err, context.Canceled):
		kind = "canceled"
	case is[*guard.Error](err), errors.Is(err, context.DeadlineExceeded):
		kind = "unavailable"
	}
	return &failure{Kind: kind, Message: err.Error()}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// parse refuses a field that it does not know, since ignoring an option could
// leave a protection off. With an error, the request still has what names it.
func parse(line []byte) (*request, error) {
	r := &request{}
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(r)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
		return salvage(line), fmt.Errorf("%s must be of type %s", mismatch.Field, mismatch.Type.Kind())
	}
	if err != nil {
		return salvage(line), fmt.Errorf("not a request: %w", err)
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return r, errors.New("a line holds one request")
	}
	return r, r.validate()
}

func (r *request) validate() error {
	switch {
	case r.ID == nil && r.Op != "cancel":
		return errors.New("a request needs an id, which is an integer")
	case len(r.Conversation) > limit.PipeNameBytes:
		return limit.Exceeded("bytes in a conversation's name", limit.PipeNameBytes)
	case r.Fence != "" && r.Fence != plainview.FenceTags && r.Fence != plainview.FenceSandbox:
		return errors.New("fence must be tags or sandbox")
	}
	return nil
}

// salvage reads id and op from a line that is faulty or cut short, so that the
// error reaches whoever waits for it.
func salvage(line []byte) *request {
	r := &request{}
	decoder := json.NewDecoder(bytes.NewReader(line))
	if token, _ := decoder.Token(); token != json.Delim('{') {
		return r
	}
	for decoder.More() {
		name, err := decoder.Token()
		var value json.RawMessage
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		if name == "id" && json.Unmarshal(value, &r.ID) != nil {
			r.ID = nil
		} else if name == "op" {
			_ = json.Unmarshal(value, &r.Op) // stays empty
		}
	}
	return r
}
