package dom

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview/internal/model/resource"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/test/testenv"
	"example.com/plainview/internal/visibility/browser"
)

// parseInTwo cuts text at an offset, and reports false if no part can end there.
func parseInTwo(t *testing.T, text string, cut int) (*html.Node, bool) {
	t.Helper()
	var root *html.Node
	var open []*html.Node
	for i, part := range []string{text[:cut], text[cut:]} {
		s := newSeam(open)
		tree, err := html.Parse(&partReader{ctx: t.Context(), pieces: s.around(part, i == 1)})
		if err != nil {
			t.Fatal(err)
		}
		if i == 0 && !s.findEnd(tree) {
			return nil, false
		}
		root, open = s.join(root, tree)
	}
	return root, true
}

func TestACutChangesNoTree(t *testing.T) {
	const text = `<!doctype html><html lang=en><head><title>a</title><style>p{}</style></head><body class=b>
		<div hidden><p>one <b id=x>two <i>three</i></b><p>four</div><ul><li>a<li><a href=x>b</a></ul>
		<table><caption>c<tr><td>d<td><table><tr><th>e</table><tr><td>f</table><!-- <p> --><script>a<b</script>
		<svg><g><text>g</text><foreignObject><p>h</p></foreignObject></g></svg><template><p>i</p></template>
		<select><option>j<option>k</select><p title="<b>">l<table><tr><td>m</table><body id=late></body></html>`
	want, err := html.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	cuts := 0
	for at := strings.Index(text, "<title>"); at < len(text); at++ {
		if text[at] != '<' {
			continue
		}
		if got, ok := parseInTwo(t, text, at); ok {
			if cuts++; serialise(t, got) != serialise(t, want) {
				t.Errorf("cut before %.20q:\n%s", text[at:], serialise(t, got))
			}
		}
	}
	if cuts < 50 {
		t.Errorf("only %d cuts could be made", cuts)
	}
}

func TestTextAfterAFramesetStaysOut(t *testing.T) {
	const frames = "<frameset><frame></frameset></html>"
	if root, ok := parseInTwo(t, frames+"<p>late", len(frames)); !ok || strings.Contains(serialise(t, root), "late") {
		t.Errorf("the cut was made: %v", ok)
	}
}

var soup = strings.Fields(`<div> </div> <p> </p> <b> </b> <a> </a> <table> </table> <tr> <td> <svg> </svg> <math> <mi> <select> <option>
	<template> </template> <frameset> <head> <body> </body> </html> <script> </script> <!-- --> <form> <li> <font_hidden> <nobr> <plaintext>`)

// Misnested tags may give another tree across a cut, but never lose text or show the key.
func TestACutKeepsAllText(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var halves [2]string
		for i := range 12 {
			halves[i/6] += strings.ReplaceAll(soup[r.IntN(len(soup))], "_", " ") + "word"
		}
		text := "word" + halves[0] + halves[1]
		got, ok := parseInTwo(t, text, len("word"+halves[0]))
		if !ok {
			continue
		}
		words := 0
		for n := range got.Descendants() {
			if words += strings.Count(n.Data, "word"); len(n.Attr) > 0 && n.Attr[0].Key != "hidden" && !strings.Contains(n.Attr[0].Key, "<") {
				t.Fatalf("%s has the attribute %s", text, n.Attr[0].Key)
			}
		}
		if words != 13 && !strings.Contains(text, "<template>") { // the parser gives up at one in SVG or MathML
			t.Fatalf("%s keeps %d words of 13", text, words)
		}
	}
}

func TestParseReadsALargeTable(t *testing.T) {
	const rows = 45_000
	root, err := Parse(t.Context(), "<table>"+numbered("<tr><td><a href=/%d><b>a</b></a></td>"+strings.Repeat("<td>b</td>", 7)+"</tr>", rows))
	if err != nil {
		t.Fatal(err)
	}
	count := 0
	for row := range root.LastChild.LastChild.FirstChild.FirstChild.ChildNodes() {
		if count++; len(serialise(t, row)) != len(fmt.Sprintf(`<tr><td><a href="/%d"><b>a</b></a></td></tr>`, count-1))+7*len("<td>b</td>") {
			t.Fatalf("row %d is %s", count, serialise(t, row))
		}
	}
	if count != rows {
		t.Errorf("%d rows", count)
	}
}

type noFiles struct{}

func (noFiles) Load(context.Context, resource.Request) (*resource.Response, error) {
	return &resource.Response{Status: http.StatusNotFound}, nil
}

// Each word is listed with its depth, which tells where the two trees differ.
func TestDeepTreesAreChromiums(t *testing.T) {
	b, err := browser.New(testenv.Program(t, "chromium"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = b.Close() }()
	// The page is hidden, so that no screenshots are taken.
	text := "<!doctype html><body hidden><section>" + numbered("<div>a%d", 700) + "<p>b<span>c</span></p>" + numbered("</div>d%d ", 650) +
		"</section>e" + numbered("<font size=%d>f", 600)
	doc, err := b.Render(t.Context(), &resource.Response{Body: []byte(text)}, noFiles{})
	if err != nil {
		t.Fatal(err)
	}
	var want, got []string
	var listView func(n *view.Node, depth int)
	listView = func(n *view.Node, depth int) {
		if n.Source.Type == html.TextNode {
			want = append(want, fmt.Sprint(n.Source.Data, "@", depth))
		}
		for child := n.FirstChild; child != nil; child = child.NextSibling {
			listView(child, depth+1)
		}
	}
	listView(doc.Root, 0)

	root, err := Parse(t.Context(), text)
	if err != nil {
		t.Fatal(err)
	}
	var list func(n *html.Node, depth int)
	list = func(n *html.Node, depth int) {
		if n.Type == html.TextNode && n.PrevSibling != nil && n.PrevSibling.Type == html.TextNode {
			got[len(got)-1] = strings.Replace(got[len(got)-1], "@", n.Data+"@", 1)
		} else if n.Type == html.TextNode {
			got = append(got, fmt.Sprint(n.Data, "@", depth))
		}
		for child := range n.ChildNodes() {
			list(child, depth+1)
		}
	}
	list(root.LastChild, 0)
	for i := range want {
		if i >= len(got) || got[i] != want[i] {
			t.Fatalf("text %d of %d is %q, and in Chromium %q", i, len(want), got[min(i, len(got)-1):][:1], want[i])
		}
	}
}

// A page that is parsed in two parts keeps the text before the cut, and shows nothing of the seam.
func FuzzSeam(f *testing.F) {
	f.Add("<table><tr><td><b><a href=y>a", "<td>b</a></table><svg><![CDATA[c]]>")
	f.Add("<select><option><template><math><mi>a", "</template><frameset></html>b")
	key := regexp.MustCompile(`x[a-z2-7]{26}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		first, second = "<p>word</p>"+strings.ToValidUTF8(first, ""), "<i>"+strings.ToValidUTF8(second, "")
		if len(first+second) > 400 { // too short to open more elements than the parser takes
			return
		}
		if root, ok := parseInTwo(t, first+second, len(first)); ok {
			var all strings.Builder
			for n := range root.Descendants() {
				fmt.Fprintln(&all, n.Data, n.Attr)
			}
			if !strings.Contains(all.String(), "word") || key.MatchString(all.String()) && !strings.ContainsAny(first+second, "xX") {
				t.Fatalf("got %s", &all)
			}
		}
	})
}
