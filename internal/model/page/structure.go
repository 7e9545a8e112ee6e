package page

// Region is the part of a site's layout that a block belongs to.
type Region uint8

// The regions, in the order in which they are emitted.
const (
	Content Region = iota
	Navigation
	Footer
)

// Container is a list item or a block quotation. Blocks are in the same one
// when their pointers are equal.
type Container struct {
	Kind   ContainerKind
	Number int // of a numbered item
	// Numerals is that of <ol type>: a, A, i or I. Otherwise the number is decimal.
	Numerals byte
	// StartsList is true for the first item of a list.
	StartsList bool
	Parent     *Container
}

// ContainerKind is how a container is marked.
type ContainerKind uint8

// The kinds of container.
const (
	BulletItem ContainerKind = iota
	NumberedItem
	BlockQuote
)

// Table is the grid that the cells of one data table share.
type Table struct {
	Columns int
}

// Slot is the part of a table's grid that a cell covers. Cells come row by
// row, and an empty cell has no block.
type Slot struct {
	Table         *Table
	Row, Column   int
	Rows, Columns int // 1, unless cells are merged
}

// Anchor is an element with an id, which holds Blocks[Start:End] or, if it is
// empty, stands before Blocks[Start]. Its name is matched and never emitted.
type Anchor struct {
	Name       string
	Start, End int
	// Entry is true if the blocks are all that it stands for, such as a term and its
	// definitions. Term is true if the first of them also names it in an outline.
	Entry, Term bool
}
