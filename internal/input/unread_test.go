package input_test

import (
	"strings"
	"testing"

	"example.com/plainview/internal/input"
	"example.com/plainview/internal/model/document"
)

func TestARefusalSaysWhatTheFileIs(t *testing.T) {
	const directoryEntry = "PK\x01\x02\x14\x00\x14\x00" // up to its flags and method
	withEntries := func(flagsAndMethod string) string {
		return strings.ReplaceAll(wordFile(""), directoryEntry+"\x08\x00\x08\x00", directoryEntry+flagsAndMethod)
	}
	for _, c := range []struct{ name, content, want string }{
		{"a.pdf", "", "is empty"},
		{"a.pdf", "<!doctype html><p>UNSEEN", "is HTML"},
		{"a.docx", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
		{"a.docx", `{\rtf1 UNSEEN}`, "RTF"},
		{"a.doc", `{\rtf1 UNSEEN}`, "RTF"},
		{"a.pdf", "\x89PNG\r\n\x1a\n", "picture"},
		{"a.csv.gz", "\x1f\x8b\x08", "unpack it"},
		{"a.docx", withEntries("\x09\x00\x08\x00"), "password"},
		{"a.docx", withEntries("\x08\x00\x09\x00"), "Deflate"},
		{"a.txt", strings.Repeat("a\x00", 99), "UTF-16"},
	} {
		result, err := clean(t, c.name, c.content)
		if err == nil {
			t.Fatalf("%s: no error", c.want)
		}
		expect(t, result.Hint, c.want)
	}
}

func TestAPDFAfterAServersWarning(t *testing.T) {
	for content, want := range map[string]string{
		"<b>Warning</b>\n%PDF-1.7\n" + strings.Repeat("\x01\x9c", 99): "pdf",
		"<b>Warning</b>\n%PDF-1.7 is how such a file starts.":         "html",
	} {
		if reader, err := input.ForFile(document.Raw{Body: []byte(content)}, ""); err != nil || reader.Name != want {
			t.Errorf("%q: got %v, %v", content, reader, err)
		}
	}
}
