package layout

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// headingStyle is what headings of one level have in common.
type headingStyle struct {
	size   float64
	isBold bool
}

// headingLevel returns p's level, or 0 if it is no heading. A bookmark tells it
// best, then a section number, then the size.
func (w *writer) headingLevel(p *paragraph) int {
	const mostLines, longest = 4, 200
	if len(p.lines) > mostLines || len(p.text.chars) > longest || w.isTurned {
		return 0
	}
	first, text := p.lines[0], plain(p.text.chars)
	style := headingStyle{roundSize(first.size), !slices.ContainsFunc(p.lines, func(l *textLine) bool { return !l.isBold })}
	ratio := first.size / w.body
	isEntry := func(l *textLine) bool { return l.parts[0].hasLeader || l.endsInTab() } // in a table of contents
	if slices.ContainsFunc(p.lines, isEntry) || strings.Contains(text, "\n") || isBullet(p.marker) {
		return 0
	}
	if level := w.bookmarkLevel(text); level > 0 {
		if _, known := w.doc.levels[style]; !known && (style.isBold || ratio > 1.1) {
			w.doc.levels[style] = level
		}
		return level
	}
	depth := sectionDepth(text)
	letters := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return r
		}
		return -1
	}, text)
	isSetOff := isCapitals(text) && (depth > 0 || len(letters) > 5 && first.chars[0].font.Name != w.bodyFont)
	isSentence := strings.HasSuffix(text, ".") || strings.HasSuffix(text, ",") || strings.HasSuffix(text, "。") || startsLower(text) && ratio < 1.3
	isShort := len(p.lines) <= 2 && len(p.text.chars) <= 90
	standsOut := ratio >= 1.4 || !isSentence && (ratio >= 1.15 && (isShort || style.isBold) || ratio > 0.93 && isShort && (style.isBold || isSetOff))
	if !standsOut || utf8.RuneCountInString(letters) < 2 || 2*len(letters) < len(text) || isCaption(text) {
		return 0
	}
	if level, known := w.doc.levels[style]; known && depth <= 1 {
		return level
	}
	level := levelBySize(ratio)
	if depth > 0 {
		if level = min(depth+1, 6); len(w.doc.bookmarks) > 0 {
			level = depth
		}
		if _, known := w.doc.levels[style]; !known && ratio > 1.1 {
			w.doc.levels[style] = level
		}
	}
	return level
}

func levelBySize(ratio float64) int {
	switch {
	case ratio >= 1.65:
		return 1
	case ratio >= 1.3:
		return 2
	case ratio >= 1.12:
		return 3
	}
	return 4
}

func isCaption(text string) bool {
	word, rest, _ := strings.Cut(strings.ToLower(text), " ")
	return strings.Contains(" figure fig. table tab. exhibit chart abbildung tabelle tableau figura tabla ", " "+word+" ") &&
		strings.ContainsFunc(rest[:min(len(rest), 5)], unicode.IsDigit)
}

// sectionDepth counts the parts of the number that text starts with: 2 for "3.1 Results".
func sectionDepth(text string) int {
	number, title, _ := strings.Cut(text, " ")
	parts := strings.Split(strings.TrimSuffix(number, "."), ".")
	for i, part := range parts {
		isAppendix := i == 0 && len(parts) > 1 && len(part) == 1 && startsUpper(part)
		if !isAppendix && (part == "" || len(part) > 2 || strings.Trim(part, "0123456789") != "") {
			return 0
		}
	}
	if title == "" || len(parts) == 1 && startsLower(title) {
		return 0
	}
	return min(len(parts), 6)
}

// bookmarkLevel returns the level of the bookmark to this page whose title text is, or 0.
// The page may add a number or a word such as "Chapter" before it.
func (w *writer) bookmarkLevel(text string) int {
	const mostBookmarks = 200
	if len(w.bookmarks) == 0 {
		return 0
	}
	whole := lettersOf(text)
	var unnumbered string
	if words := strings.SplitN(text, " ", 3); sectionDepth(text) > 0 {
		unnumbered = lettersOf(strings.Join(words[1:], ""))
	} else if len(words) == 3 && len(words[1]) <= 3 && !startsLower(words[1]) {
		unnumbered = lettersOf(words[2])
	}
	for _, b := range w.bookmarks[:min(len(w.bookmarks), mostBookmarks)] {
		if b.Title != "" && (b.Title == whole || b.Title == unnumbered) {
			return b.Level
		}
	}
	return 0
}

// isBookmark reports whether p is already a whole heading.
func (w *writer) isBookmark(p *paragraph) bool {
	return len(p.lines) <= 2 && !endsSentence(p.lines[len(p.lines)-1].words) && w.bookmarkLevel(plain(p.text.chars)) > 0
}

func (w *writer) startsBookmark(l *textLine) bool {
	return sectionDepth(l.words) > 0 && w.bookmarkLevel(l.words) > 0
}
