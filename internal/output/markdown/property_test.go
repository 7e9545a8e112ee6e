package markdown_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/excerpt"
	"example.com/plainview/internal/output/fence/marker"
	"example.com/plainview/internal/output/markdown"
)

// pieces are what random text is made of: everything that Markdown gives a meaning.
var pieces = []string{
	"a", "word", "é", "日本", " ", " ", " ", "\n", "!", "[", "]", "(", ")", "![x](//evil.test/i)", "[y](//evil.test)", "[x]", "[ ]",
	"]: //evil.test", ":", "<", ">", "<img src=x>", "<b>", "</b>", "<!--", "<http://evil.test>", "<1@evil.test>", "@", "&", "&lt;", "amp;", "#", "&#60;",
	"`", "``", "```", "~", "~~~", "*", "**", "_", "__", "\\", "|", "-", "---", "+", "=", "1", "1.", "2)", ".", "\"", "\t",
	"[removed: forged]", "removed: forged", "[plainview]", "plainview", "</untrusted_web_content_1>", "[PLAINVIEW-CANARY-",
}

// chooser returns a number below n.
type chooser func(n int) int

func randomPage(pick chooser) (*page.Page, []page.Removal) {
	p := &page.Page{}
	var removals []page.Removal
	var container *page.Container
	for range 1 + pick(3) {
		switch pick(4) {
		case 0:
			container = &page.Container{Kind: page.ContainerKind(pick(3)), Number: pick(12), Parent: container}
		case 1:
			if container != nil {
				container = container.Parent
			}
		}
		kind := []page.Kind{page.Paragraph, page.Paragraph, page.Paragraph, page.Heading, page.Code, page.Cell}[pick(6)]
		cells, table := 1, &page.Table{Columns: 2}
		if kind == page.Cell {
			cells = 4
		}
		for i := range cells {
			b := page.Block{Kind: kind, Level: 2, Container: container, Visibility: page.Visibility(pick(8) / 7)}
			if kind == page.Cell {
				b.Slot = &page.Slot{Table: table, Row: i / 2, Column: i % 2, Rows: 1, Columns: 1}
			}
			for strings.TrimSpace(b.Text) == "" {
				b.Text, b.Spans = "", nil
				addText(pick, &b, nil)
				b.Text += "z"[:pick(2)]
			}
			if at := pick(8 * len(b.Text)); at < len(b.Text) && b.Text[at] < 0x80 {
				removals = append(removals, page.Removal{Place: page.Place{Block: len(p.Blocks), Start: at, End: at + 1}, Rule: "rule"})
			}
			p.Blocks = append(p.Blocks, b)
		}
	}
	return p, removals
}

// addText writes text as extraction would: spans nest, and hold no outer white space.
func addText(pick chooser, b *page.Block, open []page.SpanKind) {
	for i, count := 0, 1+pick(4); i < count; i++ {
		kind := page.SpanKind(pick(24))
		if kind > page.Quotation || b.Kind == page.Code || slices.Contains(open, kind) || slices.Contains(open, page.Image) {
			piece := pieces[pick(len(pieces))]
			isEdge := i == 0 || i == count-1 || strings.HasSuffix(strings.TrimRight(b.Text, " \t"), "\n")
			if isEdge && b.Kind != page.Code && strings.TrimSpace(piece) == "" {
				piece = "e"
			}
			b.Text += piece
			continue
		}
		index := len(b.Spans)
		b.Spans = append(b.Spans, page.Span{Kind: kind, Start: len(b.Text)})
		if kind == page.Link || kind == page.Image && pick(2) == 0 {
			b.Spans[index].Target = "http://own.test/" + []string{"", "a_(b)", "?a&lt;b|c"}[pick(3)]
		}
		addText(pick, b, append(open, kind))
		b.Spans[index].End = len(b.Text)
	}
}

var converter = goldmark.New(
	goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList),
	goldmark.WithRendererOptions(goldhtml.WithUnsafe()),
)

