package docx

import (
	"cmp"
	"strconv"
	"strings"
)

const listLevels = 9

// numbering counts the items of a document's lists.
type numbering struct{ lists map[string]*list }

// list is a w:num. Those of one definition share their counts.
type list struct {
	levels [listLevels]level
	counts *[listLevels]count
	// restarts has the numbers at which this list takes over, until it has used them.
	restarts map[int]int
}

type level struct {
	format, pattern string
	start           int
	style           string // of the paragraphs that are on this level without saying so
	isLegal         bool   // the levels above are written in digits
	properties      properties
}

type count struct {
	number  int
	started bool
}

// item is a paragraph's place in a list.
type item struct {
	level, number int
	// label is empty for a bullet, and for a plain number that Markdown can write.
	label      string
	text       string // the label as Word draws it, or "" for a bullet
	properties properties
}

func newNumbering(root *node, s *styles) *numbering {
	definitions, links := map[string]*list{}, map[string]string{}
	for n := range root.all("w:abstractNum") {
		definition := &list{counts: &[listLevels]count{}}
		for l := range n.all("w:lvl") {
			definition.levels[levelIndex(l.attribute("w:ilvl"))] = newLevel(l)
		}
		id := n.attribute("w:abstractNumId")
		definitions[id], links[id] = definition, n.child("w:numStyleLink").value()
	}
	definitionOf := map[string]string{}
	for n := range root.all("w:num") {
		definitionOf[n.attribute("w:numId")] = n.child("w:abstractNumId").value()
	}
	lists := map[string]*list{}
	for n := range root.all("w:num") {
		id := n.child("w:abstractNumId").value()
		if link := links[id]; link != "" {
			id = definitionOf[s.get("numbering", link).properties["w:numPr"].child("w:numId").value()]
		}
		if definition := definitions[id]; definition != nil && len(lists) < mostLists {
			lists[n.attribute("w:numId")] = definition.withOverrides(n)
		}
	}
	return &numbering{lists}
}

// mostLists is what Word's own numbers for lists can count.
const mostLists = 1 << 15

func levelIndex(value string) int {
	index, _ := strconv.Atoi(value) // a missing one is the first
	return min(max(index, 0), listLevels-1)
}

func newLevel(n *node) level {
	const longestPattern = 255 // as in Word
	pattern := n.child("w:lvlText").value()
	return level{
		format: n.child("w:numFmt").value(), pattern: strings.ToValidUTF8(pattern[:min(len(pattern), longestPattern)], ""),
		start: int(n.child("w:start").number("w:val", 0)), style: n.child("w:pStyle").value(), isLegal: n.child("w:isLgl").isOn(),
		properties: propertiesOf(n, "w:rPr"),
	}
}

func (l list) withOverrides(num *node) *list {
	l.restarts = map[int]int{}
	for override := range num.all("w:lvlOverride") {
		index := levelIndex(override.attribute("w:ilvl"))
		if own := override.child("w:lvl"); own != nil {
			l.levels[index] = newLevel(own)
		}
		if start := override.child("w:startOverride"); start != nil {
			l.restarts[index] = int(start.number("w:val", 1))
		}
	}
	return &l
}

// next counts a paragraph, given its own w:numPr and its style's.
func (n *numbering) next(own, inherited *node, styleID string) (item, bool) {
	l := n.lists[cmp.Or(own.child("w:numId"), inherited.child("w:numId")).value()]
	if l == nil {
		return item{}, false
	}
	index := levelIndex(cmp.Or(own.child("w:ilvl"), inherited.child("w:ilvl")).value())
	for i := range l.levels {
		if own == nil && styleID != "" && l.levels[i].style == styleID {
			index = i
		}
	}
	l.advance(index)
	level := l.levels[index]
	it := item{level: index, number: l.counts[index].number, properties: level.properties}
	if level.format == "bullet" {
		return it, true
	}
	it.text = l.label(index)
	if digits := strconv.Itoa(it.number); it.text != digits+"." && it.text != digits+")" {
		it.label = it.text
	}
	return it, it.text != ""
}

func (l *list) advance(index int) {
	for i := range l.counts {
		switch c := &l.counts[i]; {
		case i > index:
			c.started = false
		case !c.started:
			*c = count{l.levels[i].start, true}
		case i == index:
			c.number++
		}
	}
	if start, restarts := l.restarts[index]; restarts {
		l.counts[index].number = start
		delete(l.restarts, index)
	}
}

// label fills in a pattern such as "%1.%2".
func (l *list) label(index int) string {
	label := l.levels[index].pattern
	for i := range index + 1 {
		format := l.levels[i].format
		if l.levels[index].isLegal {
			format = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), numeral(l.counts[i].number, format))
	}
	return strings.TrimSpace(label)
}

// numeral writes digits for the formats that it does not know.
func numeral(number int, format string) string {
	const alphabet, largest = 26, 780 // Word's letters end there
	switch {
	case format == "none":
		return ""
	case number < 1 || number > largest:
	case format == "lowerLetter":
		return strings.Repeat(string(rune('a'+(number-1)%alphabet)), (number-1)/alphabet+1)
	case format == "lowerRoman":
		return roman(number)
	case format == "upperLetter" || format == "upperRoman":
		return strings.ToUpper(numeral(number, "lower"+strings.TrimPrefix(format, "upper")))
	case format == "decimalZero" && number < 10:
		return "0" + strconv.Itoa(number)
	}
	return strconv.Itoa(number)
}

func roman(number int) string {
	hundreds := [...]string{"", "c", "cc", "ccc", "cd", "d", "dc", "dcc"}
	tens := [...]string{"", "x", "xx", "xxx", "xl", "l", "lx", "lxx", "lxxx", "xc"}
	ones := [...]string{"", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"}
	return hundreds[number/100] + tens[number/10%10] + ones[number%10]
}
