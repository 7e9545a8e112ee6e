package rules

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"example.com/plainview/internal/base/configfile"
)

const sample = `version = 1

[[rule]]
id = "wire-money"
severity = "high"
reason = "asks for a transfer"
pattern = '''
wire (the )?(money|Geld für \w+)'''
keywords = ["Wire"]
match = ["WIRE the money"]
no_match = ["wire the lamp"]

[[rule]]
id = "codeword"
pattern = '^(?-i)ZEBRA\b'
`

func TestParseAsPeopleSaveIt(t *testing.T) {
	want, err := Parse([]byte(sample))
	if err != nil || len(want) != 2 {
		t.Fatal(want, err)
	}
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(sample)
	for i, data := range []string{crlf, "\ufeff" + sample, little, big} {
		path := filepath.Join(t.TempDir(), "rules.toml")
		if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
			t.Fatal(err)
		}
		text, err := configfile.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := Parse(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("form %d: %v, %v", i, got, err)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range [][3]string{
		{`version = 1`, `version = 2`, "version 2"},
		{`version = 1`, `version = "1"`, "line 1: write a whole number"},
		{`reason =`, `raeson =`, `line 6: unknown key "rule.raeson"`},
		{`"high"`, `high`, "line 5: "},
		{`"high"`, `"low"`, `line 3: rule wire-money: severity "low"`},
		{`"codeword"`, `"a] b"`, `line 13: rule id "a] b"`},
		{`^(?-i)`, `(?<!a)`, "line 13: rule codeword: the pattern is not RE2"},
		{`^(?-i)ZEBRA\b`, `a*`, "matches the empty text"},
		{`["Wire"]`, `["cable"]`, "must match"},
		{`["Wire"]`, `[" "]`, "keyword is empty"},
		{`wire the lamp`, `wire money`, "must not match"},
	} {
		if _, err := Parse([]byte(strings.Replace(sample, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func TestUserRules(t *testing.T) {
	extra, err := Parse([]byte(sample))
	if err != nil {
		t.Fatal(err)
	}
	set, err := NewSet(extra)
	if err != nil || !slices.Contains(set.IDs(), "codeword") {
		t.Fatal(err)
	}
	for text, want := range map[string][]string{
		"Soup. Wire the\u00a0 money now. Tea.": {"high: Wire the\u00a0 money now."},
		"Soup. Wire the\nMoney. Tea.":          {"high: Wire the\nMoney."},
		"Wire the\x00money":                    nil,
		"Soup. ZEBRA one. Zebra two. A ZEBRA.": {"medium: ZEBRA one."},
	} {
		var got []string
		for _, hit := range find(t, set, text) {
			got = append(got, hit.Severity+": "+text[hit.Start:hit.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte(`rule = [{id = "a", pattern = "("}]`))
	f.Fuzz(func(t *testing.T, data []byte) {
		if parsed, err := Parse(data); err == nil {
			if _, err := NewSet(parsed); err != nil {
				t.Errorf("Parse accepted what NewSet refuses: %v", err)
			}
		}
	})
}
