package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// exampleMarks gives the mark for each class by which rustdoc and mdBook warn of an example.
// They draw the warning as a sign or a coloured border.
var exampleMarks = map[string]string{
	"compile_fail": "[example that does not compile]", "does_not_compile": "[example that does not compile]",
	"should_panic": "[example that panics]", "panics": "[example that panics]",
}

// markExample warns of code that is meant to fail, which would otherwise pass for code to copy.
func (w *walker) markExample(pre *view.Node, s *scope) {
	for _, n := range [...]*view.Node{pre.Parent, findChild(pre, "code")} {
		if n == nil || n == pre.Parent && !hasClass(n, "example-wrap") {
			continue
		}
		classes, _ := cutAt(attr(n, "class"), 4*lookahead)
		for class := range strings.FieldsSeq(classes) {
			if mark := exampleMarks[class]; mark != "" {
				w.endBlock()
				w.sign(mark, pre, s)
				w.endBlock()
				return
			}
		}
	}
}

// isCodeControl reports whether an element is one of rustdoc's controls in or beside code: a tooltip's sign, or "Show 13 methods".
func isCodeControl(n *view.Node, s *scope) bool {
	if tagOf(n) == atom.Summary {
		return s.kind == page.Code && hasClass(n, "hideme")
	}
	return tagOf(n) == atom.A && hasClass(n, "tooltip") && glyphsOf(n) == "ⓘ" && !hasMoreThan(n, 1)
}
