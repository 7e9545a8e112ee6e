package doctor

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"example.com/plainview/internal/frontend/settings"
)

func newHome(t *testing.T) string {
	home := t.TempDir()
	t.Chdir(home)
	for _, name := range []string{"HOME", "USERPROFILE"} {
		t.Setenv(name, home)
	}
	for _, name := range []string{"XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR", "DSH_HOME", "CODEX_HOME", "GEMINI_CLI_HOME"} {
		t.Setenv(name, "")
	}
	return home
}

func report(t *testing.T, s settings.Settings) (text string) {
	for _, c := range Examine(t.Context(), s, "") {
		text += fmt.Sprintf("%s: %s: %s\n", c.Name, c.State, c.Detail)
	}
	return text
}

func TestEachSettingShowsInItsOwnCheck(t *testing.T) {
	home := newHome(t)
	mute := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"choices":[{"message":{"content":""}}]}`)
	}))
	defer mute.Close()
	t.Setenv("PLAINVIEW_GUARD_RUNNER", filepath.Join(home, "absent"))
	trouble := regexp.MustCompile(`(?m)^[\w -]+: (weak|broken)`)

	for want, change := range map[string]func(*settings.Settings){
		"[]":                  func(*settings.Settings) {},
		"[addresses: weak]":   func(s *settings.Settings) { s.AllowPorts = []int{8080} },
		"[resolver: weak]":    func(s *settings.Settings) { s.FakeIP = []string{"198.18.0.0/15"} },
		"[proxy: weak]":       func(s *settings.Settings) { s.Proxy, s.ProxyResolves = mute.URL, true },
		"[rules: weak]":       func(s *settings.Settings) { s.OnInjection = "flag" },
		"[classifier: weak]":  func(s *settings.Settings) { s.NoClassifier = true },
		"[settings: broken]":  func(s *settings.Settings) { s.RuleFiles = []string{"absent.toml"} },
		"[guard: broken]":     func(s *settings.Settings) { s.Guard = true },
		"[judge: broken]":     func(s *settings.Settings) { s.Judge, s.JudgeURL = "m", mute.URL },
		"[chromium: broken]":  func(s *settings.Settings) { s.Render, s.Chromium = "always", "absent" },
		"[audit log: broken]": func(s *settings.Settings) { s.AuditLog = home },
	} {
		s := settings.Defaults()
		change(&s)
		if text := report(t, s); fmt.Sprint(trouble.FindAllString(text, -1)) != want {
			t.Errorf("want %s in:\n%s", want, text)
		}
	}
}

func TestHosts(t *testing.T) {
	newHome(t)
	for _, step := range []struct{ file, text, want string }{
		{"other.json", "{}", "off"},
		{".claude.json", fmt.Sprintf(`{"mcpServers":{"plainview":{"command":%q,"args":["mcp"]}}}`, os.Args[0]), "weak: .*run plainview setup claude-code"},
		{".claude/settings.json", `{"disableAllHooks":true}`, "broken: .*disableAllHooks"},
		{".claude/.config.json", "{}", "broken: the host ignores"},
		{".claude/.config.json", "{", "broken: .*plain JSON"},
	} {
		_ = os.Mkdir(".claude", 0o700)
		if err := os.WriteFile(step.file, []byte(step.text), 0o600); err != nil {
			t.Fatal(err)
		}
		if c := host("claude-code"); !regexp.MustCompile("^" + step.want).MatchString(string(c.State) + ": " + c.Detail) {
			t.Errorf("after %s: got %v, want %s", step.file, c, step.want)
		}
	}
}
