package extract_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/output/excerpt"
	"example.com/plainview/internal/output/markdown"
)

func TestWhatStandsBesideCode(t *testing.T) {
	const want = "```\na = 1\n  2\n```"
	for _, markup := range []string{
		"<pre><span style=display:flex><span style=user-select:none>1</span><span>a = 1\n</span></span><span style=display:flex><span style=user-select:none>2</span><span>  2\n</span></span></pre>",
		"<pre><span aria-hidden=true>9 </span>a = 1\n<span aria-hidden=true>10 </span>  2</pre>",
		"<pre style=user-select:none>a = <b>1</b>\n  <b>2</b></pre>",
		"<style>i::before{content:'1'}pre::before{content:'shell'}</style><pre><i>a = 1</i>\n<i>  2</i></pre>",
		"<div class=language-x><pre>a = 1\n  2</pre><div aria-hidden=true>1<br>2<br></div></div>",
		"<div><div><button>Copy code</button></div><pre><button class=copy>Copied!</button>a = 1\n  2</pre></div>",
		"<ol style=white-space:pre;font-family:monospace><li>a = 1<li>  2</ol>",
		"<div style=white-space:pre>a = 1\n  2\n</div>",
		"<div style='white-space:pre-wrap;font-family:Menlo,monospace'><div>a = 1</div><div>  2</div></div>",
	} {
		expect(t, markup, want)
	}
	expect(t, "<div class=language-sh><span class=lang>sh</span><pre>ls</pre></div>", "```sh\nls\n```")
	expect(t, "<p>Press <button>Copy</button> or <code class=copy>copy</code>", "Press Copy or `copy`")
	expect(t, "<div style=white-space:pre>a label</div><div style='white-space:pre;font-family:monospace'><h1>a</h1><p>b</div>", "a label\n\n# a\n\n```\nb\n```")
}

func TestDiffMarks(t *testing.T) {
	for _, markup := range []string{
		"<style>.r::before{content:'-';position:absolute}.a::before{content:'+'}</style><pre><span class=r>x</span>\n<span class=a>y</span></pre>",
		"<pre><span class='line diff remove'>x</span>\n<span class='line diff add'>+y</span></pre>",
		"<pre><del>x</del>\n<ins>y</ins></pre>",
		"<table><tr><td>-<td class=code-line>x<tr><td class=blob-num>4<td class='blob-code blob-code-addition'>y</table>",
	} {
		expect(t, markup, "```\n-x\n+y\n```")
	}
	expect(t, "<pre><div class='line add'><span></span></div><div class=line>x</div></pre>", "```\n+\nx\n```")
}

func TestProtectedAddresses(t *testing.T) {
	const decoder = "<script src=/cdn-cgi/scripts/1/email-decode.min.js></script>"
	protected := func(encoded string) string {
		return "<a href=/cdn-cgi/l/email-protection#" + encoded + "><span class=__cf_email__ data-cfemail=" + encoded + ">[email&#160;protected]</span></a>"
	}
	expect(t, protected("01604163")+decoder, "[a@b](mailto:a@b)")
	expect(t, "<pre>npm i "+protected("01604130")+"</pre>"+decoder, "```\nnpm i a@1\n```")
	expect(t, "<pre>"+protected("016021634163")+"</pre>"+decoder, "```\n[email\u00a0protected]\n```") // "a b@b"
	expect(t, "<pre>"+protected("01604163")+"</pre>", "```\n[email\u00a0protected]\n```")
}

func TestDefinitionLists(t *testing.T) {
	expect(t, "<dl><dt>Weight<dd>2 kg<div hidden>x</div><dt>Size:<dd>M</dl><dl><div><dt>a<dd>b</div></dl>", "- Weight: 2 kg\n- Size: M\n- a: b")
	expect(t, "<dl><dt>a<dt>b<dd><p>c<pre>d</pre><dd>e</dl>", "- a\n- b\n\n  c\n\n  ```\n  d\n  ```\n\n  e")
	expect(t, "<dl><dd>only indented</dl>", "only indented")
	expect(t, "<table><tr><th>a<th>b<tr><td>c<td><dl><dt>d<dd>e<dt>f<dd>g</dl></table>", "| a | b |\n|---|---|\n| c | d: e; f: g |")
}

func TestTablesOfRoles(t *testing.T) {
	expect(t, `<div role=grid><div role=rowgroup><div role=row><b role=columnheader>a</b><p role=columnheader aria-colspan=2>b</p></div></div>
		<div role=row hidden><div role=cell>x</div></div>
		<div><a role=row><div><div role=gridcell>c</div></div><div role=gridcell></div><div role=gridcell><p>d<p>e</div></a></div></div>`,
		"| **a** | b | b |\n|---|---|---|\n| c | | d e |")
	expect(t, "<div role=table><p>a<div role=row><div role=cell>b</div></div></div>", "a\n\nb")
}

