package layout

import (
	"slices"
	"strconv"
	"strings"

	"example.com/plainview/internal/base/limit"
	"example.com/plainview/internal/input/pdf/geom"
	"example.com/plainview/internal/model/page"
)

// openItem is a list item that later paragraphs may belong to.
type openItem struct {
	container *page.Container
	// markerAt and textAt are where its marker and its text start.
	markerAt, textAt float64
}

// addBullets puts a bullet before each fragment that has a dot just before it, and nothing before that.
func addBullets(f *frame, dots []geom.Rect) {
	const reach = 1.5 // ems
	if len(dots) == 0 {
		return
	}
	for _, l := range linesOf(f.fragments) {
		for i, part := range l.parts {
			free := geom.Rect{Left: part.box.Left - reach*part.size, Right: part.box.Left, Top: part.box.Top, Bottom: part.baseline}
			at := slices.IndexFunc(dots, func(dot geom.Rect) bool { return free.Contains(f.upright.Point(dot.Center())) })
			if at < 0 || i > 0 && l.parts[i-1].box.Right > free.Left || isBullet(part.chars[0].text) {
				continue
			}
			bullet, dot := part.chars[0], f.upright.Rect(dots[at])
			bullet.text, bullet.link, bullet.left, bullet.right = "•", "", dot.Left, dot.Right
			*part = *join(newFragment([]char{bullet}), part)
		}
	}
}

// markerOf returns the bullet or number that l starts with, or "".
func markerOf(l *textLine) string {
	if len(l.chars) > 1 && isBullet(l.chars[0].text) {
		return l.chars[0].text
	}
	word, rest, _ := strings.Cut(l.words, " ")
	isLetter := word == "o" || word == "\ufffd"
	if rest == "" || !isMarker(word) || isLetter && l.chars[1].left-l.chars[0].right < 0.5*l.size {
		return ""
	}
	return word
}

// containerOf returns the list item that p is or belongs to, or nil. It takes a new item's marker off its text.
func (w *writer) containerOf(p *paragraph) *page.Container {
	first := p.lines[0]
	slack := first.size / 2
	item, isItem := itemFor(p.marker)
	for len(w.lists) > 0 {
		open := w.lists[len(w.lists)-1]
		isWithin := first.start > open.textAt-slack && first.start < open.textAt+2*first.size
		if isItem && first.start > open.markerAt+slack && first.start < open.textAt+4*first.size && len(w.lists) < limit.Indents || !isItem && isWithin {
			break
		}
		w.lists = w.lists[:len(w.lists)-1]
	}
	var parent *page.Container
	if len(w.lists) > 0 {
		parent = w.lists[len(w.lists)-1].container
	}
	if !isItem {
		return parent
	}
	length := 1
	for !isBullet(p.marker) && !first.chars[length].space {
		length++
	}
	textAt := first.chars[length].left
	if w.rightToLeft {
		textAt = -first.chars[length].right
	}
	p.text.chars = p.text.chars[length:]
	item.Parent = parent
	w.lists = append(w.lists, openItem{item, first.start, textAt})
	return item
}

// itemFor returns a list item for the markers that Markdown can write without loss.
func itemFor(marker string) (*page.Container, bool) {
	if digits, isNumbered := strings.CutSuffix(marker, "."); isNumbered {
		number, err := strconv.Atoi(digits)
		return &page.Container{Kind: page.NumberedItem, Number: number}, err == nil && strconv.Itoa(number) == digits
	}
	isBox := strings.ContainsAny(marker, "✓✔☐☑☒") // its state is part of the text
	return &page.Container{Kind: page.BulletItem}, marker != "" && !isBox && !strings.ContainsAny(marker, ")]—*")
}
