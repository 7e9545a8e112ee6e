package dom

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// describe writes out all that a tree holds, which rendering it would not.
func describe(root *html.Node) string {
	var out strings.Builder
	for n := range root.Descendants() {
		depth := 0
		for range n.Ancestors() {
			depth++
		}
		fmt.Fprintf(&out, "%d %d %s %q %q\n", depth, n.Type, n.Namespace, n.Data, n.Attr)
	}
	return out.String()
}

// checkShelving reports whether anything was shelved and handed back.
func checkShelving(t *testing.T, text string) bool {
	t.Helper()
	var s shelf
	got, err := html.Parse(strings.NewReader(s.shelve(text)))
	if err != nil || !s.restore(got, 2*len(text)) {
		return false
	}
	want, err := html.Parse(strings.NewReader(text))
	if err != nil {
		t.Fatalf("%q parses only when shelved: %v", text, err)
	}
	if describe(got) != describe(want) {
		t.Fatalf("%q gives\n%s\nwant\n%s", text, describe(got), describe(want))
	}
	return len(s.items) > 0
}

const long = ` id='one > two' class="a long list &amp; more" hidden data-x = 1/`

func TestShelving(t *testing.T) {
	for text, want := range map[string]bool{
		"<div" + long + ">a</div>":                                         true,
		"<a href='/?a=1&copy=2&amp;b' title='&quot;one\r\ntwo&#39;'>":      true,
		"<style>p {\r\n color: red\r }</style>":                            true,
		"<p title='&copy 2020, and &eacute;'>":                             false,
		"<p><a" + long + ">copied<p>into this":                             true,
		"<script>if (a < b) write('<p" + long + ">')</script>":             true,
		`<svg viewBox="0 0 1 1"><path d="M 0 0 L 1 1 L 2 2 z"/><g/></svg>`: true,
		"<!-- <p" + long + "> --><noscript><p" + long + "></noscript>":     false,
		// The guess is wrong, and the tree shows it.
		"<plaintext><p" + long + ">":                      false,
		`</p title="<p` + long + `>">`:                    false,
		"<script><!--<script></script><p" + long + ">-->": false,
		"<td" + long + ">":                                false,
	} {
		if got := checkShelving(t, text); got != want {
			t.Errorf("%s: shelved is %v", text, got)
		}
	}
}

var soup = strings.Fields(`<div <a <p <td <table <svg <path <math <mi <foreignobject <b <input <body <script <style <title <select
	<option <template <frameset <textarea <image <form <form> <table> <svg> <math> <p> </a> </p> </svg> </script> </scriptx </style>
	</title> </table> </x <!-- --> <! <? <![CDATA[ ]]> > > > > > > /> / = " ' &amp; &copy= viewbox=1 type=hidden xlink:href=a ID=a
	id=b é text q=&quot; q=&#39; q=&#39= q=&not= q=&notit; q=&lt q=&= q=&amp;lt; q='&gt; q=&a#=`)

func TestShelvingChangesNoTree(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	fillers := []string{"", "", " ", "\n", "\r\n", long + ">", long + ">", long, ` d="M 0 0 L 1 1 L 2 2 L 3 3 z"`}
	shelved := 0
	for range 10_000 {
		var text strings.Builder
		for range 1 + r.IntN(10) {
			text.WriteString(soup[r.IntN(len(soup))] + fillers[r.IntN(len(fillers))])
		}
		if checkShelving(t, text.String()) {
			shelved++
		}
	}
	if shelved < 1000 {
		t.Errorf("only %d documents had anything shelved", shelved)
	}
}

func FuzzShelving(f *testing.F) {
	f.Add("<div" + long + "><a" + long + "><svg><path" + long + "></svg><style>" + long + "</style>")
	f.Add(strings.Join(soup, long))
	f.Fuzz(func(t *testing.T, text string) { checkShelving(t, text) })
}
