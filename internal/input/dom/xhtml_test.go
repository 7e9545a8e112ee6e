package dom

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
)

func TestParseXHTML(t *testing.T) {
	const start = `<html xmlns="http://www.w3.org/1999/xhtml" xmlns:h="http://www.w3.org/1999/xhtml" xmlns:o="other">`
	for text, want := range map[string]string{
		start + `<script src="a"/><p><div>a&nbsp;<![CDATA[<b>]]></div></p></html>`:                         "<script src=\"a\"></script><p><div>a\u00a0&lt;b&gt;</div></p>",
		start + `<h:style>a&gt;b{}<!--c{}--></h:style></html>`:                                             `<style>a>b{}</style>`,
		start + `<o:style hidden=""/><p o:hidden="" id="a"/></html>`:                                       `<x-style></x-style><p id="a"></p>`,
		start + `<template shadowrootmode="open"/></html>`:                                                 `<template></template>`,
		`<?xml version="1.0" encoding="latin1"?><?xml-stylesheet href="a.css"?><html/>`:                    `<link rel="stylesheet" href="a.css"/>`,
		`<!DOCTYPE svg [<!ENTITY ns "http://www.w3.org/2000/svg">]><svg xmlns="&ns;"><text>a</text></svg>`: "<style>" + drawingRules + `</style><body><svg xmlns="http://www.w3.org/2000/svg"><text>a</text></svg></body>`,
	} {
		root, err := ParseXHTML(t.Context(), text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		var got strings.Builder
		for n := range root.LastChild.ChildNodes() {
			err = errors.Join(err, html.Render(&got, n))
		}
		if err != nil || got.String() != want {
			t.Errorf("%s became %s, %v", text, &got, err)
		}
	}
}

func TestFaultyXHTMLIsNotQuoted(t *testing.T) {
	for _, text := range []string{"", "<obey/>", "<html><obey></html>", "<html>&obey;</html>", "<html/><html/>", "<html>"} {
		if _, err := ParseXHTML(t.Context(), text); err == nil || !strings.Contains(err.Error(), "line 1") || strings.Contains(err.Error(), "obey") {
			t.Errorf("%q: got %v", text, err)
		}
	}
	for _, text := range []string{strings.Repeat("<a>", 600), strings.Repeat("<a/>", limit.Nodes), "<a" + strings.Repeat(` b=""`, limit.XHTMLAttributes+1)} {
		var over *limit.Error
		if _, err := ParseXHTML(t.Context(), "<html>"+text); !errors.As(err, &over) {
			t.Errorf("%.20s: got %v", text, err)
		}
	}
}

func FuzzParseXHTML(f *testing.F) {
	f.Add(`<?xml-stylesheet href="a" alternate="yes"?><!DOCTYPE html><html xmlns="a" xmlns:b="c"><b:d e="&lt;"/>f<![CDATA[g]]><!--h--></html>`)
	f.Fuzz(func(t *testing.T, text string) {
		if root, err := ParseXHTML(t.Context(), text); err == nil && root.LastChild.DataAtom != atom.Html {
			t.Errorf("the root is %q", root.LastChild.Data)
		}
	})
}
