package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
)

// frontend is a long-running command, and the way to ask it for a sample.
type frontend struct {
	cmd  *exec.Cmd
	ask  func(id int) ([]byte, error)
	stop func() error
}

// rig is what the commands read from, and where they keep their state.
type rig struct{ address, home string }

func (r rig) url(id int) string { return fmt.Sprintf("http://%s/%d", r.address, id) }

// watchMemory prints the resident memory of each named command after each eighth of its requests.
func watchMemory(ctx context.Context, names []string, requests int) error {
	const readings = 8
	origin := httptest.NewServer(http.HandlerFunc(serveSamples))
	defer origin.Close()
	home, err := os.MkdirTemp("", "plainview-load")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	r := rig{origin.Listener.Addr().String(), home}
	starts := map[string]func() (*frontend, error){"mcp": r.mcp, "pipe": r.pipe, "wrap": r.wrap, "serve": r.serve}

	step := max(requests/readings, 1)
	fmt.Print("| resident MB after |")
	for done := step; done <= requests; done += step {
		fmt.Printf(" %d |", done)
	}
	fmt.Printf(" CPU ms a request |\n|---|%s\n", strings.Repeat("--:|", requests/step+1))
	for _, name := range names {
		if starts[name] == nil {
			return fmt.Errorf("-memory takes mcp, pipe, wrap and serve, not %q", name)
		}
		f, err := starts[name]()
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Printf("| `%s` |", name)
		if err := errors.Join(f.exercise(ctx, requests, step), f.stop()); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Printf(" %.1f |\n", cpuTime(f.cmd).Seconds()*1000/float64(requests))
	}
	return nil
}

func (f *frontend) exercise(ctx context.Context, requests, step int) error {
	for id := 1; id <= requests; id++ {
		answer, err := f.ask(id)
		if err := errors.Join(err, ctx.Err(), sampleOf(id).check(answer)); err != nil {
			return err
		}
		if id%step == 0 {
			fmt.Printf(" %d |", megabytes(f.cmd, "VmRSS"))
		}
	}
	return nil
}

// fetchArguments asks for the whole page, its text or a passage, by turns.
func (r rig) fetchArguments(id int) object {
	arguments := []object{{}, {"format": "text"}, {"find": sampleOf(id).mark}}[id%3]
	arguments["url"] = r.url(id)
	return arguments
}

func (r rig) mcp() (*frontend, error) {
	c, err := startChild(r.home, "mcp", "--allow-private", r.address)
	if err != nil {
		return nil, err
	}
	ask := func(id int) ([]byte, error) { return c.ask(toolCall(id, "fetch_url", r.fetchArguments(id))) }
	return &frontend{c.cmd, ask, c.stop}, c.initializeMCP()
}

func (r rig) wrap() (*frontend, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	c, err := startChild(r.home, "wrap", "--", self, "-wrapped")
	if err != nil {
		return nil, err
	}
	ask := func(id int) ([]byte, error) { return c.ask(toolCall(id, "read_route", object{"number": id})) }
	return &frontend{c.cmd, ask, c.stop}, c.initializeMCP()
}

func (r rig) pipe() (*frontend, error) {
	const requestsPerConversation = 20
	c, err := startChild(r.home, "pipe", "--allow-private", r.address)
	if err != nil {
		return nil, err
	}
	ask := func(id int) ([]byte, error) {
		s := sampleOf(id)
		request := object{"op": "read", "url": r.url(id)} // most are, so that the cache fills
		switch id % 5 {
		case 0:
			request = object{"op": "clean", "content": s.content, "type": s.kind}
		case 1:
			request = object{"op": "clean_tool_result", "tool": "read_route", "text": s.content}
		}
		request["id"], request["conversation"] = id, fmt.Sprint(id/requestsPerConversation)
		return c.ask(request)
	}
	_, err = c.out.ReadBytes('\n') // the greeting
	return &frontend{c.cmd, ask, c.stop}, err
}

func (r rig) serve() (*frontend, error) {
	s, err := startServer(*binary, r.address, nil)
	if err != nil {
		return nil, err
	}
	c := &client{http: &http.Client{Transport: &http.Transport{}}, server: s}
	ask := func(id int) ([]byte, error) {
		switch id % 4 {
		case 0:
			return c.post("/v1/clean", object{"content": sampleOf(id).content, "type": sampleOf(id).kind})
		case 1:
			return c.post("/mcp", toolCall(id, "fetch_url", r.fetchArguments(id)))
		}
		return c.post("/v1/fetch", r.fetchArguments(id))
	}
	return &frontend{s.cmd, ask, s.stop}, nil
}
