package httpserver

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/mcpserver"
	"example.com/plainview/internal/network/policy"
)

// answer is what both REST routes return.
type answer struct {
	*plainview.Result
	Fenced string `json:"fenced"`
}

type cleanArguments struct {
	Content    *string          `json:"content"`
	Bytes      []byte           `json:"content_base64"`
	Section    string           `json:"section"`
	Type       string           `json:"type"`
	BaseURL    string           `json:"base_url"`
	StartIndex int              `json:"start_index"`
	MaxLength  int              `json:"max_length"`
	Format     plainview.Format `json:"format"`
	NoLinks    bool             `json:"no_links"`
}

var (
	contents = []plainview.Content{"", plainview.ContentAll, plainview.ContentMain}
	formats  = []plainview.Format{"", plainview.FormatMarkdown, plainview.FormatText}
)

const (
	negativeOffset = "start_index and max_length must not be negative"
	unknownFormat  = "format must be markdown or text"
)

func (s *Server) fetch(w http.ResponseWriter, r *http.Request, body []byte) {
	var args mcpserver.FetchArguments
	switch refusal := decode(body, &args); {
	case refusal != nil:
		refusal.write(w)
	case args.URL == "":
		badRequest("url is required").write(w)
	case args.StartIndex < 0 || args.MaxLength < 0:
		badRequest(negativeOffset).write(w)
	case !slices.Contains(contents, args.Query().Content):
		badRequest("content must be all or main").write(w)
	case !slices.Contains(formats, args.Query().Format):
		badRequest(unknownFormat).write(w)
	case args.OutlineDepth < 0:
		badRequest("outline_depth must not be negative").write(w)
	default:
		result, err := s.gate.Read(r.Context(), args.URL, args.Query())
		s.answer(w, "fetch", result, err)
	}
}

func (s *Server) clean(w http.ResponseWriter, r *http.Request, body []byte) {
	var args cleanArguments
	switch refusal := decode(body, &args); {
	case refusal != nil:
		refusal.write(w)
	case (args.Content == nil) == (args.Bytes == nil):
		badRequest("content is required, or else content_base64").write(w)
	case args.StartIndex < 0 || args.MaxLength < 0:
		badRequest(negativeOffset).write(w)
	case args.Type != "" && !slices.Contains(plainview.Types(), args.Type):
		badRequest("type must be one of " + strings.Join(plainview.Types(), ", ")).write(w)
	case !slices.Contains(formats, args.Format):
		badRequest(unknownFormat).write(w)
	case args.BaseURL != "" && !isURL(args.BaseURL):
		badRequest("base_url must be an http or https URL without credentials").write(w)
	default:
		content, charset := args.Bytes, ""
		if args.Content != nil {
			content, charset = []byte(*args.Content), "utf-8" // JSON is already decoded, whatever the page declares
		}
		result, err := s.gate.Clean(r.Context(), content, plainview.Source{
			Type: plainview.Type(args.Type), BaseURL: args.BaseURL, Charset: charset,
			Query: plainview.Query{Start: args.StartIndex, MaxChars: args.MaxLength, Section: args.Section, Format: args.Format, NoLinks: args.NoLinks},
		})
		s.answer(w, "clean", result, err)
	}
}

func isURL(text string) bool {
	_, err := policy.Parse(text)
	return err == nil
}

// decode ignores unknown fields, as the MCP tools do.
func decode(body []byte, args any) *problem {
	err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return badRequest(wrong.Field + " has the wrong type")
	}
	if err != nil {
		return badRequest("the body must be one JSON object")
	}
	return nil
}

// answer gives 200 to a blocked or failed page too. Other statuses are about
// this server, so that a proxy can act on them.
func (s *Server) answer(w http.ResponseWriter, operation string, result *plainview.Result, err error) {
	switch {
	case errors.Is(err, plainview.ErrBusy):
		busy.write(w)
		return
	case result.Blocked != nil:
		s.meters.countResult(operation, blocked)
	case err != nil:
		s.meters.countResult(operation, failed)
	default:
		s.meters.countResult(operation, delivered)
	}
	writeJSON(w, http.StatusOK, answer{result, result.Fenced()})
}
