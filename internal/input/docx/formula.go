package docx

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// formula writes an equation on one line, as in (a+b)/2 or x^2.
func (l *line) formula(n *node, at place) {
	sign := func(text string) { l.write(text, l.base, at) }
	script := func(mark, name string) {
		if operand := n.child(name); !isEmptyOperand(operand) {
			sign(mark)
			l.operand(operand, at)
		}
	}
	// setting returns one character, so that an attribute cannot carry words.
	setting := func(name, usual string) string {
		if own := n.child(n.name+"Pr", name); own != nil {
			_, size := utf8.DecodeRuneInString(own.attribute("m:val"))
			return own.attribute("m:val")[:size]
		}
		return usual
	}
	switch n.name {
	case "m:r", "w:r":
		l.run(n, at)
	case "m:f":
		l.operand(n.child("m:num"), at)
		script("/", "m:den")
	case "m:sSup", "m:sSub", "m:sSubSup":
		l.operand(n.child("m:e"), at)
		script("_", "m:sub")
		script("^", "m:sup")
	case "m:limLow", "m:limUpp":
		l.formulas(n.child("m:e"), at)
		script(map[string]string{"m:limLow": "_", "m:limUpp": "^"}[n.name], "m:lim")
	case "m:nary", "m:sPre":
		if n.name == "m:nary" {
			sign(setting("m:chr", "∫"))
		}
		script("_", "m:sub")
		script("^", "m:sup")
		sign(" ")
		l.formulas(n.child("m:e"), at)
	case "m:rad":
		if isEmptyOperand(n.child("m:deg")) {
			script("√", "m:e")
			return
		}
		sign("root(")
		l.formulas(n.child("m:e"), at)
		sign(", ")
		l.formulas(n.child("m:deg"), at)
		sign(")")
	case "m:d":
		sign(setting("m:begChr", "("))
		l.joined(n, "m:e", setting("m:sepChr", "|"), at)
		sign(setting("m:endChr", ")"))
	case "m:func":
		l.formulas(n.child("m:fName"), at)
		script(" ", "m:e")
	case "m:acc", "m:bar":
		l.operand(n.child("m:e"), at)
		sign(setting("m:chr", map[string]string{"m:acc": "\u0302", "m:bar": "\u0305"}[n.name]))
	case "m:m":
		l.joined(n, "m:mr", "; ", at)
	case "m:eqArr":
		l.joined(n, "m:e", "; ", at)
	case "m:mr":
		l.joined(n, "m:e", ", ", at)
	case "m:oMathPara":
		l.joined(n, "m:oMath", "\n", at)
	case "m:oMath", "m:e", "m:box", "m:borderBox", "m:groupChr":
		l.formulas(n, at)
	default: // among them m:phant, which only takes up room
		l.formulas(n, within(n, at))
	}
}

func (l *line) formulas(n *node, at place) {
	for c := range n.each() {
		l.formula(c, at)
	}
}

func (l *line) joined(n *node, name, separator string, at place) {
	before := ""
	for c := range n.all(name) {
		l.write(before, l.base, at)
		l.formula(c, at)
		before = separator
	}
}

// operand writes n, in parentheses unless it is one letter or a number, or has its own.
func (l *line) operand(n *node, at place) {
	text, parts := "", 0
	for c := range n.each() {
		switch c.name {
		case "m:r":
			text += cmp.Or(c.child("m:t"), &node{}).text
		case "m:d":
			text += "x" // it counts as one letter
		case "m:ctrlPr", "m:argPr":
		default:
			parts++
		}
		if parts > 0 || len(text) > longestNumber {
			break
		}
	}
	if parts == 0 && (utf8.RuneCountInString(text) <= 1 || len(text) <= longestNumber && strings.Trim(text, "0123456789.") == "") {
		l.formulas(n, at)
		return
	}
	l.write("(", l.base, at)
	l.formulas(n, at)
	l.write(")", l.base, at)
}

const longestNumber = 20

func isEmptyOperand(n *node) bool {
	for range n.descendants("m:t") {
		return false
	}
	return true
}
