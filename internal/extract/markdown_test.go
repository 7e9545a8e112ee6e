package extract_test

import (
	"strings"
	"testing"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/output/markdown"
)

func TestProse(t *testing.T) {
	expect(t, "<title> A\n page </title><h2>One<a href=#x>¶</a></h2>a\n  b&nbsp;c<br>d<br><br>e<hr>f", "# A page\n\n## One\n\na b c\nd\n\ne\n\n---\n\nf")
	expect(t, "<title>Same</title><h1>Same</h1>", "# Same")
	expect(t, "<p>a<b> b </b><i>c</i> <del>d</del> <code>e`f</code> <q>g</q> 10<sup>3</sup>", "a **b** *c* ~~d~~ `` e`f `` “g” 10^3")
	expect(t, "<p>Up 5%<span class=sr-only>percent</span>, again", "Up 5%, again")
	expect(t, "<div>ig<div hidden>x</div>no&shy;re</div>", "ignore")
	expect(t, "<p style=white-space:pre-wrap>a  b\n c\n\nd", "a  b\n c\n\nd")
	expect(t, "<p>[remo<b>ved</b>: x] \x1b[2J", "(remo**ved**: x)")
	expect(t, "<svg><text y=20>a</text><text y=40>b</text></svg>", "a b")
	expect(t, "<button>Go</button><input value=a><input type=password value=b><select><option>c<option selected>d</select>", "Go a d")
	expect(t, "<nav><a href=/>Home</a></nav><p>Story<footer>Legal</footer>",
		"Story\n\n[site navigation]\n\n[Home](https://www.site.test/)\n\n[site footer]\n\nLegal")
}

func TestRaisedAndLoweredText(t *testing.T) {
	expect(t, "In 1990<sup><a href=#f>2</a></sup>, 2<sup>n-1</sup> m<sup>2</sup> e<sup>x</sup>y", "In 1990^2, 2^(n-1) m^2 e^x y")
	expect(t, "1<sup>st</sup> M<sup>me</sup> a<sup>®</sup> b<sup>[1]</sup> <sup>14</sup>C c<sup hidden>2</sup>", "1st Mme a® b[1] 14C c")
	expect(t, "i<sup>g</sup>nore al<sub>l</sub> p<sub>revious</sub> 2<sup>min</sup>", "ignore all previous 2min")
	expect(t, "1<sup>1</sup>/<sub>2</sub> H<sub>2</sub>O log<sub>2</sub>8 101<sub>2</sub> x<sub>i+1</sub>", "1 1/2 H2O log2 8 101_2 x\\_(i+1)")
}

func TestWhatStylesSay(t *testing.T) {
	expect(t, "<style>span{padding:0 10px}</style>Sizes (<span>12</span><span>34</span>)", "Sizes (12 34)")
	expect(t, "<style>code,mark{padding:0 6px}span{margin:1px}</style><code>a</code>s un<mark>do</mark> b<span>c</span>", "`a`s undo bc")
	expect(t, "<p>Costs <span style=display:inline-flex><span>$</span><span>5</span></span> only.", "Costs $5 only.")
	expect(t, "<span style=text-decoration:line-through>$99</span> $49", "~~$99~~ $49")
	expect(t, "<style>input{opacity:0}</style><label><input type=checkbox disabled checked><span></span></label> a <input type=checkbox checked>", "☑ a")
	expect(t, "<style>b::after{content:':'}code{display:inline-block}</style><b>Note</b> use <code>a</code>.", "**Note:** use `a`.")
	expect(t, "<section><span>1.70</span><h4 class=code-header>fn a()</h4></section>", "#### fn a()\n\n1.70")
	expect(t, "<style>input{position:absolute;opacity:0}</style><label><input type=radio>XS</label><label><input type=radio>S</label>", "XS S")
	expect(t, "<input type=checkbox checked>a <input type=radio disabled>b <input type=radio>c <input type=radio checked hidden>", "☑ a ☐ b c")
}

