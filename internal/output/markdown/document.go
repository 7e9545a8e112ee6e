// Package markdown writes a page as Markdown or plain text. Only the markup that
// it writes itself is live: the page's own text always stays text.
package markdown

import "example.com/plainview/internal/model/page"

// Document is a rendered page. Offsets count bytes of Text. Nothing changes a
// Document once it is made, so it can be cached and shared.
type Document struct {
	Text string
	// Title is plain text, with removals applied.
	Title string
	// Author and Published are from the page's metadata, and are not in Text. The date is as in 2019-03-01.
	Author, Published string
	// Links are the http and https targets of the links that were kept, each once.
	Links []string
	// Markdown is false for plain text, in which nothing is escaped.
	Markdown bool

	Blocks   []Block
	Anchors  []Anchor
	Literals []Literal
	// File is where a text file stands, with the same lines as it came with, or nil.
	File *Literal
}

// Block is the lines of one paragraph, heading, list item, code block or table row.
type Block struct {
	Start, End int
	// Level is that of a heading, 1 to 6, and otherwise 0.
	Level int
	// Entry is, for a term that has an anchor, how many blocks it and its definitions take.
	Entry int
	// Heading is the words of a heading or such a term, as they are written in Text but without links.
	Heading string
	// Label is the marker in force here, if the text is not plainly visible.
	Label string
	// Header is how many blocks back the first row of this row's table is.
	Header int
	Region page.Region
	// Page is the number of the PDF's page that it is on, or 0. StartsPage is true for that page's marker.
	Page       int
	StartsPage bool
}

// Anchor names Blocks[Start:End], or the place before Blocks[Start]. The name
// comes from the page and was not scanned, so it must never be shown.
type Anchor struct {
	Name       string
	Start, End int
	// Entry is true if it stands for no more than its own blocks.
	Entry bool
}

// Literal is code, whose text is not escaped and is inert only between its
// delimiters. Text[Start:End] begins with Open and ends with Close.
type Literal struct {
	Start, End  int
	Open, Close string
	// Indent begins each line of it that is not empty, within a list.
	Indent string
}
