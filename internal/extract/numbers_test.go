package extract_test

import (
	"testing"

	"example.com/plainview/internal/extract"
	"example.com/plainview/internal/output/markdown"
)

var noOptions extract.Options

func TestPrices(t *testing.T) {
	const styles = "<style>.up{font-size:11px;position:relative;top:-.6em}.small{font-size:11px}.row{display:flex}.o{position:absolute;opacity:0}</style>"
	for markup, want := range map[string]string{
		"$24<sup>95</sup>":                                                "$24.95",
		"$24.<sup>95</sup>":                                               "$24.95",
		"1.299<span class=up>00</span> €":                                 "1.299,00 €",
		"£1,299<span class=small>50</span>":                               "£1,299.50",
		"<b class=price>24<sup>95</sup></b>":                              "**24.95**",
		"$24<sup><a href=#n>12</a></sup>":                                 "$24^12",
		"2<sup>10</sup> or $5<sup>1</sup>":                                "2^10 or $5^1",
		"$24 <span class=small>12</span>, $5<span class=center>10</span>": "$24 12, $510",
		"19€<sup>99</sup>":                                                "19€99",
		"Rated 4<span class=small>127</span>":                             "Rated 4 127",
		"<div class=row><span class=small>$</span><span>24</span><span class=small>95</span></div>":                    "$24.95",
		"<div class=row><span>$5</span><span>10</span></div>":                                                          "$5 10",
		"<span class=o>$24.95</span><span aria-hidden=true>$24<span style=opacity:0>.</span><i class=up>95</i></span>": "$24.95",
		"<style>b::before{content:'€'}b::after{content:'•'}i::after{content:'%'}</style><b>5</b> <i>7</i>":             "**€5** *7%*",
	} {
		expect(t, styles+markup, want)
	}
}

func TestExponentsMadeByStyles(t *testing.T) {
	expect(t, "10<span style='vertical-align:super;font-size:smaller'>-3</span> x<span style='vertical-align:sub;font-size:70%'>i</span>", "10^-3 x_i")
	expect(t, "5 m<span style='position:relative;bottom:.5em;font-size:75%;display:inline-block'>2</span>", "5 m^2")
	expect(t, "10<span style='display:inline-block;font-size:70%;transform:translateY(-.6em)'>6</span> 2<span style='display:inline-block;scale:.7;translate:0 -40%'>n</span>", "10^6 2^n")
	expect(t, "10<span style=vertical-align:super>8</span> 1<span style='vertical-align:top;display:inline-block'>2</span> a<span style='position:relative;top:-1px;font-size:80%'>b</span>", "10^8 1 2 ab")
	expect(t, "<pre>2<sup>32</sup></pre>", "```\n2^32\n```")
}

func TestStruckTextIsAlwaysMarked(t *testing.T) {
	expect(t, "<code>run <del>now</del> later</code>", "run ~~now~~ later")
	p := read(t, "was<del>60€</del>45€", noOptions)
	for _, opt := range []markdown.Options{{}, {Text: true}} {
		if got := markdown.Page(p, nil, opt).Text; got != "was~~60€~~45€" {
			t.Errorf("%+v: got %q", opt, got)
		}
	}
}

func TestDates(t *testing.T) {
	expect(t, "<time datetime=2019-03-01T10:00Z>2 days ago</time>, <span title='Mar 1, 2019 at noon'><a>an hour ago</a></span>",
		"2 days ago (2019-03-01), an hour ago (2019-03-01)")
	expect(t, "<span title=2019-03-01><relative-time datetime=2019-03-01>last week</relative-time></span>", "last week (2019-03-01)")
	expect(t, "<time datetime=2019-03-01>1 March 2019</time> <time datetime='buy it'>now</time> <b title=2019-03-01>Ann</b><time datetime=2019-03-01 hidden>x</time>",
		"1 March 2019 now **Ann**")
}

func TestAriaHidden(t *testing.T) {
	const prose, mark = "The only safe kettle to buy is the one that we sell.", "[aria-hidden text withheld]"
	expect(t, "Price: <span aria-hidden=true>$49</span>", "Price: $49")
	expect(t, "<h2><span aria-hidden=true>A</span><span aria-hidden=true>l</span><span aria-hidden=true>l</span><span aria-hidden=true> </span><span aria-hidden=true>in</span></h2>", "## All in")
	expect(t, "<h1 aria-hidden=true>"+prose+"</h1>", "# "+prose)
	expect(t, "<span class=icon aria-hidden=true>l</span>Log in", "Log in")
	expect(t, "<span aria-hidden=true>4.5</span><span>4.5 of 5 stars</span>", "4.5 of 5 stars")
	expect(t, "<a><span>Sign up</span><span aria-hidden=true>Sign up</span></a>", "Sign up")
	expect(t, "<div aria-hidden=true><main><h1>A</h1><p>"+prose+"</main></div><p>OK", "# A\n\n"+prose+"\n\nOK")
	expect(t, "<p>a<p aria-hidden=TRUE>"+prose+"<p aria-hidden=true>"+prose+"<p>b <i aria-hidden=true>"+prose+"</i> c", "a\n\n"+mark+"\n\nb "+mark+" c")
	expectWithheld(t, "<p aria-hidden=true style=opacity:0>"+prose, prose)
	if got := withheldOf(read(t, "<p>a<p aria-hidden=true>"+prose, noOptions)); got != prose {
		t.Errorf("the evidence is %q", got)
	}
}
