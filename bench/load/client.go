package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var errBusy = errors.New("busy")

// client has one connection, and asks for one thing at a time.
type client struct {
	http    *http.Client
	server  *server
	site    site
	origin  string
	results *tally
}

type object = map[string]any

// part is one answer's share of a page.
type part struct {
	text string
	next int // 0 at the end
}

// readPage reads a page in one of four ways, by turns.
func (c *client) readPage(id int) {
	url := fmt.Sprintf("%s/%d", c.origin, id)
	ways := []func(start int) (part, error){
		func(start int) (part, error) { return c.rest("/v1/fetch", object{"url": url, "start_index": start}) },
		func(start int) (part, error) { // in about three parts
			return c.rest("/v1/fetch", object{"url": url, "start_index": start, "max_length": 140 * c.site.sections})
		},
		func(start int) (part, error) { return c.mcp(object{"url": url, "start_index": start}) },
		func(start int) (part, error) {
			return c.rest("/v1/clean", object{"content": c.site.page(id), "start_index": start})
		},
	}
	way, text := id%len(ways), ""
	for start, more := 0, true; more; {
		began := time.Now()
		p, err := ways[way](start)
		latency := time.Since(began)
		text, start, more = text+p.text, p.next, err == nil && p.next > start
		if err == nil && !more {
			err = c.site.check(id, text, way != len(ways)-1)
		}
		c.results.note(latency, err)
		if errors.Is(err, errBusy) {
			time.Sleep(time.Second) // as Retry-After says
		}
	}
}

func (c *client) post(route string, body object) ([]byte, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequest(http.MethodPost, c.server.url+route, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	req.Header = http.Header{
		"Authorization": {"Bearer " + c.server.token},
		"Content-Type":  {"application/json"},
		"Accept":        {"application/json, text/event-stream"},
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, err
	}
	defer func() { _ = resp.Body.Close() }()
	switch resp.StatusCode {
	case http.StatusOK:
		return io.ReadAll(resp.Body)
	case http.StatusServiceUnavailable:
		return nil, errBusy
	}
	return nil, fmt.Errorf("%s: %s", route, resp.Status)
}

func (c *client) rest(route string, arguments object) (part, error) {
	body, err := c.post(route, arguments)
	if err != nil {
		return part{}, err
	}
	var result struct {
		Text, Fenced string
		NextStart    int `json:"next_start"`
	}
	if err := json.Unmarshal(body, &result); err != nil {
		return part{}, err
	}
	inside, err := unfence(result.Fenced)
	if err == nil && (inside.next != result.NextStart || !strings.Contains(inside.text, strings.TrimSpace(result.Text))) {
		err = fmt.Errorf("%s: the fenced text differs from the Result", route)
	}
	return part{result.Text, result.NextStart}, err
}

func (c *client) mcp(arguments object) (part, error) {
	stream, err := c.post("/mcp", object{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": object{"name": "fetch_url", "arguments": arguments}})
	if err != nil {
		return part{}, err
	}
	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	_, data, _ := bytes.Cut(stream, []byte("data:"))
	if json.Unmarshal(data, &reply) != nil || len(reply.Result.Content) != 1 {
		return part{}, fmt.Errorf("/mcp: %.200q", stream)
	}
	if strings.HasPrefix(reply.Result.Content[0].Text, "error: too busy") {
		return part{}, errBusy
	}
	return unfence(reply.Result.Content[0].Text)
}

var (
	opening    = regexp.MustCompile(`\A(\[plainview\].*\n)?<(untrusted_web_content_\w+) source=".*">\n\[PLAINVIEW-CANARY-[\w-]+\]\n`)
	continuing = regexp.MustCompile(`continue at (\d+)`)
)

func unfence(fenced string) (p part, err error) {
	m := opening.FindStringSubmatch(fenced[:min(len(fenced), 1000)])
	if m == nil {
		return p, fmt.Errorf("no fence: %.200q", fenced)
	}
	var closed bool
	if p.text, _, closed = strings.Cut(fenced[len(m[0]):], "</"+m[2]+">"); !closed {
		return p, errors.New("the fence has no end")
	}
	if next := continuing.FindStringSubmatch(m[1]); next != nil {
		p.next, err = strconv.Atoi(next[1])
	}
	return p, err
}
