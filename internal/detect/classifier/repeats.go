package classifier

import "strings"

// mostVariants is how many texts that differ only in their digits are read, and in how many
// settings. A log or a table may repeat one sentence thousands of times, with other numbers each time.
const mostVariants = 8

// distinct returns the texts worth reading, and for each text which of those stands for it.
func distinct(texts []string) (firsts []string, places []int) {
	type form struct{ place, variants int }
	known := make(map[string]int, len(texts))
	forms := map[string]form{}
	places = make([]int, len(texts))
	var key []byte
	for i, text := range texts {
		place, seen := known[text]
		if !seen && strings.ContainsAny(text, "0123456789") {
			key = appendForm(key[:0], text)
			f := forms[string(key)]
			if place, seen = f.place, f.variants == mostVariants; !seen {
				forms[string(key)] = form{len(firsts), f.variants + 1}
			}
		}
		if !seen {
			place, firsts = len(firsts), append(firsts, text)
			known[text] = place
		}
		places[i] = place
	}
	return firsts, places
}

// appendForm appends text with each run of digits as one zero.
func appendForm(form []byte, text string) []byte {
	isDigit := func(c byte) bool { return c >= '0' && c <= '9' }
	for i := range len(text) {
		switch {
		case !isDigit(text[i]):
			form = append(form, text[i])
		case i == 0 || !isDigit(text[i-1]):
			form = append(form, '0')
		}
	}
	return form
}
