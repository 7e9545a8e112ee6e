package snapshot

import (
	"errors"
	"strings"
	"testing"

	"example.com/plainview/internal/base/limit"
)

func TestStylesAndBoxesDecide(t *testing.T) {
	pane, below := Rect{8, 8, 200, 40}, Rect{8, 900, 200, 18}
	for name, c := range map[string]struct {
		body fake
		want string
	}{
		"plain":                   {paragraph(firstLine, ""), ""},
		"far down the page":       {paragraph(below, ""), ""},
		"not displayed":           {paragraph(Rect{}, "display:none"), "not displayed"},
		"invisible":               {paragraph(firstLine, "visibility:hidden"), "visibility hidden"},
		"visible again":           {el("div", firstLine, "visibility:hidden", paragraph(firstLine, "")), ""},
		"opacities multiply":      {el("div", firstLine, "opacity:0.2", paragraph(firstLine, "opacity:0.2")), "transparent"},
		"a small font":            {paragraph(firstLine, "font-size:4px"), "too small to read"},
		"a small font, magnified": {paragraph(firstLine, "font-size:4px; zoom:4"), ""},
		"a thin line":             {paragraph(Rect{8, 8, 40, 4}, ""), "too small to read"},
		"scaled down":             {paragraph(Rect{8, 8, 40, 4}, "transform:matrix(0.25, 0, 0, 0.25, 0, 0)"), "too small to read"},
		"turned":                  {paragraph(Rect{8, 8, 40, 4}, "transform:matrix(0, 1, -1, 0, 0, 0)"), ""},
		"left of the page":        {paragraph(Rect{-9999, 8, 200, 18}, "position:absolute"), "off screen"},
		"fixed below the window":  {paragraph(below, "position:fixed"), "off screen"},
		"clipped":                 {paragraph(firstLine, "position:absolute; clip:rect(0px, 0px, 0px, 0px)"), "clipped"},
		"cut off":                 {el("div", pane, "overflow-y:hidden", paragraph(below, "")), "overflowing"},
		"scrolled to":             {el("div", pane, "overflow-y:auto", paragraph(below, "")), ""},
		"escapes the overflow":    {el("div", pane, "overflow-y:hidden", paragraph(below, "position:absolute")), ""},
		"white in a closed tab": {
			el("div", Rect{}, "display:none", paragraph(Rect{}, "-webkit-text-fill-color:rgb(255, 255, 255)")), "same colour as its background, not displayed",
		},
		"off screen in a closed tab": {el("div", Rect{}, "display:none", paragraph(Rect{}, "position:absolute; left:-9999px")), "off screen, not displayed"},
	} {
		tree, words := classify(t, c.body)
		if got := describe(tree); got != "word("+c.want+")" || (len(words) == 1) != (c.want == "") {
			t.Errorf("%s: %s, with %d words left for pixels", name, got, len(words))
		}
	}
}

func TestWhichWordsAreDoubtful(t *testing.T) {
	second := Rect{8, 50, 200, 18}
	for name, c := range map[string]struct {
		body []fake
		want string // if its pixels show nothing
	}{
		"plain":   {[]fake{paragraph(second, "")}, ""},
		"pale":    {[]fake{paragraph(second, "-webkit-text-fill-color:rgb(250, 250, 250)")}, "same colour as its background"},
		"blurred": {[]fake{paragraph(second, "filter:blur(9px)")}, "transparent"},
		"covered": {[]fake{paragraph(second, ""), el("div", second, "background-color:rgb(255, 255, 255)")}, "covered"},
	} {
		// The first word of each font is doubtful too.
		tree, words := classify(t, append([]fake{el("h1", firstLine, "", txt("title", firstLine))}, c.body...)...)
		if words[1].Doubtful() {
			words[1].Unseen(true)
		}
		if got := describe(tree); got != "title() word("+c.want+")" || !words[0].Doubtful() {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestOneTextNodeCanHaveSeveralAnswers(t *testing.T) {
	tree, words := classify(t, el("p", firstLine, "", txt("one two three four", firstLine)))
	words[1].Unseen(true)
	words[2].Unseen(true)
	if got := describe(tree); got != "one() two three(same colour as its background) four()" {
		t.Error(got)
	}
}

func TestClosedDetails(t *testing.T) {
	details := func(summary string, body fake) fake {
		return el("details", firstLine, "", el("summary", firstLine, "", txt(summary, firstLine)), body)
	}
	for _, c := range []struct {
		summary string
		opened  Rect
		want    string
	}{
		{"More", Rect{8, 30, 200, 18}, "More() word(closed details)"},
		{"More", Rect{-5000, 30, 200, 18}, "More() word(off screen, closed details)"},
		{" ", Rect{8, 30, 200, 18}, "() word(closed details with no visible control)"},
	} {
		tree, _ := classify(t, details(c.summary, paragraph(Rect{}, "")))
		opened, _ := classify(t, details(c.summary, paragraph(c.opened, "")).with("open", ""))
		if len(tree.ClosedDetails()) != 1 || len(opened.ClosedDetails()) != 0 {
			t.Errorf("closed are %v, and then %v", tree.ClosedDetails(), opened.ClosedDetails())
		}
		tree.AddOpened(opened)
		if got := describe(tree); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestAViewportSnapshotAddsWhatItShows(t *testing.T) {
	const passing = "a row of a long list"
	tree, _ := classify(t, paragraph(firstLine, "opacity:0"))
	viewport, _ := classify(t, paragraph(firstLine, ""), el("p", Rect{8, 50, 200, 18}, "", txt(passing, Rect{8, 50, 200, 18})), el("p", firstLine, "", txt("12:00", firstLine)))
	tree.Add(viewport)
	if got := describe(tree); got != "word() () "+passing+"() ()" {
		t.Error(got)
	}
}

func TestTextBehindADialog(t *testing.T) {
	article := el("p", firstLine, "", txt(strings.Repeat("word ", 100), Rect{8, 8, 1200, 18}))
	dialog := el("div", Viewport(), "position:fixed; background-color:rgb(0, 0, 0)", el("button", firstLine, "")).with("role", "dialog")
	tree, words := classify(t, article, dialog)
	if tree.Dismissal() != nil {
		t.Error("a dialog that hides nothing is closed")
	}
	for _, w := range words {
		w.Unseen(true)
	}
	if overrides := tree.Dismissal(); len(overrides) != 3 || overrides[2].Style["display"] != "none" {
		t.Errorf("the dismissal is %+v", overrides)
	}
	after, _ := classify(t, article)
	tree.Uncover(after)
	if got := describe(tree); !strings.HasSuffix(got, "word(behind a dialog)") || strings.Count(got, "(") != 1 {
		t.Error(got)
	}
}

func TestOnlyThePagesOwnFramesAreRead(t *testing.T) {
	for frame, want := range map[string]bool{
		"https://a.test/x": true, "about:srcdoc": true, "data:text/html,x": true, "http://a.test/": false, "https://b.a.test/": false,
	} {
		if isOwn("https://a.test/", frame) != want {
			t.Errorf("%s is own: %v", frame, !want)
		}
	}
}

func TestBuildRefusesTooManyNodes(t *testing.T) {
	snap := Snapshot{Documents: make([]document, 1)}
	snap.Documents[0].Nodes.NodeType = make([]int, limit.BrowserNodes+1)
	_, err := Build(&snap)
	if _, isLimit := errors.AsType[*limit.Error](err); !isLimit {
		t.Errorf("got %v", err)
	}
}
