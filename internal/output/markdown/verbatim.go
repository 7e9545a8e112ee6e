package markdown

import "example.com/plainview/internal/model/page"

// Verbatim returns a function that gives one block's text as it was written, but
// defused and with a marker in place of each removal.
func Verbatim(p *page.Page, removals []page.Removal) func(block int) string {
	w := &writer{blocks: p.Blocks, removals: byBlock(removals)}
	return func(block int) string { return w.content(block).text }
}
