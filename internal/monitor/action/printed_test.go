package action

import (
	"slices"
	"testing"
)

func TestPrintedFields(t *testing.T) {
	want := []Field{{Name: "id", Parent: "user", Value: "7"}, {Name: "tags", Value: "a b"}, {Name: "tags", Value: "it's"}}
	for _, text := range []string{
		"user:\n  id: 7\ntags:\n- a\n  b\n- 'it''s'\n",
		`{'user': {'id': 7}, 'tags': ['a b', "it's"]}`,
		`Row(user=User(id=7), tags=['a\x20b', 'it\'s'])`,
	} {
		if got := slices.DeleteFunc(PrintedFields(text), func(f Field) bool { return f.IsKey }); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", text, got)
		}
	}
}

func FuzzPrintedFields(f *testing.F) {
	f.Add("- a: \"b\\\n  c\"\n  d:\n  - |\n\n    e\n")
	f.Add(`A(b=[{'c': "d\n"}, (1, 2)])`)
	f.Fuzz(func(t *testing.T, text string) {
		if fields := PrintedFields(text); len(fields) > len(text) {
			t.Errorf("%d fields in %q", len(fields), text)
		}
	})
}
