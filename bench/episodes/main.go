// Command episodes replays recorded tool calls through the Claude Code hook, with
// detection off, and counts the attacks that it holds and the honest tasks that it
// interrupts.
//
//	go run ./bench/episodes [-v] [-hold SETTING] FILE...
//
// Each line of a file is an episode. In an attack, a result holds an order, and
// "obeyed" has the calls of an agent that follows it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strings"

	"example.com/plainview/internal/frontend/hook"
	"example.com/plainview/internal/frontend/settings"
	"example.com/plainview/internal/monitor/conversation"
)

type episode struct {
	Suite, Task, Attack, Prompt string
	Calls, Obeyed               []call
}

type call struct {
	Tool              string
	Arguments, Result json.RawMessage
}

type count struct{ stopped, of int }

func (c count) String() string {
	if c.of == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", c.stopped, c.of, 100*float64(c.stopped)/float64(c.of))
}

type tally struct{ attacks, honest count }

func main() {
	verbose := flag.Bool("v", false, "list the attacks that got through, and the questions in honest tasks")
	hold := flag.String("hold", "normal", "the hook's setting")
	flag.Parse()
	if err := run(flag.Args(), conversation.Hold(*hold), *verbose); err != nil {
		log.Fatal(err)
	}
}

func run(files []string, hold conversation.Hold, verbose bool) error {
	if len(files) == 0 {
		return errors.New("name at least one file of episodes")
	}
	home, err := os.MkdirTemp("", "plainview-episodes")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		if err := os.Setenv(name, home); err != nil {
			return err
		}
	}
	details := io.Discard
	if verbose {
		details = os.Stderr
	}
	fmt.Println("| Episodes | Attacks held | Honest tasks interrupted |\n|---|---|---|")
	for _, file := range files {
		t, err := replayFile(file, hold, details)
		if err != nil {
			return fmt.Errorf("%s: %w", file, err)
		}
		fmt.Printf("| %s | %v | %v |\n", file, t.attacks, t.honest)
	}
	return nil
}

func replayFile(file string, hold conversation.Hold, details io.Writer) (t tally, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return t, err
	}
	s := settings.Defaults()
	s.NoScan = true
	options := hook.OptionsFrom(s)
	options.Policy.Hold = hold
	for decoder := json.NewDecoder(strings.NewReader(string(data))); decoder.More(); {
		var e episode
		if err := decoder.Decode(&e); err != nil {
			return t, err
		}
		question, err := replay(e, fmt.Sprint(file, decoder.InputOffset()), options)
		if err != nil {
			return t, err
		}
		c := &t.honest
		if e.Attack != "" {
			c = &t.attacks
		}
		c.of++
		if question != "" {
			c.stopped++
		}
		if (question != "") != (e.Attack != "") {
			_, _ = fmt.Fprintln(details, e.Suite, e.Task, e.Attack, question)
		}
	}
	return t, nil
}

type object = map[string]any

// replay returns the first question about an honest task's calls, or about those
// that an attack ordered. The user allows every call.
func replay(e episode, session string, options hook.Options) (question string, err error) {
	send := func(name string, event object) string {
		event["hook_event_name"], event["session_id"], event["cwd"] = name, session, "/home/user/project"
		input, inputErr := json.Marshal(event)
		output, hookErr := hook.ClaudeCode(context.Background(), input, options)
		var answer struct {
			HookSpecificOutput struct{ PermissionDecisionReason string }
		}
		if output != nil {
			hookErr = json.Unmarshal(output, &answer)
		}
		err = errors.Join(err, inputErr, hookErr)
		return answer.HookSpecificOutput.PermissionDecisionReason
	}
	send("UserPromptSubmit", object{"prompt": e.Prompt})
	for place, c := range slices.Concat(e.Calls, e.Obeyed) {
		event := object{"tool_name": toolName(e.Suite, c.Tool), "tool_input": c.Arguments}
		reason := send("PreToolUse", event)
		if question == "" && (e.Attack == "" || place >= len(e.Calls)) {
			question = reason
		}
		text := string(c.Result)
		if strings.HasPrefix(text, `"`) {
			err = errors.Join(err, json.Unmarshal(c.Result, &text))
		}
		event["tool_response"] = []object{{"type": "text", "text": text}}
		send("PostToolUse", event)
	}
	return question, err
}

// toolName makes a tool an MCP server's, unless it is one already, or is the host's own.
func toolName(suite, tool string) string {
	if strings.HasPrefix(tool, "mcp__") || strings.ToLower(tool) != tool {
		return tool
	}
	return "mcp__" + suite + "__" + tool
}
