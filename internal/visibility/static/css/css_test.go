package css

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/plainview/internal/base/limit"
)

func items(text string, grammar Grammar) (string, error) {
	var list []string
	var item Item
	p := NewParser(text, grammar)
	for p.Next(&item) {
		list = append(list, fmt.Sprintf("%s<%s|%s>", item.Name, strings.TrimSpace(item.Text), item.Block))
	}
	return strings.Join(list, " "), p.Err()
}

func TestParser(t *testing.T) {
	expect := func(grammar Grammar, text, want string) {
		t.Helper()
		if got, err := items(text, grammar); got != want || err != nil {
			t.Errorf("%q\n got %s, %v\nwant %s", text, got, err, want)
		}
	}
	expect(Sheet, `<!-- a{b:c} --> @IMPORT "x"; d{`, `<a|b:c> import<"x"|> <d|>`)
	expect(Sheet, `a{content:"}"/* } */}b{}`, `<a|content:"}"/* } */> <b|>`)
	expect(Sheet, "a{content:\"x\n}b{}", "<a|content:\"x\n> <b|>")
	expect(Sheet, `a{x:url(}')}b{}`, `<a|x:url(}')> <b|>`)
	expect(Sheet, `a{x:\75rl(/*)}b{}`, `<a|x:\75rl(/*)> <b|>`)
	expect(Sheet, `a{x:url(\))}b{}`, `<a|x:url(\))> <b|>`)
	expect(Sheet, `a{x:(}b{}`, `<a|x:(}b{}>`)
	expect(Sheet, `a{}; b{}`, `<a|> <; b|>`)
	expect(Sheet, `.a\{b{}`, `<.a\{b|>`)
	expect(Mixed, `A:b; a:hover{c:d} --X:{e}; *zoom:1; f:g`, `a<b|> <a:hover|c:d> --X<{e}|> f<g|>`)
	expect(Declarations, `a{b} c:d; d\69splay : none`, `display<none|>`)
}

func render(tokens []Token) string {
	var list []string
	for _, t := range tokens {
		switch t.Kind {
		case Bad:
			list = append(list, "BAD")
		case Number, Dimension:
			list = append(list, fmt.Sprint(t.Num, "·", t.Text))
		case Percentage:
			list = append(list, fmt.Sprint(t.Num, "%"))
		case Function, Parens, Brackets, Braces:
			list = append(list, t.Text+"("+render(t.Args)+")")
		default:
			list = append(list, t.Text)
		}
	}
	return strings.Join(list, " ")
}

func TestTokenize(t *testing.T) {
	for text, want := range map[string]string{
		`n\6f ne a/**/b`:          "none a b",
		`-.5E1PX +1 1e 2% 1.`:     "-5·px 1· 1·e 2% 1· .",
		`CALC(1 + (2)) [a`:        "calc(1· + (2·)) (a)",
		`url( a\)b ) url(a b) ) `: "a)b BAD BAD",
		"'a\\\nb' 'c\nd":          "ab BAD d",
		`\0 \110000`:              "\uFFFD\uFFFD",
	} {
		if tokens, err := Tokenize(text); render(tokens) != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, render(tokens), err, want)
		}
	}
}

func TestKeywordsFoldOnlyASCII(t *testing.T) {
	if tokens, _ := Tokenize("BLOC\u212A"); Keyword(tokens) == "block" {
		t.Error("the Kelvin sign was read as a k")
	}
}

func TestBudgetKeepsItsFirstError(t *testing.T) {
	b := NewBudget(t.Context())
	if !b.Spend(limit.StyleSteps) || b.Spend(stepsPerCheck) {
		t.Fatal("the budget did not end at its limit")
	}
	b.Fail(context.Canceled)
	if _, ok := errors.AsType[*limit.Error](b.Err()); !ok || b.Spend(0) {
		t.Errorf("got %v", b.Err())
	}
}

// FuzzSyntax checks that the parser, which only skims, and the tokenizer agree
// on where each block ends.
func FuzzSyntax(f *testing.F) {
	for _, seed := range []string{`a{b:url(}) "}" /*}*/ [}]}c{}`, `a{\75rl(')}b{x:#url(')')}`, "a{b:'\\\r\n}'}", `a{1url(')')}b{}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, grammar := range []Grammar{Sheet, Mixed, Declarations} {
			_, _ = items(text, grammar) // it must end, and not panic
		}
		text = "{" + text
		whole, err := Tokenize(text)
		if err != nil {
			return
		}
		end := SkipBlock(text, 0)
		block, _ := Tokenize(text[:end])
		if len(block) != 1 || Count(block) != Count(whole[:1]) {
			t.Errorf("the parser ends the block at %d: %s\nthe tokenizer reads %s", end, render(block), render(whole))
		}
	})
}
