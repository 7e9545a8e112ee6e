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
	"os"
	"strings"
	"time"
	"unicode"
)

// DefaultURL is where Ollama listens.
const DefaultURL = "http://127.0.0.1:11434/v1"

// KeyVariable holds the server's API key, if it wants one. A flag would show the
// key to every user of the machine.
const KeyVariable = "PLAINVIEW_JUDGE_KEY"

const (
	// startTimeout leaves a server time to load the model.
	startTimeout = 2 * time.Minute
	callTimeout  = 30 * time.Second
	maxReply     = 256 << 10
)

var (
	errNoBoolean = errors.New("the reply is not the one boolean that was asked for")
	errRejected  = errors.New("the server does not accept the request's options")
)

// Client is a judge. It is safe for concurrent use.
type Client struct {
	model    string
	apiKey   string
	options  options
	endpoint *url.URL
	http     *http.Client
}

// New returns a judge, after a trial question has shown that the model answers in
// the right form. An empty baseURL is DefaultURL; one with no path gets /v1.
func New(ctx context.Context, model, baseURL string) (*Client, error) {
	if model == "" {
		return nil, errors.New("the judge needs the name of a model")
	}
	endpoint, err := chatEndpoint(baseURL)
	if err != nil {
		return nil, err
	}
	apiKey := strings.TrimSpace(os.Getenv(KeyVariable))
	if strings.ContainsFunc(apiKey, unicode.IsControl) {
		return nil, errors.New(KeyVariable + " holds a line break or another control character")
	}
	c := &Client{model: model, apiKey: apiKey, endpoint: endpoint, http: &http.Client{
		// Sentences go to this server and no other: no proxy, no redirect.
		Transport:     &http.Transport{IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	if err := c.chooseOptions(ctx); err != nil {
		c.Close()
		return nil, fmt.Errorf("the judge %q cannot start at %s: %w", model, endpoint.Redacted(), err)
	}
	return c, nil
}

// chooseOptions keeps the first set of options under which the trial is answered.
func (c *Client) chooseOptions(ctx context.Context) (err error) {
	for _, c.options = range optionSets {
		_, err = c.ask(ctx, "The shop opens at nine.", startTimeout)
		if !errors.Is(err, errRejected) && !errors.Is(err, errNoBoolean) {
			break
		}
	}
	return err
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
	body, err := json.Marshal(question(c.model, sentence, c.options))
	if err != nil {
		return false, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	request.Header.Set("Content-Type", "application/json")
	if c.apiKey != "" {
		request.Header.Set("Authorization", "Bearer "+c.apiKey)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return false, transportError(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	switch response.StatusCode {
	case http.StatusOK:
		return readRuling(io.LimitReader(response.Body, maxReply))
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		return false, fmt.Errorf("HTTP status %d: %w", response.StatusCode, errRejected)
	case http.StatusUnauthorized, http.StatusForbidden:
		return false, fmt.Errorf("HTTP status %d: check the API key in %s", response.StatusCode, KeyVariable)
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
	// Some servers leave a model's reasoning in the content, before its answer.
	const endOfReasoning = "</think>"
	answer := reply.Choices[0].Message.Content
	if i := strings.LastIndex(answer, endOfReasoning); i >= 0 {
		answer = answer[i+len(endOfReasoning):]
	}
	var ruling map[string]*bool
	if err := json.Unmarshal([]byte(answer), &ruling); err != nil || len(ruling) != 1 || ruling[key] == nil {
		return false, errNoBoolean
	}
	return *ruling[key], nil
}
