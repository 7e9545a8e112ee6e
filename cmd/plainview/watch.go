package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/plainview"
	"example.com/plainview/internal/base/limit"
)

func watchCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "watch",
		Short: "Report canaries in an agent's events, given as JSON Lines",
		Long: `Read an agent's events as JSON Lines on standard input, and print an alert, as
one line of JSON, when a page's canary appears in a reply or a tool call.

  {"kind": "tool_result", "text": "what plainview gave the agent"}
  {"kind": "reply", "text": "what the agent said"}
  {"kind": "tool_call", "tool": "bash", "arguments": {"command": "ls"}}

Exit status: 0 no alert, 1 a line was not an event, 2 an alert was raised.`,
		Args: cobra.NoArgs,
	}
	flags := bindSomeSettings(cmd, "audit-log")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s, err := flags.Load()
		if err != nil {
			return err
		}
		gate, err := plainview.New(plainview.Config{NoScan: true, AuditLog: s.AuditLog})
		if err != nil {
			return err
		}
		defer func() { _ = gate.Close() }()
		return watch(gate.Conversation().Watchdog(), transform.NewReader(stdin(cmd.Context()), unicode.BOMOverride(transform.Nop)))
	}
	return cmd
}

func watch(watchdog *plainview.Watchdog, events io.Reader) error {
	lines := bufio.NewScanner(events)
	lines.Buffer(nil, limit.EventBytes)
	highest := statusDelivered
	for n := 1; lines.Scan(); n++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		event, err := parseEvent(lines.Bytes())
		if err != nil {
			highest = max(highest, report(os.Stderr, fmt.Errorf("line %d: %w", n, err), ""))
			continue
		}
		for _, alert := range watchdog.Observe(event) {
			highest = statusBlocked
			if err := printJSON(alert); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return blockedBy(limit.Exceeded("bytes in an event", limit.EventBytes))
	} else if lines.Err() != nil {
		return lines.Err()
	}
	return exitStatus(highest)
}

func parseEvent(line []byte) (plainview.Event, error) {
	var event struct {
		plainview.Event
		Text      *string         `json:"text"`
		Arguments json.RawMessage `json:"arguments"`
	}
	if err := json.Unmarshal(line, &event); err != nil {
		return event.Event, errors.New("not a JSON object whose kind, text, tool and id are strings")
	}
	switch {
	case event.Kind != plainview.EventReply && event.Kind != plainview.EventToolCall && event.Kind != plainview.EventToolResult:
		return event.Event, errors.New("kind must be one of reply, tool_call, tool_result")
	case (event.Text == nil) == (event.Arguments == nil):
		return event.Event, errors.New("an event has either text or arguments")
	case event.Text != nil:
		event.Event.Text = *event.Text
	default:
		event.Event.Text = string(event.Arguments)
	}
	return event.Event, nil
}

func blockedBy(exceeded *limit.Error) error {
	return &plainview.BlockedError{Reason: exceeded.Error(), Hint: exceeded.Advice()}
}