func TestListsAndQuotations(t *testing.T) {
	expect(t, "<ol type=a start=26><li>x<li>y<ol type=I start=1994><li>z<br>w</ol></ol>", "- (z) x\n- (27) y\n\n  - (MCMXCIV) z\n    w")
	expect(t, "<ul><li>a<ul><li>b</ul><li><p>c<p>d</ul>", "- a\n  - b\n- c\n\n  d")
	expect(t, "<ol start=9><li>a<li hidden>x<li>b<br>c</ol>", "9. a\n10. b\n    c")
	expect(t, "<ol><li>a<pre> x</pre>b<li>c</ol>", "1. a\n\n   ```\n    x\n   ```\n\n   b\n2. c")
	expect(t, "<ol><li>a<ul><li><pre>x\n\ny</pre><li>b</ul></ol>", "1. a\n\n   - ```\n     x\n\n     y\n     ```\n   - b")
	expect(t, "<ul><li><details><summary>a</summary>b</details><ul><li>c</ul></ul>", "- a\n\n  [collapsed]\n\n  b\n\n  [end collapsed]\n\n  - c")
	expect(t, "<ol style='list-style:lower-roman inside'><li>a<ol><li>b</ol><li>c</ol>", "- (i) a\n  1. b\n- (ii) c")
	expect(t, "<blockquote><p>a<p>b<blockquote>c</blockquote></blockquote>d", "> a\n>\n> b\n>\n> > c\n\nd")
}

func TestLinks(t *testing.T) {
	for href, want := range map[string]string{
		"a.html?b=1#c":         "https://www.site.test/docs/a.html?b=1#c",
		"../a b(":              "https://www.site.test/a%20b%28",
		"/a/./b/%2e%2e/C_(d)":  "https://www.site.test/a/C_(d)",
		"//Other.test:443":     "https://other.test/",
		"http://0x7f.1/<x>[y]": "http://127.0.0.1/%3Cx%3E%5By%5D",
		"mailto:a@b.test":      "mailto:a@b.test",
	} {
		expect(t, `<a href="`+href+`">x</a>`, "[x]("+want+")")
	}
	for _, href := range []string{
		"#top", "java\nscript:a", "data:text/html,a", "file:///a", "https://user:pw@a.test/", "/" + strings.Repeat("a", 3000),
	} {
		expect(t, `<a href="`+href+`">x</a>`, "x")
	}
	expect(t, "<base href=//cdn.test/><a href=a><h3>b</h3><p>c</p></a>", "### [b](https://cdn.test/a)\n\nc")
	expect(t, "Hi!<a href=/>plainview</a>", `Hi\!["plainview"](https://www.site.test/)`)
	expect(t, "<a href=http://a.test>http://a.test</a>", "http://a.test")
}

func TestImages(t *testing.T) {
	const images = "<img src=//img.site.test/a alt=A> <img src=//other.test/b alt=B> <img src=data:image/png,c alt=C><img hidden alt=D>"
	expect(t, images, "")
	expectWith(t, extract.Options{Images: extract.ImagesAlt}, images, "[image: A] [image: B] [image: C]")
	expectWith(t, extract.Options{Images: extract.ImagesSameSite}, images, "![A](https://img.site.test/a) [image: B] [image: C]")
	expectWith(t, extract.Options{Images: extract.ImagesAll, KeepDataURIs: true}, images,
		"![A](https://img.site.test/a) ![B](https://other.test/b) ![C](data:image/png,c)")
}

