package page

import "slices"

// OtherMailPart is why a mail's plain twin of its HTML is withheld, and the text around its parts.
const OtherMailPart Reason = "in a part of the mail that is not shown"

// Join returns the pages of a document's parts as one page.
func Join(parts []*Page) *Page {
	whole := &Page{}
	for _, p := range parts {
		offset := len(whole.Blocks)
		for i := offset - 1; len(p.Blocks) > 0 && i >= 0 && whole.Blocks[i].Region != Content; i-- {
			whole.Blocks[i].Region = Content // no label ends a footer, so what follows would seem to be in it
		}
		whole.Blocks = append(whole.Blocks, p.Blocks...)
		for _, passage := range p.Withheld {
			passage.Before += offset
			whole.Withheld = append(whole.Withheld, passage)
		}
		for _, a := range p.Anchors {
			a.Start, a.End = a.Start+offset, a.End+offset
			whole.Anchors = append(whole.Anchors, a)
		}
		for _, notice := range p.Notices {
			if !slices.Contains(whole.Notices, notice) {
				whole.Notices = append(whole.Notices, notice)
			}
		}
	}
	return whole
}
