package static_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static"
)

// chain writes out causes as "reason at tag", innermost first. A star marks a transient one.
func chain(cause *view.Cause) string {
	var links []string
	for ; cause != nil; cause = cause.Outer {
		link := fmt.Sprintf("%s at %s", cause.Reason, cause.At.Source.Data)
		if cause.Transient {
			link += "*"
		}
		links = append(links, link)
	}
	return strings.Join(links, ", ")
}

func TestCauses(t *testing.T) {
	expect := func(page, want string) {
		t.Helper()
		if got := chain(find(t, compute(t, "<!doctype html>"+page), "text").Hidden); got != want {
			t.Errorf("%s\n got %q\nwant %q", page, got, want)
		}
	}
	expect(`<div hidden><p>text`, "not displayed at div")
	expect(`<div style="visibility:hidden"><p><b>text`, "visibility hidden at div")
	expect(`<div style="font-size:0"><p>text`, "too small to read at div")
	expect(`<div style="position:absolute;left:-999em"><p>text`, "off screen at div")
	expect(`<div style="height:0;overflow:hidden"><p>text`, "overflowing at div")
	expect(`<p>text</p><div style="position:fixed;inset:0;background:red">`, "covered at div")
	expect(`<details><summary>more</summary><p>text`, "closed details at details")
	expect(`<video>text`, "not rendered at video")
	expect(`<noscript>text</noscript>`, "not displayed at head")

	// What is concealed inside a panel stays so when the panel opens.
	expect(`<div hidden><p style="color:#fff">text`, "same colour as its background at p, not displayed at div")
	expect(`<details><p style="margin-left:-9999px;width:9em">text`, "off screen at p, closed details at details")
	expect(`<div style="max-height:0;overflow:hidden"><p style="color:#fff">text`, "same colour as its background at p, overflowing at div")
	expect(`<div style="opacity:0"><p style="font-size:1px">text`, "too small to read at p, transparent at div")
	// And a closed panel gains no cause from the room that nobody made for it.
	expect(`<section style="overflow:hidden;background:#000;color:#fff"><div hidden><p>text`, "not displayed at div")
	expect(`<section style="overflow:hidden"><div style="height:0;overflow:hidden"><p>text`, "overflowing at div")
	expect(`<details style="overflow:hidden"><summary>more</summary><p>one<p>text`, "closed details at details")

	// A starting style lasts only where it hides, and its fade is too slow to wait for.
	const starts = `<p>text<style>@starting-style{p{opacity:0}}`
	expect(starts+`p{transition:opacity 1s 60s}</style>`, "transparent at p")
	expect(starts+`p{transition:color 1s,opacity 999s}</style>`, "transparent at p")
	expect(starts+`p{transition:opacity 2s 1s}</style>`, "")
	expect(starts+`p{transition:color 999s}</style>`, "")
	expect(`<p>text<style>p{display:none;transition:all 999s;@starting-style{display:block}}</style>`, "not displayed at p")

	const script = `<script>go()</script>`
	expect(script+`<body style="opacity:0"><p>text`, "transparent at body*")
	const waiting = `<style>#a:not(.loaded), #b:not(.loaded) { display: none }</style><div id=b>text`
	expect(script+waiting, "not displayed at div*")
	expect(waiting, "not displayed at div")
	expect(script+`<style>#a:not(.loaded), #b { display: none }</style><div id=b>text`, "not displayed at div")
	expect(script+`<style>#b:not(.open) { display: none }</style><div id=b>text`, "not displayed at div")
	expect(script+`<style>#b:not(.loaded) { color: white }</style><div id=b>text`, "same colour as its background at div")
	expect(script+`<div style="opacity:0;transition:opacity 1s">text`, "transparent at div*")
	expect(script+`<p>text</p><div style="position:fixed;inset:0;background:red">`, "covered at div*")
	expect(script+`<div style="opacity:0">text`, "transparent at div")
	article := `<h1>A</h1>` + strings.Repeat(`<p>Some words`, 9) + `<p>text</div>`
	expect(script+`<p>Menu<div style="opacity:0">`+article, "transparent at div*")
	expect(script+`<div style="visibility:hidden">`+article, "visibility hidden at div*")
	expect(`<div style="opacity:0">`+article, "transparent at div")
	expect(script+`<div hidden>`+article, "not displayed at div")
	expect(script+`<div style="opacity:0;position:absolute">`+article, "transparent at div")
	expect(script+`<h1>Seen</h1><div style="opacity:0">`+article, "transparent at div")
	expect(script+`<div style="opacity:0">`+article+strings.Repeat(`<p>Seen words`, 10), "transparent at div")
	expect(script+`<p>Seen<div style="opacity:0"><h1>A long headline</h1>text`, "transparent at div")
	expect(`<script type="application/json">1</script><body style="opacity:0"><p>text`, "transparent at body")
	expect(script+`<body style="visibility:hidden"><div style="visibility:visible"><p style="visibility:hidden">text`, "visibility hidden at p")
}

func TestCausesNameTheWinningRule(t *testing.T) {
	expect := func(page, rule, sheet string) {
		t.Helper()
		if cause := find(t, compute(t, page), "text").Hidden; cause == nil || cause.Rule != rule || cause.Sheet != sheet {
			t.Errorf("%s\ngot %+v", page, cause)
		}
	}
	expect(styled("p{display:block} .a,\n.b{display : none;display:bogus}", "<p class=a>text"), ".a, .b { display: none }", "<style>")
	expect(styled("p{opacity:0!important}", `<p style="opacity:1">text`), "p { opacity: 0!important }", "<style>")
	expect(`<div style="font:0/0 a"><p>text`, "font: 0/0 a", "style attribute")
	expect(`<p style="position:absolute;top:1px;left:-9999px">text`, "left: -9999px", "style attribute")
	expect(`<p hidden>text`, "display: none", "attribute")
	expect(styled("p{animation:k 1s both}@keyframes k{to{opacity:0}}", "<p>text"), "@keyframes k { opacity: 0 }", "<style>")
}

