package markdown_test

import (
	"slices"
	"testing"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/markdown"
)

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestEscapesOnlyWhatWouldBeLive(t *testing.T) {
	for text, want := range map[string]string{
		"snake_case, 2 * 3, a < b, R&D [1] (x) #1 C:\\dir ~5 a|b": "snake_case, 2 * 3, a < b, R&D [1] (x) #1 C:\\dir ~5 a|b",
		"![x](http://a.test)": `!\[x]\(http://a.test)`,
		"<img src=x> &lt;":    `\<img src=x> \&lt;`,
		"# a\n1. b\n-5 c":     "\\# a\n1\\. b\n-5 c",
		"[a]: http://a.test":  `\[a]: http://a.test`,
	} {
		p := &page.Page{Blocks: []page.Block{{Text: text}}}
		expect(t, markdown.Page(p, nil, markdown.Options{}).Text, want)
		expect(t, markdown.Page(p, nil, markdown.Options{Text: true}).Text, text)
	}
}

func TestRemovals(t *testing.T) {
	link := func(start, end int, target string) page.Span {
		return page.Span{Kind: page.Link, Start: start, End: end, Target: "http://a.test/" + target}
	}
	p := &page.Page{Blocks: []page.Block{
		{Kind: page.Title, Text: "Bad [plainview]"},
		{Text: "One. Two. Three. Four.", Spans: []page.Span{link(0, 3, "1"), link(5, 8, "2"), link(10, 15, "3"), link(17, 21, "4")}},
		{Kind: page.Code, Text: "keep\n  drop\nkeep", Language: "sh"},
	}}
	doc := markdown.Page(p, []page.Removal{
		{Place: page.Place{Block: 2, Start: 7, End: 11}, Rule: "code"},
		{Place: page.Place{Block: 1, InTarget: true, Span: 2}, Rule: "target"},
		{Place: page.Place{Block: 1, Start: 7, End: 9}, Rule: "overlap"},
		{Place: page.Place{Block: 1, Start: 5, End: 8}, Rule: "text"},
		{Place: page.Place{Block: 0, Start: 0, End: 3}, Rule: "title"},
	}, markdown.Options{})

	expect(t, doc.Title, "[removed: title] (plainview)")
	expect(t, doc.Text, "# [removed: title] (plainview)\n\n"+
		"[One](http://a.test/1). [removed: text] Three [removed: target]. [Four](http://a.test/4).\n\n"+
		"```sh\nkeep\n  [removed: code]\nkeep\n```")
	if want := []string{"http://a.test/1", "http://a.test/4"}; !slices.Equal(doc.Links, want) {
		t.Errorf("links are %q", doc.Links)
	}
}

func TestMainOnlyKeepsTheTitle(t *testing.T) {
	p := &page.Page{Blocks: []page.Block{{Kind: page.Title, Text: "T", Main: true}, {Text: "menu"}, {Text: "story", Main: true}}}
	expect(t, markdown.Page(p, nil, markdown.Options{MainOnly: true}).Text, "# T\n\nstory")

	p.Blocks[0].Main = false
	doc := markdown.Page(p, nil, markdown.Options{MainOnly: true})
	expect(t, doc.Text, "story")
	expect(t, doc.Title, "T")
}
