package extract

import "example.com/plainview/internal/model/view"

func isTableRole(role string) bool { return role == "table" || role == "grid" || role == "treegrid" }

func isCellRole(role string) bool {
	return role == "cell" || role == "gridcell" || role == "columnheader" || role == "rowheader"
}

// roleTable reads a table that is made of roles, whatever its tags.
func (w *walker) roleTable(n *view.Node, s scope) {
	if s.flat {
		w.children(n, s)
		return
	}
	var rows []row
	for _, r := range w.partsOf(n, func(role string) bool { return role == "row" }) {
		rows = push(rows, row{w.partsOf(r, isCellRole), n})
	}
	if s.slots = nil; holdsData(n, rows) {
		s.slots = w.layOut(rows)
	}
	w.children(n, s)
}

// partsOf returns the outermost displayed elements within root that have a role, outside any other table.
func (w *walker) partsOf(root *view.Node, hasRole func(string) bool) (parts []*view.Node) {
	for n := root.FirstChild; n != nil; {
		role := attr(n, "role")
		isShown := !w.hidesAll(n)
		if isShown && hasRole(role) {
			parts = append(parts, n)
		}
		n = following(n, root, isShown && !hasRole(role) && !isTableRole(role) && !isIgnored(n))
	}
	return parts
}
