package markdown_test

import (
	"testing"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/excerpt"
	"example.com/plainview/internal/output/markdown"
)

// Code is not escaped, so a cut that took it out of its list and its fence would make it live.
func TestCodeInListsStaysCodeWhereverItIsCut(t *testing.T) {
	const code = "<b>\n\n\t<i>\n ```"
	outer := &page.Container{Kind: page.NumberedItem, Number: 10}
	inner := &page.Container{Kind: page.BulletItem, Parent: outer}
	deepest := &page.Container{Kind: page.NumberedItem, Number: 1, Parent: inner}
	p := &page.Page{Blocks: []page.Block{
		{Text: "a b", Container: outer},
		{Kind: page.Code, Text: code, Container: inner},
		{Text: "c d", Container: inner, Visibility: page.Collapsed},
		{Kind: page.Code, Text: code, Container: deepest},
		{Kind: page.Code, Text: code, Container: outer},
	}}
	doc := markdown.Page(p, nil, markdown.Options{})
	if err := checkWhole(p, nil, doc); err != nil {
		t.Fatalf("%v in:\n%s", err, doc.Text)
	}
	for start := range len(doc.Text) {
		for _, size := range []int{1, 2, 3, 5, 8, 13, 21, 34, 55, 200} {
			w, err := excerpt.Cut(doc, start, size, 0)
			if err == nil {
				_, _, err = readBack(w.Before + w.Text + w.After)
			}
			if err != nil {
				t.Fatalf("%v in %#v", err, w)
			}
		}
	}
}
