package docx

import (
	"cmp"
	"strconv"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
)

// wrapped is a row or a cell, with the place that the elements around it give it.
type wrapped struct {
	*node
	at place
}

func unwrap(n *node, name string, at place) []wrapped {
	var all []wrapped
	for c := range n.each() {
		if c.name == name {
			all = append(all, wrapped{c, at})
		} else if c.name != "w:tblPr" && c.name != "w:tblGrid" && c.name != "w:trPr" {
			all = append(all, unwrap(c, name, within(c, at))...)
		}
	}
	return all
}

// grid is a table that is being written.
type grid struct {
	style      *style
	properties properties
	uses       map[string]bool // the switches of w:tblLook
	rows       int
	widths     []float64 // of the columns, in points
	// above has the cell that each column's next row may merge with.
	above map[int]*html.Node
}

func (w *writer) table(n *node, at place) {
	settings := n.child("w:tblPr")
	g := &grid{style: w.styles.get("table", settings.child("w:tblStyle").value()), uses: tableLook(settings.child("w:tblLook")), above: map[int]*html.Node{}}
	g.properties = g.style.with(propertiesOf(n, "w:tblPr"))
	for column := range n.child("w:tblGrid").all("w:gridCol") {
		g.widths = append(g.widths, column.twips("w:w"))
	}
	at.background = w.theme.shaded(at.background, g.properties["w:tblPr/w:shd"])
	floating := settings.child("w:tblpPr")
	if w.isOffPage(settings.child("w:tblInd").twips("w:w")+floating.twips("w:tblpX"), floating.twips("w:tblpY")) {
		at.hide(offPage)
	}
	rows := unwrap(n, "w:tr", at)
	g.rows = len(rows)
	body := w.Add(w.Add(at.parent, atom.Table), atom.Tbody)
	for i, row := range rows {
		w.row(g, body, row, i)
	}
}

// tableLook reads which regions of its style a table uses, from attributes or from the older bit mask.
func tableLook(n *node) map[string]bool {
	const usual = "04A0"
	mask, _ := strconv.ParseUint(cmp.Or(n.value(), usual), 16, 16) // a bad one uses none
	uses := map[string]bool{}
	for i, name := range [...]string{"firstRow", "lastRow", "firstColumn", "lastColumn", "noHBand", "noVBand"} {
		value := n.attribute("w:" + name)
		uses[name] = isTrue(value) || value == "" && mask&(0x20<<i) != 0
	}
	return uses
}

func (w *writer) row(g *grid, body *html.Node, row wrapped, index int) {
	settings, style := row.child("w:trPr"), ""
	if settings.child("w:del") != nil || settings.child("w:hidden").isOn() {
		row.at.hide(notDisplayed)
	}
	if row.at.withheld == notDisplayed {
		style = string(notDisplayed)
	}
	tr := w.Add(body, atom.Tr, "style", style)
	column := span(settings.child("w:gridBefore"), 0)
	if column > 0 {
		w.Add(tr, atom.Td, "colspan", strconv.Itoa(column))
	}
	height := settings.child("w:trHeight")
	row.at.background = w.theme.shaded(row.at.background, row.child("w:tblPrEx", "w:shd"))
	cells := unwrap(row.node, "w:tc", row.at)
	for i, cell := range cells {
		at, own := cell.at, cell.child("w:tcPr")
		columns := span(own.child("w:gridSpan"), 1)
		at.inCell = len(cells) > 1
		at.inherited = g.styleOf(index, i, len(cells))
		at.background = w.theme.shaded(at.background, cmp.Or(own.child("w:shd"), at.inherited["w:tcPr/w:shd"]))
		merge := own.child("w:vMerge")
		if height.attribute("w:hRule") == "exact" && merge == nil {
			at.room = newRoom(cmp.Or(g.width(column, columns), w.width), height.twips("w:val"))
		}
		if own.child("w:cellDel") != nil {
			at.hide(notDisplayed)
		}
		if top := g.above[column]; merge != nil && merge.value() != "restart" && top != nil && style == "" {
			rows, _ := strconv.Atoi(top.Attr[0].Val) // written below
			top.Attr[0].Val = strconv.Itoa(rows + 1)
			at.hide(notDisplayed) // Word shows only the first of merged cells
			at.parent = w.Add(top, atom.Div, "style", string(notDisplayed))
		} else {
			tag := atom.Td
			if index == 0 && g.rows > 1 && len(cells) > 1 {
				tag = atom.Th
			}
			at.parent = w.Add(tr, tag, "rowspan", "1", "colspan", strconv.Itoa(columns))
			if style == "" {
				g.above[column] = at.parent
			}
		}
		w.blocks(cell.node, at)
		column += columns
	}
}

func span(n *node, least float64) int {
	return int(min(max(n.number("w:val", least), least), limit.TableColumns))
}

func (g *grid) width(column, columns int) float64 {
	total := 0.0
	for _, width := range g.widths[min(column, len(g.widths)):min(column+columns, len(g.widths))] {
		total += width
	}
	return total
}

// styleOf returns what the table's style gives one cell, in Word's order of precedence.
func (g *grid) styleOf(row, column, columns int) properties {
	p := g.style.properties
	if len(g.style.regions) == 0 {
		return p
	}
	top, bottom := row == 0 && g.uses["firstRow"], row == g.rows-1 && g.uses["lastRow"]
	left, right := column == 0 && g.uses["firstColumn"], column == columns-1 && g.uses["lastColumn"]
	for _, region := range [...]struct {
		applies bool
		name    string
	}{
		{true, "wholeTable"},
		{!g.uses["noVBand"] && !left && !right, g.band(column, "firstColumn", "w:tblStyleColBandSize") + "Vert"},
		{!g.uses["noHBand"] && !top && !bottom, g.band(row, "firstRow", "w:tblStyleRowBandSize") + "Horz"},
		{left, "firstCol"}, {right, "lastCol"}, {top, "firstRow"}, {bottom, "lastRow"},
		{top && left, "nwCell"}, {top && right, "neCell"}, {bottom && left, "swCell"}, {bottom && right, "seCell"},
	} {
		if region.applies {
			p = p.with(g.style.regions[region.name])
		}
	}
	return p
}

func (g *grid) band(index int, header, size string) string {
	if g.uses[header] {
		index--
	}
	if index/span(g.properties[size], 1)%2 == 0 {
		return "band1"
	}
	return "band2"
}