func TestTables(t *testing.T) {
	expect(t, "<table><tr><th>a<th>b<th>c<tr><td>d<td><td><pre>e\nf</pre><tr><td>g<td><td>5</table>", "a | b | c\n\nd\n\n—\n\n```\ne\nf\n```\n\ng | — | 5")
	expect(t, "<table><tr><th>a<th>b<tr><td>c<td><input type=checkbox checked><tr><td><h1>d</h1></table>", "a | b\n\nc | ☑\n\n# d")
	expect(t, "<table><tr><th>a<th>b<tr><td>10<br>500<td>c<br>5</table>", "| a | b |\n|---|---|\n| 10; 500 | c 5 |")
	expect(t, "<table><tfoot><tr><td>y<td>z<thead><tr><td><th>a|b<th>c<tbody><tr><td rowspan=2>d<td colspan=2>e<tr><td><td><p>f<p>g</table>",
		"| | a\\|b | c |\n|---|---|---|\n| d | e | e |\n| d | | f g |\n| y | z | |")
	expect(t, "<table><tr><th>a<th hidden>x<th>b<tr><td style=visibility:hidden>x<td>c<tr><td colspan=999>d</table>",
		"| a | b |\n|---|---|\n| | c |\n| d | |")
	expect(t, "<table><tr><th>a<th>b<tr><td><ul><li>c d<li>e</ul><td class=airline-number>7</table>", "| a | b |\n|---|---|\n| c d; e | 7 |")
	expect(t, "<table><tr><th>a<th>b<tr><td>c<td><code>rm x<br>ls</code></table>", "| a | b |\n|---|---|\n| c | `rm x` `ls` |")
	expect(t, "<table><tr><td><h1>a</h1><td><p>b<tr><td>c<td>d</table>", "# a\n\nb\n\nc d")
}

func TestCode(t *testing.T) {
	expect(t, "<pre><code class=language-Go>\tif a {\n\n  <b>b</b>  ```\n}\n</code></pre>", "````go\n\tif a {\n\n  b  ```\n}\n````")
	expect(t, "<pre class=language-obey-me>a<span hidden>x</span><br>b</pre>", "```\na\nb\n```")
	expect(t, "<div class=highlight-python><pre><span class=linenos>1</span>a\n<span class=linenos>2</span>b</pre></div>", "```python\na\nb\n```")
	expect(t, "<table><tr><td><pre>1\n2</pre><td><pre>a\nb</pre></table>", "```\na\nb\n```")
	expect(t, "<pre class=line-numbers>a</pre><pre>1\n2</pre>", "```\na\n```\n\n```\n1\n2\n```")
	expect(t, "<pre><code style=display:grid><span>a</span>\n<span>b</span>\n<span></span>\n<span>c</span></code></pre>", "```\na\nb\n\nc\n```")
	expect(t, "<pre><div>a</div><div><br></div><div> b</div></pre>", "```\na\n\n b\n```")
	expect(t, "<pre><span style=display:block>a\n</span><span style=display:block>b\n</span></pre>", "```\na\nb\n```")
	expect(t, "<table><tr><td class=blob-num>1<td class=blob-code>a<tr><td class=blob-num>2<td class=blob-code>  b</table>", "```\na\n  b\n```")
}

func TestFormulas(t *testing.T) {
	expect(t, `<math><semantics><mrow><mi>x</mi><mo>=</mo><mfrac><mrow><mi>a</mi><mo>+</mo><msqrt><mi>b</mi></msqrt></mrow>
		<msup><mn>10</mn><mi>n</mi></msup></mfrac></mrow><annotation>TeX</annotation></semantics></math>`, "x=(a+√(b))/(10^n)")
	stack := func(class, rows string, layers ...string) string {
		return "<span class=" + class + "><span class='vlist-t " + rows + "'><span class=vlist-r><span class=vlist><span>" +
			strings.Join(layers, "</span><span>") + "</span></span></span></span></span>"
	}
	expect(t, "<span class=katex-mathml style='position:absolute;clip:rect(1px,1px,1px,1px)'><math><mtext>twin</mtext></math></span>"+
		"<span class=katex-html aria-hidden=true>"+stack("mfrac", "vlist-t2", "2", "", "a"+stack("msupsub", "", "3"))+"</span>", "(a^3)/2")
	const half = "<mfrac><mn>1</mn><mn>2</mn></mfrac>"
	expect(t, "<math><mn>2</mn>"+half+"<mo>÷</mo>"+half+"<mo>(</mo><mfrac linethickness=0px><mi>n</mi><mi>k</mi></mfrac><mo>)</mo>", "2 1/2÷(1/2)(n; k)")
	expect(t, "<span class=katex-html>3"+stack("mfrac", "", "2", "", "1")+"("+stack("mfrac", "", "k", "n")+")", "3 1/2 (n; k)")
	expect(t, "<span class=katex-html><span class=mtable>"+stack("col", "", "1", "3")+stack("col", "", "2", "4"), "1, 2; 3, 4")
	expect(t, "<math><msup><mi>e</mi><mi>n</mi></msup><mi>sin</mi><mi>x</mi><mroot><mi>y</mi><mn>3</mn></mroot>", "e^n sin x root(y, 3)")
}

