package robots

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/plainview/internal/base/limit"
)

const agent = "plainview/1.0 (a reader)"

func parse(t testing.TB, file string) *Rules {
	t.Helper()
	rules, err := Parse([]byte(file), agent)
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// expect takes paths that are allowed, and paths after a ! that are not.
func expect(t *testing.T, file string, paths ...string) {
	t.Helper()
	rules := parse(t, file)
	for _, path := range paths {
		if path, refused := strings.CutPrefix(path, "!"); rules.Allows(path) == refused {
			t.Errorf("%.200q: %s allowed: %v", file, path, refused)
		}
	}
}

func TestGroups(t *testing.T) {
	expect(t, "", "/")
	expect(t, "Disallow: /\nUser-agent: *\nDisallow: /a", "/", "!/a")
	expect(t, "User-agent: other\nDisallow: /", "/")
	expect(t, "User-agent: *\nDisallow: /\nUser-agent: PlainView/2\nDisallow: /a", "/", "!/a")
	expect(t, "User-agent: *\nDisallow: /\nUser-agent: plainview", "/")
	expect(t, "User-agent: plain\nUser-agent: plainviewer\nUser-agent: plainview-x\nDisallow: /", "/")
	expect(t, "User-agent: plainview\nDisallow: /a\nUser-agent: x\nDisallow: /b\nUser-agent: plainview\nDisallow: /c", "!/a", "/b", "!/c")
	expect(t, "User-agent: plainview\n\nSitemap: /s\nCrawl-delay: 1\nUser-agent: x\nDisallow: /a", "!/a")
	expect(t, "User-agent: *\nDisallow:\nUser-agent: x\nDisallow: /", "/")
}

func TestPatterns(t *testing.T) {
	const anyone = "User-agent: *\n"
	expect(t, anyone+"Disallow: /", "!/", "!/a", "/robots.txt")
	expect(t, anyone+"Disallow: /fish", "!/fish", "!/fishing", "!/fish?x", "/Fish", "/a/fish")
	expect(t, anyone+"Disallow: /a\nAllow: /a/b\nDisallow: /a/b/c", "!/a/x", "/a/b", "!/a/b/c")
	expect(t, anyone+"Disallow: /a\nAllow: /a", "/a")
	expect(t, anyone+"Allow: /$\nDisallow: /", "/", "!/a")
	expect(t, anyone+"Disallow: *.gif$", "!/a.gif", "!/a.gif.gif", "/a.gif?x", "/a.gifs")
	expect(t, anyone+"Disallow: /a**b*b$", "!/abb", "!/a/b/b", "/ab")
	expect(t, anyone+"Disallow: /*?*sort=", "!/list?a&sort=1", "/sort=")
	expect(t, anyone+"Disallow: /a$b", "!/a$b", "/a")
}

func TestEncodings(t *testing.T) {
	const anyone = "User-agent: *\nDisallow: "
	expect(t, anyone+"/ツ", "!/%E3%83%84", "!/%e3%83%84")
	expect(t, anyone+"/%E3%83%84", "!/ツ")
	expect(t, anyone+"/%62%61%7A", "!/baz", "!/b%61z")
	expect(t, anyone+"/a?to=https://b", "!/a?to=https%3A%2F%2Fb")
	expect(t, anyone+"/a-%2A.html", "!/a-*.html", "/a-b.html")
	expect(t, anyone+"/a-%24", "!/a-$", "/a-")
	expect(t, anyone+"/100%", "!/100%", "!/100%25")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	expect(t, "\ufeffUSER-AGENT : * # all\r\n\r\n\tdisallow:/a # not /b\r\n", "!/a", "/b")
	expect(t, "User-agent: *\rDisallow: /a\rnonsense\r\xff\rDisallow: /b", "!/a", "!/b")
	expect(t, "<!doctype html><p>Not found", "/")
}

func TestDelay(t *testing.T) {
	for value, want := range map[string]time.Duration{"2": 2 * time.Second, "0.5": time.Second / 2, "-1": 0, "NaN": 0, "soon": 0, "1e99": 24 * time.Hour} {
		if got := parse(t, "User-agent: x\nCrawl-delay: 7\nAllow: /\nUser-agent: *\nCrawl-delay: "+value).Delay; got != want {
			t.Errorf("%s: got %v", value, got)
		}
	}
}

func TestLimits(t *testing.T) {
	head, cut := "User-agent: *\nDisallow: /a\n", "\nAllow: /a/"
	expect(t, head+strings.Repeat("#", limit.RobotsBytes-len(head)-len(cut))+cut+"only-this\nDisallow: /b", "!/a/x", "/b")

	_, err := Parse([]byte(head+strings.Repeat("Disallow: /*a\n", limit.RobotsWildcards+1)), agent)
	if _, ok := errors.AsType[*limit.Error](err); !ok {
		t.Errorf("got %v", err)
	}
	// A matcher that backtracks would never finish this.
	expect(t, head+"Disallow: /"+strings.Repeat("*x", 2000)+"y$", "/"+strings.Repeat("x", 8000))
}

func FuzzParse(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /a*b$\nAllow: /%41\nCrawl-delay: 3", "/ab")
	f.Fuzz(func(t *testing.T, file, path string) {
		rules, err := Parse([]byte(file), agent)
		if err != nil {
			return
		}
		if rules.Delay < 0 || !rules.Allows(Path) {
			t.Errorf("got %+v", rules)
		}
		windows, _ := Parse([]byte(strings.ReplaceAll(file, "\n", "\r\n")), agent)
		if len(file) < limit.RobotsBytes/2 && windows.Allows(path) != rules.Allows(path) {
			t.Error("line ends changed the answer")
		}
	})
}

func FuzzMatchAgreesWithRegexp(f *testing.F) {
	f.Add("/a*b*b$", "/abb")
	f.Add("*a**", "/ba")
	f.Add("/a*a$", "/a")
	f.Fuzz(func(t *testing.T, text, path string) {
		if strings.ContainsFunc(text+path, func(r rune) bool { return r > '~' || r == '%' }) || len(text) > 200 {
			return
		}
		body, anchored := strings.CutSuffix(text, "$")
		expression := "(?s)^" + strings.ReplaceAll(regexp.QuoteMeta(body), `\*`, ".*")
		if anchored {
			expression += "$"
		}
		if got := compile(text).matches(path); got != regexp.MustCompile(expression).MatchString(path) {
			t.Errorf("%q on %q: got %v", text, path, got)
		}
	})
}
