package excerpt

import (
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/output/markdown"
)

func manual() *markdown.Document {
	table := &page.Table{Columns: 2}
	cell := func(row, column int, text string) page.Block {
		return page.Block{Kind: page.Cell, Text: text, Slot: &page.Slot{Table: table, Row: row, Column: column, Rows: 1, Columns: 1}}
	}
	return markdown.Page(&page.Page{
		Blocks: []page.Block{
			{Kind: page.Heading, Level: 1, Text: "Café guide"},
			{Kind: page.Heading, Level: 2, Text: "Getting started"},
			{Text: "Install it:"},
			{Kind: page.Code, Text: "make\n<b>make</b> install", Language: "sh"},
			{Kind: page.Heading, Level: 3, Text: "Ports"},
			cell(0, 0, "Name"), cell(0, 1, "Port"), cell(1, 0, "web"), cell(1, 1, "80"), cell(2, 0, "mail"), cell(2, 1, "25"),
			{Kind: page.Heading, Level: 2, Text: "Questions"},
			{Text: "Refunds take a week.", Visibility: page.Collapsed},
			{Text: "Home", Region: page.Navigation},
		},
		Anchors: []page.Anchor{{Name: "faq é", Start: 11, End: 12}},
	}, nil, markdown.Options{})
}

func TestSelect(t *testing.T) {
	const ports = "### Ports\n\n| Name | Port |\n|---|---|\n| web | 80 |\n| mail | 25 |"
	const questions = "## Questions\n\n[collapsed]\n\nRefunds take a week.\n\n[end collapsed]"
	const started = "## Getting started\n\nInstall it:\n\n```sh\nmake\n<b>make</b> install\n```"
	doc := manual()
	for q, want := range map[Query]string{
		{}:                            doc.Text,
		{Fragment: "/app/route"}:      doc.Text,
		{Section: "### ports"}:        ports,
		{Section: "started"}:          started + "\n\n" + ports,
		{Fragment: "getting-started"}: started + "\n\n" + ports,
		{Fragment: "faq%20%C3%A9"}:    questions,
		{Section: "#faq é"}:           questions,
		{Find: "INSTALL it"}:          started,
		{Find: "mail"}:                "### Ports\n\n…\n\n| Name | Port |\n|---|---|\n| mail | 25 |",
		{Find: "refunds policy?"}:     questions,
		{Find: "zebra"}:               "No passage on the page has those words.",

		{Outline: true}: "# Café guide (195 characters at 0)\n## Getting started (132 characters at 14)\n" +
			"### Ports (63 characters at 83)\n## Questions (47 characters at 148)",
	} {
		if got, err := Select(doc, q); err != nil || got.Text != want {
			t.Errorf("%+v: got %v and\n%s\nwant\n%s", q, err, got.Text, want)
		}
	}
	if _, err := Select(doc, Query{Section: "Pricing"}); !errors.Is(err, ErrNoSection) {
		t.Errorf("a missing section gave %v", err)
	}
}

func TestFindWithinLongCode(t *testing.T) {
	filler := strings.Repeat("<img src=x>\n", 2000)
	doc := markdown.Page(&page.Page{Blocks: []page.Block{{Kind: page.Code, Text: filler + "needle\n" + filler}}}, nil, markdown.Options{})
	found, err := Select(doc, Query{Find: "needle"})
	if err != nil || len(found.Text) > 2100 || !strings.Contains(found.Text, "needle") ||
		!strings.HasPrefix(found.Text, "```\n<img") || !strings.HasSuffix(found.Text, ">\n```") {
		t.Fatalf("got %q, %v", found.Text, err)
	}
	if w, err := Cut(found, 100, 100, 0); err != nil || w.Before != "```\n" || w.After != "```" {
		t.Errorf("got %+v, %v", w, err)
	}
}

func TestCut(t *testing.T) {
	doc := manual()
	for _, c := range []struct {
		start, maxChars int
		want            string
	}{
		{0, 60, "# Café guide\n\n## Getting started\n\nInstall it:\n\n"},
		{47, 20, "```sh\nmake\n```"},
		{58, 26, "```sh\n<b>make</b> install\n```\n\n"},
		{133, 15, "| Name | Port |\n|---|---|\n| mail | 25 |\n\n"},
		{9999, 10, ""},
	} {
		w, err := Cut(doc, c.start, c.maxChars, 0)
		if got := w.Before + w.Text + w.After; err != nil || got != c.want {
			t.Errorf("%d from %d: got %q, %v", c.maxChars, c.start, got, err)
		}
	}
	if _, err := Cut(doc, -1, 0, 0); err == nil {
		t.Error("a negative start was accepted")
	}
}

func TestWindowsConcatenateWithinTheirCaps(t *testing.T) {
	doc := manual()
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		maxChars, maxBytes := 1+random.IntN(80), 24+random.IntN(80)
		var whole strings.Builder
		for start := 0; start < utf8.RuneCountInString(doc.Text); {
			w, err := Cut(doc, start, maxChars, maxBytes)
			chars := utf8.RuneCountInString(w.Text)
			if err != nil || chars == 0 || chars > maxChars || chars != w.End-w.Start || len(w.Before+w.Text+w.After) > maxBytes {
				t.Fatalf("%d characters, %d bytes: got %+v, %v", maxChars, maxBytes, w, err)
			}
			whole.WriteString(w.Text)
			start = w.End
		}
		if whole.String() != doc.Text {
			t.Fatalf("%d characters, %d bytes: got %q", maxChars, maxBytes, whole.String())
		}
	}
}
