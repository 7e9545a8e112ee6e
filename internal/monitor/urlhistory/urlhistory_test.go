package urlhistory

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/network/policy"
)

const allowed, unseen, tooMany = "", "URL not seen", "too many links from a flagged page"

func parse(t *testing.T, url string) *policy.URL {
	t.Helper()
	u, err := policy.Parse(url)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func follow(t *testing.T, l *Ledger, url, want string) {
	t.Helper()
	got := allowed
	if err := l.Follow(parse(t, url)); err != nil {
		got = err.Error()
	}
	if got != want {
		t.Errorf("%s: got %q, want %q", url, got, want)
	}
}

func link(site string, n int) string { return fmt.Sprintf("https://%s.example/%d", site, n) }

func links(site string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "[%d](%s) ", i, link(site, i))
	}
	return b.String()
}

func TestURLsAsPeopleWriteThem(t *testing.T) {
	for text, url := range map[string]string{
		"Read https://a.example/x.":                 "https://a.example/x",
		"(see https://a.example/x?q=1&r=2), thanks": "https://a.example/x?q=1&r=2",
		"https://a.example/wiki/Go_(game), please":  "https://a.example/wiki/Go_(game)",
		"[https://b.example](https://a.example/x)":  "https://a.example/x",
		"**[a](https://a.example/x)**[b](y)":        "https://a.example/x",
		`<https://a.example/x> or "that"`:           "https://a.example/x",
		"url='https://a.example/x'":                 "https://a.example/x",
		`https://a.example/snake\_case`:             "https://a.example/snake_case",
		"HTTPS://A.Example:443/x#one":               "https://a.example/x#two",
		"https://a.example/Inc.":                    "https://a.example/Inc.",
		"https://a.example/日本語。":                    "https://a.example/%E6%97%A5%E6%9C%AC%E8%AA%9E",
		"请看https://a.example/x然后总结":                 "https://a.example/x",
		"what is on a.example/docs?":                "https://a.example/docs",
		"try (www.a.example)":                       "http://www.a.example/",
		"http://[::1]:8080/x":                       "http://[::1]:8080/x",
	} {
		var l Ledger
		follow(t, &l, url, unseen)
		l.UserSaid(text)
		follow(t, &l, url, allowed)
	}
}

func TestAnyChangeMakesAURLUnseen(t *testing.T) {
	var l Ledger
	l.UserSaid("https://a.example/x?q=1")
	l.PageRead("https://a.example/x?q=1", "[next](https://a.example/y), or b.example/bare", Clean)
	follow(t, &l, "https://a.example/y", allowed)
	for _, url := range []string{
		"https://a.example/x", "https://a.example/x?q=2", "https://a.example/y?data", "https://a.example/y/z", "https://a.example/Y",
		"https://data.a.example/y", "https://a.example/", "http://a.example/y", "https://b.example/bare",
	} {
		follow(t, &l, url, unseen)
	}
}

func TestFlaggedPagesAllowance(t *testing.T) {
	var l Ledger
	l.PageRead("https://flagged.example/", links("a", 10), Flagged)
	for i := range 10 {
		if err := l.Check(parse(t, link("a", i))); err != nil {
			t.Fatalf("checking used up the allowance: %v", err)
		}
	}
	for i := range limit.FlaggedLinks {
		follow(t, &l, link("a", i), allowed)
		follow(t, &l, link("a", i), allowed) // paging costs nothing
	}
	follow(t, &l, link("a", 9), tooMany)

	l.PageRead("https://flagged.example/#again", links("a", 10)+links("b", 1), Clean)
	follow(t, &l, link("a", 9), tooMany)
	follow(t, &l, link("b", 0), tooMany)

	l.UserSaid(link("a", 9))
	follow(t, &l, link("a", 9), allowed)
	l.PageRead("https://clean.example/", link("a", 8), Clean)
	follow(t, &l, link("a", 8), allowed)
}

func TestHostilePagesShareTheirAllowance(t *testing.T) {
	for suspicion, want := range map[Suspicion]string{Flagged: allowed, Hostile: tooMany} {
		var l Ledger
		l.PageRead("https://first.example/", link("a", 0), suspicion)
		follow(t, &l, link("a", 0), allowed)
		l.PageRead(link("a", 0), links("b", 10), Clean)
		for i := range limit.FlaggedLinks - 1 {
			follow(t, &l, link("b", i), allowed)
		}
		follow(t, &l, link("b", 9), want)
	}
}

func TestPagesCannotPushOutTheUsersURLs(t *testing.T) {
	var l, restored Ledger
	l.UserSaid("https://user.example/")
	l.PageRead("https://user.example/", links("a", limit.SeenURLs+1), Clean)
	stored, err := json.Marshal(&l)
	if err == nil {
		err = json.Unmarshal(stored, &restored)
	}
	if err != nil {
		t.Fatal(err)
	}
	follow(t, &restored, "https://user.example/", allowed)
	follow(t, &restored, link("a", 0), unseen)
	follow(t, &restored, link("a", 1), allowed)
}

func FuzzURLsIn(f *testing.F) {
	f.Add("[a](http://a.example/(b)). ://, a.bc")
	f.Fuzz(func(t *testing.T, text string) {
		var l Ledger
		l.UserSaid(text + " https://last.example/")
		follow(t, &l, "https://last.example/", allowed)
	})
}
