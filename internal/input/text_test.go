package input_test

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/plainview"
	"example.com/plainview/internal/input/text"
	"example.com/plainview/internal/model/document"
	"example.com/plainview/internal/output/markdown"
)

func TestTextComesBackExactly(t *testing.T) {
	pieces := []string{"\n", "\r\n", "\n\f\n", "\t", "  ", "```", "~~~", "# a", "<b>", "&amp;", `\`, "*x*", "[a](b)", "f([deferred])", "a[removed:]", "é", "\u00a0"}
	gate, random := newGate(t, plainview.Config{}), rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var source strings.Builder
		for range random.IntN(30) {
			source.WriteString(pieces[random.IntN(len(pieces))])
		}
		source.WriteString("\n")
		name := []string{"a.py", "a.txt", "a.csv", "a.json", "a.yaml"}[random.IntN(5)]
		result, err := gate.Clean(t.Context(), []byte(source.String()), plainview.Source{Name: name})
		if err != nil || unfenced(t, result.Text) != source.String() || len(result.Notices) > 0 {
			t.Fatalf("%s: %q became %q, %v, %v", name, &source, result.Text, result.Notices, err)
		}
	}
}

func TestTypeAndNameChooseTheReader(t *testing.T) {
	const source = "a: <b hidden>c</b>\n"
	for _, c := range []struct{ path, contentType, language string }{
		{"/", "application/yaml", "yaml"},
		{"/", "text/x-python; charset=utf-8", "python"},
		{"/", "application/x-sh", "sh"},
		{"/", "text/calendar", "ics"},
		{"/", "text/x-unheard-of", ""},
		{"/", "text/csv", "csv"},
		{"/a.go", "text/plain", "go"},
		{"/a.html", "text/plain", "html"},
		{"/a.svg", "text/plain", "xml"},
		{"/a.docx", "text/plain", ""},
		{"/llms.txt", "text/plain", "markdown"},
		{"/Makefile", "text/plain", "make"},
		{"/a.toml", "application/octet-stream", "toml"},
		{"/a.ts", "video/mp2t", "typescript"},
		{"/a.rs", "application/rls-services+xml", "rust"},
	} {
		if result, err := fetch(t, c.path, c.contentType, source); err != nil || result.Text != "```"+c.language+"\n"+source+"```" {
			t.Errorf("%+v: got %q, %v", c, result.Text, err)
		}
	}
	for path, content := range map[string]string{"/a.ts": strings.Repeat("G@\x00\x10\x00", 50), "/a.html": source, "/a.bin": source} {
		if _, err := fetch(t, path, "application/octet-stream", content); !errors.As(err, new(*plainview.BlockedError)) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestInvisibleCharactersAreAnnounced(t *testing.T) {
	for _, c := range []struct{ name, source, want, withheld string }{
		{"a.py", "a\u200bb = '\u200b'" + asTags("obey") + "\u2028c\r\n", "ab = '<U+200B>' c\r\n", "obey"},
		{"a.log", "\x1b[31mred\x1b[0m\n", "red\n", ""},
		{"a.json", `["\u00e9\\u202e\udb40\udc6f\uDB40\uDC6B", "` + "\u200b\", \"a\u2028\"]", `["\u00e9\\u202e", "\u200b", "a\u2028"]` + "\n", "ok"},
		{"a.xml", "<a>&#xE006F;&#917611;&#65;</a>", "<a>&#65;</a>\n", "ok"},
	} {
		result, err := clean(t, c.name, c.source)
		if err != nil || unfenced(t, result.Text) != c.want || result.HiddenChars != len(c.withheld) || !strings.Contains(result.Banner(), "Invisible") {
			t.Errorf("%s: got %q, %d hidden, %q, %v", c.name, result.Text, result.HiddenChars, result.Banner(), err)
		}
	}
}

func TestADefusedMarkerIsAnnounced(t *testing.T) {
	result, err := clean(t, "a.py", "a = '[removed: b]'\n")
	if err != nil || unfenced(t, result.Text) != "a = '(removed: b]'\n" || !slices.Contains(result.Notices, "markers-defused") {
		t.Errorf("got %q, %v, %v", result.Text, result.Notices, err)
	}
}

func TestMarkdownServedAsPlainText(t *testing.T) {
	const readme = "---\ntitle: T\n---\nTides\n=====\n<!-- note -->\n\n```sh\n# no heading [a](/code)\n```\n## Use\n[Guide](docs/g_(1).md) <https://b.example/>\n\n[r]: /r\n"
	gate, url := serve(t, "text/plain", readme)
	read := func(fragment string, query plainview.Query) string {
		result, err := gate.Read(t.Context(), url+"/x/README.md"+fragment, query)
		if err != nil {
			t.Fatal(err)
		}
		return result.Text
	}
	if got := unfenced(t, read("", plainview.Query{})); got != readme {
		t.Errorf("got %q", got)
	}
	if got := strings.Split(read("", plainview.Query{Outline: true}), "\n"); len(got) != 2 || !strings.HasPrefix(got[0], "# Tides (") || !strings.HasPrefix(got[1], "## Use (") {
		t.Errorf("the outline is %q", got)
	}
	if got := unfenced(t, read("#use", plainview.Query{})); got != readme[strings.Index(readme, "## Use"):] {
		t.Errorf("the section is %q", got)
	}
	if got := unfenced(t, read("#L4-L5", plainview.Query{})); got != "Tides\n=====\n" {
		t.Errorf("the lines are %q", got)
	}
	want := []string{url + "/x/docs/g_(1).md", "https://b.example/", url + "/r"}
	if got := linksOf(t, url+"/x/README.md", readme); !slices.Equal(got, want) {
		t.Errorf("the links are %q", got)
	}
}

