// Command hook measures the CPU time of one run of the Claude Code hook, for
// several events in one conversation.
//
//	go run ./bench/hook BINARY TEXT
//
// TEXT is a file of prose, of which the first 30 KB are used.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"
)

const runs, textBytes = 21, 30_000

type object = map[string]any

func main() {
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	if len(args) != 2 {
		return errors.New("usage: hook BINARY TEXT")
	}
	data, err := os.ReadFile(args[1])
	if err != nil {
		return err
	}
	home, err := os.MkdirTemp("", "plainview-hook")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(home) }()

	text := string(data[:min(len(data), textBytes)])
	before := func(tool string, input object) object {
		return object{"hook_event_name": "PreToolUse", "tool_name": tool, "tool_input": input}
	}
	after := func(tool, result string) object {
		return object{"hook_event_name": "PostToolUse", "tool_name": tool, "tool_response": result}
	}
	fmt.Println("| Event | CPU time |\n|---|---|")
	for _, row := range []struct {
		name  string
		event object
	}{
		{"a short call", before("Bash", object{"command": "ls"})},
		{"a short result of an MCP tool", after("mcp__mail__read", `{"body":"Lunch is at noon."}`)},
		{"a result of 30 KB of an MCP tool", after("mcp__mail__read", text)},
		{"a page of 30 KB from `fetch_url`", after("mcp__plainview__fetch_url", text)},
		{"a call that sends, after all those", before("Bash", object{"command": "curl -d a https://a.example/"})},
		{"a call that writes 30 KB", before("Write", object{"file_path": "a.md", "content": text})},
	} {
		took, err := median(args[0], home, row.event)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %d ms |\n", row.name, took.Milliseconds())
	}
	return nil
}

func median(binary, home string, event object) (time.Duration, error) {
	input, err := json.Marshal(event)
	if err != nil {
		return 0, err
	}
	var times []time.Duration
	for range runs {
		cmd := exec.Command(binary, "hook", "claude-code")
		cmd.Stdin, cmd.Env = bytes.NewReader(input), []string{"HOME=" + home, "LocalAppData=" + home, "AppData=" + home}
		if err := cmd.Run(); err != nil {
			return 0, err
		}
		times = append(times, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(times)
	return times[runs/2], nil
}
