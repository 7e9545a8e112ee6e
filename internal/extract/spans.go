package extract

import "example.com/plainview/internal/model/page"

// openSpan is an element whose span starts at the next word, if index is -1.
type openSpan struct {
	kind   page.SpanKind
	target string
	index  int
	spent  bool
}

// openSpan starts a span, unless one of its kind is open, and reports whether it did.
func (b *builder) openSpan(kind page.SpanKind, target string) bool {
	for i := range b.open {
		if b.open[i].kind == kind {
			return false
		}
	}
	b.open = append(b.open, openSpan{kind: kind, target: target, index: -1})
	return true
}

func (b *builder) closeSpan() {
	last := len(b.open) - 1
	if index := b.open[last].index; index >= 0 {
		b.spans[index].End = len(b.line)
	}
	b.open = b.open[:last]
}

// endCodeLine gives each line of inline code a span of its own. Markdown would
// join them, and make one command of two.
func (b *builder) endCodeLine() {
	inCode := false
	for i := range b.open {
		o := &b.open[i]
		if inCode = inCode || o.kind == page.InlineCode; inCode && o.index >= 0 {
			b.spans[o.index].End, o.index = len(b.line), -1
		}
	}
}
