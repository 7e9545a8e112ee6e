package address

import (
	"iter"
	"strings"
	"unicode"
)

// Find yields the mail addresses, URLs and hosts in prose, code or Markdown.
func Find(text string) iter.Seq[Address] {
	return func(yield func(Address) bool) {
		for word := range strings.FieldsFuncSeq(text, endsAddress) {
			if !strings.ContainsAny(word, ".:") {
				continue
			}
			if a := Parse(trim(word)); (a.Kind == Email || a.Kind == Web) && !yield(a) {
				return
			}
		}
	}
}

// FindAll is [Find] with accounts too, which takes several times as long.
func FindAll(text string) iter.Seq[Address] {
	return func(yield func(Address) bool) {
		for a := range Find(text) {
			if !yield(a) {
				return
			}
		}
		if !strings.ContainsAny(text, "0123456789") {
			return
		}
		for _, account := range accountPattern().FindAllString(text, -1) {
			if !yield(Parse(account)) {
				return
			}
		}
	}
}

func endsAddress(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("<>\"'`,;|()[]{}“”‘’«»「」（）【】，。、；！？", r)
}

// trim drops the punctuation around an address, and a label before it such as --to=.
func trim(word string) string {
	if colon := strings.Index(word, "://"); colon >= 0 {
		word = word[len(strings.TrimRight(word[:colon], "abcdefghijklmnopqrstuvwxyzHTPS3+")):]
	} else if at := strings.IndexAny(word, "@/?"); at >= 0 && word[at] == '@' {
		word = word[strings.LastIndexAny(word[:at], ":=")+1:]
	}
	return strings.Trim(word, ".:!?*_~=")
}
