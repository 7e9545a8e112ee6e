package fence

import "strings"

// Opens reports whether a fence begins anywhere in line, as it may in a command
// that quotes a page.
func Opens(line string) bool {
	for _, form := range forms {
		if strings.Contains(line, form.open) {
			return true
		}
	}
	return false
}

// Ends counts the lines of text that end a fence.
func Ends(text string) int {
	n := 0
	for _, form := range forms {
		n += strings.Count("\n"+text, "\n"+form.end)
	}
	return n
}
