package markdown

import (
	"strconv"
	"strings"

	"example.com/plainview/internal/model/page"
)

// numeral writes an item's number in its list's letters or Roman numerals, by which the page cites it.
func numeral(c *page.Container) string {
	text, isLetter := "", c.Numerals == 'a' || c.Numerals == 'A'
	switch n := c.Number; {
	case n < 1 || n > 3999 || isLetter && n > 26: // more letters could spell a word that was not scanned
		return strconv.Itoa(n)
	case isLetter:
		text = string(rune('a' + n - 1))
	default:
		signs := strings.Fields("m cm d cd c xc l xl x ix v iv i")
		for i, value := range [...]int{1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1} {
			text, n = text+strings.Repeat(signs[i], n/value), n%value
		}
	}
	if c.Numerals == 'A' || c.Numerals == 'I' {
		return strings.ToUpper(text)
	}
	return text
}
