// Package maincontent tells a page's own content from the site around it. It
// only labels blocks that are visible already.
package maincontent

import (
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/page"
)

// Box is an element that holds blocks[Start:End].
type Box struct {
	Tag             atom.Atom
	ID, Class, Role string
	Start, End      int
}

// Label sets Main and Region on blocks. Boxes come in the order in which they
// end, inner ones first.
func Label(blocks []page.Block, boxes []Box) {
	for _, box := range boxes {
		for i := box.Start; i < box.End && box.Tag == atom.Nav; i++ {
			blocks[i].Region = page.Navigation
		}
	}
	for i := range blocks {
		blocks[i].Main = blocks[i].Region == page.Content
	}
}