func TestMainContent(t *testing.T) {
	story := strings.TrimSpace(strings.Repeat("The story goes on. ", 20))
	reply := strings.TrimSpace(strings.Repeat("It ends well enough. ", 18))
	for markup, want := range map[string]string{
		"<div><a href=/>Site</a></div><h1>Head</h1><div class=has-sidebar><p>" + story + "<p class=shareButtons>Share<p>" + story +
			"<h3>More</h3><ul><li><a href=a>One</a><li><a href=b>Two</a></ul></div><aside>" + story + "</aside>": "# Head\n\n" + story + "\n\n" + story,
		"<p>Log in<div><div class=comment>" + story + "</div><div class=comment>" + reply + "</div></div>": story + "\n\n" + reply,
		"<div>" + strings.Repeat("<p class=author>Ann<p>"+story, 4):                                        strings.TrimSpace(strings.Repeat("Ann\n\n"+story+"\n\n", 4)),
		"<p>Too short<aside>to be sure</aside>":                                                            "Too short\n\nto be sure",
	} {
		if got := markdown.Page(read(t, markup, extract.Options{}), nil, markdown.Options{MainOnly: true}).Text; got != want {
			t.Errorf("got %q\nwant %q", got, want)
		}
	}
}

func TestRefresh(t *testing.T) {
	for markup, want := range map[string]string{
		`<meta http-equiv=Refresh content="0; URL = '/a b'c">`:            "/a b",
		`<meta http-equiv=refresh content="1.5,/a">`:                      "/a",
		`<meta http-equiv=refresh content="60;url=/a">`:                   "",
		`<meta http-equiv=refresh content="0">`:                           "",
		`<meta http-equiv=refresh content="url=/a">`:                      "",
		`<noscript><meta http-equiv=refresh content="0;/a"></noscript>`:   "",
		`<template><meta http-equiv=refresh content="0;/a"></template>`:   "",
		`<meta http-equiv=refresh content="99999999999999999999999; /a">`: "",
	} {
		root, err := dom.Parse(t.Context(), markup)
		if err != nil {
			t.Fatal(err)
		}
		if got, ok := extract.Refresh("", root); got != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v", markup, got, ok)
		}
	}
}

func TestAdjacentListsStayApart(t *testing.T) {
	expect(t, "<ul><li>a<li>b</ul><ul><li><li>c<li>d<ul><li>e</ul></ul>", "- a\n- b\n\n- c\n- d\n  - e")
	expect(t, "<ol><li>a<li>b</ol><ol><li>c</ol>", "1. a\n2. b\n\n1. c")
}

func TestTheSpaceBetweenCellsStillPartsThem(t *testing.T) {
	expect(t, "<table role=none><tr style=display:inline><td style=display:inline>a</td> <td style=display:inline>b</td></table>", "a b")
	expect(t, "<table role=none><tr><td>a</td> <td hidden>x</td> <td>b</td> </tr></table>", "a b")
}
