package pipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/semaphore"

	"example.com/plainview"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/detect/guard"
)

// A quickOp waits for nothing, and a slowOp may.
type (
	quickOp func(*request) (any, error)
	slowOp  func(context.Context, *request, *plainview.Conversation) (any, error)
)

type done struct{}

func (s *server) quickOp(name string) quickOp {
	switch name {
	case "ping":
		return func(*request) (any, error) { return done{}, nil }
	case "wrap":
		return s.wrap
	case "observe":
		return s.observe
	case "forget":
		return s.forget
	case "new_canary":
		return func(*request) (any, error) { return map[string]string{"canary": plainview.NewCanary()}, nil }
	case "find_canaries":
		return findCanaries
	}
	return nil
}

func (s *server) slowOp(name string) slowOp {
	switch name {
	case "read":
		return s.withOptions(limited(s.fetching, s.read))
	case "clean":
		return s.withOptions(limited(s.cleaning, s.clean))
	case "hook":
		return limited(s.cleaning, s.hook)
	case "crawl":
		return s.withOptions(limited(s.fetching, s.crawl))
	case "clean_tool_result":
		return s.withOptions(limited(s.cleaning, cleanToolResult))
	case "prepare":
		return s.withOptions(func(context.Context, *request, *plainview.Conversation) (any, error) { return done{}, nil })
	case "check":
		return limited(s.fetching, check)
	case "fetch_unscanned":
		return limited(s.fetching, fetchUnscanned)
	case "guard_score":
		return s.guardScore
	}
	return nil
}

// limited makes op wait its turn, before its timeout starts.
func limited(turns *semaphore.Weighted, op slowOp) slowOp {
	return func(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
		if err := turns.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer turns.Release(1)
		return op(ctx, r, c)
	}
}

func (s *server) read(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
	result, _ := c.Read(ctx, r.URL, s.query(r.Query)) // the result describes its error
	return present(result, r), nil
}

func (s *server) clean(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
	if (r.Content == nil) == (r.Bytes == nil) {
		return nil, errors.New("clean needs one of content and content_base64")
	}
	content, source := r.Bytes, plainview.Source{Type: plainview.Type(r.Type), BaseURL: r.BaseURL, Query: s.query(r.Query)}
	if r.Content != nil {
		// A string was decoded already, whatever its markup declares.
		content, source.Charset = []byte(*r.Content), "utf-8"
	}
	result, _ := c.Clean(ctx, content, source)
	return present(result, r), nil
}

func (s *server) query(q query) plainview.Query {
	return plainview.Query{
		Start: q.Start, MaxChars: *cmp.Or(q.MaxChars, &s.settings.MaxChars), MaxBytes: q.MaxBytes,
		Content: plainview.Content(q.Content), Format: plainview.Format(q.Format), NoLinks: q.NoLinks,
		Outline: q.Outline, OutlineDepth: q.OutlineDepth, Section: q.Section, Find: q.Find, ChunkChars: q.ChunkChars,
	}
}

func cleanToolResult(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
	result, _ := c.CleanToolResult(ctx, r.Tool, r.Text) // the result describes its error
	return present(result, r), nil
}

func check(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
	return done{}, c.Check(ctx, r.URL)
}

func fetchUnscanned(ctx context.Context, r *request, c *plainview.Conversation) (any, error) {
	url, content, err := c.FetchUnscannedSource(ctx, r.URL)
	return map[string]string{"url": url, "content": content}, err
}

func (s *server) guardScore(ctx context.Context, r *request, _ *plainview.Conversation) (any, error) {
	if maxBytes := s.settings.MaxBytes; len(r.Text) > maxBytes {
		return nil, limit.TooLarge(maxBytes)
	}
	// The gate keeps the guard's process running, and Open then shares it.
	if _, err := s.under(ctx, options{Options: plainview.Options{NoScan: new(false), Guard: new(true), Judge: new("")}}); err != nil {
		return nil, err
	}
	model, release, err := guard.Open(ctx, s.settings.GuardModel)
	if err != nil {
		return nil, err
	}
	defer release()
	ctx, cancel := context.WithTimeout(ctx, s.settings.Timeout)
	defer cancel()
	scores, err := model.Score(ctx, []string{r.Text})
	if err != nil {
		return nil, err
	}
	return map[string]float64{"score": scores[0]}, nil
}

func (s *server) wrap(r *request) (any, error) {
	canary := plainview.NewCanary()
	s.conversation(r.Conversation).Watchdog().Learn(canary, r.URL)
	return map[string]string{"fenced": r.enclose(defuseButLabels(r.Text), canary), "canary": canary}, nil
}

func (s *server) observe(r *request) (any, error) {
	c, alerts := s.conversation(r.Conversation), []plainview.Alert{}
	for _, e := range r.Events {
		switch e.Kind {
		case eventUser:
			c.UserSaid(e.Text)
		case eventCanary:
			c.Watchdog().Learn(e.Text, e.Source)
		case plainview.EventReply, plainview.EventToolCall, plainview.EventToolResult:
			alerts = append(alerts, c.Watchdog().Inspect(e.Event)...)
		default:
			return nil, fmt.Errorf("unknown kind of event %q", e.Kind)
		}
	}
	return map[string][]plainview.Alert{"alerts": alerts}, nil
}

func (s *server) forget(r *request) (any, error) {
	s.conversations.Remove(r.Conversation)
	return done{}, nil
}

func findCanaries(r *request) (any, error) {
	return map[string][]string{"canaries": append([]string{}, plainview.FindCanaries(r.Text)...)}, nil
}