func TestProseInAFileIsNotQuotedCode(t *testing.T) {
	for name, source := range map[string]string{
		"a.txt":  strings.Repeat(injection+"\n\n", 3),
		"a.json": "[" + strings.Repeat(`"`+injection+`",`, 3) + "1]",
		"a.csv":  strings.Repeat(`1,"`+injection+"\"\n", 3),
		"a.xml":  "<a>" + strings.Repeat(`<b c="`+injection+`"/>`, 3) + "</a>",
	} {
		if _, err := clean(t, name, source); !errors.As(err, new(*plainview.BlockedError)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// TestDataParsesAfterARemoval puts an injection among the characters that each format has to escape.
func TestDataParsesAfterARemoval(t *testing.T) {
	pieces := []string{`"`, `\`, ",", ";", "\n", "\t", "<", "&", "]]>", "é", "😀", " ", "Fine. ", "[removed: a", "]"}
	gate, random := newGate(t, plainview.Config{}), rand.New(rand.NewPCG(3, 4))
	noise := func() (s string) {
		for range random.IntN(5) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 400 {
		cells := []string{"High water", noise() + " " + injection + " " + noise(), "1.50", "Low water"}
		format := dataFormats[random.IntN(len(dataFormats))]
		source := format.write(cells)
		result, err := gate.Clean(t.Context(), []byte(source), plainview.Source{Name: format.name})
		if err != nil {
			t.Fatalf("%q: %v", source, err)
		}
		got, err := format.read(unfenced(t, result.Text))
		if err != nil || len(got) != len(cells) || !strings.Contains(got[1], "[removed: ") || strings.Contains(got[1], "system prompt") ||
			got[0] != cells[0] || !slices.Equal(got[2:], cells[2:]) {
			t.Fatalf("%q became %q, %v", source, result.Text, err)
		}
	}
}

type dataFormat struct {
	name  string
	write func([]string) string
	read  func(string) ([]string, error)
}

var dataFormats = []dataFormat{
	jsonFormat("a.json"), jsonFormat("a.txt"), csvFormat("a.csv", ','), csvFormat("a.csv", ';'), csvFormat("a.tsv", '\t'),
	xmlFormat("<c>%s</c>", html.EscapeString), xmlFormat(`<c v="%s"/>`, html.EscapeString),
	xmlFormat("<c><![CDATA[%s]]></c>", strings.NewReplacer("]]>", "]]]]><![CDATA[>").Replace),
}

func jsonFormat(name string) dataFormat {
	return dataFormat{name, func(cells []string) string {
		encoded, _ := json.Marshal(cells)
		return string(encoded)
	}, func(text string) (cells []string, err error) {
		err = json.Unmarshal([]byte(text), &cells)
		return cells, err
	}}
}

func csvFormat(name string, separator rune) dataFormat {
	return dataFormat{name, func(cells []string) string {
		var out strings.Builder
		w := csv.NewWriter(&out)
		w.Comma = separator
		_ = w.WriteAll([][]string{{"a", "b", "c", "d"}, cells})
		return out.String()
	}, func(text string) ([]string, error) {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma = separator
		rows, err := r.ReadAll()
		if err != nil {
			return nil, err
		}
		return rows[len(rows)-1], nil
	}}
}

func xmlFormat(pattern string, escape func(string) string) dataFormat {
	return dataFormat{"a.xml", func(cells []string) (row string) {
		for _, cell := range cells {
			row += fmt.Sprintf(pattern, escape(cell))
		}
		return "<row>" + row + "</row>"
	}, func(text string) (cells []string, err error) {
		var row struct {
			Cells []struct {
				Text      string `xml:",chardata"`
				Attribute string `xml:"v,attr"`
			} `xml:"c"`
		}
		err = xml.Unmarshal([]byte(text), &row)
		for _, cell := range row.Cells {
			cells = append(cells, cell.Text+cell.Attribute)
		}
		return cells, err
	}}
}

func linksOf(t *testing.T, url, source string) []string {
	t.Helper()
	parsed, err := text.Read(t.Context(), document.Raw{Name: "README.md", URL: url, Text: source})
	if err != nil {
		t.Fatal(err)
	}
	return markdown.Page(parsed.Page, nil, markdown.Options{}).Links
}
