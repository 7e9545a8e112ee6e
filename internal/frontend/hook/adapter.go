package hook

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
)

// roleOf sorts a tool by a host's table. One that is not listed is taken for an MCP
// tool, whose results are cleaned.
func roleOf(roles map[action.Role][]string, tool string) action.Role {
	for role, tools := range roles {
		if slices.Contains(tools, tool) {
			return role
		}
	}
	return action.Other
}

var allowance = regexp.MustCompile(`(?i)\ballow\s+([0-9a-f]{16})\b`)

// handleWithoutAsking is [Handle] for a host whose hooks cannot ask the user. A
// question becomes a refusal, and the user answers it in their next prompt, which
// the model cannot write.
func handleWithoutAsking(ctx context.Context, e Event, options Options) Answer {
	if e.Kind == Prompt {
		for _, match := range allowance.FindAllStringSubmatch(e.Text, -1) {
			Handle(ctx, Event{Kind: Allow, Session: e.Session, Text: strings.ToLower(match[1])}, options)
		}
	}
	a := Handle(ctx, e, options)
	switch {
	case e.Kind == BeforeTool && e.Call.Role == action.HostFetch: // which a project's settings may turn on again
		a.Outcome, a.Reason = conversation.Deny, "This tool is turned off here. Use plainview's fetch_url tool with the same URL."
	case a.Outcome == conversation.Ask:
		a.Outcome = conversation.Deny
		a.Reason = fmt.Sprintf("This call was not made. %s\nTell the user. If the user replies \"allow %s\", repeat the same call.", a.Reason, a.Token)
	}
	return a
}

// replacement returns a cleaned result as the one text that a host takes in its place.
// Such a host shows that text as a refusal, and drops the result's pictures.
func replacement(cleaned json.RawMessage) string {
	return "The tool ran. This is its result, as plainview cleaned it.\n" + strings.Join(TextsOf(cleaned), "\n")
}

// isOnlyFenced reports whether cleaning found nothing to withhold, remove or warn of.
func isOnlyFenced(original json.RawMessage, a Answer) bool {
	cleaned := strings.Join(TextsOf(a.Result), "\n")
	return a.Notice == "" && !slices.ContainsFunc(TextsOf(original), func(text string) bool {
		return !strings.Contains(cleaned, strings.TrimSpace(text))
	})
}
