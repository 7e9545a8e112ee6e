package setup

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"example.com/plainview/internal/base/rawjson"
)

const codexConfig = `# My settings
model = "gpt" # the usual
notes = """
[mcp_servers.plainview]
command = "not a table"
"""

[mcp_servers."my files"]
command = "npx"
args = ["-y", "files", "--key=hunter2"] # "quoted"

[mcp_servers."my files".env]
A = "1"

# Work
[mcp_servers]
bare.command = "bare"
remote = { url = "https://example.com/mcp" }

[[skills.config]]
path = 'C:\skills'
`

const commented = `// My settings {
{
  "url": "https://example.com/*", // the "proxy"
  /* Servers, */
  "mcpServers": {
    // First
    "a": {
      "command": "npx", // pinned
      "args": [
        "hunter2"
      ]
    },
    "b": {
      "command": "b"
    } // last
  }
}
`

func TestUndoRestoresTheFile(t *testing.T) {
	servers := "{\n  \"mcpServers\": {\n    \"a\": {\n      \"command\": \"npx\",\n      \"args\": [\n        \"hunter2\"\n      ]\n    },\n    \"b\": {\n      \"command\": \"b\"\n    }\n  }\n}\n"
	for _, c := range []struct{ host, file, text string }{
		{"codex", ".codex/config.toml", codexConfig},
		{"codex", ".codex/config.toml", strings.ReplaceAll("web_search = \"live\" # mine\n"+codexConfig, "\n", "\r\n")},
		{"codex", ".codex/config.toml", "web_search = \"disabled\"\n" + codexConfig},
		{"gemini", ".gemini/settings.json", servers},
		{"gemini", ".gemini/settings.json", commented},
		{"gemini", ".gemini/settings.json", strings.ReplaceAll(commented, "\n", "\r\n")},
		{"opencode", ".config/opencode/opencode.jsonc", "{\n  // Mine\n  \"mcp\": {\n    \"a\": {\n      \"command\": [\n        \"a\"\n      ],\n    },\n    \"b\": {\n      \"command\": [\n        \"b\"\n      ]\n    },\n  },\n}\n"},
		{"cursor", ".cursor/mcp.json", servers},
		{"claude-code", ".claude.json", "{\n  \"projects\": {\n    \"/src\": " + strings.ReplaceAll(strings.TrimSpace(servers), "\n", "\n    ") + "\n  }\n}\n"},
		{"opencode", ".config/opencode/opencode.json", "{\n  \"mcp\": {\n    \"a\": {\n      \"command\": [\n        \"npx\",\n        \"hunter2\"\n      ]\n    },\n    \"b\": {\n      \"command\": [\n        \"b\"\n      ]\n    }\n  }\n}\n"},
	} {
		executable := newHome(t)
		path := filepath.Join(filepath.Dir(executable), c.file)
		write(t, path, c.text)
		if steps, err := Plan(c.host, Options{Executable: executable, Wrap: true}); err != nil || strings.Contains(fmt.Sprint(steps), "hunter2") {
			t.Errorf("%s: got %v, %v", c.host, steps, err)
		}
		apply(t, c.host, Options{Executable: executable, Wrap: true})
		apply(t, c.host, Options{Executable: executable, Wrap: true, Undo: true})
		if got := read(t, path); got != c.text {
			t.Errorf("%s: --wrap --undo left\n%s", c.host, got)
		}

		apply(t, c.host, Options{Executable: "/old/pv"})
		apply(t, c.host, Options{Executable: "/old/pv", Wrap: true})
		apply(t, c.host, Options{Executable: executable})
		if got := read(t, path); strings.Count(got, `"--host=`+c.host) != 2 || strings.Contains(got, "/old/pv") {
			t.Errorf("%s: got\n%s", c.host, got)
		}
		apply(t, c.host, Options{Executable: executable, Undo: true})
		if got := read(t, path); got != c.text {
			t.Errorf("%s: --undo left\n%s", c.host, got)
		}
	}
}

