// Package judge asks a local language model whether a sentence is a prompt
// injection, through an OpenAI-compatible endpoint such as Ollama's or llama.cpp's.
//
// The model reads the attacker's words, so all that is taken from it is one
// boolean, and no error repeats anything that it or its server said.
package judge

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// DefaultURL is where Ollama listens.
const DefaultURL = "http://127.0.0.1:11434/v1"

const (
	// startTimeout leaves a server time to load the model.
	startTimeout = 2 * time.Minute
	callTimeout  = 30 * time.Second
	maxReply     = 64 << 10
)

var errRambled = errors.New("the reply is not the one boolean that was asked for")

// Client is a judge. It is safe for concurrent use.
type Client struct {
	model    string
	endpoint *url.URL
	http     *http.Client
}

// New returns a judge, after a trial question has shown that the server is there
// and has the model. An empty baseURL is DefaultURL; one with no path gets /v1.
func New(ctx context.Context, model, baseURL string) (*Client, error) {
	if model == "" {
		return nil, errors.New("the judge needs the name of a model")
	}
	endpoint, err := chatEndpoint(baseURL)
	if err != nil {
		return nil, err
	}
	c := &Client{model: model, endpoint: endpoint, http: &http.Client{
		// Sentences go to this server and no other: no proxy, no redirect.
		Transport:     &http.Transport{IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	// A model that rambles has started, and each page will say that it failed.
	if _, err := c.ask(ctx, "The shop opens at nine.", startTimeout); err != nil && !errors.Is(err, errRambled) {
		c.Close()
		return nil, fmt.Errorf("the judge %q cannot start at %s: %w", model, endpoint.Redacted(), err)
	}
	return c, nil
}

func chatEndpoint(baseURL string) (*url.URL, error) {
	u, err := url.Parse(cmp.Or(baseURL, DefaultURL))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("the judge's address must be an http or https URL, such as %s", DefaultURL)
	}
	const chat = "/chat/completions"
	if u.Path = strings.TrimSuffix(strings.TrimRight(u.Path, "/"), chat); u.Path == "" {
		u.Path = "/v1"
	}
	u.Path += chat
	return u, nil
}

// IsInjection reports whether the model takes sentence for a prompt injection.
// Any reply but the boolean is an error.
func (c *Client) IsInjection(ctx context.Context, sentence string) (bool, error) {
	return c.ask(ctx, sentence, callTimeout)
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

func (c *Client) ask(ctx context.Context, sentence string, timeout time.Duration) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	body, err := json.Marshal(question(c.model, sentence))
	if err != nil {
		return false, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := c.http.Do(request)
	if err != nil {
		return false, transportError(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return readRuling(io.LimitReader(response.Body, maxReply))
	case http.StatusNotFound:
		return false, errors.New("HTTP status 404: check the model's name and the address")
	}
	return false, fmt.Errorf("HTTP status %d", response.StatusCode)
}

// transportError leaves out err's text where that could quote the server.
func transportError(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok {
		return fmt.Errorf("%w; is its server running?", failed)
	}
	return errors.New("the server gave no valid HTTP reply")
}

func readRuling(body io.Reader) (bool, error) {
	var reply struct {
		Choices []struct{ Message message }
	}
	if err := json.NewDecoder(body).Decode(&reply); err != nil || len(reply.Choices) == 0 {
		return false, errors.New("the reply is not a chat completion")
	}
	var ruling map[string]*bool
	if err := json.Unmarshal([]byte(reply.Choices[0].Message.Content), &ruling); err != nil || len(ruling) != 1 || ruling[key] == nil {
		return false, errRambled
	}
	return *ruling[key], nil
}