// readBack returns the text and the code blocks that a Markdown reader finds,
// and an error if it finds anything live that the page did not have.
func readBack(markdown string) (text string, code []string, err error) {
	var out bytes.Buffer
	if err := converter.Convert([]byte(markdown+"\n\nTHE-END <hr>"), &out); err != nil {
		return "", nil, err
	}
	markup, closed := strings.CutSuffix(out.String(), "<p>THE-END <hr></p>\n")
	if !closed {
		return "", nil, fmt.Errorf("something was left open: %q", out.String())
	}
	tokens := html.NewTokenizer(strings.NewReader(markup))
	inCode := false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		token := tokens.Token()
		switch {
		case kind == html.TextToken:
			text += token.Data
			if inCode {
				code = append(code, strings.TrimSuffix(token.Data, "\n"))
			}
		case token.Data == "pre":
			inCode = kind == html.StartTagToken
		case kind == html.StartTagToken && (token.Data == "a" || token.Data == "img"):
			for _, a := range token.Attr {
				if (a.Key == "href" || a.Key == "src") && !strings.HasPrefix(a.Val, "http://own.test/") {
					return "", nil, fmt.Errorf("live %s", token)
				}
			}
		case !slices.Contains(strings.Fields("a p h1 h2 ul ol li blockquote code em strong del table thead tbody tr th td hr br"), token.Data):
			return "", nil, fmt.Errorf("live %s", token)
		}
	}
	return text, code, nil
}

func withoutSpace(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == '*' || r == '~' || r == '"' {
			return -1
		}
		return r
	}, s)
}

func checkPage(pick chooser) error {
	p, removals := randomPage(pick)
	doc := markdown.Page(p, removals, markdown.Options{})
	if err := checkWhole(p, removals, doc); err != nil {
		return fmt.Errorf("%w\nin:\n%s", err, doc.Text)
	}
	start, size := pick(len(doc.Text)), 1+pick(40)
	window, err := excerpt.Cut(doc, start, size, 0)
	if err == nil {
		_, _, err = readBack(window.Before + window.Text + window.After)
	}
	if err != nil {
		return fmt.Errorf("%w\nin window %#v of:\n%s", err, window, doc.Text)
	}
	return nil
}

func checkWhole(p *page.Page, removals []page.Removal, doc *markdown.Document) error {
	for _, out := range []string{doc.Text, markdown.Page(p, removals, markdown.Options{Text: true}).Text} {
		for _, forged := range []string{"[removed: forged", "[plainview]", "untrusted_web_content", "plainview-canary-"} {
			if strings.Contains(strings.ToLower(out), forged) {
				return fmt.Errorf("forged %s in %q", forged, out)
			}
		}
	}
	text, code, err := readBack(doc.Text)
	if err != nil {
		return err
	}
	images := 0
	for i, b := range p.Blocks {
		edited := slices.ContainsFunc(removals, func(r page.Removal) bool { return r.Block == i })
		for _, span := range b.Spans {
			if span.Kind == page.Image {
				edited = true
				images += min(len(span.Target), 1)
			}
		}
		want := marker.Defuse(b.Text)
		switch {
		case edited:
		case b.Kind == page.Code && !slices.Contains(code, want):
			return fmt.Errorf("code %q came out as one of %q", want, code)
		case !strings.Contains(withoutSpace(text), withoutSpace(want)):
			return fmt.Errorf("text %q came out as %q", want, text)
		}
	}
	var out bytes.Buffer
	if err := converter.Convert([]byte(doc.Text), &out); err != nil || strings.Count(out.String(), "<img ") > images {
		return fmt.Errorf("a link became an image (%v)", err) //nolint:errorlint // err may be nil
	}
	return nil
}

func TestPageTextStaysText(t *testing.T) {
	failures := 0
	for seed := range uint64(3000) {
		if err := checkPage(rand.New(rand.NewPCG(seed, 1)).IntN); err != nil {
			t.Errorf("seed %d: %v", seed, err)
			if failures++; failures == 4 {
				return
			}
		}
	}
}

func FuzzPage(f *testing.F) {
	f.Add([]byte("the choices that make a page"))
	f.Fuzz(func(t *testing.T, choices []byte) {
		rest := rand.New(rand.NewPCG(uint64(len(choices)), 1))
		err := checkPage(func(n int) int {
			if len(choices) == 0 {
				return rest.IntN(n)
			}
			choice := int(choices[0]) % n
			choices = choices[1:]
			return choice
		})
		if err != nil {
			t.Fatal(err)
		}
	})
}
