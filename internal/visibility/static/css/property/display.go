package property

import "example.com/plainview/internal/visibility/static/css"

// Display is the type of an element's box.
type Display uint8

// The types of box.
const (
	Inline Display = iota
	None
	Contents
	InlineBlock
	InlineFlex
	InlineGrid
	InlineTable
	Block // also captions
	ListItem
	FlowRoot
	FlexBox
	GridBox
	Table
	TableRowGroup
	TableRow
	TableCell
	TableColumn // and groups of them, whose content is not rendered
)

// IsInlineLevel reports whether a box of this type sits on a line.
func (d Display) IsInlineLevel() bool { return d == Inline || d >= InlineBlock && d <= InlineTable }

// Blockified returns the type that a floated, positioned, flex or grid item takes.
func (d Display) Blockified() Display {
	switch d {
	case Inline, InlineBlock, TableRowGroup, TableRow, TableCell, TableColumn:
		return FlowRoot
	case InlineFlex:
		return FlexBox
	case InlineGrid:
		return GridBox
	case InlineTable:
		return Table
	default:
		return d
	}
}

// IsFlex reports whether a box of this type is a flex container.
func (d Display) IsFlex() bool { return d == FlexBox || d == InlineFlex }

// IsGrid reports whether a box of this type is a grid container.
func (d Display) IsGrid() bool { return d == GridBox || d == InlineGrid }

func displayReader() reader[Display] {
	single := keywords[Display]("inline ruby ruby-text math", "none", "contents", "inline-block",
		"inline-flex -webkit-inline-flex -webkit-inline-box", "inline-grid", "inline-table",
		"block flow table-caption", "list-item", "flow-root -webkit-box", "flex -webkit-flex", "grid", "table",
		"table-row-group table-header-group table-footer-group", "table-row", "table-cell", "table-column table-column-group")
	return func(b *Builder, value []css.Token) (Display, bool) {
		if len(value) == 1 {
			return single(b, value)
		}
		return compoundDisplay(value)
	}
}

// compoundDisplay reads the forms of several keywords, such as "inline flex".
func compoundDisplay(value []css.Token) (Display, bool) {
	var outside, inside, marker string
	for i := range value {
		keyword, slot := value[i].Keyword(), &inside
		switch keyword {
		case "block", "inline":
			slot = &outside
		case "list-item":
			slot = &marker
		case "flow", "flow-root", "flex", "grid", "table", "ruby", "math":
		default:
			return Inline, false
		}
		if *slot != "" {
			return Inline, false
		}
		*slot = keyword
	}
	forms := [...]Display{Block, Inline}
	switch inside {
	case "flow-root":
		forms = [...]Display{FlowRoot, InlineBlock}
	case "flex":
		forms = [...]Display{FlexBox, InlineFlex}
	case "grid":
		forms = [...]Display{GridBox, InlineGrid}
	case "table":
		forms = [...]Display{Table, InlineTable}
	}
	ok := marker == "" || forms[0] <= FlowRoot
	if marker != "" {
		forms[0] = ListItem
	}
	if outside == "inline" {
		return forms[1], ok
	}
	return forms[0], ok
}
