package extract

import (
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/lazy"
	"example.com/plainview/internal/model/view"
)

var noteLabel = lazy.Regexp(`^\[?[\w*†‡.-]+\]?$`)

// footnoteLabel puts the number that stands beside a note at the start of its text, so that
// whatever selects the note has its number. It reports whether n is such a number.
func (w *walker) footnoteLabel(n *view.Node, class string, s *scope) bool {
	const longest = 24
	if s.flat || len(w.line) > 0 || !strings.Contains(class, "label") || firstElement(n.Parent) != n || hasAttr(n, "id") ||
		!containsAny(attr(n.Parent, "class"), "footnote", "citation") {
		return false
	}
	note := nextElement(n)
	if note != nil && hasClass(note, "backrefs") {
		note = nextElement(note)
	}
	if note == nil || tagOf(note) != atom.P || note.Hidden != n.Hidden || findNear(note, w.isPassedText) == nil {
		return false
	}
	label, isShort := w.seenText(n, longest)
	if _, cause := w.visibilityOf(n, s); cause != nil || !isShort || label != strings.TrimSpace(textOf(n)) || !noteLabel().MatchString(label) {
		return false
	}
	w.lead = "[" + strings.Trim(label, "[]") + "] "
	return true
}

func (w *walker) isPassedText(n *view.Node) bool { return hasWords(n) && w.states.passes(n) }

// isBacklinks reports whether an element only counts the places that cite a note, as in (1,2).
func isBacklinks(n *view.Node, class string) bool {
	return class == "backrefs" && !hasMoreThan(n, lookahead) && strings.Trim(textOf(n), "0123456789(), \n") == ""
}

// citesNote reports whether a superscript is a number that links to a place in its page.
func citesNote(sup *view.Node) bool {
	link := findChild(sup, "a")
	return link != nil && strings.HasPrefix(attr(link, "href"), "#") && holdsOnlyNumbers(sup, 3)
}
