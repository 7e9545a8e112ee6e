package settings_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"

	"example.com/plainview"
	"example.com/plainview/internal/frontend/settings"
)

// load reads settings for a user whose config file holds content.
func load(t *testing.T, content string, args ...string) (settings.Settings, error) {
	t.Helper()
	home := filepath.Join(t.TempDir(), "my home")
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	if err := os.MkdirAll(filepath.Dir(settings.DefaultFile()), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(settings.DefaultFile(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	set := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags := settings.Bind(set)
	if err := set.Parse(args); err != nil {
		t.Fatal(err)
	}
	return flags.Load()
}

const file = `# Zürich office
timeout = 30
max-bytes = "2 MB"
max-chars = 0
page-block = 5
images = "alt"
deny-host = ["a.example"]
allow-port = [8443]

[hosts."*.example.com"]
keep-rule = ["download-run"]
on-injection = "flag"
render = true
`

func TestFlagsOutrankVariablesWhichOutrankTheFile(t *testing.T) {
	t.Setenv("PLAINVIEW_IMAGES", "same-site")
	t.Setenv("PLAINVIEW_PAGE_BLOCK", "7")
	t.Setenv("PLAINVIEW_DENY_HOST", "b.example,c.example")
	s, err := load(t, file, "--page-block", "3", "--render")
	if err != nil {
		t.Fatal(err)
	}
	c, _ := s.GateConfig()
	got := []any{c.PageBlock, c.Render, c.Images, c.DenyHosts, c.Timeout, c.MaxBytes, c.MaxChars, c.AllowPorts, c.Hosts["*.example.com"]}
	want := []any{
		3, plainview.RenderAlways, plainview.ImagesSameSite, []string{"b.example", "c.example"}, 30 * time.Second, 2_000_000, plainview.Unlimited, []int{8443},
		plainview.HostConfig{KeepRules: []string{"download-run"}, OnInjection: plainview.OnInjectionFlag, Render: plainview.RenderAlways},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheFileAsPeopleSaveIt(t *testing.T) {
	want, _ := load(t, file)
	crlf := strings.ReplaceAll(file, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for name, content := range map[string]string{"CRLF": crlf, "BOM": "\ufeff" + file, "UTF-16": utf16} {
		got, err := load(t, content)
		got.File = want.File
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for content, want := range map[string]string{
		"strict = true\nallow_host = []":          `line 2: unknown key "allow_host"`,
		"[hosts.\"a.example\"]\n\nno-scan = true": "line 3: unknown key",
		"\ntimeout = \"soon\"":                    "line 2: write a positive time",
		"\n\nstrict = \"yes\"":                    "line 3: write true or false",
		"images = alt":                            "line 1: write a number, true, false, or text in straight quotes",
		`allow-host = "a.example"`:                "line 1: write a list",
		`max-chars = "50"`:                        "line 1: write a whole number",
		`rate = "0.5"`:                            "line 1: write a number",
		`format = ["text"]`:                       "line 1: write one value",
		`audit-log = "C:\Users\a.log"`:            "line 1: a backslash",
		`audit-log = "C:\logs"`:                   "line 1: a backslash",
		"# Z\xfcrich":                             "line 1: save the file as UTF-8",
	} {
		if _, err := load(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	if _, err := load(t, "", "--config", "absent.toml"); err == nil {
		t.Error("a named file may be missing")
	}
	t.Setenv("PLAINVIEW_MAX_BYTES", "lots")
	if _, err := load(t, ""); err == nil || !strings.HasPrefix(err.Error(), "PLAINVIEW_MAX_BYTES") {
		t.Errorf("got %v", err)
	}
}

func TestVariablesAsPeopleWriteThem(t *testing.T) {
	t.Setenv("PLAINVIEW_FORMAT", "text\r")
	t.Setenv("PLAINVIEW_ALLOW_PORT", "8080, 8081")
	t.Setenv("PLAINVIEW_RULES", "more, rules.toml")
	s, err := load(t, "")
	if got, want := []any{s.Format, s.AllowPorts, s.RuleFiles}, []any{plainview.FormatText, []int{8080, 8081}, []string{"more, rules.toml"}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
	t.Setenv("PLAINVIEW_STRICT", "yes")
	if _, err := load(t, ""); err == nil || err.Error() != "PLAINVIEW_STRICT: write true or false" {
		t.Errorf("got %v", err)
	}
}

func TestPathsAreRelativeToTheFile(t *testing.T) {
	s, err := load(t, `rules = ["more, rules.toml"]`)
	if want := filepath.Join(filepath.Dir(s.File), "more, rules.toml"); err != nil || s.RuleFiles[0] != want {
		t.Errorf("got %q, %v", s.RuleFiles, err)
	}
}

func TestWhoNamesAndWhoStartsTheGuard(t *testing.T) {
	want := func(guard bool, model string, args ...string) {
		t.Helper()
		if s, err := load(t, `guard-model = "in/file"`, args...); err != nil || s.Guard != guard || s.GuardModel != model {
			t.Errorf("%q: got %v, %q, %v", args, s.Guard, s.GuardModel, err)
		}
	}
	want(false, "in/file")
	t.Setenv("SAFEWEBFETCH_GUARD_MODEL", "old/variable")
	want(true, "old/variable", "--guard")
	t.Setenv("PLAINVIEW_GUARD_MODEL", "new/variable")
	want(false, "new/variable")
	want(true, "on/line", "--guard-model", "on/line")
}
