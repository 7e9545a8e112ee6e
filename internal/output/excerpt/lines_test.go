package excerpt_test

import (
	"errors"
	"strings"
	"testing"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/excerpt"
	"example.com/plainview/internal/output/markdown"
)

func fileOf(text string, headings []page.FileHeading, removals ...page.Removal) *markdown.Document {
	block := page.Block{Kind: page.Code, Text: text, Language: "md", File: &page.File{Headings: headings}}
	return markdown.Page(&page.Page{Blocks: []page.Block{block}}, removals, markdown.Options{})
}

func TestSelectWithinAFile(t *testing.T) {
	doc := fileOf("\n# [A](http://a.test/) `b`\r\nf([deferred])\n\n## Use ##\n```\n\tx\n```\n# End",
		[]page.FileHeading{{Line: 2, Level: 1}, {Line: 5, Level: 2}, {Line: 9, Level: 1}})
	for query, want := range map[excerpt.Query]string{
		{Fragment: "L3"}:               "````md\nf([deferred])\n````",
		{Fragment: "L1-L2"}:            "````md\n\n# [A](http://a.test/) `b`\r\n````",
		{Section: "L7-4"}:              "````md\n\n## Use ##\n```\n\tx\n````",
		{Section: "#L9C2-L900C1"}:      "````md\n# End\n````",
		{Fragment: "use"}:              "````md\n## Use ##\n```\n\tx\n```\n````",
		{Find: "deferred"}:             "````md\n\n# [A](http://a.test/) `b`\r\nf([deferred])\n````",
		{Section: "end"}:               "````md\n# End\n````",
		{Outline: true, Section: "L1"}: "The page has no headings, and 12 characters.",
	} {
		if got, err := excerpt.Select(doc, query); err != nil || got.Text != want {
			t.Errorf("%+v: got %q, %v", query, got.Text, err)
		}
	}
	if got, _ := excerpt.Select(doc, excerpt.Query{Outline: true}); !strings.HasPrefix(got.Text, "# [A] b (") || !strings.Contains(got.Text, "\n## Use (") {
		t.Errorf("the outline is %q", got.Text)
	}
	if _, err := excerpt.Select(doc, excerpt.Query{Fragment: "L10"}); !errors.Is(err, excerpt.ErrNoSection) || !strings.Contains(err.Error(), "line 9") {
		t.Errorf("past the end: %v", err)
	}
}

func TestARemovalKeepsLineNumbers(t *testing.T) {
	doc := fileOf("one\r\ntwo\r\nthree", nil, page.Removal{Place: page.Place{Start: 1, End: 7}, Rule: "r"})
	if want := "```md\no[removed: r]\r\no\r\nthree\n```"; doc.Text != want {
		t.Errorf("got %q", doc.Text)
	}
}

func TestEachWindowOfAFileIsOneCodeBlock(t *testing.T) {
	doc := fileOf(strings.Repeat("\n```\r\n\f\n\ta ~~~ b\n\n", 20), nil)
	for size := 1; size < 60; size++ {
		var whole strings.Builder
		for start := 0; start < len(doc.Text); {
			w, err := excerpt.Cut(doc, start, size, 0)
			shown := w.Before + w.Text + w.After
			if err != nil || !strings.HasPrefix(shown, "````md\n") || !strings.HasSuffix(shown, "\n````") || strings.Count(shown, "````") != 2 {
				t.Fatalf("%d characters at %d: %q, %v", size, start, shown, err)
			}
			whole.WriteString(w.Text)
			start = w.End
		}
		if whole.String() != doc.Text {
			t.Fatalf("windows of %d characters do not add up", size)
		}
	}
}
