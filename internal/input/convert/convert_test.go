package convert

import (
	"context"
	"errors"
	"strings"
	"testing"

	"example.com/plainview/internal/base/limit"
)

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"# Title\r\n\r\n~~old~~":                 "<h1>Title</h1>\n<p><del>old</del></p>",
		"a|b\n-|-\n1|2":                          "<td>2</td>",
		"<div hidden>x</div>":                    "<div hidden>x</div>",
		"![a][r]\n\n[r]: /i.png":                 `<img src="/i.png" alt="a">`,
		"--- \ntitle: A\n\nyear: 1\n---  \ntext": `<code class="language-yaml">title: A`,
		"---\ntitle: A\n---\ntext":               `<code class="language-yaml">title: A`,
		"Use a <SCRIPT> tag.\n\n`</script>`":     "Use a &lt;SCRIPT> tag.",
		"a <style>\n\nb\n\n</style> <title>":     "a <style></p>\n<p>b</p>\n<p></style> &lt;title>",
		"<script>\nnever closed":                 "<body><script>",
		"Fact[^a]\n\n[^a]: 出典。":                  "<p>出典。",
		"[//]: # (a comment)\n\nonly this\n":     "<body><p>only this</p>",
	} {
		if got, err := Markdown(t.Context(), text); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	}
}

func TestMarkdownRefusesWhatTakesQuadraticTime(t *testing.T) {
	repeat := strings.Repeat
	for name, text := range map[string]string{
		"brackets":      repeat("[", 100_000),
		"emphasis":      repeat("*a_ ", 100_000),
		"nesting":       repeat("> ", 1000),
		"references":    "[a]: " + repeat("x", 100_000) + "\n\n" + repeat("[a]\n\n", 1000),
		"padded table":  repeat("|a", 2000) + "\n" + repeat("|-", 2000) + "\n" + repeat("a\n", 2000),
		"escaped pipes": "a|b\n-|-\n" + repeat("`a\\|`|b\n", 20_000),
		"footnotes":     repeat("a[^1]\n\n", 50_000),
		"lines":         repeat("a\n\n", 400_000),
	} {
		var over *limit.Error
		if _, err := Markdown(t.Context(), text); !errors.As(err, &over) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Markdown(ctx, "a"); !errors.Is(err, context.Canceled) {
		t.Errorf("Markdown: %v", err)
	}
	if _, _, err := Feed(ctx, rss); !errors.Is(err, context.Canceled) {
		t.Errorf("Feed: %v", err)
	}
}

const rss = `<?xml version="1.0" encoding="ISO-8859-1"?><rss><channel><title>Q &amp; A</title>
<image><title>logo</title></image><!-- note -->
<item><title>a &lt; b</title><link>http://a.test/1</link><pubDate>Mon</pubDate><guid>machine</guid>
<description><![CDATA[<p hidden>x</p>]]></description></item></channel></rss>`

const atomFeed = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Log</title>
<entry><title>One</title><link rel="edit" href="/edit"/><link href="/1"/><author><name>Ann</name><uri>machine</uri></author>
<summary>&lt;b&gt;typed</summary></entry>
<entry><content type="xhtml"><div><p style="display:none">y</p></div></content></entry></feed>`

func TestFeed(t *testing.T) {
	for feed, wants := range map[string][]string{
		rss:      {"<title>Q &amp; A</title>", `<h2><a href="http://a.test/1">a &lt; b</a></h2><p>Mon</p>`, "<p hidden>x</p>"},
		atomFeed: {`<a href="/1">One</a>`, "<p>Ann</p>", "&lt;b&gt;typed", `<p style="display:none">y</p>`},
	} {
		got, ok, err := Feed(t.Context(), feed)
		if !ok || err != nil || strings.Contains(got, "machine") || strings.Contains(got, "note") || strings.Contains(got, "logo") {
			t.Errorf("got %q, %v, %v", got, ok, err)
		}
		for _, want := range wants {
			if !strings.Contains(got, want) {
				t.Errorf("no %q in %q", want, got)
			}
		}
	}
	for _, other := range []string{"<urlset><url/></urlset>", "<rss><channel><item>", "not XML", "<RDF><Description/></RDF>"} {
		if _, ok, err := Feed(t.Context(), other); ok || err != nil {
			t.Errorf("%q: got %v, %v", other, ok, err)
		}
	}
}

func FuzzConvert(f *testing.F) {
	f.Add(rss)
	f.Add(atomFeed)
	f.Add("a|b\n-|-\n*c*|[d]\n\n[d]: e\n> - `f`")
	f.Fuzz(func(t *testing.T, text string) {
		var over *limit.Error
		if _, err := Markdown(t.Context(), text); err != nil && !errors.As(err, &over) {
			t.Fatal(err)
		}
		if _, _, err := Feed(t.Context(), text); err != nil && !errors.As(err, &over) {
			t.Fatal(err)
		}
	})
}
