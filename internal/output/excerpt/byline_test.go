package excerpt

import (
	"strings"
	"testing"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/markdown"
)

func TestTheBylineGoesBeforeTheFirstWindow(t *testing.T) {
	p := &page.Page{Blocks: []page.Block{
		{Text: strings.Repeat("word ", 100)}, {Kind: page.Author, Text: "<b>Ann"}, {Kind: page.Published, Text: "2019-03-01"},
	}}
	doc := markdown.Page(p, nil, markdown.Options{})
	first, err := Cut(doc, 0, 0, 200)
	if err != nil || first.Byline != "[author: \\<b>Ann; published: 2019-03-01]\n\n" || len(first.Byline+first.Text) > 200 {
		t.Errorf("got %+v, %v", first, err)
	}
	if second, err := Cut(doc, first.End, 0, 200); err != nil || second.Byline != "" {
		t.Errorf("got %+v, %v", second, err)
	}
	removed := []page.Removal{{Place: page.Place{Block: 1, End: 3}, Rule: "r"}}
	if got := markdown.Page(p, removed, markdown.Options{}); got.Author != "" || got.Byline() != "[published: 2019-03-01]\n\n" {
		t.Errorf("an author with a finding gave %q", got.Byline())
	}
}

func TestEqualHeadingsAreAllSelected(t *testing.T) {
	heading := func(text string) page.Block { return page.Block{Kind: page.Heading, Level: 2, Text: text} }
	p := &page.Page{Blocks: []page.Block{heading("Notes"), {Text: "a"}, heading("More notes"), {Text: "b"}, heading("Notes"), {Text: "c"}}}
	got, err := Select(markdown.Page(p, nil, markdown.Options{}), Query{Section: "notes"})
	if want := "## Notes\n\na\n\n…\n\n## Notes\n\nc"; err != nil || got.Text != want {
		t.Errorf("got %q, %v", got.Text, err)
	}
}
