package document

import (
	"iter"
	"strconv"
	"strings"
)

// Attachments leads from a mail to an attachment, and on into attached mails. It is
// their numbers, each followed by a space, so that a [Part] can be compared.
type Attachments string

// CutAttachments reads the start of a fragment or a section's name, such as
// attachment=2&attachment=1&page=3, and returns what follows the attachments.
func CutAttachments(selector string) (path Attachments, rest string) {
	var numbers strings.Builder
	for rest = selector; ; {
		first, after, _ := strings.Cut(strings.TrimLeft(rest, "# "), "&")
		digits, found := strings.CutPrefix(strings.ToLower(strings.TrimSpace(first)), "attachment=")
		number, err := strconv.Atoi(digits)
		if !found || err != nil {
			return Attachments(numbers.String()), rest
		}
		numbers.WriteString(strconv.Itoa(number) + " ")
		rest = after
	}
}

// Numbers yields them in order.
func (a Attachments) Numbers() iter.Seq[int] {
	return func(yield func(int) bool) {
		for digits := range strings.FieldsSeq(string(a)) {
			if number, _ := strconv.Atoi(digits); !yield(number) { // CutAttachments wrote it
				return
			}
		}
	}
}
