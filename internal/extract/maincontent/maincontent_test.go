package maincontent_test

import (
	"strings"
	"testing"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/extract/maincontent"
	"example.com/plainview/internal/input/dom"
	"example.com/plainview/internal/output/markdown"
	"example.com/plainview/internal/visibility/static"
)

func mainText(t *testing.T, markup string) string {
	t.Helper()
	return textBy(t, nil, markup)
}

func textBy(t *testing.T, label func(maincontent.Page), markup string) string {
	t.Helper()
	root, err := dom.Parse(t.Context(), "<!doctype html>"+markup)
	if err != nil {
		t.Fatal(err)
	}
	doc, err := static.NewEngine().Compute(t.Context(), root, static.Options{})
	if err != nil {
		t.Fatal(err)
	}
	p, err := extract.Page(t.Context(), doc, extract.Options{Label: label})
	if err != nil {
		t.Fatal(err)
	}
	return markdown.Page(p, nil, markdown.Options{Text: true, MainOnly: true}).Text
}

// inSite puts content in a site's layout, none of which is main content.
func inSite(title, content string) string {
	return `<title>` + title + ` | Fernhill</title>
	<header class=site-header><nav><ul><li><a href=/>Home</a><li><a href=/a>About us</a><li><a href=/c>Contact</a></ul></nav></header>
	<div class=layout><main><h1>` + title + `</h1>` + content + `</main>
	<aside class=sidebar><h3>Popular this week</h3>
	<ul><li><a href=/1>Ten sheds we love</a><li><a href=/2>A guide to gravel</a><li><a href=/3>When to lift dahlias</a></ul>
	<figure><figcaption>Our editor's own plot</figcaption></figure>
	<div class=newsletter><p>Sign up for our newsletter and get the latest offers in your inbox.<p>Only $2 a month</div></aside></div>
	<footer><p>© Fernhill. All rights reserved.<p><a href=/p>Privacy policy</a></footer>`
}

var siteText = []string{"About us", "Popular this week", "guide to gravel", "own plot", "our newsletter", "$2 a month", "All rights"}

const (
	english = `<p>Apple trees are pruned in winter, when the sap is down and the shape of the branches is easy to see. Start with
	wood that is dead or diseased, and then take out any branches that cross.
	<p>Aim for an open centre, so that light and air reach the fruit. It is better to spread heavy work over three years than to
	remove more than a quarter of the crown at once.`
	ending = `<p>Cut just outside the collar at the base of each branch, and leave the wound bare. Paint traps moisture, and the
	tree seals the cut well enough by itself within a few seasons.`
	russian = `<p>Яблони обрезают зимой, когда сокодвижение остановилось и форма ветвей хорошо видна. Сначала удаляют сухие и
	больные ветви, а затем те, что перекрещиваются.
	<p>Середина кроны должна оставаться открытой, чтобы к плодам поступали свет и воздух. Сильную обрезку лучше растянуть на три года.`
)

