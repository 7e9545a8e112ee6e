package layout

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"example.com/plainview/internal/base/direction"
)

func isLeftToRight(r rune) bool { return unicode.IsLetter(r) && !direction.IsRightToLeft(r) }

// balance is above zero if chars have more right-to-left letters than others.
func balance(chars []char) int {
	sum := 0
	for i := range chars {
		if r := chars[i].first(); direction.IsRightToLeft(r) {
			sum += 2 // such text often quotes Latin words, and the reverse is rare
		} else if isLeftToRight(r) {
			sum--
		}
	}
	return sum
}

func isMostlyRightToLeft(fragments []*fragment) bool {
	sum := 0
	for _, f := range fragments {
		sum += balance(f.chars)
		if f.table != nil {
			for _, c := range f.table.cells {
				for _, part := range c.fragments {
					sum += balance(part.chars)
				}
			}
		}
	}
	return sum > 0
}

// sortVisually orders chars from left to right. That undoes PDFium's reordering of
// right-to-left text, which mixes up the numbers and Latin words in it.
func sortVisually(chars []char) {
	slices.SortStableFunc(chars, func(a, b char) int { return cmp.Compare(a.left+a.right, b.left+b.right) })
}

// logicalOrder puts a line's chars, which run from left to right, in the order in
// which they are read. It is the reverse of UAX #9 for text of two levels.
func logicalOrder(chars []char, inRightToLeft bool) []char {
	hasRightToLeft := slices.ContainsFunc(chars, func(c char) bool { return direction.IsRightToLeft(c.first()) })
	if !hasRightToLeft {
		return chars
	}
	chars = attachMarks(chars)
	if balance(chars) > 0 || inRightToLeft {
		reverseRightToLeft(chars)
		return chars
	}
	eachRun(chars, direction.IsRightToLeft, isLeftToRight, reverseRightToLeft)
	return chars
}

// attachMarks returns a copy of chars in which each vowel sign is part of the letter that it is drawn on.
func attachMarks(chars []char) []char {
	isMark := func(c char) bool {
		return !strings.ContainsFunc(c.text, func(r rune) bool { return !unicode.Is(unicode.Mn, r) })
	}
	letters := slices.DeleteFunc(slices.Clone(chars), isMark)
	at := 0
	for _, c := range chars {
		if !isMark(c) {
			at++
			continue
		}
		base := min(at, len(letters)-1)
		if at > 0 && (c.left+c.right)/2 < letters[base].left {
			base = at - 1
		}
		if len(letters[base].text) < 32 {
			letters[base].text += c.text
		}
		if at < len(letters) {
			letters[at].space = letters[at].space || c.space
		}
	}
	return letters
}

// eachRun visits the stretches that start and end with a member, and hold no character that ends one.
func eachRun(chars []char, isMember, ends func(rune) bool, visit func([]char)) {
	for start := 0; start < len(chars); start++ {
		if !isMember(chars[start].first()) {
			continue
		}
		last := start
		for i := start; i < len(chars) && !ends(chars[i].first()); i++ {
			if isMember(chars[i].first()) {
				last = i
			}
		}
		visit(chars[start : last+1])
		start = last
	}
}

// reverseRightToLeft reverses chars, but for the Latin phrases and the numbers among them.
func reverseRightToLeft(chars []char) {
	for start := 0; start < len(chars); {
		end := leftToRightEnd(chars, start)
		reverse(chars[start:end])
		start = end
	}
	reverse(chars)
	orientBrackets(chars)
}

// leftToRightEnd returns the end of the Latin phrase or the number at start, or start+1.
func leftToRightEnd(chars []char, start int) int {
	end, first := start+1, chars[start].first()
	if !isLeftToRight(first) && !unicode.IsDigit(first) {
		return end
	}
	hasLetter := isLeftToRight(first)
	for i := end; i < len(chars); i++ {
		r := chars[i].first()
		isInNumber := !chars[i].space && i-end <= 1
		if direction.IsRightToLeft(r) || !hasLetter && !isInNumber {
			break
		}
		if isLeftToRight(r) || unicode.IsDigit(r) || r == '%' && i == end && !chars[i].space {
			end, hasLetter = i+1, hasLetter || isLeftToRight(r)
		}
	}
	return end
}

// reverse keeps each space between the same two characters.
func reverse(chars []char) {
	before := chars[0].space
	slices.Reverse(chars)
	for i := len(chars) - 1; i > 0; i-- {
		chars[i].space = chars[i-1].space
	}
	chars[0].space = before
}

// orientBrackets decides by their neighbours which brackets open. Files differ in
// whether they name a mirrored bracket by its shape or by its meaning.
func orientBrackets(chars []char) {
	const pairs = "()[]{}"
	depth := 0
	for i := range chars {
		at := strings.Index(pairs, chars[i].text)
		if at < 0 || len(chars[i].text) != 1 {
			continue
		}
		startsWord := i == 0 || chars[i].space
		endsWord := i == len(chars)-1 || chars[i+1].space || unicode.IsPunct(chars[i+1].first())
		opens := startsWord && !endsWord || startsWord == endsWord && depth == 0
		if opens {
			chars[i].text, depth = pairs[at&^1:][:1], depth+1
		} else {
			chars[i].text, depth = pairs[at|1:][:1], max(depth-1, 0)
		}
	}
}