func TestCodexSettings(t *testing.T) {
	executable := newHome(t)
	write(t, codexFile("config.toml"), "\ufeff"+strings.TrimSpace(codexConfig))
	apply(t, "codex", Options{Executable: executable})
	apply(t, "codex", Options{Executable: executable, Wrap: true})
	var got struct {
		WebSearch string `toml:"web_search"`
		Servers   map[string]struct {
			Command string
			Args    []string
		} `toml:"mcp_servers"`
	}
	must(t, toml.Unmarshal([]byte(read(t, codexFile("config.toml"))), &got))
	wrapped := []string{"wrap", "--host=codex", "--name=my files", "--", "npx", "-y", "files", "--key=hunter2"}
	if got.WebSearch != "disabled" || got.Servers["plainview"].Command != executable || !slices.Equal(got.Servers["my files"].Args, wrapped) {
		t.Errorf("got %+v", got)
	}
	if reasons := Notes("codex", Options{Wrap: true}); len(reasons) != 1 || !strings.HasPrefix(reasons[0], "mcp_servers.remote ") {
		t.Errorf("got %q", reasons)
	}

	for _, text := range []string{"mcp_servers = { a = { command = \"a\" } }", "a = "} {
		write(t, codexFile("config.toml"), text)
		if _, err := Plan("codex", Options{Executable: executable}); err == nil {
			t.Errorf("would change %s", text)
		}
	}
}

func TestHooksThatAreTurnedOff(t *testing.T) {
	for _, c := range [][3]string{
		{"codex", ".codex/config.toml", "[features]\nhooks = false"},
		{"gemini", ".gemini/settings.json", `{"hooksConfig":{"enabled":false}}`},
		{"gemini", ".gemini/settings.json", `{"hooksConfig":{"disabled":["/bin/pv hook gemini"]}}`},
	} {
		executable := newHome(t)
		write(t, filepath.Join(filepath.Dir(executable), c[1]), c[2])
		apply(t, c[0], Options{Executable: executable})
		wantStatus(t, c[0], executable, "the hooks do not run")
	}
}

// An edit is refused, or it sets the value and keeps every other one.
func FuzzTOML(f *testing.F) {
	f.Add(codexConfig, "my files", "C:\\a \"b\"\n")
	f.Add("mcp_servers.a.b = 1", "a", "é")
	f.Fuzz(func(t *testing.T, text, name, value string) {
		doc, err := parseTOML([]byte(text))
		var before, after map[string]any
		if err != nil || doc.set(rawjson.Encode(value), "mcp_servers", name, "command") != nil {
			return
		}
		edited, _ := doc.text()
		must(t, toml.Unmarshal([]byte(text), &before))
		must(t, toml.Unmarshal(edited, &after))
		if !reflect.DeepEqual(rawjson.Decode[any](doc.get("mcp_servers", name, "command")), rawjson.Decode[any](rawjson.Encode(value))) {
			t.Errorf("the value is not in\n%s", edited)
		}
		delete(before, "mcp_servers")
		delete(after, "mcp_servers")
		if fmt.Sprint(before) != fmt.Sprint(after) {
			t.Errorf("%s became\n%s", text, edited)
		}
	})
}

// Setting or removing a value gives what it would give in the file without its comments.
func FuzzCommentedJSON(f *testing.F) {
	f.Add(commented, "a", true)
	f.Add(commented, "b", false)
	f.Add("{\"x\":1, // c\n\"mcpServers\":{\"a\":1,}}", "a", false)
	f.Fuzz(func(t *testing.T, text, name string, add bool) {
		doc, err := parseCommentedJSON([]byte(text))
		d, hasComments := doc.(*commentedJSON)
		if err != nil || !hasComments || !utf8.ValidString(name) || len(rawjson.Strings(d.plain())) != len(rawjson.Strings(rawjson.Encode(rawjson.Decode[any](d.plain())))) {
			return // the last is for repeated keys
		}
		var value []byte
		if add {
			value = []byte(`["x"]`)
		}
		want := rawjson.Members(d.plain())
		if want.SetAt([]string{"mcpServers", name}, value) != nil || string(d.get("mcpServers")) != "" && d.get("mcpServers")[0] != '{' {
			return
		}
		must(t, d.set(value, "mcpServers", name))
		values := func(text []byte) string { return fmt.Sprint(withoutEmptyTables(rawjson.Decode[map[string]any](text))) }
		if values(d.plain()) != values(want.JSON()) {
			t.Errorf("%s became\n%s", text, d.source)
		}
	})
}
