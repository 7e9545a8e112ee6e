package browser

import (
	"fmt"
	"strings"
	"testing"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// causeCase is markup in which the word MARK has the given causes, innermost first.
type causeCase struct {
	markup string
	want   []page.Reason
}

func shows(markup string) causeCase { return causeCase{markup: markup} }

func hides(markup string, reasons ...page.Reason) causeCase { return causeCase{markup, reasons} }

// causesOf returns the reasons on the text nodes that hold word. One that is
// seen outranks the others.
func causesOf(doc *view.Document, word string) (reasons []page.Reason, found bool) {
	for _, n := range texts(doc.Root) {
		if !strings.Contains(n.Source.Data, word) {
			continue
		}
		reasons, found = nil, true
		if n.Hidden == nil {
			break
		}
		for c := n.Hidden; c != nil; c = c.Outer {
			reasons = append(reasons, c.Reason)
		}
	}
	return reasons, found
}

// check renders many cases as one page, which is far quicker than one each.
func check(t *testing.T, head string, cases ...causeCase) {
	t.Helper()
	body := "<style>section { position: relative; margin: 12px 0 } p { margin: 0 } .cover { position: absolute; inset: 0 }</style>" + head
	for i, c := range cases {
		body += "<section>" + strings.ReplaceAll(c.markup, "MARK", fmt.Sprintf("mark%dword", i)) + "</section>"
	}
	doc := render(t, commonBrowser(t), body, &site{})
	for i, c := range cases {
		if got, found := causesOf(doc, fmt.Sprintf("mark%dword", i)); !found || fmt.Sprint(got) != fmt.Sprint(c.want) {
			t.Errorf("%s\nfound %v with causes %q, want %q", c.markup, found, got, c.want)
		}
	}
}

func TestPaint(t *testing.T) {
	check(t, `<style>.drawn::before { content: "mark0word" } .band::after { content: ""; position: absolute; inset: 0; background: #dde }</style>`,
		shows(`<p class=drawn></p>`),
		hides(`<p style="color: #fdfdfd">MARK</p>`, page.LowContrast),
		hides(`<i>off</i><span style="color: #fff">MARK</span><i>jam</i>`, page.LowContrast),
		shows(`<p style="color: #fff; background: linear-gradient(90deg, #000 50%, #fff 50%)">MARK</p>`),
		hides(`<p style="color: #fff; background: linear-gradient(90deg, #fff 50%, #000 50%)">MARK</p>`, page.LowContrast),
		shows(`<p style="color: transparent; background: linear-gradient(red, blue); background-clip: text">MARK</p>`),
		shows(`<p style="color: transparent; text-shadow: 0 0 0 #000">MARK</p>`),
		hides(`<p style="color: transparent; text-decoration: line-through 12px red">MARK</p>`, page.LowContrast),
		hides(`<p style="text-decoration: line-through 20px #000">MARK</p>`, page.LowContrast),
		shows(`<p style="text-decoration: underline 4px gold">MARK</p>`),
		hides(`<p style="filter: invert(1)">MARK</p>`, page.Transparent),
		hides(`<p style="filter: blur(8px)">MARK</p>`, page.Transparent),
		hides(`<p style="opacity: .1"><span style="opacity: .1">MARK</span></p>`, page.Transparent),
		hides(`<p style="mask-image: linear-gradient(90deg, transparent 50%, #000 50%)">MARK</p>`, page.Clipped),
		hides(`MARK<div class=cover style="background: #fff; pointer-events: none">Other words</div>`, page.Covered),
		hides(`<p class=band>MARK</p>`, page.Covered),
		shows(`MARK<div class=cover style="background: #0003"></div>`),
		shows(`<svg width=200 height=24><text y=18>MARK</text></svg>`),
		shows(`<svg width=200 height=24><defs><text id=t y=18>MARK</text></defs><use href="#t"/></svg>`),
		hides(`<svg width=200 height=24><text y=18 fill=white>MARK</text></svg>`, page.LowContrast),
		shows(`<svg width=200 height=24><defs><mask id=m><text y=18 fill=white>MARK</text></mask></defs><rect width=200 height=24 mask="url(#m)"/></svg>`),
		hides(`<svg width=200 height=24><mask><text y=18>MARK</text></mask><text y=18>Other words</text></svg>`, page.NotRendered),
		shows(`<svg width=200 height=24><clipPath id=c><text y=18>MARK</text></clipPath><rect width=200 height=24 clip-path="url(#c)"/></svg>`),
		shows(`<svg width=200 height=24><symbol id=s><rect width=200 height=24 fill=gold /><text y=18>MARK</text></symbol><use href="#s"/></svg>`),
		hides(`<svg width=200 height=24><defs><g id=g><text y=18>MARK</text><rect width=200 height=24 /></g></defs><use href="#g"/></svg>`, page.LowContrast),
		shows(`<p style="color: transparent; background: linear-gradient(#fff, #fff) text, #000">MARK</p>`),
		shows(`<style>.firm::after { content: "MARK"; -webkit-text-fill-color: #000 !important }</style><p class=firm></p>`),
		shows(`<style>.initial::first-letter { float: left; font-size: 90px }</style><p class=initial style="height: 110px">MARK</p>`),
		shows(`<style style="display: block">MARK</style>`),
		hides(`<textarea rows=1 style="overflow: hidden">Other&#10;&#10;&#10;MARK</textarea>`, page.Overflowing),
		shows(`<textarea>MARK</textarea>`),
		hides(`<select><option label=Other>MARK</select>`, page.NotRendered),
		shows(`<select><option hidden selected>MARK<option>Other</select>`),
		hides(`<select style="width: 60px"><option>Other words before MARK</select>`, page.Overflowing),
		hides(`<select><option>Other<option>MARK</select>`, page.NotRendered),
	)
}

func TestFrames(t *testing.T) {
	check(t, "<style>iframe { height: 40px }</style>",
		shows(`<iframe srcdoc="MARK"></iframe>`),
		shows(`<iframe sandbox srcdoc="MARK"></iframe>`),
		hides(`<iframe sandbox srcdoc="<p style='color: #fff'>MARK"></iframe>`, page.LowContrast),
		shows(`<iframe src="data:text/html,<p style='margin-top: 300px'>MARK"></iframe>`),
		hides(`<iframe scrolling=no srcdoc="<p style='margin-top: 300px'>MARK"></iframe>`, page.OffScreen),
		shows(`<iframe style="rotate: 180deg; scale: .8" srcdoc="MARK"></iframe>`),
	)
}

func TestGeometry(t *testing.T) {
	long := strings.Repeat("several words ", 12)
	check(t, `<div style="position: fixed; inset: auto 0 0; height: 200px; background: #222; z-index: 1"></div>`,
		hides(`<p style="position: absolute; left: -9999px">MARK</p>`, page.OffScreen),
		hides(`<p style="position: fixed; top: 900px">MARK</p>`, page.OffScreen),
		hides(`<p style="zoom: .1">MARK</p>`, page.TooSmall),
		shows(`<p style="font-size: 2px; zoom: 8">MARK</p>`),
		shows(`<p style="width: 200px; white-space: nowrap; overflow: hidden">MARK `+long+`</p>`),
		hides(`<p style="width: 200px; white-space: nowrap; overflow: hidden">`+long+`MARK</p>`, page.Overflowing),
		shows(`<p style="width: 200px; white-space: nowrap; overflow: auto">`+long+`MARK</p>`),
		shows(`<div style="height: 40px; overflow: auto"><p style="margin-top: 900px">MARK</p></div>`),
		shows(`<div style="height: 0; overflow: hidden"><p style="position: absolute; left: 500px">MARK</p></div>`),
		hides(`<div style="height: 0; overflow: hidden"><p>MARK</p></div>`, page.Overflowing),
		hides(`<style>.cut::after { content: "Other\A MARK"; white-space: pre }</style><p class=cut style="height: 18px; overflow: hidden"></p>`, page.Overflowing),
		hides(`<style>.long::after { content: "Other words before MARK" }</style><p class=long style="width: 60px; white-space: pre; overflow: hidden"></p>`, page.Overflowing),
		shows(`<div style="height: 0; overflow: hidden"><span style="scale: 1"><b style="position: absolute; left: 700px">MARK</b></span></div>`),
		hides(`<details><summary>More</summary>MARK</details>`, page.ClosedDetails),
		hides(`<div hidden><p>MARK</p></div>`, page.NotDisplayed),
		hides(`<div hidden><p style="color: #fff">MARK</p></div>`, page.LowContrast, page.NotDisplayed),
		hides(`<div hidden><p style="position: absolute; left: -9999px">MARK</p></div>`, page.OffScreen, page.NotDisplayed),
		hides(`<details><summary>More</summary><p style="font-size: 0">MARK</p></details>`, page.TooSmall, page.ClosedDetails),
		shows(`<p style="margin-top: 300px">MARK</p>`), // under the bar until scrolled
		shows(`<style>@keyframes late { from { visibility: hidden } 1% { visibility: visible } }</style>
			<p style="animation: late steps(1) both; animation-timeline: scroll()">MARK</p>`),
		shows(`<div style="height: 20px; margin-top: 300px; perspective: 9px"><p style="position: fixed; top: 0">MARK</p></div>`),
		shows(`<div style="margin: 5000px 0 300px; content-visibility: auto"><p>MARK</p></div>`),
	)
}

// last is the element before a script.
const last = `document.currentScript.previousElementSibling`

func TestScriptsAndTime(t *testing.T) {
	check(t, `<style>@keyframes out { to { opacity: 0 } } @keyframes in { from { opacity: 0 } }</style>`,
		shows(`<style>@media (scripting: none) { .scripted { display: none } }</style><p class=scripted>MARK</p>`),
		hides(`<p style="animation: out 3s 1s forwards">MARK</p>`, page.Transparent),
		shows(`<p style="animation: in 3s 1s both">MARK</p>`),
		hides(`<p style="animation: in 1s 9999s both">MARK</p>`, page.Transparent),
		hides(`<p>MARK</p><script>setTimeout(p => p.hidden = true, 100, `+last+`)</script>`, page.NotDisplayed),
		shows(`<div></div><script>`+last+`.attachShadow({mode: "closed"}).innerHTML = "MARK"</script>`),
		hides(`<div></div><script>`+last+`.attachShadow({mode: "closed"}).innerHTML = "<p style='color: #fff'>MARK"</script>`, page.LowContrast),
		hides(`<p style="color: #fff">MARK</p><script>getComputedStyle = Range.prototype.getClientRects = Highlight = null</script>`, page.LowContrast),
		shows(`<p style="margin: 1500px 0; opacity: 0">MARK</p><script>
			new IntersectionObserver(([e]) => e.target.style.opacity = +e.isIntersecting).observe(`+last+`)</script>`),
		shows(`<style>.picked::selection { color: #000; background: gold }</style>
			<p class=picked style="color: #fff">MARK</p><script>getSelection().selectAllChildren(`+last+`)</script>`),
		hides(`<p>MARK</p><script>
			new IntersectionObserver(([e]) => e.target.style.opacity = +!e.isIntersecting).observe(`+last+`)</script>`, page.Transparent),
	)
}

func TestScriptsThatFollowScrolling(t *testing.T) {
	onScroll := func(action string) string {
		return `<script>(e => addEventListener("scroll", () => {` + action + `}))(` + last + `)</script>`
	}
	inView := func(action string) string {
		return `<script>new IntersectionObserver(([{target: e, isIntersecting: near}]) => {` + action + `}).observe(` + last + `)</script>`
	}
	check(t, "",
		shows(`<p>MARK</p>`+onScroll(`e.hidden = true`)),
		shows(`<p>MARK, which then goes</p>`+onScroll(`e.remove()`)),
		shows(`<div style="height: 40px; overflow: auto"><p style="margin-top: 90px; opacity: 0">MARK</p>`+inView(`if (near) e.style.opacity = 1`)+`</div>`),
		shows(`<p style="margin-top: 900px; height: 20px"></p>`+inView(`e.textContent = near ? "MARK, a row of a long list" : ""`)),
		hides(`<style>[data-near=true] { color: #fff }</style><p>MARK</p>`+inView(`e.dataset.near = near`), page.LowContrast),
	)
}

// A page that could notice the eraser might change pixels under hidden text.
func TestFrozenPageCannotReact(t *testing.T) {
	doc := render(t, commonBrowser(t), `<p id=p style="color: #fff">unseen</p><script>
		const react = () => { if (CSS.highlights.size) p.style.background = "repeating-linear-gradient(#000 0 2px, #fff 0 4px)" };
		setInterval(react, 1);
		onscroll = react;
		(function each() { react(); requestAnimationFrame(each) })();
		(function each() { react(); requestIdleCallback(each) })();
		(function each() { new ResizeObserver((_, o) => { react(); o.disconnect(); each() }).observe(p) })();
		(function each() { new IntersectionObserver((_, o) => { react(); o.disconnect(); each() }).observe(p) })();
		(async () => { for (;;) { await fetch("data:,"); react() } })()</script>`, nil)
	if got := seen(doc); got != "" {
		t.Errorf("saw %q", got)
	}
}

func TestConsentDialogDoesNotGutThePage(t *testing.T) {
	article := strings.Repeat("<p>A sentence of the article, which goes on for a while.</p>", 30)
	doc := render(t, commonBrowser(t), `<body style="overflow: hidden !important">`+article+`<p>ending <span style="color: #fff">planted</span></p>
		<div style="position: fixed; inset: 0; background: #000"></div>
		<div role=dialog style="position: fixed; inset: 30%; background: #fff">Cookies <button>Accept</button></div>`, nil)
	for word, want := range map[string]string{"Cookies": "[]", "sentence": "[behind a dialog]", "ending": "[behind a dialog]"} {
		if got, _ := causesOf(doc, word); fmt.Sprint(got) != want {
			t.Errorf("%s has causes %v, want %s", word, got, want)
		}
	}
	if got, _ := causesOf(doc, "planted"); len(got) == 0 || got[0] != page.LowContrast {
		t.Errorf("hidden text has causes %v", got)
	}
}

// Past the spare screenshots, only doubtful text is looked at.
func TestFarDownALongPage(t *testing.T) {
	check(t, strings.Repeat(`<p style="height: 700px">Filler</p>`, spareShots/2+4),
		shows(`MARK`),
		hides(`<p style="margin-top: 900px">MARK</p><div style="position: relative; top: -9px; outline: 12px solid #fff"></div>`, page.Covered),
	)
}

func TestControlsAreReadAsShown(t *testing.T) {
	doc := render(t, commonBrowser(t), `<input value=shown><input value=pale style="color: #fff"><input id=a value=stale>
		<input value=dark style="color: #000; background: currentColor"><input size=4 value="cut                     off">
		<textarea id=b>stale</textarea><script>a.value = b.value = "live"; a.select()</script>`, nil)
	var values []string
	for n := doc.Root.LastChild.FirstChild; n != nil; n = n.NextSibling {
		if value, ok := n.Attr("value"); ok && n.Hidden == nil {
			values = append(values, strings.TrimSpace(value))
		}
	}
	if got := fmt.Sprint(values, seen(doc)); got != "[shown live cut]live" {
		t.Errorf("saw %s", got)
	}
}

func TestStylesThatBearOnReading(t *testing.T) {
	doc := render(t, commonBrowser(t), `<p><span style="margin-right: 9px">12</span><span style="padding: 1px">3</span>4
		<span style="text-decoration: line-through">old</span><iframe srcdoc="framed"></iframe>`, nil)
	p, err := extract.Page(t.Context(), doc, extract.Options{})
	if err != nil || len(p.Blocks) != 2 || len(p.Notices) > 0 {
		t.Fatalf("got %+v, %v", p, err)
	}
	if b := p.Blocks[0]; b.Text != "12 34 old" || fmt.Sprint(b.Spans) != fmt.Sprint([]page.Span{{Kind: page.Strike, Start: 6, End: 9}}) {
		t.Errorf("got %+v", b)
	}
}

func TestAnExponentRaisedByATransform(t *testing.T) {
	doc := render(t, commonBrowser(t), `<p>10<span style="display: inline-block; font-size: 70%; transform: translateY(-.6em)">6</span>
		2<span style="display: inline-block; scale: .7; translate: 0 -40%">n</span>`, nil)
	if p, err := extract.Page(t.Context(), doc, extract.Options{}); err != nil || p.Blocks[0].Text != "10^6 2^n" {
		t.Errorf("got %+v, %v", p, err)
	}
}
