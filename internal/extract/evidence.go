package extract

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/model/page"
)

// evidence gathers withheld text into passages. A passage runs on until a
// visible block ends or the reason changes, so that a sentence spread over
// several hidden elements is read whole.
type evidence struct {
	passages []page.Passage
	before   int // the index of the next block

	run   []byte
	cause page.Cause
	// spelled is what invisible characters have spelled since the last block.
	spelled []byte
}

func (b *builder) withhold(text string, cause *page.Cause) {
	if isBlank(text) {
		if text != "" {
			b.partRun(' ')
		}
		return
	}
	if len(b.run) > 0 && cause.Reason != b.cause.Reason {
		b.endPassage()
	}
	if len(b.run) == 0 {
		b.cause = *cause
	}
	shown, spelled := invisible.Strip(text, 0)
	b.spelled = append(b.spelled, spelled...)
	for i := range len(shown) {
		if c := shown[i]; c <= ' ' {
			b.partRun(' ')
		} else {
			b.run = append(b.run, c)
		}
	}
}

func (e *evidence) partRun(with byte) {
	switch last := len(e.run) - 1; {
	case last < 0 || e.run[last] == '\n':
	case e.run[last] == ' ':
		e.run[last] = with
	default:
		e.run = append(e.run, with)
	}
}

// breakPassage starts a new line of the passage.
func (e *evidence) breakPassage() { e.partRun('\n') }

func (b *builder) endPassage() {
	if len(b.run) > 0 {
		b.addPassage(string(bytes.TrimSpace(b.run)), b.cause)
		b.run = b.run[:0]
	}
	b.endSpelled()
}

func (b *builder) endSpelled() {
	if len(b.spelled) > 0 {
		b.addPassage(string(b.spelled), page.Cause{Reason: page.InvisibleUnicode})
		b.spelled = b.spelled[:0]
	}
}

// withholdPassage withholds text that is not part of the flow of the page.
func (b *builder) withholdPassage(text string, cause *page.Cause) {
	if !b.spend(text) {
		return
	}
	shown, spelled := invisible.Strip(text, 0)
	b.addPassage(strings.TrimSpace(shown), *cause)
	b.addPassage(spelled, page.Cause{Reason: page.InvisibleUnicode})
}

func (b *builder) withholdAttribute(value, name string) {
	if value != "" {
		b.withholdPassage(value, &page.Cause{Reason: page.Attribute, Rule: name})
	}
}

func (b *builder) addPassage(text string, cause page.Cause) {
	// An image's alt text is often its title, and its link's too.
	if last := len(b.passages) - 1; text == "" || last >= 0 && b.passages[last].Text == text && cause.Reason == page.Attribute {
		return
	}
	b.passages = push(b.passages, page.Passage{Text: text, Cause: cause, Before: b.before})
	b.checkCount()
}

// wordsInMarkup returns the text of HTML that the parser left unparsed, such as
// the content of <noscript>.
func wordsInMarkup(markup string) string {
	trimmed := strings.TrimSpace(markup)
	if trimmed == "" || trimmed[0] == '<' && strings.IndexByte(trimmed, '>') == len(trimmed)-1 {
		return "" // most hold one image
	}
	if !strings.Contains(trimmed, "<") {
		return html.UnescapeString(trimmed)
	}
	var words []string
	inCode := false
	tokens := html.NewTokenizer(strings.NewReader(trimmed))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken && !inCode {
			words = append(words, strings.Fields(string(tokens.Text()))...)
		}
		name, _ := tokens.TagName()
		inCode = kind == html.StartTagToken && (string(name) == "style" || string(name) == "script")
	}
	return strings.Join(words, " ")
}
