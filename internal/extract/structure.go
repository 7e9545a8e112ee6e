package extract

import (
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
)

// title makes the page's title its first block.
func (w *walker) title(n *view.Node) {
	if n == nil {
		return
	}
	w.titled = n
	title, rest := cutAt(strings.Join(strings.Fields(textOf(n)), " "), limit.TitleBytes)
	w.write(title, view.Collapse, page.Visible, &scope{kind: page.Title, flat: true})
	w.endBlock()
	w.withholdPassage(rest, &page.Cause{Reason: page.Overflowing, Rule: "<title>"})
}

// within returns the scope inside a new list item or quotation.
func (s scope) within(c page.Container) scope {
	if s.flat {
		return s
	}
	if c.Parent = s.container; s.indents == limit.Indents {
		c.Parent = c.Parent.Parent
	} else {
		s.indents++
	}
	s.container = &c
	return s
}

// single reads an element as one block of a kind.
func (w *walker) single(n *view.Node, kind page.Kind, s scope) {
	if s.flat {
		w.children(n, s)
		return
	}
	w.endBlock()
	s.kind, s.flat, s.inRow = kind, true, false
	w.children(n, s)
	w.endBlock()
}

func (w *walker) heading(n *view.Node, level int, s scope) {
	// An unclosed heading swallows the paragraphs after it.
	if findNear(n, func(d *view.Node) bool { return tagOf(d) == atom.P && nextElement(d) != nil }) != nil {
		w.children(n, s)
		return
	}
	if !s.flat {
		s.level = uint8(min(max(level, 1), 6))
	}
	w.single(n, page.Heading, s)
}

func (w *walker) list(n *view.Node, s scope) {
	item, step := page.Container{Kind: page.BulletItem, StartsList: true}, 1
	if tagOf(n) == atom.Ol {
		item.Kind, item.Number = page.NumberedItem, 1
		if numerals := attr(n, "type"); len(numerals) == 1 && strings.Contains("aAiI", numerals) {
			item.Numerals = numerals[0]
		}
		if first := firstElement(n); first != nil && first.Numerals != 0 {
			item.Numerals = first.Numerals
		}
		if hasAttr(n, "reversed") {
			item.Number, step = countItems(n), -1
		}
		item.Number = number(attr(n, "start"), item.Number)
	}
	last := s // a list put straight into a list belongs to the item before it
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch tag := tagOf(child); {
		case tag == atom.Ul || tag == atom.Ol:
			w.node(child, last)
		case tag != atom.Li || child.Display != view.Block || w.hidesAll(child):
			w.node(child, s)
		case s.kind == page.Cell:
			if child != firstElement(n) {
				w.endClause(child, &s)
			}
			w.node(child, s)
		default:
			item.Number = max(number(attr(child, "value"), item.Number), 0)
			last = s.within(item)
			before := len(w.blocks)
			w.node(child, last)
			item.StartsList = item.StartsList && len(w.blocks) == before
			item.Number += step
		}
	}
}

// endClause parts the items of a list in a cell, which is written on one line.
func (w *walker) endClause(item *view.Node, s *scope) {
	if last := len(w.line) - 1; last >= 0 && item.Hidden == nil && strings.IndexByte(".,;:!?", w.line[last]) < 0 {
		w.gap = noGap
		w.sign(";", item, s)
	}
}

func countItems(list *view.Node) (count int) {
	for n := list.FirstChild; n != nil; n = n.NextSibling {
		if tagOf(n) == atom.Li {
			count++
		}
	}
	return count
}

// number reads an attribute that holds a count.
func number(value string, otherwise int) int {
	if value == "" {
		return otherwise
	}
	n, err := strconv.Atoi(strings.TrimSpace(value))
	if err != nil || n < 0 || n > 99_999_999 {
		return otherwise
	}
	return n
}

func (w *walker) divider(n *view.Node, s *scope) {
	last := len(w.blocks) - 1
	if n.Hidden == nil && !s.flat && s.container == nil && last >= 0 && w.blocks[last].Kind == page.Paragraph {
		w.add(page.Block{Kind: page.Divider, Visibility: s.visibility})
	}
}

// isBox reports whether an element is a dialog, or one post among others.
func isBox(n *view.Node, a *attributes) bool {
	switch {
	case n.Display != view.Block:
		return false
	case tagOf(n) == atom.Dialog, a.role == "dialog", a.role == "alertdialog", a.role == "alert":
		return true
	case containsAny(a.class, "comment", "review", "reply", "modal", "popup"):
		return hasClass(n, "comment") || hasClass(n, "review") || hasClass(n, "reply") || hasClass(n, "modal") || hasClass(n, "popup")
	}
	property := attr(n, "itemprop")
	return property == "comment" || property == "review" || attr(n, "aria-modal") == "true"
}
