package static_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/visibility/static"
)

// series joins format for each number below count, and the number after it.
func series(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i, i+1)
	}
	return text.String()
}

func styled(rules, body string) string { return "<!doctype html><style>" + rules + "</style>" + body }

func TestLimitsRefuse(t *testing.T) {
	chain := &site{sheets: map[string]string{}}
	for i := range limit.ImportDepth + 2 {
		chain.sheets[fmt.Sprintf("https://a.test/%d", i)] = fmt.Sprintf(`@import "%d";`, i+1)
	}
	deep := strings.Repeat("(", limit.StyleNesting+1)
	for name, c := range map[string]struct{ page, what string }{
		"sheets":           {series(limit.Stylesheets+1, `<link rel=stylesheet href="x%d?%d">`), "stylesheets"},
		"imports":          {`<link rel=stylesheet href=/0>`, "@import"},
		"rules":            {styled(strings.Repeat("a,b,c,d,e,f,g,h{}", limit.StyleRules/8+1), ""), "rules"},
		"nested rules":     {styled(strings.Repeat("a{", 1000), ""), "nesting"},
		"nested brackets":  {`<p style="opacity:calc` + deep + `">x`, "nesting"},
		"nested media":     {`<style media="` + deep + `"></style>`, "nesting"},
		"long selector":    {styled(strings.Repeat("p ", 1000)+"{opacity:0}", "<p>x"), "nesting"},
		"long value":       {`<p style="filter:` + strings.Repeat("blur() ", limit.StyleTokens+1) + `">x`, "tokens"},
		"variable chain":   {styled("p{"+series(1000, "--v%d:var(--v%d);")+"opacity:var(--v0)}", "<p>x"), "nesting"},
		"variable bomb":    {styled("p{"+series(40, "--v%[1]d:var(--v%[2]d) var(--v%[2]d);")+"--v40:0;opacity:var(--v0)}", "<p>x"), "tokens"},
		"function bomb":    {styled(series(40, "@function --f%[1]d(){result:--f%[2]d() --f%[2]d()}")+"@function --f40(){result:0}p{opacity:--f0()}", "<p>x"), "steps"},
		"endless function": {styled("@function --f(--a:--f()){result:--f(--f())}p{opacity:--f()}", "<p>x"), "nesting"},
		"path":             {styled(`p{clip-path:path("M0 0`+strings.Repeat("z", 100_000)+`")}`, series(3000, `<p style="top:%dpx">%d`)), "steps"},
		"use bomb": {
			"<svg>" + series(40, `<g id=g%[1]d><use href=#g%[2]d /><use href=#g%[2]d /></g>`) + "<text id=g40>x</text></svg>", "<use>",
		},
		"inherited layers": {styled("body{background:none"+strings.Repeat(",url(a)", 20_000)+"}p{background:inherit}", strings.Repeat("<p>x", 1000)), "steps"},
		"grid cells":       {styled("body{display:grid}p{grid-area:span 250/span 250}", strings.Repeat("<p>x", 100)), "steps"},
		"mask shapes":      {styled("p{mask:url(#m)}", "<svg><mask id=m>"+strings.Repeat("<rect width=1 height=1 />", 5000)+"</svg>"+strings.Repeat("<p>x", 1000)), "steps"},
		"generated text":   {styled(`i::after{content:"`+strings.Repeat("word ", 20_000)+`"}`, strings.Repeat("<i></i>", 1000)), "steps"},
		"matching":         {styled(series(2000, `[class*="%d-%d"]{opacity:0}`), strings.Repeat(`<p class="`+strings.Repeat("z", 4000)+`">`, 300)), "steps"},
	} {
		t.Run(name, func(t *testing.T) {
			doc, err := static.NewEngine().Compute(t.Context(), parse(t, c.page), static.Options{BaseURL: home, Loader: chain})
			if over, ok := errors.AsType[*limit.Error](err); !ok || doc != nil || !strings.Contains(over.What, c.what) {
				t.Errorf("got %v, want a limit on %s", err, c.what)
			}
		})
	}
}

func TestALargePageIsWithinTheLimits(t *testing.T) {
	rules := series(3000, ".c%d > p:nth-child(%d) a{color:navy}") + ".row{display:flex;position:relative;background:#eee}.row a{position:absolute}"
	doc := compute(t, styled(rules, series(10_000, `<div class="row c%d"><p>text <a href=#>link</a></p><p>%d</p></div>`)))
	if find(t, doc, "10000").Hidden != nil {
		t.Error("the last row is hidden")
	}
}

func TestAnEndedContextStopsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := static.NewEngine().Compute(ctx, parse(t, "<p>x"), static.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
