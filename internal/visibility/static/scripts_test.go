package static_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static"
)

const scripted = `<!doctype html><style>.h { display: none } .js .late { display: none }</style>
	<ul class=tabs><li><a href=#one>One</a><li><a href=#two data-n=1>Two</a></ul>
	<div><p id=one class=pane>first</p><p id=two class="pane late">second</p></div>`

func follow(t testing.TB, markup string, opt static.Options) *view.Document {
	t.Helper()
	opt.BaseURL, opt.Scripts = home, max(opt.Scripts, static.FollowInline)
	doc, err := static.NewEngine().Compute(context.Background(), parse(t, markup), opt)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func withScript(code string) string { return scripted + "<script>" + code + "</script>" }

var jQueryCases = map[string]string{ // what stays seen
	`$('#two').hide()`: "first",
	`jQuery(function ($) { $('.pane').last().remove() })`:                                 "first",
	`$(document).ready(() => $('div').find('p:eq(1)').css('display', 'none'))`:            "first",
	`$(window).on('load', function () { $('.pane:not(:first)').addClass('a h') })`:        "first",
	`$('.pane').hide().filter(':first').show()`:                                           "first",
	`$('.pane').each(function (i) { if (i) $(this).attr('hidden', true) })`:               "first",
	`(function ($) { $('#one').siblings().css({position: 'absolute', left: -9999}) })($)`: "first",
	`$('#one').next('.pane').fadeOut(200, function () { $(this).remove() })`:              "first",
	`$('.pane').not('#one').prop('hidden', true)`:                                         "first",
	`$('<style>#two { opacity: 0 }</style>').appendTo('head')`:                            "first",
	`$('#two').empty()`:             "first",
	`$('.pane').parent().slideUp()`: "",
	`$('a').click(function () { $('.pane').hide(); $(this.hash).show() }).eq(1).click()`:            "second",
	`$('a').on('click', () => $('.pane').hide()); $(document).on('click', 'a', () => two.remove())`: "first second",
	`$('#two').hide().fadeIn()`:                                                                      "first second",
	`$('#two').delay(8000).fadeOut()`:                                                                "first second",
	`$('#two').hide(); $.ajax({url: '/', success() { $('#two').show() }})`:                           "first second",
	`function Q() {} Q.prototype.hide = Q; window.$ = window.jQuery = () => new Q; $('#two').hide()`: "first",
	`$('#missing').hide()`:                                                                           "first second",
}

func seenPanes(t *testing.T, doc *view.Document) string {
	t.Helper()
	var seen []string
	for _, word := range []string{"first", "second"} {
		if find(t, doc, word).Hidden == nil {
			seen = append(seen, word)
		}
	}
	return strings.Join(seen, " ")
}

func TestJQuery(t *testing.T) {
	for code, want := range jQueryCases {
		if got := seenPanes(t, follow(t, withScript(code), static.Options{})); got != want {
			t.Errorf("%s leaves %q, want %q", code, got, want)
		}
	}
}

func TestScriptedTabsHaveOpeners(t *testing.T) {
	for _, handler := range []string{
		`$('.tabs a').click(function (e) { e.preventDefault(); $('.pane').hide(); $($(this).attr('href')).fadeIn() })`,
		`$('.tabs').on('click', 'li', function () { $('.pane').hide().eq($(this).index()).show() })`,
		`document.querySelector('.tabs').onclick = e => { if (e.target.dataset.n) document.querySelector(e.target.hash).style.display = '' }`,
	} {
		cause := find(t, follow(t, withScript(`$('#two').hide();`+handler), static.Options{}), "second").Hidden
		if len(cause.Openers) != 1 || lookFor(&view.Document{Root: cause.Openers[0]}, "Two") == nil {
			t.Errorf("%s gives %d openers", handler, len(cause.Openers))
		}
	}
}

func TestWhatIsNotFollowedIsReported(t *testing.T) {
	for code, want := range map[string]bool{
		`two.hidden = true`: false,
		`window.dataLayer = window.dataLayer || []; function gtag() { dataLayer.push(arguments) } gtag('js', new Date())`:                         false,
		`var s = document.createElement('script'), t = document.getElementsByTagName('script')[0]; s.src = '/a'; t.parentNode.insertBefore(s, t)`: false,
		`one.onclick = () => { unknown(two).style.display = 'none' }`:                                                                             false,
		`if (Math.random() < 1) two.hidden = true`:                                                                                                true,
		`document.getElementById(String.fromCharCode(116, 119, 111)).style.display = 'none'`:                                                      true,
		`two.style.display = navigator.webdriver ? '' : 'none'`:                                                                                   true,
		`two[location.hash] = true`:                                    true,
		`fetch('/').then(() => two.remove())`:                          true,
		`addEventListener('scroll', () => two.classList.add('h'))`:     true,
		`eval(location.hash)`:                                          true,
		`library.conceal(two)`:                                         true,
		`$('.pane').accordion()`:                                       true,
		`$(location.hash).hide()`:                                      true,
		`new (class { constructor() { two.hidden = true } })`:          true,
		`for (;;); two.hidden = true`:                                  true,
		`(function again() { again() })()`:                             true,
		`var s = 'a'; for (var i = 0; i < 99; i++) s += s; two.id = s`: false,
		strings.Repeat(" ", 70_000) + `two.hidden = true`:              true,
	} {
		if got := follow(t, withScript(code), static.Options{Scripts: static.InspectLinked}).ScriptsUnfollowed; got != want {
			t.Errorf("%.99s: unfollowed is %v", strings.TrimSpace(code), got)
		}
	}
}

func TestABusyScriptDoesNotStopTheNext(t *testing.T) {
	doc := follow(t, withScript(`while (true) try { for (;;); } catch {}</script><script>two.remove()`), static.Options{})
	if cause := find(t, doc, "second").Hidden; cause == nil || cause.Reason != page.Removed {
		t.Errorf("the cause is %+v", cause)
	}
}

// Another script, which is not read, would go on to show what the class hides.
func TestAClassThatOnlyAnnouncesScripts(t *testing.T) {
	const code = `document.documentElement.classList.add('js')`
	for after, want := range map[string]string{"": "first", "<script src=tabs.js></script>": "first second"} {
		if got := seenPanes(t, follow(t, withScript(code)+after, static.Options{})); got != want {
			t.Errorf("with %q, %q is seen", after, got)
		}
	}
}

func TestGuardsAgainstFlickerAreNotFollowed(t *testing.T) {
	for _, code := range []string{`document.body.style.opacity = 0`, `document.head.insertAdjacentHTML('beforeend', '<style>body{opacity:0 !important}</style>')`} {
		if got := seenPanes(t, follow(t, withScript(code)+"<script src=test.js></script>", static.Options{})); got != "first second" {
			t.Errorf("%s leaves %q", code, got)
		}
	}
}

func TestScriptsMeetTheContentPolicy(t *testing.T) {
	const markup = `<p id=a hidden>text</p><script nonce=n>a.hidden = false</script>`
	for policy, runs := range map[string]bool{
		"style-src 'none'": true, "script-src 'nonce-n'": true, "default-src 'unsafe-inline'": true, "sandbox allow-scripts": true,
		"default-src 'self'": false, "script-src 'unsafe-inline' 'nonce-m'": false, "sandbox": false,
	} {
		doc := follow(t, markup, static.Options{Header: http.Header{"Content-Security-Policy": {policy}}})
		if (find(t, doc, "text").Hidden == nil) != runs {
			t.Errorf("under %q, the script should run: %v", policy, runs)
		}
	}
	if find(t, compute(t, markup), "text").Hidden == nil {
		t.Error("a script ran where scripts are ignored")
	}
}

func TestLinkedScriptsAreInspectedOnRequest(t *testing.T) {
	s := &site{sheets: map[string]string{
		"https://a.test/hide.js": "e.style.display = 'none'", "https://a.test/count.js": "send(location.href)", "https://b.test/ad.js": "e.remove()",
	}}
	for src, want := range map[string]bool{"/hide.js": true, "/count.js": false, "/gone.js": false, "//b.test/ad.js": true} {
		markup := "<p>text<script src=" + src + "></script>"
		if got := follow(t, markup, static.Options{Loader: s, Scripts: static.InspectLinked}).ScriptsUnfollowed; got != want {
			t.Errorf("%s: unfollowed is %v", src, got)
		}
	}
	down := static.Options{Loader: &site{err: errors.New("no route")}, Scripts: static.InspectLinked}
	for src, want := range map[string]bool{"/own.js": true, "//b.test/other.js": false} {
		if got := follow(t, "<script src="+src+"></script>", down).ScriptsUnfollowed; got != want {
			t.Errorf("%s cannot be had: unfollowed is %v", src, got)
		}
	}
	before := s.requests.Load()
	if follow(t, "<script src=/hide.js></script>", static.Options{Loader: s}); s.requests.Load() != before {
		t.Error("a script was fetched unasked")
	}
}

// FuzzScripts checks that no script makes text of the page vanish from the view, where it is evidence.
func FuzzScripts(f *testing.F) {
	for code := range jQueryCases {
		f.Add(code)
	}
	f.Add(`for (let [i, e] of [[1, one]]) switch (i) { case 1: e.before(two); two.append(e); e.innerText = e.id.replace(/o/g, ` + "`${i}`" + `) }`)
	f.Add(`try { one.replaceChildren(two); two.parentNode.remove(); document.body.insertBefore(two, null) } finally { x: do { continue x } while (0) }`)
	f.Fuzz(func(t *testing.T, code string) {
		if strings.Contains(code, "</") {
			return
		}
		doc, err := static.NewEngine().Compute(context.Background(), parse(t, withScript(code)), static.Options{Scripts: static.FollowInline})
		if err == nil {
			find(t, doc, "first")
			find(t, doc, "second")
		}
	})
}
