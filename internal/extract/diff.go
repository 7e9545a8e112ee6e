package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/view"
)

func isDiffMark(text string) bool { return text == "+" || text == "-" || text == "−" }

// diffMark writes the mark of an added or removed line of code, which pages give
// by generated content, a box of its own or only a colour. It reports whether n
// is no more than the mark.
func (w *walker) diffMark(n *view.Node, a *attributes, s *scope) bool {
	visibility, cause := w.visibilityOf(n, s)
	if cause != nil || !w.atLineStart() || w.joinsNext || n.FirstChild == nil {
		return false
	}
	isBox := n.Generated || n.Display == view.Block && (isCell(n) || n.Unselectable || a.ariaHidden) && nextElement(n) != nil
	mark := diffMarkOfLine(n, a.class)
	if !isBox && mark == "" {
		return false
	}
	glyphs := glyphsOf(n)
	switch {
	case isBox && isDiffMark(glyphs):
		mark = strings.ReplaceAll(glyphs, "−", "-")
	case mark == "" || strings.HasPrefix(glyphs, mark):
		return false
	default:
		isBox = false
	}
	w.words(mark, visibility, s)
	w.joinsNext = true
	return isBox
}

// diffMarkOfLine returns the mark that a line's tag or class stands for, or "".
func diffMarkOfLine(n *view.Node, class string) string {
	next := n.NextSibling
	isWholeLine := next == nil || isText(next) && strings.HasPrefix(next.Source.Data, "\n") || n.Display == view.Block
	switch {
	case tagOf(n) == atom.Ins && isWholeLine:
		return "+"
	case tagOf(n) == atom.Del && isWholeLine:
		return "-"
	case !containsAny(class, "diff", "line", "blob-code"):
		return ""
	}
	for word := range strings.FieldsFuncSeq(class, func(r rune) bool { return r == ' ' || r == '-' || r == '_' }) {
		switch word {
		case "add", "added", "addition", "ins", "inserted":
			return "+"
		case "remove", "removed", "deletion", "del", "deleted":
			return "-"
		}
	}
	return ""
}