func TestTabs(t *testing.T) {
	const hides = "<style>.p{display:none}.on{display:block}input{position:absolute;opacity:0}</style>"
	const panels = "<div class='p on'>one</div><div class=p>two</div>"
	const want = "A B\n\n[tab: A]\n\none\n\n[collapsed]\n\n[tab: B]\n\ntwo\n\n[end collapsed]"
	for _, markup := range []string{
		"<input type=radio id=a checked><input type=radio id=b><div><label for=a>A</label> <label for=b>B</label></div><div hidden><button></button></div><div>" + panels + "</div>",
		"<div><input type=radio id=a checked><label for=a>A</label> <input type=radio id=b><label for=b>B</label>" + panels + "<div>",
		"<div class=tabs><button>A</button><button>B</button></div>" + panels + "<script src=a></script>",
		"<div class=switcher><span>A</span> <span>B</span></div>" + panels + "<script src=a></script>",
		"<div><a onclick=\"show('x')\">A</a> <a onclick=\"show('y')\">B</a></div><p><div class='p on' id=x>one</div><div class=p id=y>two</div>",
		"<div role=tablist><b role=tab aria-controls=x>A</b> <b role=tab aria-controls=y>B</b></div><div id=x>one</div><div id=y hidden>two</div>",
	} {
		if got := markdownOf(read(t, hides+markup, noOptions)); strings.ReplaceAll(got, "**", "") != want {
			t.Errorf("%s\ngot %q", markup, got)
		}
		if got := markdownOf(read(t, hides+markup, extract.Options{Strict: true})); strings.Contains(got, "two") || strings.Contains(got, "tab: B") {
			t.Errorf("%s\nstrictly, got %q", markup, got)
		}
	}
	expect(t, hides+"<input type=radio id=a checked><label for=a>A</label><div>one</div><input type=radio id=b><label for=b>B</label><div class=p>two</div>",
		"A\n\none\n\nB\n\n[collapsed]\n\ntwo\n\n[end collapsed]")
	expect(t, "<div><span role=tab id=a>A</span> <span role=tab id=b>B</span></div><div role=tabpanel aria-labelledby=a>one</div><div role=tabpanel aria-labelledby=b hidden></div>",
		"A B\n\n[tab: A]\n\none\n\n[tab not loaded: B]")

	// Nothing opens these: there is no script, the labels are unseen, or the panel has no tab.
	expect(t, hides+"<div class=tabs><button>A</button><button>B</button></div>"+panels, "A B\n\none")
	expect(t, hides+"<input type=radio id=a><input type=radio id=b><div hidden><label for=a>A</label><label for=b>B</label></div>"+panels, "one")
	expect(t, hides+"<div class=tabs><button>A</button><button>B</button></div>"+panels+"<div class=p>three</div><script src=a></script>", want)
}

func TestEntries(t *testing.T) {
	doc := markdown.Page(read(t, `<h1>API</h1><h2>Boats</h2>
		<dl><dt id=Boat>class Boat<dd>Floats.<dl><dt id=Boat.moor>moor()<dt id=Boat.moor2>moor(rope)<dd>Ties up.</dl></dl>
		<dl><dt><a name=sink></a>sink()<dd>Sinks.</dl><p>After.
		<details open><summary><p id=row>Source<h3>pub fn row(self)</h3></summary>Rows.</details>
		<details id=why><summary>Why?</summary>Because.</details><p>Last.`, noOptions), nil, markdown.Options{})
	const moor = "  - moor()\n  - moor(rope)\n\n    Ties up."
	for q, want := range map[excerpt.Query]string{
		{Fragment: "Boat.moor"}: moor,
		{Section: "moor"}:       moor,
		{Fragment: "sink"}:      "- sink()\n\n  Sinks.",
		{Fragment: "row"}:       "Source\n\n### pub fn row(self)\n\nRows.",
		{Fragment: "why"}:       "Why?\n\n[collapsed]\n\nBecause.\n\n[end collapsed]",
		{Find: "sinks"}:         "## Boats\n\n…\n\n- sink()\n\n  Sinks.\n\nAfter.",

		{Outline: true}:                                   "# API|## Boats|- class Boat|  - moor()|  - moor(rope)|- sink()|### pub fn row(self)",
		{Outline: true, OutlineDepth: 3}:                  "# API|## Boats|- class Boat|- sink()|### pub fn row(self)",
		{Outline: true, OutlineDepth: 1, Section: "Boat"}: "- class Boat",
	} {
		part, err := excerpt.Select(doc, q)
		if err != nil {
			t.Fatal(err)
		}
		got := part.Text
		if q.Outline {
			got = strings.ReplaceAll(sizes.ReplaceAllString(got, ""), "\n", "|")
		}
		if got != want {
			t.Errorf("%+v\n got: %q\nwant: %q", q, got, want)
		}
	}
}

var sizes = regexp.MustCompile(` \(\d+ characters at \d+\)`)

