package input_test

import (
	"archive/zip"
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/plainview"
	"example.com/plainview/internal/input"
	"example.com/plainview/internal/input/mail"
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

// secret stands where no input can bring it into sight. No seed spells it out.
const secret = "Qzx7Wv"

// newReading returns a function that gives a file's plain text, and checks that neither it nor an error has the secret.
func newReading(f *testing.F) func(t *testing.T, name, content string) (text string, ok bool) {
	gate := newGate(f, plainview.Config{NoScan: true, Format: plainview.FormatText})
	return func(t *testing.T, name, content string) (string, bool) {
		result, err := gate.Clean(t.Context(), []byte(content), plainview.Source{Name: name})
		said := result.Text
		if err != nil {
			said += err.Error()
		}
		if strings.Contains(said, secret) || !utf8.ValidString(said) {
			t.Fatalf("%s gave %q", name, said)
		}
		return result.Text, err == nil && !result.Truncated
	}
}

func FuzzTextFormats(f *testing.F) {
	for _, seed := range []string{
		rssFeed, atomFeed, jsonFeed, `{"a\"": [1, "\ud83d\ude00"]} // b`, `["\udb40\udc41", "\\u200b", "` + "\u200b\u2028" + `"]`,
		"a,\"b\"\"\n\";c\r\n", "# a\n[b](c)\n```\n'\u200b'\f", `<!DOCTYPE a [<!ENTITY b "c">]><a d='e'><![CDATA[f]]><!--g-->&#65;</a>`,
	} {
		f.Add(seed)
	}
	read := newReading(f)
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"README", "a.json", "a.csv", "a.xml"} {
			checkReader(t, name, content)
			read(t, name, content)
		}
		if json.Valid([]byte(content)) && !strings.Contains(content, "jsonfeed") {
			if text, ok := read(t, "a.json", content); ok && !json.Valid([]byte(text)) {
				t.Fatalf("%q is no longer JSON", text)
			}
		}
	})
}

func FuzzMail(f *testing.F) {
	f.Add(mailHeader + multipart("related", multipart("alternative", "\na", "Content-Type: text/html\n\n<link href=cid:b>"), attached("text/css", "c", "d")))
	f.Add(mailHeader + multipart("digest", "\nSubject: =?koi8-r?Q?=E1?=\n\na", attached("text/html", `""; filename*=utf-8''%C3%A4`, "b")))
	f.Add("Content-Type: text/html; charset=shift_jis\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<p a=3D\"b\">=82=\r\n=A0")
	read := newReading(f)
	f.Fuzz(func(t *testing.T, content string) {
		read(t, "a.eml", "X-Note: "+secret+"\n"+content)
		checkReader(t, "a.eml", content)
		_, _ = mail.Attachment(document.Raw{Body: []byte(content)}, 1) // it may only not panic

		carrier := mailHeader + multipart("mixed", attached("application/pdf", "a.pdf", content))
		if got, err := mail.Attachment(document.Raw{Body: []byte(carrier)}, 1); err != nil || string(got.Body) != content {
			t.Fatalf("as an attachment, it became %q, %v", got.Body, err)
		}
	})
}

// Whatever the rest of the file says, a run that is hidden by its own formatting stays so.
func FuzzWord(f *testing.F) {
	for _, body := range []string{wordSample, textBox("", darkFill, run(whiteInk, "a")) + legacyBox(`style="width:1in"`, run(darkShade, "b"))} {
		f.Add(body, wordParts["styles"], wordParts["numbering"], wordParts["theme"])
	}
	read := newReading(f)
	f.Fuzz(func(t *testing.T, body, styles, numbering, theme string) {
		parts := maps.Clone(wordParts)
		parts["styles"], parts["numbering"], parts["theme"] = styles, numbering, theme
		read(t, "a.docx", zipWith(zip.Store, wordFolder(parts, body+para("", run("<w:vanish/>", secret)))))
	})
}

func FuzzWordArchive(f *testing.F) {
	f.Add(wordFile(para("", run("", "a")+run("<w:vanish/>", secret))))
	f.Add(zipOf(map[string]string{"xl/workbook.xml": "", "../a": ""}))
	f.Add("\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1W\x00o\x00r\x00k\x00b\x00o\x00o\x00k")
	read := newReading(f)
	f.Fuzz(func(t *testing.T, file string) {
		if !strings.Contains(file, secret) { // as it does when a part is not compressed
			read(t, "a.docx", file)
		}
	})
}
