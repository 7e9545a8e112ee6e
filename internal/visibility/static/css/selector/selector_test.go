package selector

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"example.com/plainview/internal/visibility/static/css"
)

const sample = `<!doctype html><body id=body lang=en-GB><div id=a class="x Y"><p id=b class=x data-k="v w"></p><p id=c> </p>
<span id=d dir=rtl><i id=e class=md:x></i></span></div><form id=f><input id=g type=RADIO name=r checked><input id=h type=radio name=r checked>
<input id=i required placeholder=p></form><svg id=j viewBox="0 0 1 1"><foreignObject id=k /></svg><x-y id=l></x-y>`

func parseText(t testing.TB, text string) List {
	t.Helper()
	tokens, _ := css.Tokenize(text)
	list, _ := Parse(tokens, Context{})
	return list
}

func elements(t testing.TB, page string) (list []*html.Node) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for n := range root.Descendants() {
		if _, ok := Attribute(n, "id"); ok {
			list = append(list, n)
		}
	}
	return list
}

var matches = map[string]string{
	"DIV > .x, .y":                       "b",
	`.md\:x`:                             "e",
	"#a i, p + p":                        "c e",
	"p ~ span > *":                       "e",
	"[data-k~=w], [type=radio]:checked":  "b h",
	"[data-k='V W' i], [lang|=en]":       "body b",
	"div :empty":                         "b e",
	"div > :nth-child(2n + 1)":           "b d",
	"div > :nth-child(-n+2):not(.x)":     "c",
	"div > :nth-last-child(1 of p)":      "c",
	"div > :nth-child(3n-1)":             "c",
	"p:last-of-type, i:only-child":       "c e",
	":has(> i), :has(+ span i)":          "c d",
	"span:has(div i)":                    "",
	":is(#b, :bogus, ::before)":          "b",
	"div :dir(rtl):lang(en)":             "d e",
	":invalid, :placeholder-shown":       "f i",
	"[viewbox], foreignobject":           "j k",
	":not(:defined), p:hover":            "l",
	":root > :where(body):not(:focus) p": "b c",
}

func TestMatch(t *testing.T) {
	nodes := elements(t, sample)
	for text, want := range matches {
		m := Matcher{Budget: css.NewBudget(t.Context())}
		list := parseText(t, text)
		var ids []string
		for _, n := range nodes {
			if id, _ := Attribute(n, "id"); m.MatchAny(list, n) {
				ids = append(ids, id)
			}
		}
		if got := strings.Join(ids, " "); list == nil || got != want {
			t.Errorf("%s selects %q, want %q", text, got, want)
		}
	}
}

func TestInvalidSelectorsDropTheList(t *testing.T) {
	for _, text := range []string{
		"", "a,", "a >", "> a", "a > > b", ". a", "#1", "a:bogus", "a::-moz-x", "::before a", "::after.b", ":not(:bogus)",
		":has(:has(a))", ":has()", ":nth-child(2 n)", ":nth-child(n + -1)", ":nth-of-type(1 of a)", "[a=1]", "[a=b c]", "svg|a", "a: hover",
	} {
		if parseText(t, text) != nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

func TestSpecificity(t *testing.T) {
	ascending := []string{":where(#a)", "a", "a::before", strings.Repeat("a ", 100), ".a", ":not(a, .b) c", "[a]:hover", strings.Repeat(".a", 2000), ":is(#a, b)"}
	for i := 1; i < len(ascending); i++ {
		if parseText(t, ascending[i-1])[0].Specificity >= parseText(t, ascending[i])[0].Specificity {
			t.Errorf("%.20s does not outrank %.20s", ascending[i], ascending[i-1])
		}
	}
}

func TestHardSelectorsStayWithinBudget(t *testing.T) {
	deep := strings.Repeat("<div id=a>", 400)
	wide := strings.Repeat("<p id=a></p>", 40_000)
	for text, page := range map[string]string{
		".none " + strings.Repeat("div ", 40): deep, ".none ~ p ~ p ~ p": wide, "p:nth-last-of-type(2)": wide, "body:has(.none) p": wide,
	} {
		m, list := Matcher{Budget: css.NewBudget(t.Context())}, parseText(t, text)
		for _, n := range elements(t, page) {
			m.MatchAny(list, n)
		}
		if err := m.Budget.Err(); err != nil {
			t.Errorf("%.30s: %v", text, err)
		}
	}
}

// FuzzOutline checks that an outline never rules out an element that its selector matches.
func FuzzOutline(f *testing.F) {
	for text := range matches {
		f.Add(text)
	}
	nodes := elements(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		outlines := AppendOutlines(nil, text)
		m := Matcher{Budget: css.NewBudget(t.Context())}
		for index, s := range parseText(t, text) {
			for _, n := range nodes {
				if s.Pseudo != NoPseudo || !m.Match(s, n) {
					continue
				}
				var filter Filter
				for ancestor := range n.Ancestors() {
					filter.Add(AppendKeys(nil, ancestor))
				}
				keys := AppendAttributeKeys(AppendKeys([]Key{0}, n), n)
				if !slices.ContainsFunc(outlines, func(o Outline) bool {
					return int(o.Index) == index && o.Pseudo == NoPseudo && slices.Contains(keys, o.Subject) && filter.Admits(&o)
				}) {
					t.Fatalf("selector %d matches <%s>, which %+v rules out", index, n.Data, outlines)
				}
			}
		}
	})
}