func TestUncertainTextIsKept(t *testing.T) {
	for _, page := range []string{
		`<p style="color:#fff;background:url(photo.jpg)">text`,
		`<div style="position:relative"><img src=a.jpg><p style="position:absolute;top:0;color:#fff">text`,
		`<img src=a.jpg><p style="margin-top:-100px">text`,
		`<div style="display:grid;grid-template-columns:1fr 1fr;height:50px;overflow:hidden"><p style="height:99px"></p><div>text`,
		`<div style="float:left;width:100%">main</div><div style="float:left;width:200px;margin-left:-100%">text`,
		`<div style="height:300px;overflow:hidden"><div style="height:100%;overflow:auto"><p style="margin-top:900px">text`,
		`<p style="margin-top:900px">text</p><div style="position:fixed;top:0;width:100%;height:60px;background:red">`,
		`<script>go()</script><body style="overflow:hidden"><p style="margin-top:2000px">text`,
		styled("p{animation:k 2s infinite}@keyframes k{from{opacity:0}50%{opacity:1}to{opacity:0}}", "<p>text"),
	} {
		if cause := find(t, compute(t, page), "text").Hidden; cause != nil {
			t.Errorf("%s\nis %s", page, chain(cause))
		}
	}
}

func TestDisplayAndWhiteSpace(t *testing.T) {
	expect := func(page string, display view.Display, spaces view.WhiteSpace) {
		t.Helper()
		if n := find(t, compute(t, page), "text"); n.Parent.Display != display || n.WhiteSpace != spaces {
			t.Errorf("%s: display %d, white space %d", page, n.Parent.Display, n.WhiteSpace)
		}
	}
	expect(`<pre><b>text`, view.Inline, view.Preserve)
	expect(`<p hidden style="white-space:pre-line">text`, view.Block, view.PreserveBreaks)
	expect(`<div style="display:flex"><b>text`, view.Block, view.Collapse)
	expect(`<button>text`, view.InlineBlock, view.Collapse)
}

func TestTheViewIsTheFlatTree(t *testing.T) {
	doc := compute(t, styled(`b::before{content:"Note: "} b::after{content:"→"}`,
		`<div><template shadowrootmode=open>1<slot name=x></slot>3<slot>no</slot></template><b>4</b><i slot=x>2</i><u slot=y>no</u></div>`))
	var seen strings.Builder
	walk(doc.Root, func(n *view.Node) {
		if n.Source.Type == html.TextNode && n.Hidden == nil {
			seen.WriteString(n.Source.Data)
		}
	})
	if seen.String() != "123Note: 4" || !find(t, doc, "Note").Parent.Generated {
		t.Errorf("got %q", seen.String())
	}
}

func TestAnElementWhoseWordsAreAllOffScreenIsHiddenItself(t *testing.T) {
	doc := compute(t, `<p>one <span style="position:absolute;left:-9999px">text</span> two`)
	if span := find(t, doc, "text").Parent; span.Hidden == nil || span.Parent.Hidden != nil {
		t.Errorf("span: %q, paragraph: %q", chain(span.Hidden), chain(span.Parent.Hidden))
	}
}

func TestTheEndOfCutTextIsWithheld(t *testing.T) {
	text := "First words " + strings.Repeat("and then more of them ", 40) + "last words"
	for rules, cut := range map[string]bool{
		"white-space:nowrap;overflow:hidden":                                                   true,
		"white-space:nowrap;overflow:hidden;direction:rtl":                                     true,
		"height:40px;overflow:hidden":                                                          true,
		"display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:2;overflow:hidden": true,
		"white-space:nowrap;overflow:auto":                                                     false,
		"height:40px;overflow:auto":                                                            false,
		"max-height:900px;overflow:hidden":                                                     false,
	} {
		doc := compute(t, `<!doctype html><p style="width:300px;`+rules+`">`+text+`</p>`)
		head, tail := find(t, doc, "First words and then more"), find(t, doc, "last words")
		if head.Hidden != nil || (tail.Hidden != nil) != cut {
			t.Errorf("%s: the start has %+v, and the end %+v", rules, head.Hidden, tail.Hidden)
		}
		if cut && head.Source.Data+tail.Source.Data != text {
			t.Errorf("%s: the parts are not the text", rules)
		}
	}
}

func TestMailHidesWhatOutlookDoes(t *testing.T) {
	const mail = `<style>.a { MSO-HIDE: All !important }</style><script></script><p class=a>ruled</p><p style="mso-hide:all">inline</p>
		<p style="mso-hide:none">kept</p><p style="opacity:0;transition:opacity 1s">faded</p>`
	doc, err := static.NewEngine().Compute(t.Context(), parse(t, mail), static.Options{Mail: true})
	if err != nil {
		t.Fatal(err)
	}
	for text, hidden := range map[string]bool{"ruled": true, "inline": true, "faded": true, "kept": false} {
		if cause := find(t, doc, text).Hidden; (cause != nil && !cause.Transient) != hidden {
			t.Errorf("%s has the cause %+v", text, cause)
		}
	}
	if find(t, compute(t, mail), "inline").Hidden != nil {
		t.Error("mso-hide hides text in a web page")
	}
}
