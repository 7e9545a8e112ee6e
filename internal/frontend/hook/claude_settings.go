package hook

import (
	"cmp"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/plainview/internal/base/configfile"
	"example.com/plainview/internal/monitor/action"
	"example.com/plainview/internal/monitor/conversation"
	"example.com/plainview/internal/monitor/watchdog"
	"example.com/plainview/internal/network/policy"
)

// withClaudeRules turns WebFetch off, and applies the user's rules for it to the
// tools that take its place.
func withClaudeRules(a Answer, c action.Call) Answer {
	switch c.Role {
	case action.HostFetch:
		a.Outcome, a.Reason = conversation.Deny, "WebFetch is turned off here. Use plainview's fetch_url tool with the same URL."
	case action.Gate:
		u, err := policy.Parse(action.Of(c).URL)
		if err != nil { // the gate refuses it
			return a
		}
		switch outcome, rule := webFetchRule(u, c.Dir); outcome {
		case conversation.Deny:
			a.Outcome, a.Reason = outcome, "blocked: the user's permission rule "+rule+" denies this host"
		case conversation.Ask:
			a.Outcome, a.Reason = outcome, cmp.Or(a.Reason, "plainview is asking because of your permission rule "+rule+".")
		}
	}
	return a
}

// withoutDeniedPages returns nil, or a replacement for a result in which a redirect
// or a crawl led to a host that the user's rules deny.
func withoutDeniedPages(result json.RawMessage, dir string) json.RawMessage {
	denied := false
	withhold := func(text string) string {
		for _, page := range watchdog.Fences(text) {
			from, _, _ := strings.Cut(strings.TrimPrefix(page.Body, "From: "), " ")
			if u, err := policy.Parse(from); err == nil {
				if outcome, rule := webFetchRule(u, dir); outcome == conversation.Deny {
					denied = true
					return "blocked: the page led to a host that the user's permission rule " + rule + " denies"
				}
			}
		}
		return text
	}
	if replaced := mapResult(result, withhold, func(data json.RawMessage) json.RawMessage { return data }); denied {
		return replaced
	}
	return nil
}

// webFetchRule returns the strictest rule of the form WebFetch(domain:HOST) for u.
// A bare WebFetch names the tool and no host, so it does not count.
func webFetchRule(u *policy.URL, dir string) (outcome conversation.Outcome, rule string) {
	matches := func(rule string) bool {
		domain, ok := strings.CutPrefix(strings.TrimSuffix(rule, ")"), "WebFetch(domain:")
		domain = strings.ToLower(strings.TrimSpace(domain))
		pattern, err := policy.ParsePattern(domain)
		wildcard, _ := path.Match(domain, strings.TrimSuffix(u.Host().String(), "."))
		return ok && (wildcard || err == nil && pattern.Matches(u.Host()))
	}
	for _, file := range claudeSettingsFiles(dir) {
		var settings struct{ Permissions struct{ Deny, Ask []string } }
		readJSON(file, &settings)
		if at := slices.IndexFunc(settings.Permissions.Deny, matches); at >= 0 {
			return conversation.Deny, settings.Permissions.Deny[at]
		}
		if at := slices.IndexFunc(settings.Permissions.Ask, matches); at >= 0 {
			outcome, rule = conversation.Ask, settings.Permissions.Ask[at]
		}
	}
	return outcome, rule
}

// claudeSettingsFiles follows https://code.claude.com/docs/en/settings.
func claudeSettingsFiles(dir string) []string {
	home, _ := os.UserHomeDir()
	managed := cmp.Or(map[string]string{
		"darwin":  "/Library/Application Support/ClaudeCode",
		"windows": `C:\Program Files\ClaudeCode`,
	}[runtime.GOOS], "/etc/claude-code")
	files, _ := filepath.Glob(filepath.Join(managed, "managed-settings.d", "*.json"))
	user, project := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude")), filepath.Join(claudeProject(dir), ".claude")
	return append(files, filepath.Join(managed, "managed-settings.json"), filepath.Join(user, "settings.json"),
		filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json"))
}

func claudeProject(dir string) string { return cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), dir) }

// isOwnClaudeServer reports whether the user's entry of this name runs plainview.
func isOwnClaudeServer(name, dir string) bool {
	type entry struct {
		Command string
		Args    []string
	}
	type servers struct{ McpServers map[string]entry }
	var user struct {
		servers
		Projects map[string]servers
	}
	var project servers
	home, _ := os.UserHomeDir()
	readJSON(filepath.Join(cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home), ".claude.json"), &user)
	readJSON(filepath.Join(claudeProject(dir), ".mcp.json"), &project)
	self, _ := os.Executable()
	for _, scope := range []servers{user.Projects[claudeProject(dir)], project, user.servers} { // in the host's order of rank
		for key, e := range scope.McpServers {
			if strings.NewReplacer(" ", "_", ".", "_").Replace(key) != name {
				continue
			}
			words := append([]string{e.Command}, e.Args...)
			at := slices.IndexFunc(words, func(w string) bool { return w == self || strings.HasPrefix(action.FileName(w), "plainview") })
			return at >= 0 && at+1 < len(words) && words[at+1] == "mcp"
		}
	}
	return false
}

// readJSON reads what it can. The host reports a file that is broken, and ignores it too.
func readJSON(file string, value any) {
	if data, err := configfile.Read(file); err == nil {
		_ = json.Unmarshal(data, value)
	}
}