func TestShippedModel(t *testing.T) {
	post := func(name, text string) string {
		return `<div class=post><div class=username><a href=/u>` + name + `</a></div><div class=post-body><p>` + text + `</div></div>`
	}
	for name, c := range map[string]struct {
		content    string
		keep, drop []string
	}{
		"article": {
			`<article class=entry-content>` + english + `<h2>Making the cut</h2>` + ending + `</article>
			<div class=share-buttons><a href=/f>Share on Facebook</a></div>
			<div id=comments class=comments-area><h3>1 comment</h3><div class=comment><p>Thanks for this, great post!</div></div>`,
			[]string{"Pruning apples", "sap is down", "open centre", "Making the cut", "wound bare"}, []string{"Facebook", "great post"},
		},
		"another language": {`<div>` + russian + `</div>`, []string{"обрезают зимой", "на три года"}, nil},
		"notes": {
			`<article>` + english + `<aside class="admonition warning"><p>Warning<p>Never saw from a ladder.</aside>
			<figure><figcaption>A goblet shape. Photo: Fernhill</figcaption></figure><pre>prune --dry-run</pre>
			<table><tr><th>Age<th>Cuts<tr><td>2<td><a href=/few>few</a></table>` + ending + `</article>
			<ol class=footnotes><li><a href=/r>Orchard Notes, p. 12</a></ol>`,
			[]string{"Warning", "from a ladder", "goblet shape", "prune --dry-run", "Cuts", "few", "Orchard Notes"}, nil,
		},
		"tabs": {
			`<article>` + english + strings.Repeat(`<div><ul role=tablist><li role=tab>Wrong<li role=tab>Right</ul><div role=tabpanel><pre>cut(all)</pre></div>
			<div role=tabpanel hidden><pre><code class=panics>cut(some)</code></pre></div></div>`, 3) + `</article>`,
			[]string{"[tab: Wrong]\n\ncut(all)", "[tab: Right]\n\n[example that panics]\n\ncut(some)"}, nil,
		},
		"terms in a manual": {
			`<div class=section>` + english + english + `<dl><dt>&lt; 0<dd>never<dt>500<dd>if newer</dl>` + ending + `</div>`,
			[]string{"< 0", "never", "500", "if newer"}, nil,
		},
		"table of contents": {
			ending + `<ul>` + strings.Repeat(`<li><a href=/c>A chapter on the shape of the tree</a>`, 30) + `<li><a href=/z>Last chapter</a></ul>`,
			[]string{"wound bare", "A chapter", "Last chapter"}, nil,
		},
		"reference": {
			strings.Repeat(`<dl><dt><code>prune.WINTER</code><dd>`+english+`<pre>prune(WINTER)</pre><div class=added><p>New in 3.7.</div></dl>`, 4) +
				`<dl><dt><a href=#s>prune.SUMMER</a><dd>` + ending + `</dl>`,
			[]string{"prune.WINTER", "New in 3.7.", "prune.SUMMER"}, nil,
		},
		"product": {
			`<div class=buy><p class=price>€34.90</p><button>Add to cart</button></div><div class=product-description>` + english + `</div>`,
			[]string{"€34.90", "sap is down"}, nil,
		},
		"thread": {
			`<div class=thread>` + post("ann", "My old tree has not been touched for ten years. Can I cut it back hard in one go, or will that kill it?") +
				post("bo", "It will survive, but it will answer with a forest of water shoots. I would take a third each winter.") +
				post("cy", "Same here. I did mine all at once and had no fruit for three years, so go slowly with it.") + `</div>`,
			[]string{"ann\n", "bo\n", "cy\n", "ten years", "water shoots", "go slowly"}, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := mainText(t, inSite("Pruning apples", c.content))
			for _, text := range c.keep {
				if !strings.Contains(got, text) {
					t.Errorf("lost %q from:\n%s", text, got)
				}
			}
			for _, text := range append(c.drop, siteText...) {
				if strings.Contains(got, text) {
					t.Errorf("kept %q in:\n%s", text, got)
				}
			}
		})
	}
}

func TestPagesThatAreKeptWhole(t *testing.T) {
	for name, markup := range map[string]string{
		"short":           `<p>Too short<aside>to be sure: LAST</aside>`,
		"no site":         `<h1>Read me</h1>` + english + `<h2 id=related>Related</h2><ul><li><a href=/a>One</a><li><a href=/b>LAST</a></ul>`,
		"only navigation": `<nav><a href=/>LAST</a></nav>`,
		"very long":       `<div>` + strings.Repeat(`<p>Row`, 20_001) + `</div><aside><a href=/>LAST</a></aside>`,
	} {
		if got := mainText(t, markup); !strings.Contains(got, "LAST") {
			t.Errorf("%s: got %.200q", name, got)
		}
	}
	if got := mainText(t, ""); got != "" {
		t.Errorf("an empty page gave %q", got)
	}
}

func TestTitleGivesWayToTheHeadline(t *testing.T) {
	for _, c := range []struct{ title, headline, want string }{
		{"How to prune apple trees | Fernhill", "Pruning your apple trees", "Pruning your apple trees\n\nApple"},
		{"Winter pruning | Fernhill", "Orchard notes", "Winter pruning | Fernhill\n\nOrchard notes\n\nApple"},
	} {
		got := mainText(t, "<title>"+c.title+"</title><div class=post><h1>"+c.headline+"</h1>"+english+ending+"</div>")
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("got %.100q, want %q", got, c.want)
		}
	}
}

func TestCopies(t *testing.T) {
	const line = "Hardy to minus twenty degrees, and happy in any soil that drains well."
	slide := `<div class=slide><h3>Bramley</h3><p>` + line + `</div>`
	for name, c := range map[string]struct {
		content string
		want    int
	}{
		"for another screen": {`<div class=wide><p>` + line + `</div><div class=narrow><p>` + line + `</div>`, 1},
		"carousel":           {slide + slide + slide, 1},
		"two products":       {slide + strings.Replace(slide, "Bramley", "Russet", 1), 2},
		"refrain":            {`<p>` + line + ending + `<p>` + line, 2},
		"quotation":          {`<p>` + line + ending + `<blockquote>` + line + `</blockquote>`, 2},
	} {
		got := textBy(t, maincontent.KeepAllButCopies, inSite("Apples", `<article>`+english+c.content+`</article>`))
		if strings.Count(got, line) != c.want {
			t.Errorf("%s: want the line %d times in:\n%s", name, c.want, got)
		}
	}
}
