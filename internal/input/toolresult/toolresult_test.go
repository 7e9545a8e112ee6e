package toolresult

import (
	"encoding/json"
	"strings"
	"testing"

	"example.com/plainview/internal/base/invisible"
)

func FuzzRewrite(f *testing.F) {
	for _, seed := range []string{
		`{"a\"": ["b\\", 1e9, "{\"c\": \"\\u00e9\"}"]}`, "{}\n[\"a\"]\n", "Saved.\n\n<div>a<p hidden>b</p></div>",
		"From: a@b.example\nMIME-Version: 1.0\n\nHi", "- a\r\n\r\n1. b\n\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, result string) {
		same := Rewrite(result, func(text Text) string {
			text.Document() // it may only not panic
			checkProse(t, text.Value)
			return text.Value
		})
		if same != result {
			t.Fatalf("with no text replaced, it became %q", same)
		}
		replaced := Rewrite(result, func(text Text) string { return text.Value + "\"\\\n" })
		if isJSON(result) && json.Valid([]byte(result)) && !json.Valid([]byte(replaced)) {
			t.Fatalf("%q is no longer JSON", replaced)
		}
	})
}

// checkProse checks that a text's blocks join to all that is shown of it.
func checkProse(t *testing.T, text string) {
	var p Prose
	if err := p.Add(text); err != nil {
		return
	}
	shown, _ := invisible.Strip(text, 0)
	if got := p.Join(text, func(i int) string { return p.Page.Blocks[i].Text }); got != shown && (got != text || shown != strings.ReplaceAll(text, "\r\n", "\n")) {
		t.Fatalf("%q was joined to %q", text, got)
	}
}
