package maincontent

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/view"
)

// Opening is where a block starts in the document.
type Opening struct {
	Text *view.Node // that of its first word, or nil
	// How many pictures, fields and buttons, and links came before.
	Pictures, Controls, Links int32
}

// Count notes an element that is displayed.
func (o *Opening) Count(tag atom.Atom) {
	switch tag {
	case atom.Img, atom.Video:
		o.Pictures++
	case atom.Input, atom.Select, atom.Textarea, atom.Button:
		o.Controls++
	case atom.A:
		o.Links++
	}
}

// opening returns that of block i, or of the nearest block that there is.
func (l *layout) opening(i int) Opening {
	if len(l.openings) == 0 {
		return Opening{}
	}
	return l.openings[min(max(i, 0), len(l.openings)-1)]
}

// appendCounts appends the counts between the openings of two blocks, divided by blocks.
func (l *layout) appendCounts(row []float32, from, to, blocks int) []float32 {
	a, b := l.opening(from), l.opening(to)
	return append(row, ratio(int(b.Pictures-a.Pictures), blocks), ratio(int(b.Controls-a.Controls), blocks), ratio(int(b.Links-a.Links), blocks))
}

// appendInlineNames appends the names of the inline elements around a block's first
// word, which no box stands for, and the kind of address that they link to.
func (o Opening) appendInlineNames(names []uint32) []uint32 {
	const deepest, mostFolderWords = 4, 2
	if o.Text == nil {
		return names
	}
	for n, level := o.Text.Parent, 0; n != nil && n.Display != view.Block && level < deepest; n, level = n.Parent, level+1 {
		box := Box{Element: n.Source, Tag: n.Source.DataAtom}
		for _, a := range firstAttributes(n.Source) {
			switch {
			case a.Key == "class":
				box.Class = a.Val
			case a.Key == "href" && strings.HasPrefix(a.Val, "#"):
				names = appendNew(names, hashOf("#"))
			case a.Key == "href":
				path := pathOf(startOf(a.Val))
				names = appendFrom(names, 'u', path[:strings.LastIndexByte(path, '/')+1], mostFolderWords)
			}
		}
		names = appendNames(names, &box)
	}
	return names
}
