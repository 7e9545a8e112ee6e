package markdown

import (
	"context"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/document"
)

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"# Title\r\n\r\n~~old~~":                 "<h1>Title</h1>\n<p><del>old</del></p>",
		"a|b\n-|-\n1|2":                          "<td>2</td>",
		"<div hidden>x</div>":                    "<div hidden>x</div>",
		"![a][r]\n\n[r]: /i.png":                 `<img src="/i.png" alt="a">`,
		"--- \ntitle: A\n\nyear: 1\n---  \ntext": `<code class="language-yaml">title: A`,
		"---\ntitle: A\n---\ntext":               `<code class="language-yaml">title: A`,
		"Use a <SCRIPT> tag.\n\n`</script>`":     "Use a &lt;SCRIPT&gt; tag.",
		"a <style>\n\nb\n\n</style> <title>":     "a <style></p>\n<p>b</p>\n<p></style> &lt;title&gt;",
		"<script>\nnever closed":                 "<body><script>",
		"Fact[^a]\n\n[^a]: 出典。":                  "<p>出典。",
		"[//]: # (a comment)\n\nonly this\n":     "<body><p>only this</p>",
	} {
		if got, err := toHTML(t.Context(), text); err != nil || !strings.Contains(got, want) {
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
		"formulas":      repeat(`\(`, 400_000),
		"lines":         repeat("a\n\n", 400_000),
	} {
		var over *limit.Error
		if _, err := toHTML(t.Context(), text); !errors.As(err, &over) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOnlyHTMLIsTakenForHTML(t *testing.T) {
	for text, want := range map[string]string{
		"A Promise<object>.\n\n```\n</object>\n```":            "A Promise&lt;object&gt;.",
		"Vec<T>, <PORT>, <select> or <input>":                  "Vec&lt;T&gt;, &lt;PORT&gt;, &lt;select&gt; or &lt;input&gt;",
		"<table><tr><td>List<object></td></tr></table>":        "<td>List&lt;object&gt;</td>",
		"a <b>b</b><br><kbd>c</kbd> <img src=d>":               "a <b>b</b><br><kbd>c</kbd> <img src=d>",
		"<Note>Mind *it*</Note>":                               "&lt;Note&gt;Mind <em>it</em>&lt;/Note&gt;",
		"<Summary>a *b*</Summary>":                             "&lt;Summary&gt;a <em>b</em>",
		"<svg><g><text>a</text></g></svg> <g>":                 "<svg><g><text>a</text></g></svg> &lt;g&gt;",
		"a <Box hidden>b</Box>":                                "a <Box hidden>b</Box>",
		"<x-a style='display:none'>\n\nb\n\n</x-a>\n\nc":       "<x-a style='display:none'>\n<p>b</p>\n</x-a>",
		"<Box\n  hidden>\n\nb\n\n</Box>":                       "<Box",
		"<style>x-a{display:none}</style>\n\n<x-a>\nb\n</x-a>": "<x-a>\n<p>b</p>\n</x-a>",
		"<Box style={{margin: 0}}>\nb\n</Box>":                 "&lt;Box style={{margin: 0}}&gt;",
	} {
		if got, err := toHTML(t.Context(), text); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	}
}

func TestComponents(t *testing.T) {
	const mdx = `<Steps>
    <Step
      title="a > b">
        Do this:

        - one
          - two

        ~~~sh Shell
        if a; then
            </Step>
        ~~~
        <Step>
          inner
        </Step>
    </Step>
</Steps>
after

    code
`
	const want = `<p><code>&lt;Steps&gt;</code></p>
<p><code>&lt;Step
      title=&#34;a &gt; b&#34;&gt;</code></p>
<p>Do this:</p>
<ul>
<li>one
<ul>
<li>two</li>
</ul>
</li>
</ul>
<p><code>Shell</code></p>
<pre><code class="language-sh">if a; then
    &lt;/Step&gt;
</code></pre>
<p><code>&lt;Step&gt;</code></p>
<p>inner</p>
<p><code>&lt;/Step&gt;</code></p>
<p><code>&lt;/Step&gt;</code></p>
<p><code>&lt;/Steps&gt;</code></p>
<p>after</p>
<pre><code>code
</code></pre>
`
	if got, err := toHTML(t.Context(), mdx); err != nil || got != "<!doctype html><body>"+want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestTeX(t *testing.T) {
	for text, want := range map[string]string{
		`$a_1 * b_2 * c$ and $\{x\}$`:         `<code>$a_1 * b_2 * c$</code> and <code>$\{x\}$</code>`,
		`\(x^2\), \[y_1\], $$a<b$$`:           `<code>\(x^2\)</code>, <code>\[y_1\]</code>, <code>$$a&lt;b$$</code>`,
		"> $$\n> a \\\\\n> - b\n> $$\n\nc":    "language-tex\">$$\na \\\\\n- b\n$$\n</code>",
		"\\begin{a}\n*b*\n\\end{a}":           "*b*",
		"$5 and *more* than $10, $HOME/$USER": "<p>$5 and <em>more</em> than $10, $HOME/$USER</p>",
		`\[[abc](/d_e)\] \(aside\) \$a\$`:     `[<a href="/d_e">abc</a>] (aside) $a$`,
		"$a<i hidden>b</i>c$":                 "<i hidden>",
		"$$\n<!-- a -->\n$$":                  "<!-- a -->",
	} {
		if got, err := toHTML(t.Context(), text); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q became %q, %v", text, got, err)
		}
	}
}

// TestNoWordIsLost mixes the constructs that have parsers of ours with those that contain them.
func TestNoWordIsLost(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n\n", "  ", "    ", "\t", "- ", "> ", "1. ", "<Tab>", "</Tab>", "<Tab a={", "}>", "<Box/>", "<object>", "<T>",
		"$", "$$", `\(`, `\)`, `\[`, `\]`, `\begin{a}`, `\end{a}`, "\n```\n", "*", "_",
	}
	random := rand.New(rand.NewPCG(5, 6))
	for range 3000 {
		var source strings.Builder
		for range 3 + random.IntN(25) {
			source.WriteString(pieces[random.IntN(len(pieces))])
			if random.IntN(4) == 0 {
				source.WriteString(" word")
			}
		}
		parsed, err := Read(t.Context(), document.Raw{Text: source.String()})
		if err != nil {
			t.Fatalf("%q: %v", &source, err)
		}
		words := 0
		for n := range parsed.Tree.Descendants() {
			words += strings.Count(n.Data, "word")
		}
		if words != strings.Count(source.String(), "word") {
			t.Fatalf("%q has %d words left", &source, words)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := toHTML(ctx, "a"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzMarkdown(f *testing.F) {
	f.Add("a|b\n-|-\n*c*|[d]\n\n[d]: e\n> - `f`")
	f.Add("- <A b={1}\n\tc>\n\t\t$$\n  d\n  $$\n  </A>\n<div><T>$e$ \\(f_1\\)</div>\n```g title=\"h\"")
	f.Fuzz(func(t *testing.T, text string) {
		var over *limit.Error
		if _, err := toHTML(t.Context(), text); err != nil && !errors.As(err, &over) {
			t.Fatal(err)
		}
	})
}
