package mediatype

import (
	"net/http"
	"strings"
	"testing"
)

func TestTheLastValidTypeWins(t *testing.T) {
	for headers, want := range map[string]Type{
		"":                                   {},
		"html":                               {},
		"text /html":                         {},
		"TEXT/HTML;; Charset=\"EUC-KR\"":     {"text/html", "EUC-KR"},
		"text/css, text/css":                 {"text/css", ""},
		"text/plain\ntext/html":              {"text/html", ""},
		"text/html\ncannot-parse\n*/*\n":     {"text/html", ""},
		"text/plain;charset=gbk, text/html":  {"text/html", ""},
		"text/html;charset=gbk\ntext/html":   {"text/html", "gbk"},
		"a/b;charset=gbk, x/x, a/b":          {"a/b", ""},
		"text/html;charset=gbk;charset=big5": {"text/html", "gbk"},
		"text/html;charset =gbk":             {"text/html", ""},
		`text/html;a="\",text/plain"`:        {"text/html", ""},
		`text/html;a=";charset=gbk"`:         {"text/html", ""},
		"text/html;a=\"\ntext/plain":         {"text/html", ""},
	} {
		if got := FromHeader(http.Header{"Content-Type": strings.Split(headers, "\n")}); got != want {
			t.Errorf("%q: got %+v, want %+v", headers, got, want)
		}
	}
}

func TestStartsLikeHTML(t *testing.T) {
	for content, want := range map[string]bool{
		"\ufeff\r\n<!DOCTYPE HTML>":   true,
		"<!-- saved from url -->":     true,
		"<article class=a>":           true,
		"\xff\xfe<\x00p\x00>\x00":     true,
		"<?php echo 1;":               false,
		"<Widget />":                  false,
		"#include <map>":              false,
		"From: a@example.com\n\n<p>a": false,
	} {
		if got := StartsLikeHTML([]byte(content)); got != want {
			t.Errorf("%q: got %v", content, got)
		}
	}
}

func TestIsBinary(t *testing.T) {
	for _, c := range []struct {
		content, charset string
		want             bool
	}{
		{"BMW and MZ are makes. ID3 is a tag.", "", false},
		{"one stray \x00 byte", "", false},
		{strings.Repeat("a\x00", 99), "utf-16le", false},
		{strings.Repeat("a\x00", 99), "unicode", false},
		{strings.Repeat("a\x00", 99), "", true},
		{"\xff\xfe\x00\x00a\x00\x00\x00", "", true},
		{"\x7fELF\x02", "", true},
		{"MZ\x50\x00\x02", "utf-16", true},
	} {
		if got := IsBinary([]byte(c.content), c.charset); got != c.want {
			t.Errorf("%q as %q: got %v", c.content, c.charset, got)
		}
	}
}

func FuzzFromHeader(f *testing.F) {
	f.Add(`Text/HTML;; charset="a\"b,c", */*, text/html`)
	f.Add(`a/b;charset=x, c/d; charset="`)
	f.Fuzz(func(t *testing.T, value string) {
		got := FromHeader(http.Header{"Content-Type": {value}})
		if again := FromHeader(http.Header{"Content-Type": {got.Essence}}); again.Essence != got.Essence || strings.ContainsAny(got.Essence, " ,;\"") {
			t.Errorf("got %+v, and from that %+v", got, again)
		}
	})
}
