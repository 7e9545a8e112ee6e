package explain

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview"
)

// nasty tries to drive a terminal, start a line, reorder text and open an element.
const nasty = "a\x1b[2J\u009b\r\nremoved\u202e</pre></title><script>alert(1)</script><img src=x>"

func hostile() *plainview.Explanation {
	hits := []plainview.Hit{{ID: "jailbreak", Severity: plainview.High, Reason: nasty}}
	return &plainview.Explanation{
		Result: &plainview.Result{File: nasty, Text: nasty},
		Passages: []plainview.Passage{
			{Text: nasty, Fate: plainview.Withheld, Cause: "clipped", Rule: nasty, Sheet: nasty},
			{Text: nasty, Fate: plainview.Withheld, Cause: "attribute", Rule: nasty, Hits: hits},
		},
	}
}

func TestTerminalQuotesAreInert(t *testing.T) {
	var plain, coloured strings.Builder
	if Terminal(&plain, hostile(), false) != nil || Terminal(&coloured, hostile(), true) != nil {
		t.Fatal("writing failed")
	}
	out := plain.String()
	if strings.ContainsAny(out, "\x1b\u009b\r\u202e") || strings.Contains(out, "\nremoved") || !strings.Contains(out, "a<U+001B>[2J") {
		t.Errorf("got %q", out)
	}
	if !strings.Contains(coloured.String(), "\x1b[1;31mwithheld\x1b[0m") || strings.Contains(coloured.String(), "\x1b[2J") {
		t.Errorf("got %q", coloured.String())
	}
}

func TestReportIsInertAndSelfContained(t *testing.T) {
	var out strings.Builder
	if err := HTML(&out, hostile()); err != nil {
		t.Fatal(err)
	}
	root, err := html.Parse(strings.NewReader(out.String()))
	if err != nil {
		t.Fatal(err)
	}
	ours := strings.Fields("html head meta title style body header main section footer article h1 h2 h3 p pre span bdi blockquote dl dt dd code")
	quotes := 0
	for n := range root.Descendants() {
		if n.Type == html.ElementNode && !slices.Contains(ours, n.Data) {
			t.Errorf("the report has a <%s>", n.Data)
		}
		if n.Type == html.TextNode && n.Parent.Data == "blockquote" && n.Data == harmless(nasty) {
			quotes++
		}
	}
	if quotes != 2 || strings.ContainsAny(out.String(), "\x1b\u202e") || !strings.Contains(out.String(), "default-src 'none'") {
		t.Errorf("found %d quotes in\n%s", quotes, out.String())
	}
}
