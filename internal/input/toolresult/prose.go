package toolresult

import (
	"strings"

	"example.com/plainview/internal/base/invisible"
	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/page"
)

// Prose gathers plain texts into one page, so that they are scanned together.
type Prose struct {
	Page  page.Page
	texts map[string]span
}

// span is the blocks of one text, with what stands after each.
type span struct {
	first int
	gaps  []string
}

// paragraphEnd also matches before a list item, so that a removal takes only one
// line of a listing or of a browser's snapshot.
var paragraphEnd = lazy.Regexp(`\n\s*\n[ \t]*|\n[ \t]*(?:[-*] |\d+[.)] )`)

// Add makes blocks of text, unless an equal one was added before.
func (p *Prose) Add(text string) error {
	if _, known := p.texts[text]; known {
		return nil
	}
	shown, spelled := invisible.Strip(text, 0)
	s := span{first: len(p.Page.Blocks)}
	if spelled != "" {
		p.Page.Withheld = append(p.Page.Withheld, page.Passage{Text: spelled, Cause: page.Cause{Reason: page.InvisibleUnicode}, Before: s.first})
	}
	from, box := 0, int32(len(p.texts)+1) // an order ends with its text
	for _, gap := range append(paragraphEnd().FindAllStringIndex(shown, -1), []int{len(shown), len(shown)}) {
		p.Page.Blocks = append(p.Page.Blocks, page.Block{Text: shown[from:gap[0]], Main: true, Box: box})
		s.gaps, from = append(s.gaps, shown[gap[0]:gap[1]]), gap[1]
	}
	if len(p.Page.Blocks) > limit.Blocks {
		return limit.Exceeded("texts in a tool's result", limit.Blocks)
	}
	if p.texts == nil {
		p.texts = map[string]span{}
	}
	p.texts[text] = s
	return nil
}

// Join puts an added text together again, from what block says of each of its
// blocks. If that changes only its line ends, it is returned as it was.
func (p *Prose) Join(text string, block func(index int) string) string {
	s := p.texts[text]
	var out strings.Builder
	for i, gap := range s.gaps {
		out.WriteString(block(s.first + i))
		out.WriteString(gap)
	}
	if out.String() == strings.ReplaceAll(text, "\r\n", "\n") {
		return text
	}
	return out.String()
}
