package paint

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html"

	"example.com/plainview/internal/model/page"
	"example.com/plainview/internal/model/view"
	"example.com/plainview/internal/visibility/static/css"
	"example.com/plainview/internal/visibility/static/css/property"
	"example.com/plainview/internal/visibility/static/layout"
)

// unseenRun is why one run is not seen.
type unseenRun struct {
	box      *layout.Box
	findings []finding
	// from is the offset in its text at which that begins.
	from int
}

func (v unseenRun) dependsOnLayout() bool {
	return len(v.findings) > 1 || v.findings[0].reason != page.TooSmall || v.box.Parent.Kind == layout.Graphic
}

// examine returns what is not seen by one estimate: of all runs, or only of the suspects.
func (a *analysis) examine(estimate layout.Estimate, suspects []unseenRun) (unseen []unseenRun) {
	if a.needsLayout {
		layout.Run(a.Root, estimate, a.SheetsMissing, a.Budget)
	}
	s := newScene(a)
	defer s.release()
	for r := range s.runs.All() {
		var earlier unseenRun
		if suspects != nil {
			if len(suspects) == 0 || suspects[0].box != r.box {
				continue
			}
			earlier, suspects = suspects[0], suspects[1:]
		}
		if !a.Budget.Spend(css.StepsPerItem) {
			return nil
		}
		v := s.checkRun(r)
		if len(v.findings) == 0 || !a.Budget.Spend(stepsPerCause) {
			continue
		}
		if earlier.from > v.from {
			v = earlier
		}
		unseen = append(unseen, v)
	}
	return unseen
}

// hiddenTail returns the offset in a run's text from which all is cut off, or zero.
// part is what shows of it. A few words are not worth cutting a sentence for.
func hiddenTail(r *run, part layout.Rect) int {
	const shortestTail = 32 // letters
	text, style := r.box.Node.Source.Data, r.box.Style
	if r.box.Kind != layout.Text || len(text) < shortestTail || style.Vertical || r.distortion != nil || r.box.Parent.Kind == layout.Graphic {
		return 0
	}
	lines := (part.Max[y]-r.rect.Min[y])/max(style.LinePx(), 1) + 1
	start := len(text) - len(strings.TrimLeft(text, " \t\r\n"))
	var share float64
	switch isOneLine := r.rect.Size(y) <= style.FontPx()+1; {
	case isOneLine && style.RTL:
		share = (r.rect.Max[x] - part.Min[x]) / r.rect.Size(x)
	case isOneLine:
		share = (part.Max[x] - r.rect.Min[x]) / r.rect.Size(x)
	case style.Spaces == property.CollapseSpaces:
		share = lines * style.LinePx() / r.rect.Size(y)
	default:
		return afterLines(text, int(lines))
	}
	if !(share < 1) {
		return 0
	}
	from := start + int(max(share, 0)*float64(len(strings.TrimSpace(text))))
	end := strings.IndexFunc(text[from:], func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Han, r) })
	from += end
	if end < 0 || utf8.RuneCountInString(strings.TrimSpace(text[from:])) < shortestTail {
		return 0
	}
	return from
}

func afterLines(text string, count int) (offset int) {
	for line := range strings.Lines(text) {
		count--
		if count < 0 {
			return offset
		}
		offset += len(line)
	}
	return 0
}

// record adds what both scenes found to the chains of the nodes.
func (a *analysis) record(unseen []unseenRun) {
	enclosing := map[*layout.Box]finding{}
	for _, v := range unseen {
		n := v.box.Node
		if v.from > 0 {
			n = split(n, v.from)
		}
		for _, f := range v.findings {
			n.Hidden = a.sharedCause(f, n.Hidden)
			if v.from == 0 && (f.reason == page.OffScreen || f.reason == page.Overflowing || f.reason == page.Clipped) {
				enclosing[f.at] = f
			}
		}
	}
	// An element whose every word is out of sight is so itself, and breaks no line.
	for _, v := range unseen {
		for _, f := range v.findings {
			if _, pending := enclosing[f.at]; pending && f.at.Node.Hidden == nil && a.showsNothing(f.at) {
				a.hideRest(f.at.Node, a.sharedCause(f, nil))
			}
			delete(enclosing, f.at)
		}
	}
}

func (a *analysis) showsNothing(b *layout.Box) bool {
	for child := b.FirstChild; child != nil && a.Budget.Spend(css.StepsPerBox); child = child.Next {
		if (child.Kind == layout.Text || child.Kind == layout.Replaced) && child.Node.Hidden == nil || !a.showsNothing(child) {
			return false
		}
	}
	return true
}

// hideRest gives a cause to n and to every node below it that has none.
func (a *analysis) hideRest(n *view.Node, cause *view.Cause) {
	if n.Hidden == nil {
		n.Hidden = cause
	}
	for child := n.FirstChild; child != nil && a.Budget.Spend(css.StepsPerBox); child = child.NextSibling {
		a.hideRest(child, cause)
	}
}

// split makes two nodes of one of text, and returns the second.
func split(n *view.Node, at int) *view.Node {
	tail := new(*n)
	n.Source, tail.Source = &html.Node{Type: html.TextNode, Data: n.Source.Data[:at]}, &html.Node{Type: html.TextNode, Data: n.Source.Data[at:]}
	n.NextSibling = tail
	if n.Parent.LastChild == n {
		n.Parent.LastChild = tail
	}
	return tail
}