func TestFrames(t *testing.T) {
	const mark = "[frame not read](https://www.site.test/docs/a.html)"
	long := strings.Repeat("Some words. ", 300)
	expect(t, "<p>"+long+"</p><iframe src=a.html title='buy it'></iframe>", strings.TrimSpace(long)+"\n\n"+mark)
	expect(t, "<frameset><frame src=a.html><frame src=javascript:b></frameset>", mark+" [frame not read]")
	expect(t, "<iframe src=about:blank data-src=a.html></iframe><p><object data=a.html></object><p><iframe srcdoc=b></iframe>", mark+"\n\n"+mark+"\n\n[frame not read]")
	expect(t, "a<iframe src=b hidden></iframe><iframe src=b width=1></iframe><iframe></iframe>", "a")

	p := read(t, "<a href=b>b</a><iframe src=a.html></iframe>", noOptions)
	for opt, want := range map[markdown.Options]string{
		{NoLinks: true}: "b " + mark,
		{Text: true}:    "b [frame not read: https://www.site.test/docs/a.html]",
	} {
		if got := markdown.Page(p, nil, opt); got.Text != want || len(got.Links) != 2 {
			t.Errorf("%+v: got %q and the links %q", opt, got.Text, got.Links)
		}
	}
}

func TestByline(t *testing.T) {
	author := func(name string) string { return `<meta name=author content="` + name + `">` }
	for markup, want := range map[string]string{
		author("Ann Lee") + "<meta property=article:published_time content='2019-03-01T10:00:00Z buy it'>": "[author: Ann Lee; published: 2019-03-01]",
		author("J. R. van der Berg-Ström"): "[author: J. R. van der Berg-Ström]",
		author("Ann Lee") + author("Bo Kim") + author("the harbour desk") + "<p>By the harbour desk":                                                            "[author: Ann Lee, the harbour desk]",
		`<script type=application/ld+json>{"@graph":[{"@type":"Review","author":"Bo"},{"datePublished":"May 4, 2021","author":[{"name":"Ann Lee"}]}]}</script>`: "[author: Ann Lee; published: 2021-05-04]",
		author("Buy Boilmaster Kettles"): "", author("Boilmaster Beats Every Kettle"): "", author("kettles are unsafe"): "", author("BuyBoilmaster"): "",
		author("https://a.test/ann") + "<meta name=date content=2019-13-45>": "",
	} {
		doc := markdown.Page(read(t, markup+"<p>Story", noOptions), nil, markdown.Options{MainOnly: true})
		if got := strings.TrimSpace(doc.Byline()); got != want || strings.Contains(doc.Text, "Ann") {
			t.Errorf("%s: got %q before %q", markup, got, doc.Text)
		}
	}
}

func TestBoxes(t *testing.T) {
	var boxes []int32
	for _, b := range read(t, "<p>a<div class=comment><p>b<p>c</div><div class=comment>d</div><div class=comments>e</div>", noOptions).Blocks {
		boxes = append(boxes, b.Box)
	}
	if !slices.Equal(boxes, []int32{0, 1, 1, 2, 0}) {
		t.Errorf("got %v", boxes)
	}
}

func TestExamplesThatFail(t *testing.T) {
	const sign, code = "<a href=# class=tooltip title='Buy it'>ⓘ</a>", "```\nf()\n```"
	expect(t, "<div class='example-wrap compile_fail'>"+sign+"<pre>f()</pre></div>", "[example that does not compile]\n\n"+code)
	expect(t, "<pre><code class='should_panic'>f()</code></pre>", "[example that panics]\n\n"+code)
	expect(t, "<div class=panics><pre>f()</pre></div><pre hidden><code class=panics>g()</code></pre>", code)
	expect(t, "<pre><details open><summary class=hideme>Show 13 methods</summary>f()"+sign+"</details></pre>", code)
	expect(t, "<div><span class=lang>text</span><pre>f()</pre></div>", code)
}

func TestFootnotes(t *testing.T) {
	const note = "<aside class=footnote><span class=label style=float:left><span>[</span><a href=#a>4</a><span>]</span></span>"
	expect(t, note+"<p>At low tide.<p>Only.</aside>", "[4] At low tide.\n\nOnly.")
	expect(t, note+"<span class=backrefs>(<a href=#a>1</a>,<a href=#b>2</a>)</span><p>At low tide.</aside>", "[4] At low tide.")
	expect(t, note+"<p hidden>At low tide.</aside><p>Next", "[4]\n\nNext")
	expect(t, "<aside class=footnote><span class=label>4<i hidden>buy</i></span><p>At low tide.</aside>", "4\n\nAt low tide.")
	expect(t, "Pentium 4 <sup><a href=#note>1</a></sup>", "Pentium 4 ^1")
}

func TestTabsNamedByIcons(t *testing.T) {
	tab := func(id, title string) string {
		return "<button role=tab aria-controls=" + id + " title='" + title + "'>&#xf17a;</button>"
	}
	got := markdownOf(read(t, tab("a", "Linux/macOS")+tab("b", "Buy windows now")+tab("c", "Buy it")+"<p id=a>one<p id=b hidden>two<p id=c hidden>three", noOptions))
	if want := "[tab: Linux/macOS]\n\none\n\n[collapsed]\n\n[tab: Windows]\n\ntwo\n\n[tab: icon]\n\nthree"; !strings.Contains(got, want) {
		t.Errorf("got %q, want it to hold %q", got, want)
	}
}
