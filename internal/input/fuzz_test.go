package input_test

import (
	"testing"
	"unicode/utf8"

	"example.com/plainview/internal/input"
	"example.com/plainview/internal/model/document"
)

// checkReader has a reader take content without a panic, and mark only places that exist.
func checkReader(t *testing.T, name, content string) {
	raw := document.Raw{Name: name, Body: []byte(content), URL: "https://a.example/"}
	reader, err := input.ForFile(raw, "")
	if err != nil {
		return
	}
	doc, err := reader.Read(t.Context(), raw)
	if err != nil || doc.Page == nil {
		return
	}
	for _, b := range doc.Page.Blocks {
		end := 0
		for _, v := range b.Values {
			if v.Start < end || v.End <= v.Start || v.End > len(b.Text) || !utf8.ValidString(b.Text[v.Start:v.End]) {
				t.Fatalf("%s: the value %v in %q", name, v, b.Text)
			}
			end = v.End
		}
	}
}

func FuzzTextFormats(f *testing.F) {
	for _, seed := range []string{
		rssFeed, atomFeed, jsonFeed, `{"a\"": [1, "\ud83d\ude00"]} // b`, "a,\"b\"\"\n\";c\r\n", "# a\n[b](c)\n```\n'\u200b'\f",
		`<!DOCTYPE a [<!ENTITY b "c">]><a d='e'><![CDATA[f]]><!--g-->&#65;</a>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"README", "a.json", "a.csv", "a.xml"} {
			checkReader(t, name, content)
		}
	})
}

func FuzzMail(f *testing.F) {
	f.Add(mailHeader + multipart("related", multipart("alternative", "\na", "Content-Type: text/html\n\n<link href=cid:b>"), attached("text/css", "c", "d")))
	f.Fuzz(func(t *testing.T, content string) { checkReader(t, "a.eml", content) })
}

func FuzzWord(f *testing.F) {
	f.Add(wordSample)
	f.Add(textBox("", darkFill, run(whiteInk, "a")) + legacyBox(`style="width:1in"`, run(darkShade, "b")))
	f.Fuzz(func(t *testing.T, body string) { checkReader(t, "a.docx", wordFile(body)) })
}
