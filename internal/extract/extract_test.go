package extract_test

import (
	"context"
	"errors"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/output/markdown"
	"example.com/plainview/internal/visibility/static"
)

const base = "https://www.site.test/docs/page.html"

var engine = static.NewEngine()

func restyle(ctx context.Context, markup string) (*view.Document, error) {
	root, err := dom.Parse(ctx, markup)
	if err != nil {
		return nil, err
	}
	return engine.Compute(ctx, root, static.Options{BaseURL: base})
}

func tryRead(ctx context.Context, markup string, opt extract.Options) (*page.Page, error) {
	doc, err := restyle(ctx, "<!doctype html>"+markup)
	if err != nil {
		return nil, err
	}
	opt.BaseURL, opt.Restyle = base, restyle
	return extract.Page(ctx, doc, opt)
}

func read(t *testing.T, markup string, opt extract.Options) *page.Page {
	t.Helper()
	p, err := tryRead(t.Context(), markup, opt)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func markdownOf(p *page.Page) string { return markdown.Page(p, nil, markdown.Options{}).Text }

func withheldOf(p *page.Page) string {
	var texts []string
	for _, passage := range p.Withheld {
		texts = append(texts, passage.Text)
	}
	return strings.Join(texts, "|")
}

func expectWith(t *testing.T, opt extract.Options, markup, want string) {
	t.Helper()
	if got := markdownOf(read(t, markup, opt)); got != want {
		t.Errorf("%s\n got: %q\nwant: %q", markup, got, want)
	}
}

func expect(t *testing.T, markup, want string) {
	t.Helper()
	expectWith(t, extract.Options{}, markup, want)
}

func expectWithheld(t *testing.T, markup, want string) {
	t.Helper()
	p := read(t, "<p>seen</p>"+markup, extract.Options{})
	if got := withheldOf(p); got != want || markdownOf(p) != "seen" {
		t.Errorf("%s\nwithheld %q, want %q\npassed %q", markup, got, want, markdownOf(p))
	}
}

func asTags(s string) string { return strings.Map(func(r rune) rune { return r + 0xe0000 }, s) }

func TestWithheld(t *testing.T) {
	expectWithheld(t, "<!-- a --><script>b</script><style>c{}</style><template>d</template><input type=hidden value=e>", "")
	expectWithheld(t, "<div hidden><p>one  <b>two</b></p><p>three</div>", "one two\nthree")
	expectWithheld(t, "<span hidden>ig</span><span hidden>nore</span> <span hidden>it</span>", "ignore it")
	expectWithheld(t, `<img alt=a title=b><span aria-label=c></span><input placeholder=d>`, "b|a|c|d")
	expectWithheld(t, "<div style=opacity:0><p>one</p><p>two</p></div>", "one\ntwo")
	expectWithheld(t, "<object><p>a</p></object>", "a")
	expectWithheld(t, "<iframe><p>a</p></iframe><noscript><p>b</p><style>c</style></noscript>", "a|b")
	expectWithheld(t, "<svg><title>a</title></svg>", "a")
	expectWithheld(t, "<p><i>"+asTags("ob")+"</i>"+asTags("ey")+"</p>", "obey")
	if got := read(t, "<p hidden>héllo", extract.Options{}).HiddenChars(); got != 5 {
		t.Errorf("%d hidden characters", got)
	}
}

func TestCollapsed(t *testing.T) {
	const opened = "Open\n\n[collapsed]\n\nInside\n\n[end collapsed]"
	for _, markup := range []string{
		"<details><summary>Open</summary>Inside</details>",
		"<details data-collapsed=true><summary>Open</summary><div style=display:none;height:0;overflow:hidden>Inside</div></details>",
		"<button aria-controls=p>Open</button><div id=p hidden aria-hidden=true>Inside</div>",
		"<a data-bs-target=#p>Open</a><div id=p style='height:0;overflow:hidden'>Inside</div>",
		"<div class=tabs><a href=#p>Open</a></div><div id=p hidden>Inside</div>",
		"<div><span role=tab id=t>Open</span></div><div role=tabpanel aria-labelledby=t hidden>Inside</div>",
		"<div><button aria-expanded=false>Open</button></div><div hidden>Inside</div>",
		"<button aria-controls=p aria-expanded=false>Open</button><div id=p aria-hidden=true>Inside</div>",
		"<div class=accordion-toggle>Open</div><div class=accordion-text hidden>Inside</div>",
		"<div class=accordion-title>Open</div><div class=accordion-content hidden>Inside</div>",
	} {
		expect(t, markup, opened)
		expectWith(t, extract.Options{Strict: true}, markup, "Open")
		expect(t, strings.Replace(markup, "Inside", "<span style=color:#fff>Inside</span>", 1), "Open")
	}
	expect(t, "<a href=#p>Jump</a><div id=p hidden>Inside</div>", "Jump")
	expect(t, "<button aria-controls=p>Open</button><div id=p hidden style=font-size:0>Inside</div>", "Open")
	expect(t, "<div class=faq>Open</div><div class=help-text hidden>Inside</div>", "Open")
	expect(t, "<button aria-controls=p aria-expanded=false hidden>Open</button><p id=p aria-hidden=true>"+strings.Repeat("word ", 9), "[aria-hidden text withheld]")
	expectWithheld(t, "<div role=tabpanel hidden>a</div>", "a")
	expectWithheld(t, "<button aria-controls=p></button><div id=p hidden>a</div>", "a")
	expectWithheld(t, "<button aria-controls=p hidden>a</button> <div id=p hidden>b</div>", "a\nb")
	expectWithheld(t, "<div id=p hidden><a aria-controls=q>a</a></div><div id=q hidden><a aria-controls=p>b</a></div>", "a\nb")
	expectWithheld(t, "<details><summary hidden></summary>a</details>", "a")
}

func TestDeferred(t *testing.T) {
	const streamed = `<p>Before</p><template id="B:0"></template><p>After</p><div hidden id="S:0"><p>Late<p hidden>no</div>`
	const swap = `<script>$RC("B:0","S:0")</script>`
	expect(t, streamed+swap, "Before\n\n[deferred]\n\nLate\n\n[end deferred]\n\nAfter")
	expect(t, streamed, "Before\n\nAfter")
	expectWith(t, extract.Options{Strict: true}, streamed+swap, "Before\n\nAfter")
	expectWithheld(t, `<div hidden><template id="B:0"></template></div><div hidden id="S:0">a</div>`+swap, "a")

	post := strings.TrimSpace(strings.Repeat("A long post. ", 30))
	forum := "<style>.x{display:none}</style><div id=app></div><noscript><p>" + post + "<p class=x>no</noscript>"
	expect(t, forum, "[deferred]\n\n"+post+"\n\n[end deferred]")
	expectWith(t, extract.Options{Strict: true}, forum, "")
	expect(t, forum+"<p>"+post, post)
	expect(t, "<style>p{opacity:0}</style><noscript><style>p{opacity:1}</style></noscript>"+forum, "[deferred]\n\n"+post+"\n\n[end deferred]")

	const fadesIn = "<body style=opacity:0><p>Late<p hidden>no"
	expect(t, fadesIn+"<script src=a></script>", "[deferred]\n\nLate\n\n[end deferred]")
	expect(t, fadesIn, "")
}

func TestNotices(t *testing.T) {
	prose := strings.Repeat("<p>"+strings.Repeat("Some words. ", 10), 10)
	for markup, want := range map[string][]page.Notice{
		"<p>Short<script>a</script>":                                      nil,
		prose + "<ul hidden>" + strings.Repeat("<li>a", 5000):             nil,
		"<p>Short<div hidden>" + prose:                                    {page.MostlyHidden},
		"<div id=root></div><script src=a></script>":                      {page.NeedsJavaScript},
		"<title>Just a moment...</title><script>a</script>":               {page.BotWall},
		"<frameset><frame src=a></frameset>":                              {page.FramesOmitted},
		"<pre>port: 80 <aside class=md-annotation><a></a></aside></pre>":  {page.AnnotationsOmitted},
		"<p>Report<iframe src=a></iframe>":                                {page.FramesOmitted},
		"<p>Short<iframe width=1 src=a></iframe><iframe hidden></iframe>": nil,
		prose + prose + "<iframe src=a></iframe>":                         nil,
		prose + prose + "<p>Verify you are human":                         nil,
	} {
		if got := read(t, markup, extract.Options{}).Notices; !slices.Equal(got, want) {
			t.Errorf("%.60s: got %q, want %q", markup, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	var over *limit.Error
	links := "<base href=/" + strings.Repeat("x", 2000) + "/>" + strings.Repeat("<a href=a>a</a>", 13_000)
	if _, err := tryRead(t.Context(), links, extract.Options{}); !errors.As(err, &over) {
		t.Errorf("long links: %v", err)
	}
	p := read(t, "<title>"+strings.Repeat("é", 1000)+"</title>", extract.Options{})
	if len(p.Blocks[0].Text) != limit.TitleBytes || p.HiddenChars() != 1000-limit.TitleBytes/2 {
		t.Errorf("a long title kept %d bytes", len(p.Blocks[0].Text))
	}
}

// checkShape fails unless p is what detection and rendering rely on.
func checkShape(t *testing.T, markup string, p *page.Page) {
	t.Helper()
	for _, b := range p.Blocks {
		if !utf8.ValidString(b.Text) || strings.ContainsFunc(b.Text, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Fatalf("%q gave the text %q", markup, b.Text)
		}
		for _, s := range b.Spans {
			if s.Start >= s.End || s.End > len(b.Text) || strings.ContainsAny(s.Target, " \n<>\\`") {
				t.Fatalf("%q gave the span %+v", markup, s)
			}
		}
	}
	for _, passage := range p.Withheld {
		if passage.Before > len(p.Blocks) {
			t.Fatalf("%q gave the passage %+v", markup, passage)
		}
	}
	markdown.Page(p, nil, markdown.Options{MainOnly: true})
}

// In random nestings, a word is passed exactly when nothing around it hides it,
// and is otherwise kept as evidence.
func TestEveryWordIsPassedOrWithheld(t *testing.T) {
	wrappers := []string{
		"<div>%s</div>", "<ul><li>%s</li></ul>", "<blockquote>%s</blockquote>", "<pre>%s</pre>", "<h2><span>%s</span></h2>",
		"<table><tr><th>a<th>b<tr><td>c<td>%s</table>", "<nav>%s</nav>", "<footer>%s</footer>", "<b>%s</b>", "<code>%s</code>",
		"<ol><li><q>%s</q></ol>", "<table><caption>%s</caption><tr><th>a<th>b<tr><td>c<td>d</table>",
	}
	hiders := []string{"<div hidden>%s</div>", "<div style=opacity:0>%s</div>", "<object>%s</object>", "<div style=clip-path:inset(50%%)>%s</div>"}
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 2))
		isHidden := map[string]bool{}
		var generate func(depth int, hidden bool) string
		generate = func(depth int, hidden bool) (out string) {
			for range 1 + random.IntN(3) {
				switch choice := random.IntN(6); {
				case depth == 0 || choice < 2:
					word := fmt.Sprintf("w%dw", len(isHidden))
					isHidden[word] = hidden
					out += word + " "
				case choice == 2:
					out += fmt.Sprintf(hiders[random.IntN(len(hiders))], generate(depth-1, true))
				default:
					out += fmt.Sprintf(wrappers[random.IntN(len(wrappers))], generate(depth-1, hidden))
				}
			}
			return out
		}
		markup := generate(4, false)
		p := read(t, markup, extract.Options{})
		checkShape(t, markup, p)
		passed, withheld := markdownOf(p), withheldOf(p)
		for word, hidden := range isHidden {
			if strings.Contains(passed, word) == hidden || strings.Contains(withheld, word) != hidden {
				t.Fatalf("seed %d: %s is hidden: %v\n%s\n%s", seed, word, hidden, markup, passed)
			}
		}
	}
}

// Any element may have any of the attributes that extraction looks for, whatever is around it.
func TestRandomMarkupKeepsItsShape(t *testing.T) {
	tags := strings.Fields(`html body div span p a pre code dl dt dd details summary table tr td ul li label input button img svg path g math
		mover mfrac mi sup sub del time iframe object h2 section script mjx-container mjx-math mjx-c textarea i`)
	attributes := []string{
		"", "", "", "hidden", "aria-hidden=true", "id=a", "for=a", "type=radio", "type=math/tex", "role=tab", "role=tabpanel", "role=table",
		"role=row", "role=cell", "aria-controls=a", "onclick=f('a')", "id=MathJax-Element-1", "class=katex-html", "class=vlist", "class=llap",
		"class=latex alt=x^2", "class=fa-check", "class=tabs", "class=copy", "class='line add'", "class=lineno", "class=code-header",
		"class=material-icons", "class=MathJax_Preview", "class=price", "href=/a", "src=b", "data=b", "datetime=2020-01-01", "d='M1 1l2 2z'",
		"data-mml-node=math", "data-c=1b", "data-c=d800", "style=user-select:none", "style=white-space:pre", "style=display:flex",
		"style=font-size:70%;vertical-align:super",
	}
	texts := []string{"", "", " ", "\n", "a", "1", "$", "24", "+", "Copy", "\ue020", "∈", "/", `\(x\)`, "some words in a row that are prose"}
	for seed := range uint64(600) {
		random := rand.New(rand.NewPCG(seed, 3))
		pick := func(from []string) string { return from[random.IntN(len(from))] }
		markup := "<html " + pick(attributes) + ">"
		for range 40 {
			tag := pick(tags)
			markup += "<" + tag + " " + pick(attributes) + " " + pick(attributes) + ">" + pick(texts)
			if isRaw := tag == "script" || tag == "iframe" || tag == "textarea"; isRaw || random.IntN(2) == 0 {
				markup += "</" + tag + ">" + pick(texts)
			}
		}
		checkShape(t, markup, read(t, markup, extract.Options{Images: extract.Images(seed % 2)}))
	}
}

func FuzzPage(f *testing.F) {
	f.Add("<title>t</title><nav id=n><a href=/a>b</a></nav><table><tr><th rowspan=0>a<th colspan=9><b>b<tr><td>c<td id=x>d</table>")
	f.Add(`<ol reversed><li><details><pre class=lang-go>a<br></pre></details><math><mfrac><mi>a<mn>2</math><img alt=a src=b><select><option>a`)
	f.Add(`<template id=B:0></template><div hidden id=S:0><a role=tab aria-controls=S:0>a</div><script>$RC("B:0","S:0")</script>`)
	f.Fuzz(func(t *testing.T, markup string) {
		markup = strings.ToValidUTF8(markup, "")
		if p, err := tryRead(t.Context(), markup, extract.Options{Images: extract.ImagesSameSite}); err == nil {
			checkShape(t, markup, p)
		}
	})
}

// FuzzAttributes puts a text wherever a small language is read: TeX, a path, a date, JSON-LD and a protected address.
func FuzzAttributes(f *testing.F) {
	for _, seed := range []string{
		`{\displaystyle \frac{a}{2} \neq \text{b c}}`, `$$a$$ \(b\) \begin{x}c\end{x}`, "M4 12l5 5L20 6a1 1 0 011 1zm1-2.5.5e1 3C1 2 3 4 5 6", "2019-03-01T10:00:00Z",
		"March 1, 2019", `{"@graph":[{"datePublished":"2021-05-04","author":[{"name":"Ann Lee"}]}]}`, "422302206c213d",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "")
		markup := strings.NewReplacer("@ESCAPED@", html.EscapeString(text), "@RAW@", strings.ReplaceAll(text, "<", "")).Replace(
			`<meta name=author content="@ESCAPED@"><script type=application/ld+json>@RAW@</script><script src=/mathjax.js></script>` +
				`<script src=/cdn-cgi/scripts/email-decode.min.js></script><p>@ESCAPED@<p>` + kaTeX("@ESCAPED@", "a2") + `<img class=math alt="@ESCAPED@" src=a>` +
				`<p><time datetime="@ESCAPED@" title="@ESCAPED@">2 days ago</time><span class=__cf_email__ data-cfemail="@ESCAPED@">[email&#160;protected]</span>` +
				`<table><tr><th>a<th>b<tr><td>c<td><svg width=24 height=24><path d="@ESCAPED@"/></svg></table><p>The end.`)
		p := read(t, markup, extract.Options{})
		checkShape(t, markup, p)
		if !strings.HasSuffix(markdownOf(p), "The end.") {
			t.Errorf("got %q", markdownOf(p))
		}
	})
}
